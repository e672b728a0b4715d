//! `explain`, on binaries that these tests build.

mod damaging_linker;
mod denying;
mod dyld;
mod launch;
mod linker_output;
mod packages;
mod partial;
mod processes;
mod questions;
mod search_paths;
mod unread;

use std::fs::{self, File};
use std::io::Write;

use itertools::Itertools;
use objc_conform::generate;
use objc_conform::subject::Reference;
use rstest::rstest;
use serde_json::{Value, json};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::common::Sandbox;

pub const PROGRAM: &str = "conformance/tests/toolchains/clashes.toml";

/// Builds the scenario in `out`.
pub fn built(scenario: &str, options: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!(
            "objc-conform emit {scenario} -o out --on lld {options} && out/build.sh; ls out/App"
        ))
        .exits(0);
    sandbox
}

/// Runs a script that has the functions of `explain/tools.sh`.
fn build(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&format!(". conformance/tests/toolchains/explain/tools.sh\n{script}")).exits(0);
    sandbox
}

/// Changes a file's bytes into what no tool at hand would write.
fn patch(sandbox: &Sandbox, name: &str, change: impl FnOnce(&mut [u8])) {
    let mut bytes = fs::read(sandbox.path(name)).unwrap();
    change(&mut bytes);
    sandbox.write(name, bytes);
}

/// Only plists are compressed, so that a test can find the others' bytes.
fn zip(sandbox: &Sandbox, name: &str, folders: &[&str]) {
    let mut zip = ZipWriter::new(File::create(sandbox.path(name)).unwrap());
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for entry in folders.iter().flat_map(|it| WalkDir::new(sandbox.path(it))).map(Result::unwrap) {
        let name = entry.path().strip_prefix(sandbox.path("")).unwrap();
        if let Ok(target) = fs::read_link(entry.path()) {
            zip.add_symlink(name.display(), target.display(), options).unwrap();
        } else if entry.file_type().is_file() {
            let is_plist = name.ends_with("Info.plist");
            let options = if is_plist { SimpleFileOptions::default() } else { options };
            zip.start_file_from_path(name, options).unwrap();
            zip.write_all(&fs::read(entry.path()).unwrap()).unwrap();
        }
    }
    zip.finish().unwrap();
}

fn position(bytes: &[u8], wanted: &[u8]) -> usize {
    bytes.windows(wanted.len()).position(|it| it == wanted).unwrap()
}

/// One key's value in each object of a list.
fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

/// Each clash's methods, the winner first.
fn clashes(explanation: &Value) -> Value {
    let rivals = |clash: &Value| -> Value {
        [&clash["winner"]]
            .into_iter()
            .chain(clash["shadowed"].as_array().unwrap())
            .cloned()
            .collect()
    };
    explanation["collisions"].as_array().unwrap().iter().map(rivals).collect()
}

fn explain(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.run(&format!("objc-conform explain --json {arguments}")).exits(0).json()
}

fn clash_on_run(explanation: &Value) -> Value {
    let clash = explanation["collisions"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["method"] == "-run")
        .unwrap();
    json!([clash["class"], clash["winner"], clash["shadowed"]])
}

#[test]
#[ignore = "needs clang and lld"]
fn load_order_is_that_of_the_running_program() {
    let programs = (0..500).map(|case| generate::shaped(1, case, &Default::default())).filter_map(
        |mut scenario| {
            scenario.retain_steps(|_| false);
            let lines = Reference.trace(&scenario).unwrap().lines;
            let loads = lines.iter().map(ToString::to_string).filter(|it| it.ends_with(" load]"));
            let loads = loads.collect_vec();
            let is_telling = scenario.links.contains_key("App") && loads.len() > 1;
            (is_telling && scenario.units.len() < 16).then_some((scenario, loads))
        },
    );
    let programs = programs.take(12).collect_vec();
    assert_eq!(programs.len(), 12);
    for (scenario, loads) in programs {
        let source = Sandbox::new();
        source.write("a.toml", scenario.to_string());
        let sandbox = built(&format!("'{}'", source.path("a.toml").display()), "");
        let explanation = explain(&sandbox, "out/*.dylib out/App");
        let calls = explanation["startup"].as_array().unwrap().iter();
        let at_launch = calls.filter(|it| it["kind"] == "load" && it["after_launch"] == false);
        let names = at_launch.map(|it| it["name"].as_str().unwrap().replace("Root", "NSObject"));
        assert_eq!(names.collect_vec(), loads, "{scenario}");
    }
}

#[rstest]
#[case::linked("true", "out/App out/Kit.dylib")]
#[case::stripped("llvm-strip-19 out/App out/Kit.dylib", "out/Kit.dylib out/App")]
#[case::objects("true", "out/Person.o out/Person+Fast.o out/Person+Slow.o")]
#[case::archive("llvm-ar-19 rc lib.a out/Person.o out/Person+Fast.o out/Person+Slow.o", "lib.a")]
#[case::app(
    "mkdir -p My.app/Frameworks; cp out/App My.app/My; cp out/Kit.dylib My.app/Frameworks",
    "My.app"
)]
#[ignore = "needs clang, lld and llvm-19"]
fn every_form_has_the_same_winner(
    #[case] prepare: &str,
    #[case] files: &str,
    #[values("arm64", "x86_64")] arch: &str,
) {
    let sandbox = built(PROGRAM, &format!("--cflags '-target {arch}-apple-macos13'"));
    sandbox.run(prepare).exits(0);
    let expected =
        json!(["Person", "-[Person(Slow) run]", ["-[Person(Fast) run]", "-[Person run]"]]);
    assert_eq!(clash_on_run(&explain(&sandbox, files)), expected);
}

