//! What the commands print when they do their job.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{snapshot, transcript};

/// Whatever it is given, it says that the category's `+load` ran first.
const SWAPPED: &str = r#"--on 'exec:printf "+[A(X) load]\n+[A load]\n"' --shrink-runs 0 bundled:faults/class-and-category-load"#;

#[test]
fn commands() {
    let commands = [
        ("check-passing", "check --cases 100".into()),
        ("check-failing", format!("check {SWAPPED} --level documented")),
        ("check-json", format!("check {SWAPPED} --rule load-once --rule load-class-before-category --json")),
        ("check-crash", "check --on 'exec:sh -c \"echo oops >&2; exit 3\"' --no-bundled --cases 1 --rule runs-to-completion".into()),
        ("help", "--help".into()),
        ("help-check", "check -h".into()),
    ];
    for (name, line) in commands {
        snapshot("reports", name, &transcript(&line, Path::new("@")));
    }
}

#[test]
fn emitted_program() {
    let folder = tempfile::tempdir().unwrap();
    transcript("emit bundled:pitfalls/dlopen-inside-load --on gcc -o @", folder.path());
    let files = ["build.sh", "Host.h", "Host.m", "Host+Late.m", "main.m"];
    let shown = files.map(|name| {
        format!("==> {name}\n{}", fs::read_to_string(folder.path().join(name)).unwrap())
    });
    snapshot("reports", "emit", &shown.join("\n"));
}

#[test]
#[ignore = "needs clang, lld and llvm-19"]
fn explanations() {
    let folder = tempfile::tempdir().unwrap();
    transcript("emit ../conformance/tests/toolchains/clashes.toml --on lld -o @", folder.path());
    let script = "./build.sh; llvm-ar-19 rc libPerson.a Person.o Person+Fast.o";
    assert!(
        Command::new("sh")
            .args(["-c", script])
            .current_dir(&folder)
            .output()
            .unwrap()
            .status
            .success()
    );
    snapshot("reports", "explain", &transcript("explain @App @Kit.dylib --deny", folder.path()));
    snapshot("reports", "explain-json", &transcript("explain @libPerson.a --json", folder.path()));
}
