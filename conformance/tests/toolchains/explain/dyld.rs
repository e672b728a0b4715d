//! Which images load, in which order, and which classes their pointers lead to.

use rstest::rstest;
use serde_json::json;

use super::{build, clashes, each, explain, patch, position};
use crate::common::Sandbox;

#[test]
#[ignore = "needs clang and ld64"]
fn an_upward_link_counts_in_the_list_and_starts_last() {
    let sandbox = build(
        "LD=$LD64
        for name in Up Deep Low App; do category NSString $name +load -run; done
        dylib Up.dylib NSString+Up.o; dylib Deep.dylib NSString+Deep.o
        dylib Low.dylib NSString+Low.o -upward_library Up.dylib Deep.dylib
        program App NSString+App.o Low.dylib",
    );
    let explanation = explain(&sandbox, "App *.dylib");
    let in_order = |method: &str, names: [&str; 4]| {
        json!(names.map(|name| format!("{}[NSString({name}) {}]", &method[..1], &method[1..])))
    };
    assert_eq!(clashes(&explanation)[0], in_order("-run", ["App", "Low", "Up", "Deep"]));
    assert_eq!(explanation["load_order"], in_order("+load", ["Deep", "Low", "App", "Up"]));
    assert_eq!(each(&explanation["startup"], "after_launch"), json!(vec![false; 4]));
}

/// An app that links `Lazy` with delay-init, and then `Kit`. Only `Lazy` links `Below`.
fn delaying_app(kit_links: &str) -> Sandbox {
    let sandbox = build(&format!(
        "for name in Lazy Below Kit App; do category NSString $name +load -run; done
        mkdir My.app; dylib My.app/Below NSString+Below.o
        link -dylib NSString+Lazy.o My.app/Below -install_name ROOM@rpath/Lazy -o My.app/Lazy
        dylib My.app/Kit NSString+Kit.o {kit_links}
        program My.app/My NSString+App.o My.app/Lazy My.app/Kit"
    ));
    // No linker for Linux writes a `dylib_use_command`, whose flags take the place of `ROOM`.
    patch(&sandbox, "My.app/My", |bytes| {
        let flags = position(bytes, b"ROOM");
        let (name_offset, marker) = (flags - 16, flags - 12);
        for (field, value) in [(name_offset, 28u32), (marker, 0x1a74_1800), (flags, 8)] {
            bytes[field..field + 4].copy_from_slice(&value.to_le_bytes());
        }
    });
    sandbox
}

#[test]
#[ignore = "needs clang and lld"]
fn a_delay_init_library_waits_for_its_first_use() {
    let sandbox = delaying_app("");
    let embedded = explain(&sandbox, "My.app");
    assert_eq!(embedded["load_order"], json!(["+[NSString(Kit) load]", "+[NSString(App) load]"]));
    assert_eq!(each(&embedded["not_loaded"], "path"), json!(["My.app/Below", "My.app/Lazy"]));
    assert_eq!(each(&embedded["not_loaded"], "reason"), json!(["delay-init", "delay-init"]));

    let named = explain(&sandbox, "My.app My.app/Lazy");
    assert_eq!(each(&named["startup"], "file"), json!(["Kit", "My", "Below", "Lazy"]));
    assert_eq!(each(&named["startup"], "after_launch"), json!([false, false, true, true]));
    assert_eq!(named["collisions"][0]["winner"], "-[NSString(Lazy) run]");
}

#[test]
#[ignore = "needs clang and lld"]
fn an_ordinary_link_ends_the_delay_and_keeps_the_place() {
    let explanation = explain(&delaying_app("My.app/Lazy"), "My.app");
    assert_eq!(explanation["not_loaded"], json!([]));
    assert_eq!(explanation["collisions"][0]["files"], json!(["My", "Lazy", "Kit", "Below"]));
}

