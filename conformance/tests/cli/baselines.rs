//! Baselines, and saved failures.

use crate::common::Sandbox;

/// Lists only the winner among a selector's implementations.
const FAULTY: &str = "objc-conform trace - | awk '/^>/ { listing = /implementations/; seen = 0 } !listing || seen++ < 2'";
const CHECK: &str = "objc-conform check --on 'exec:sh subject.sh' --shrink-runs 30";
const RULE: &str = "shadowed-methods-remain";

fn with_baseline() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("subject.sh", FAULTY)
        .run(&format!("{CHECK} --cases 10 --save-baseline known.toml"))
        .exits(1);
    sandbox
}

#[test]
fn known_failures_pass_under_any_seed() {
    let output = with_baseline()
        .run(&format!("{CHECK} --cases 60 --seed 77 --baseline known.toml --json"))
        .exits(0);
    assert_eq!(output.broken(), [RULE]);
}

#[test]
fn a_listed_rule_that_now_holds_fails() {
    with_baseline()
        .run("objc-conform check --cases 0 --baseline known.toml")
        .exits(1)
        .prints("no longer broken");
}

#[test]
fn another_broken_rule_fails() {
    let sandbox = with_baseline();
    sandbox.write("subject.sh", format!("{FAULTY} | sed '/^+.Dog load/d'"));
    let output = sandbox.run(&format!("{CHECK} --cases 0 --baseline known.toml"));
    output.exits(1).prints("load-once is broken, and is not listed");
}

#[test]
fn a_bundled_scenario_fails_if_it_is_listed_wrongly_either_way() {
    let sandbox = with_baseline();
    sandbox.write(
        "known.toml",
        sandbox.read("known.toml").replace("tour/last-category-wins\"", "tour/load-inherited\""),
    );
    let output = sandbox.run(&format!("{CHECK} --cases 0 --baseline known.toml")).exits(1);
    output.prints("tour/last-category-wins breaks").prints("tour/load-inherited is listed");
    sandbox.run(&format!("{CHECK} bundled:tour/last-category-wins --baseline known.toml")).exits(1);
}

#[test]
fn saving_again_keeps_reasons_and_what_was_not_run() {
    let sandbox = with_baseline();
    let edited = sandbox.read("known.toml").replace("reason = \"\"", "reason = \"It overwrites.\"");
    assert!(edited.contains("It overwrites."));
    sandbox.write("known.toml", &edited);
    sandbox.run(&format!("{CHECK} --no-bundled --cases 1 --save-baseline known.toml"));
    assert_eq!(sandbox.read("known.toml"), edited);
}

#[test]
fn a_file_that_is_no_baseline_is_not_overwritten() {
    let sandbox = Sandbox::new();
    sandbox
        .write("notes.toml", "main = []")
        .run("objc-conform check --save-baseline notes.toml")
        .exits(2);
    assert_eq!(sandbox.read("notes.toml"), "main = []");
}

#[test]
fn saved_failures_replay() {
    let sandbox = Sandbox::new();
    sandbox
        .write("subject.sh", FAULTY)
        .run(&format!("{CHECK} --no-bundled --cases 60 --save-failures found"))
        .exits(1);
    assert_eq!(sandbox.run(&format!("{CHECK} found --json")).exits(1).broken(), [RULE]);
    sandbox.run("objc-conform check found").exits(0);
}
