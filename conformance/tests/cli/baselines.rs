//! `--baseline`. Its laws are properties, in `tests/faults`.

use std::sync::OnceLock;

use rstest::rstest;

use crate::common::Sandbox;

/// Never calls the `+load` of a category that has one of these names.
pub fn losing_loads(categories: &str) -> String {
    format!("objc-conform trace - | sed '/^+.*([{categories}]) load/d'")
}

pub const CHECK: &str = "objc-conform check --on 'exec:sh subject.sh' --shrink-runs 30";
pub const MINE: &str =
    "unit = [{ class = 'NSObject', category = 'A', methods = ['+load'] }]\nmain = ['dlopen App']";

/// `known.toml` has 10 cases, a bundled scenario and `mine.toml`, of a subject that loses `A`.
pub fn with_baseline() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("subject.sh", losing_loads("A")).write("mine.toml", MINE);
    static SAVED: OnceLock<String> = OnceLock::new();
    let saved = SAVED.get_or_init(|| {
        let scenarios = "mine.toml bundled:tour/load-inherited --cases 10 --seed 3";
        sandbox.run(&format!("{CHECK} {scenarios} --save-baseline known.toml")).exits(1);
        sandbox.read("known.toml")
    });
    sandbox.write("known.toml", saved);
    sandbox
}

#[rstest]
fn all_that_it_holds_runs(#[values("", "mine.toml", "./mine.toml", "moved.toml")] named: &str) {
    let sandbox = with_baseline();
    let output =
        sandbox.write("moved.toml", MINE).run(&format!("{CHECK} {named} --baseline known.toml"));
    output.exits(0).prints("1 bundled scenario, 1 scenario, 10 random cases of seed 3");
}

#[test]
fn a_bundled_scenario_that_is_newer_is_reported() {
    let output = with_baseline().run(&format!("{CHECK} --baseline known.toml")).exits(0);
    output.prints("Newer than the baseline").prints("scenarios: bundled:faults/");
}

#[rstest]
#[case::forgotten_subject("objc-conform check", "was saved from `exec:sh subject.sh`")]
#[case::another_seed("CHECK --seed 4", "holds no case of seed 4")]
#[case::more_cases("CHECK --cases 11", "does not hold case 10 of seed 3")]
#[case::another_case("CHECK --case 10", "does not hold case 10 of seed 3")]
#[case::other_orders("CHECK --orders 2", "--against")]
#[case::time("CHECK --time 1s", "--against")]
#[case::a_lost_feature("CHECK --lacks exchange", "needs `exchange`")]
fn what_cannot_be_compared_is_no_pass(#[case] command: &str, #[case] cause: &str) {
    let command = format!("{} --baseline known.toml", command.replace("CHECK", CHECK));
    with_baseline().run(&command).exits(2).says(cause);
}

#[test]
fn saved_features_are_repeated() {
    let sandbox = Sandbox::new();
    let save = format!("{CHECK} --no-bundled --cases 12 --supports all --save-baseline known.toml");
    sandbox.write("subject.sh", "objc-conform trace -").run(&save).exits(0);
    sandbox.run(&format!("{CHECK} --baseline known.toml")).exits(0);
    sandbox.write("subject.sh", "objc-conform trace - | sed /^constructor/d");
    sandbox.run(&format!("{CHECK} --baseline known.toml")).exits(1).prints("constructors-run-once");
}

#[test]
fn a_regression_is_a_saved_program_with_both_traces_and_replays() {
    let sandbox = with_baseline();
    sandbox.write("subject.sh", losing_loads("AB"));
    let output = sandbox.run(&format!("{CHECK} --baseline known.toml --json")).exits(1);
    let regression = &output.json()["regressions"][0];
    assert_eq!(regression["shrunk"], false);
    assert!(regression["trace_before"].as_str().unwrap().contains("(B) load]"), "{regression}");
    let replayed = sandbox.run(regression["replay"].as_str().unwrap()).exits(1);
    replayed.prints("1 random case").prints("Change from the baseline").prints("Regressed.");
}

#[rstest]
fn the_replay_of_a_regression_passes_on_the_old_build(
    #[values("two.toml", "bundled:tour/categories-linked-first")] program: &str,
) {
    let sandbox = Sandbox::new();
    let two = "main = ['dlopen App']\nunit = [{ class = 'NSObject', category = 'Test1', methods = ['+load'] }, \
        { class = 'NSObject', category = 'Test2', methods = ['+load'] }]";
    let losing = |names| format!("objc-conform trace - | sed '/(Test[{names}]) load/d'");
    sandbox.write("two.toml", two).write("subject.sh", losing("0"));
    sandbox.run(&format!("{CHECK} {program} --save-baseline known.toml")).exits(0);
    sandbox.write("subject.sh", losing("12")).run("rm two.toml");
    let report = sandbox.run(&format!("{CHECK} --baseline known.toml --json")).exits(1).json();
    let replay = report["regressions"][0]["replay"].as_str().unwrap();
    sandbox.run(replay).exits(1);
    sandbox.write("subject.sh", losing("0")).run(replay).exits(0);
}