#[test]
#[ignore = "needs clang and lld"]
fn an_embedded_framework_that_nothing_links_is_listed_apart() {
    let sandbox = build(
        "for name in Used Idle App; do category NSString $name +load -run; done
        dylib My.app/Frameworks/Used.framework/Used NSString+Used.o
        dylib My.app/Frameworks/Idle.framework/Idle NSString+Idle.o
        program My.app/My NSString+App.o My.app/Frameworks/Used.framework/Used",
    );
    let idle = "My.app/Frameworks/Idle.framework";
    let explanation = explain(&sandbox, "My.app");
    assert_eq!(
        explanation["not_loaded"],
        json!([{"path": format!("{idle}/Idle"), "reason": "unlinked"}])
    );
    assert_eq!(each(&explanation["startup"], "file"), json!(["Used", "My"]));
    assert_eq!(explanation["collisions"][0]["files"], json!(["My", "Used"]));
    sandbox.run("objc-conform explain My.app").prints("Idle: nothing that loads links it");

    let opened = explain(&sandbox, &format!("My.app {idle}"));
    assert_eq!(opened["collisions"][0]["files"], json!(["Idle", "My", "Used"]));
}

const TWO_DEFINITIONS: &str = "class Twin NSObject -run; category Twin X -run
    dylib First.dylib Twin.o; dylib Second.dylib Twin.o";

#[rstest]
#[case::directly("dylib X.dylib Twin+X.o Second.dylib", "Second.dylib")]
#[case::reexported(
    "LD=$LD64; dylib Umbrella.dylib -reexport_library Second.dylib
    dylib X.dylib Twin+X.o Umbrella.dylib -dylib_file @rpath/Second.dylib:Second.dylib",
    "Second.dylib"
)]
#[case::flat("dylib X.dylib Twin+X.o -undefined dynamic_lookup", "First.dylib")]
#[ignore = "needs clang, lld and ld64"]
fn a_category_extends_the_class_that_it_is_bound_to(#[case] link: &str, #[case] home: &str) {
    let sandbox = build(&format!("{TWO_DEFINITIONS}\n{link}\nprogram App First.dylib X.dylib"));
    let explanation = explain(&sandbox, "App *.dylib");
    assert_eq!(each(&explanation["collisions"], "files"), json!([["X.dylib", home]]));
}

#[test]
#[ignore = "needs clang and lld"]
fn a_class_of_the_same_name_does_not_stand_in_for_the_systems() {
    let sandbox = build(
        "class NSString NSObject -run; category NSString X -run
        dylib Own.dylib NSString.o; dylib X.dylib NSString+X.o",
    );
    let explanation = explain(&sandbox, "Own.dylib X.dylib");
    assert_eq!(clashes(&explanation), json!([]));
    assert_eq!(each(&explanation["outside_classes"], "class"), json!(["NSString"]));
}

/// Apple's newer linker binds so, in XCTest for one.
#[test]
#[ignore = "needs clang and ld64"]
fn an_image_may_bind_to_itself_for_what_it_reexports() {
    const SET_DYLIB_SELF: u8 = 0x30;
    let sandbox = build(&format!(
        "LD=$LD64; {TWO_DEFINITIONS}
        dylib X.dylib Twin+X.o -reexport_library Second.dylib -no_fixup_chains"
    ));
    patch(&sandbox, "X.dylib", |bytes| {
        let set_dylib = position(bytes, b"@_OBJC_CLASS_$_Twin") - 1;
        bytes[set_dylib] = SET_DYLIB_SELF;
    });
    let explanation = explain(&sandbox, "*.dylib");
    assert_eq!(each(&explanation["collisions"], "files"), json!([["X.dylib", "Second.dylib"]]));
}

#[test]
#[ignore = "needs clang and lld"]
fn an_object_file_with_an_install_name_is_no_library() {
    const FILE_TYPE: usize = 12;
    const MH_OBJECT: u8 = 1;
    let sandbox = build(
        "class A NSObject +load; echo 'int x;' | compile x.o
        dylib Odd x.o -install_name @rpath/Kit; dylib User x.o Odd",
    );
    patch(&sandbox, "Odd", |bytes| bytes[FILE_TYPE] = MH_OBJECT);
    assert_eq!(explain(&sandbox, "A.o Odd User")["load_order"], json!(["+[A load]"]));
}