#[test]
#[ignore = "needs clang and lld"]
fn a_merged_list_still_shows_its_clash() {
    let sandbox = built("bundled:faults/two-categories", "--ldflags -objc_category_merging");
    let clash = &explain(&sandbox, "out/App")["collisions"][0];
    assert_eq!(
        [&clash["winner"], &clash["shadowed"], &clash["merged"]],
        [&json!("-[A(X) m]"), &json!(["-[A(Y) m]"]), &json!(true)]
    );
}

#[test]
#[ignore = "needs clang, lld and llvm-19"]
fn a_fat_file_gives_the_slice_that_is_asked_for() {
    let (arm, intel) = (
        built(PROGRAM, ""),
        built("bundled:faults/two-categories", "--cflags '-target x86_64-apple-macos13'"),
    );
    arm.run(&format!(
        "llvm-lipo-19 -create '{}' out/App -output fat",
        intel.path("out/App").display()
    ))
    .exits(0);
    assert_eq!(explain(&arm, "fat")["files"][0]["architecture"], "arm64");
    assert_eq!(explain(&arm, "fat --arch x86_64")["collisions"][0]["winner"], "-[A(Y) m]");
    arm.run("objc-conform explain fat --arch arm64e").exits(2).says("only arm64, x86_64");
    intel
        .run(&format!("objc-conform explain out/App '{}'", arm.path("fat").display()))
        .exits(2)
        .says("cannot share a process");
}

#[test]
#[ignore = "needs clang and lld"]
fn a_class_in_two_images_is_told_and_is_no_clash() {
    let sandbox = built(PROGRAM, "");
    let explanation = explain(&sandbox, "out/Kit.dylib out/Person.o");
    assert_eq!(explanation["collisions"], json!([]));
    assert_eq!(explanation["duplicate_classes"][0]["files"], json!(["Kit.dylib", "Person.o"]));
}

#[test]
#[ignore = "needs clang and lld"]
fn deny_fails_on_a_clash_that_is_not_accepted() {
    let (sandbox, deny) =
        (built(PROGRAM, ""), "objc-conform explain out/App out/Kit.dylib --deny --accept known");
    sandbox.write("known", "+[Person initialize]").run(deny).exits(1).says("denied: -[Person run]");
    sandbox.write("known", "+[Person initialize]\n-[Person(Fast) run]").run(deny).exits(1);
    sandbox
        .write("known", "\u{feff}+[Person  initialize] # old\r\n\r\n-[Person(Slow) run]\r\n")
        .run(deny)
        .exits(0);
    sandbox.write("known", "\nrun").run(deny).exits(2).says("known:2");
}

#[test]
#[ignore = "needs clang and lld"]
fn control_characters_are_escaped() {
    let sandbox = built(PROGRAM, "");
    let mut bytes = fs::read(sandbox.path("out/App")).unwrap();
    for at in bytes.windows(4).positions(|it| it == b"Slow").collect_vec() {
        bytes[at..at + 4].copy_from_slice(b"\x1b[H\n");
    }
    sandbox
        .write("odd", bytes)
        .run("objc-conform explain odd")
        .exits(0)
        .prints(r"-[Person(\u{1b}[H\n) run]");
}

#[rstest]
#[case::text("echo 'just some words of text' > bad", "not a Mach-O file")]
#[case::empty(": > bad", "not a Mach-O file")]
#[case::elf("cp /bin/sh bad", "not a Mach-O file")]
#[case::cut_early("head -c 100 out/App > bad", "truncated")]
#[case::cut_late("head -c -1 out/App > bad", "truncated")]
#[case::cut_object("head -c -1 out/Person.o > bad", "truncated")]
#[case::thin_32_bit("echo 'int x;' | clang-19 -target armv7-apple-ios9 -xc -c - -o bad", "32-bit")]
#[case::fat_32_bit(
    "echo 'int x;' | clang-19 -target armv7-apple-ios9 -xc -c - -o a.o; llvm-lipo-19 -create a.o -output bad",
    "32-bit"
)]
#[ignore = "needs clang, lld and llvm-19"]
fn a_file_that_cannot_be_read_says_why(#[case] make: &str, #[case] cause: &str) {
    let sandbox = built(PROGRAM, "");
    sandbox.run(make).exits(0);
    sandbox.run("objc-conform explain bad").exits(2).says(cause);
}

#[test]
#[ignore = "needs clang and lld"]
fn an_encrypted_file_says_so() {
    let sandbox = built(PROGRAM, "--ldflags -encryptable");
    sandbox.run("objc-conform explain out/App").exits(0);
    patch(&sandbox, "out/App", |bytes| {
        let cryptid = position(bytes, &[0x2c, 0, 0, 0, 24, 0, 0, 0]) + 16;
        bytes[cryptid] = 1;
    });
    sandbox.run("objc-conform explain out/App").exits(2).says("encrypted");
}

#[test]
#[ignore = "needs clang and lld"]
fn an_app_with_a_damaged_executable_does_not_pass() {
    let script =
        "mkdir My.app; cp out/Kit.dylib My.app; : > My.app/My; objc-conform explain My.app/";
    built(PROGRAM, "").run(script).exits(2).says("My.app/My");
}