#[test]
fn a_mended_program_is_no_regression_but_must_be_saved_so_that_its_fault_cannot_return() {
    let sandbox = with_baseline();
    sandbox.write("subject.sh", "objc-conform trace -").run("mv mine.toml moved.toml");
    let check = format!("{CHECK} --baseline known.toml");
    sandbox.run(&check).exits(1).prints("\nImproved.").prints("--save-baseline");
    sandbox.run(&format!("{CHECK} ./moved.toml --save-baseline known.toml")).exits(0);
    assert!(!sandbox.read("known.toml").contains("mine.toml"));
    sandbox.run(&check).exits(0);
    sandbox.write("subject.sh", losing_loads("A"));
    sandbox.run(&format!("{check} --cases 0")).exits(1).prints("1 scenario: ./moved.toml");
}

#[test]
fn a_file_that_it_does_not_hold_must_keep_every_rule_and_its_expect() {
    let sandbox = with_baseline();
    sandbox
        .write("a.toml", "expect = '+[A load]'")
        .write("b.toml", MINE.replace("App']", "App', 'dlopen App']"));
    sandbox
        .run(&format!("{CHECK} a.toml --baseline known.toml"))
        .exits(1)
        .prints("mismatch: a.toml");
    sandbox
        .run(&format!("{CHECK} b.toml --baseline known.toml"))
        .exits(1)
        .prints("1 scenario: b.toml");
}

#[test]
fn an_expect_that_has_been_edited_must_be_printed() {
    let sandbox = with_baseline();
    sandbox.write("mine.toml", format!("expect = 'nonsense'\n{MINE}"));
    let output = sandbox.run(&format!("{CHECK} mine.toml --baseline known.toml"));
    output.exits(1).prints("mismatch: mine.toml");
}

#[rstest]
#[case::earlier("awk 'NR == 2 { exit 3 } 1'", "Regressed.")]
#[case::further("sed '$d'", "Improved.")]
#[case::by_another_way("awk '/^> impl/ { exit 3 } { sub(/Test2/, \"Test1\") } 1'", "Changed.")]
fn a_known_crash_that_moves_does_not_pass(#[case] filter: &str, #[case] verdict: &str) {
    let sandbox = Sandbox::new();
    let subject = |filter| {
        format!(
            "s=$(objc-conform trace -); echo \"$s\" | case $s in *'> impl'*) {filter};; *) cat;; esac"
        )
    };
    sandbox.write("subject.sh", subject("awk '/^> impl/ { exit 3 } 1'"));
    let programs = "bundled:tour/last-category-wins bundled:tour/load-inherited";
    sandbox.run(&format!("{CHECK} {programs} --save-baseline known.toml")).exits(1);
    sandbox.write("subject.sh", subject(filter));
    sandbox.run(&format!("{CHECK} --baseline known.toml")).exits(1).prints(verdict);
}

#[rstest]
#[case::a_known_fault_that_shows_in_two_ways("sed /^+/p", 0)]
#[case::a_new_crash_that_comes_and_goes("exit 3", 1)]
fn a_program_that_varies(#[case] every_other_run: &str, #[case] status: i32) {
    let sandbox = Sandbox::new();
    sandbox.write("subject.sh", losing_loads("A")).write("mine.toml", MINE);
    sandbox.run(&format!("{CHECK} mine.toml --save-baseline known.toml")).exits(1);
    let usual = format!("rmdir odd; {}", losing_loads("A"));
    let odd = format!("objc-conform trace - | {every_other_run}");
    sandbox.write("subject.sh", format!("if mkdir odd; then {odd}; else {usual}; fi"));
    let report = sandbox.run(&format!("{CHECK} --baseline known.toml --json")).exits(status).json();
    assert_eq!(report["varying"][0] == "mine.toml", status == 0);
}

#[test]
fn files_that_git_has_given_crlf_pass_and_keep_their_line_ends() {
    let sandbox = Sandbox::new();
    let mine = format!("expect = \"\"\"\n+[NSObject(A) load]\n> dlopen App\n\"\"\"\n{MINE}\n");
    sandbox.write("subject.sh", losing_loads("A")).write("mine.toml", &mine);
    sandbox.run(&format!("{CHECK} mine.toml --save-baseline known.toml")).exits(1);
    for name in ["mine.toml", "known.toml"] {
        sandbox.write(name, sandbox.read(name).replace('\n', "\r\n"));
    }
    sandbox.run(&format!("{CHECK} mine.toml --baseline known.toml")).exits(0);
    sandbox.run(&format!("{CHECK} mine.toml --cases 2 --save-baseline known.toml")).exits(1);
    let saved = sandbox.read("known.toml");
    assert_eq!(saved.matches("\r\n").count(), saved.matches('\n').count());
    assert_eq!(saved.matches("mine.toml").count(), 1);
}

#[rstest]
#[case::crlf(|text: &str| text.replace('\n', "\r\n"))]
#[case::byte_order_mark(|text: &str| format!("\u{feff}{text}"))]
#[case::a_rule_that_is_gone(|text: &str| text.replace("\"load-once\"", "\"load-twice\""))]
fn it_reads_the_same_with(#[case] form: fn(&str) -> String) {
    let sandbox = with_baseline();
    sandbox.write("known.toml", form(&sandbox.read("known.toml")));
    sandbox.run(&format!("{CHECK} --baseline known.toml")).exits(0);
    sandbox.run(&format!("{CHECK} mine.toml --save-baseline known.toml")).exits(1);
    sandbox.run(&format!("{CHECK} --baseline known.toml")).exits(0).prints("10 random cases");
}
