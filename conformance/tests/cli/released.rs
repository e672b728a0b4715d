//! One file of each released format, as a release wrote it. They are never rewritten.

use rstest::rstest;

use crate::common::Sandbox;

const FOLDER: &str = "conformance/tests/released";
const ON: &str = "--on 'exec:sh conformance/tests/released/forgetful.sh'";

#[test]
fn a_scenario_and_its_trace() {
    let sandbox = Sandbox::new();
    let trace = sandbox.run(&format!("objc-conform trace {FOLDER}/scenario-1.toml")).exits(0);
    assert_eq!(trace.stdout, sandbox.read(&format!("{FOLDER}/trace-1.txt")));
    let replay = format!("--on 'exec:cat {FOLDER}/trace-1.txt'");
    sandbox.run(&format!("objc-conform check {FOLDER}/scenario-1.toml {replay}")).exits(0);
}

#[test]
fn results_are_read_and_their_keys_are_still_written() {
    let sandbox = Sandbox::new();
    let matrix = sandbox.run(&format!("objc-conform matrix {FOLDER}/results-1.json")).exits(0);
    matrix.prints("| `shadowed-methods-remain` | differs |").prints("| `load-once` | ✓ |");

    let old: serde_json::Value = sandbox.read(&format!("{FOLDER}/results-1.json")).parse().unwrap();
    let new = sandbox.run("objc-conform check --cases 1 --json").json();
    for (old, new) in [(&old, &new), (&old["rules"][0], &new["rules"][0])] {
        for key in old.as_object().unwrap().keys() {
            assert!(new.get(key).is_some(), "{key}");
        }
    }
}

#[test]
fn a_baseline_of_format_1_gives_the_command_that_upgrades_it() {
    let sandbox = Sandbox::new();
    sandbox.write("known.toml", sandbox.read(&format!("{FOLDER}/baseline-1.toml")));
    let check = format!("objc-conform check {ON} --baseline known.toml");
    let refusal = sandbox.run(&check).exits(2).says("format 1").stderr;
    let upgrade = refusal.lines().last().unwrap();
    sandbox.run(&format!("{upgrade} --cases 8 --no-bundled --shrink-runs 0")).exits(1);

    let upgraded = sandbox.read("known.toml");
    for kept in ["format = 3", "It overwrites.", "category = \"VendorB\"\nmethods", "example = "] {
        assert!(upgraded.contains(kept), "{kept}");
    }
    sandbox.run(&check).exits(0);
}

#[rstest]
#[case::bundled_and_a_file("baseline-2", "", 24)]
#[case::orders("baseline-2-orders", "--lacks exchange", 24)]
#[case::features("baseline-2-features", "", 24)]
#[case::both("baseline-2-orders-features", "", 64)]
fn a_baseline_of_format_2_gives_the_command_that_upgrades_it(
    #[case] name: &str,
    #[case] options: &str,
    #[case] cases: u64,
) {
    let sandbox = Sandbox::new();
    let old = sandbox.read(&format!("{FOLDER}/{name}.toml"));
    let commented = old.replace("[[broken]]", "# Ours.\n[[broken]]");
    sandbox.write("known.toml", commented.replace("[checked]", "# Generated.\n[checked]"));
    let check = format!("objc-conform check --on 'exec:sh {FOLDER}/fragile.sh' {options}");
    let refusal = sandbox.run(&format!("{check} --baseline known.toml")).exits(2).says("format 2");
    let upgrade = refusal.stderr.lines().last().unwrap();
    sandbox.run(&format!("{upgrade} --no-bundled --shrink-runs 0")).exits(1);

    let upgraded = sandbox.read("known.toml");
    for kept in ["format = 3", "room for eight steps", "# Ours.", "# Generated."] {
        assert!(upgraded.contains(kept), "{kept}");
    }
    assert_eq!(upgraded.contains("scenario-1.toml"), old.contains("scenario-1.toml"));
    assert_eq!(upgraded.matches("example = ").count(), old.matches("[[broken]]").count());
    let report = sandbox.run(&format!("{check} --baseline known.toml --json")).exits(0).json();
    assert_eq!(report["cases"], cases);
}

#[test]
fn a_baseline_of_format_3_opens_as_it_is() {
    let check = format!("objc-conform check --on 'exec:sh {FOLDER}/fragile.sh'");
    let output = Sandbox::new().run(&format!("{check} --baseline {FOLDER}/baseline-3.toml"));
    output.exits(0).prints("1 bundled scenario, 1 scenario, 12 random cases").prints("14 the same");
}

#[test]
fn an_exec_subject_sees_nothing_new_unless_it_opts_in() {
    let sandbox = Sandbox::new();
    let seen = |options: &str| {
        let check = format!("objc-conform check {options} --shrink-runs 0");
        let right = "--on 'exec:objc-conform trace -' --no-bundled --cases 20";
        let listening = "--on 'exec:tee -a seen' --cases 40 --jobs 1";
        sandbox.run(&format!("{check} {right}")).exits(0);
        sandbox.run(&format!("rm -f seen; {check} {listening}")).exits(1);
        let seen = sandbox.read("seen");
        [
            "\"thread ",
            "\"throw",
            "constructor =",
            "\"add ",
            "class_properties =",
            "\"conforms ",
            "runtime_classes",
            "same_file",
        ]
        .map(|it| seen.contains(it))
    };
    assert_eq!(seen(""), [false; 8]);
    assert_eq!(
        seen("--supports threads,add"),
        [true, false, false, true, false, false, false, false]
    );
    assert_eq!(seen("--supports all"), [true, true, true, true, true, true, false, false]);
    assert_eq!(seen("--supports all,runtime-classes")[5..], [true, true, false]);
}
