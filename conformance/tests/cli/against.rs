//! `--against`, and the report's causes.

use crate::common::{Output, Sandbox};

/// Never calls the `+load` of a category named `B`.
const OLD: &str = "objc-conform trace - | sed '/^+.*(B) load/d'";
/// Nor that of one named `A`.
const NEW: &str = "objc-conform trace - | sed '/^+.*([AB]) load/d'";

fn compare(on: &str, against: &str, options: &str) -> (Sandbox, Output) {
    let sandbox = Sandbox::new();
    let subjects = "--on 'exec:sh on.sh' --against 'exec:sh against.sh'";
    let output = sandbox.write("on.sh", on).write("against.sh", against).run(&format!(
        "objc-conform check {subjects} --no-bundled --cases 24 --rule load-once {options}"
    ));
    (sandbox, output)
}

#[test]
fn equal_builds_pass_whatever_they_break() {
    assert_eq!(compare(OLD, OLD, "--json").1.exits(0).broken(), ["load-once"]);
}

#[test]
fn a_regression_is_shrunk_while_it_stays_one_and_replays() {
    let (sandbox, output) = compare(NEW, OLD, "--json");
    let regression = &output.exits(1).json()["regressions"][0];
    let scenario = regression["scenario"].as_str().unwrap();
    assert!(
        scenario.contains("category = \"A\"") && scenario.matches("[[unit]]").count() <= 2,
        "{scenario}"
    );
    assert!(regression["trace_before"].as_str().unwrap().contains("(A) load"));
    let replayed = sandbox.run(regression["replay"].as_str().unwrap()).exits(1);
    replayed.prints("Change from exec:sh against.sh").prints(regression["fault"].as_str().unwrap());
}

#[test]
fn improvements_are_listed_and_pass() {
    compare(OLD, NEW, "").1.exits(0).prints("0 regressed").prints("improved   load-once: ");
}

#[rstest::rstest]
fn a_build_that_never_runs_proves_nothing(#[values("exit 1", "exit 0")] old: &str) {
    compare(OLD, old, "--shrink-runs 0")
        .1
        .exits(2)
        .prints("No run of the other build came to its end");
}

#[test]
fn two_causes_under_one_rule_are_two_findings() {
    let sandbox = Sandbox::new();
    // It crashes on an exchange, and on `super`.
    sandbox.write("subject.sh", "s=$(cat); case $s in *exchange*|*'[super'*) exit 3;; esac; echo \"$s\" | objc-conform trace -");
    let output = sandbox
        .run("objc-conform check --on 'exec:sh subject.sh' --no-bundled --cases 60 --json")
        .exits(1);
    let findings = output.json()["findings"].as_array().unwrap().clone();
    let uses =
        |step| findings.iter().filter(|it| it["scenario"].as_str().unwrap().contains(step)).count();
    assert_eq!((findings.len(), uses("exchange"), uses("[super")), (2, 1, 1));
}

#[test]
fn a_guess_at_the_cause_changes_no_figure() {
    let sandbox = Sandbox::new();
    let check = "objc-conform check --on exec:true bundled:faults/only-load-in-category --rule load-once --rule load-before-main";
    sandbox
        .run(check)
        .exits(1)
        .prints("may follow from load-once")
        .prints("2 broken (2 documented)");
    let output = sandbox.run(&format!("{check} --json"));
    assert_eq!(output.rule("load-before-main")["follows_from"], "load-once");
    sandbox.write("it.json", format!("\u{feff}{}", output.stdout));
    sandbox
        .run("objc-conform matrix it.json")
        .exits(0)
        .prints("| `load-before-main` | **broken** |");
}

#[test]
fn a_crash_is_a_regression_whichever_rule_is_checked() {
    let crashing = "objc-conform trace - | awk '/^> dlopen/ { exit 3 } 1'";
    let output = compare(crashing, OLD, "--json").1.exits(1);
    assert_eq!(output.json()["regressions"][0]["rule"], "runs-to-completion");
}

#[test]
fn the_review_puts_a_rule_that_nothing_broke_first_and_says_which_faults_may_be_known() {
    let sandbox = Sandbox::new();
    let twice = "sed 's/^+.*(C) load]$/&\\n&/'";
    sandbox.write("old.sh", "objc-conform trace - | sed '/(A) run/s/run/ran/'");
    sandbox
        .write("new.sh", format!("objc-conform trace - | sed '/([AB]) run/s/run/ran/' | {twice}"));
    let program = |category, method| {
        format!(
            "main = ['-[NSObject run]']\nunit = [{{ class = 'NSObject', category = '{category}', methods = ['{method}'] }}]"
        )
    };
    sandbox.write("all/a.toml", program("A", "-run")).write("all/b.toml", program("B", "-run"));
    let output = sandbox
        .write("all/c.toml", program("C", "+load"))
        .run("objc-conform check all --on 'exec:sh new.sh' --against 'exec:sh old.sh' --shrink-runs 0")
        .exits(1)
        .prints("Scenarios: 2 regressed, 0 changed, 0 improved, 1 the same.")
        .prints("1. regressed  load-once");
    let (first, second) = output.stdout.split_once("\n2. regressed").unwrap();
    assert_eq!([first, second].map(|it| it.contains("newly reached")), [false, true]);
}
