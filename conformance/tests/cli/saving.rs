//! `--save-baseline` and `--save-failures` lose nothing.

use rstest::rstest;

use crate::baselines::{CHECK, MINE, losing_loads, with_baseline};
use crate::common::Sandbox;

#[test]
fn saving_the_same_build_changes_nothing_that_a_person_or_a_merge_wrote() {
    let sandbox = with_baseline();
    let second = "# From a merge.\n[[broken]]\nrule = \"load-once\"\nreason = \"Theirs.\" # Sic.\n";
    let saved = sandbox.read("known.toml");
    let saved = saved.replacen(
        "[[program]]",
        &format!("{second}scenario = '''\n{MINE}'''\n\n[[program]]"),
        1,
    );
    let edited = format!("# Ours.\n{}", saved.replace("reason = \"\"", "reason = \"Known.\""));
    sandbox.write("known.toml", &edited).run("chmod 666 known.toml");
    sandbox.run(&format!("umask 077; {CHECK} --no-bundled --save-baseline known.toml")).exits(1);
    assert_eq!(sandbox.read("known.toml"), edited);
    sandbox.run("ls -l known.toml").prints("-rw-rw-rw-");
}

#[test]
fn other_cases_are_added_even_by_two_saves_at_once() {
    let sandbox = with_baseline();
    let save = |seed| format!("{CHECK} --seed {seed} --case 0 --save-baseline known.toml");
    sandbox.run(&format!("{} & {}; wait", save(7), save(8)));
    let output = sandbox.run(&format!("{CHECK} --baseline known.toml")).exits(0);
    output.prints("12 random cases of seed 3 and 7 and 8");
}

#[test]
fn link_orders_share_their_programs_text() {
    let sandbox = Sandbox::new();
    sandbox.run("objc-conform check --no-bundled --cases 4 --orders 4 --save-baseline known.toml");
    let saved = sandbox.read("known.toml");
    assert_eq!(["[[program]]", "[[program.run]]"].map(|it| saved.matches(it).count()), [1, 4]);
    sandbox.run("objc-conform check --baseline known.toml").exits(0);
}

#[test]
fn a_file_that_is_no_baseline_is_not_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.toml", "main = []");
    sandbox.run("objc-conform check --save-baseline notes.toml").exits(2);
    assert_eq!(sandbox.read("notes.toml"), "main = []");
}

#[rstest]
#[case::mistyped_command("objc-conform check --on 'exec:sh subjcet.sh' --shrink-runs 0", "A")]
#[case::forgotten_subject("objc-conform check", "A")]
#[case::nothing_judged("CHECK --rule initialize-blocks-subclasses", "A")]
#[case::a_regression_that_was_not_checked("CHECK --rule initialize-once", "AB")]
#[case::a_subject_that_prints_nothing("objc-conform check --on exec:true --shrink-runs 0", "A")]
#[case::a_failed_write("trap '' XFSZ; ulimit -f 1; CHECK --rule initialize-once", "A")]
fn a_save_that_cannot_be_trusted_or_done_leaves_the_file_and_has_not_passed(
    #[case] command: &str,
    #[case] lost: &str,
) {
    let sandbox = with_baseline();
    let saved = sandbox.write("subject.sh", losing_loads(lost)).read("known.toml");
    let command =
        format!("{} --no-bundled --save-baseline known.toml", command.replace("CHECK", CHECK));
    assert!(!sandbox.run(&command).exits(2).stdout.contains("Passed"));
    assert_eq!(sandbox.read("known.toml"), saved);
}

#[rstest]
fn an_unchecked_regression_is_not_saved_under_any_name(
    #[values("mine.toml", "./mine.toml", "moved.toml")] name: &str,
) {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", MINE).write("moved.toml", MINE);
    sandbox.write("subject.sh", "objc-conform trace -");
    sandbox.run(&format!("{CHECK} mine.toml --save-baseline known.toml")).exits(0);
    let save = format!("{CHECK} {name} --rule runs-to-completion --save-baseline known.toml");
    sandbox
        .write("subject.sh", losing_loads("A"))
        .run(&save)
        .exits(2)
        .prints("regressed  load-once")
        .says("--accept-regressions");
}

#[rstest]
fn a_regression_is_saved_only_when_it_is_accepted(#[values("", "--level documented")] level: &str) {
    let sandbox = with_baseline();
    let (saved, save) =
        (sandbox.read("known.toml"), format!("{CHECK} {level} --no-bundled --save-baseline"));
    // One fault is mended, and another planted.
    sandbox.write("subject.sh", losing_loads("B"));
    sandbox
        .run(&format!("{save} known.toml"))
        .exits(2)
        .prints(". regressed  ")
        .prints("improved   load-once");
    assert_eq!(sandbox.read("known.toml"), saved);
    sandbox.run(&format!("{save} known.toml --accept-regressions")).exits(1).prints("\nSaved.");
    sandbox.run(&format!("{CHECK} {level} --baseline known.toml")).exits(0);
}

#[test]
fn a_baseline_that_would_be_too_large_is_refused_before_anything_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("subject.sh", "touch ran");
    sandbox
        .run(&format!("{CHECK} --cases 1000000 --save-baseline known.toml"))
        .exits(2)
        .says("32 MiB");
    assert!(!sandbox.path("ran").exists());
}

#[rstest]
#[case::a_scenario("--junit mine.toml bundled:tour/load-inherited", "mine.toml")]
#[case::when_the_check_cannot_start("--junit mine.toml absent.toml", "mine.toml")]
#[case::the_baseline("--baseline known.toml --junit known.toml", "known.toml")]
#[case::the_one_being_saved(
    "mine.toml --save-baseline known.toml --junit ./known.toml",
    "known.toml"
)]
#[case::a_log("mine.toml --junit /dev/fd/3 3>> subject.sh", "subject.sh")]
fn junit_replaces_no_other_kind_of_file(#[case] options: &str, #[case] file: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("subject.sh", losing_loads("A")).write("mine.toml", MINE);
    sandbox.run(&format!("{CHECK} mine.toml --save-baseline known.toml")).exits(1);
    let before = sandbox.read(file);
    sandbox.run(&format!("{CHECK} {options}")).exits(2).says("--junit");
    assert_eq!(sandbox.read(file), before);
}

#[test]
fn junit_on_standard_output_joins_the_log() {
    let sandbox = Sandbox::new();
    sandbox.write("log", "Earlier.\n").write("mine.toml", MINE);
    sandbox.run("objc-conform check mine.toml --junit /dev/stdout >> log").exits(0);
    let log = sandbox.read("log");
    assert!(log.starts_with("Earlier.\n<?xml") && log.contains("Passed."), "{log}");
}

#[test]
fn saving_a_file_keeps_the_record_of_its_twin() {
    let sandbox = with_baseline();
    sandbox.write("twin.toml", MINE).run(&format!("{CHECK} twin.toml --save-baseline known.toml"));
    let saved = sandbox.read("known.toml");
    assert!(saved.contains("\"mine.toml\"") && saved.contains("\"twin.toml\""));
}

#[test]
fn a_run_that_could_not_be_judged_to_its_end_is_not_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("subject.sh", "objc-conform trace - | awk '/^> dlopen/ { exit 3 } 1'");
    let options = "--no-bundled --cases 20 --rule initialize-once --save-baseline known.toml";
    sandbox.run(&format!("{CHECK} {options}")).exits(2).says("stopped short");
    assert!(!sandbox.path("known.toml").exists());
}

#[test]
fn a_saved_case_is_not_passed_off_as_a_fresh_one() {
    let save = format!("{CHECK} --no-bundled --orders 3 --seed 2 --save-baseline known.toml");
    let output = with_baseline().run(&format!("{save} --time 1ms --cases 300")).exits(1);
    assert!(!output.stdout.contains("Replay:"));
    let (all, _) = output.stdout.split_once(" random cases").unwrap();
    let fresh = all.rsplit(' ').next().unwrap().parse::<u64>().unwrap() - 10;
    output.says(&format!("--seed 2 --cases {fresh} in place"));
}

#[test]
fn saving_one_rule_keeps_the_others_entries() {
    let sandbox = with_baseline();
    sandbox.write("subject.sh", "objc-conform trace -");
    sandbox
        .run(&format!("{CHECK} --no-bundled --rule load-once --save-baseline known.toml"))
        .exits(0);
    let saved = sandbox.read("known.toml");
    assert!(saved.contains("\"load-before-main\"") && !saved.contains("\"load-once\""));
}

#[test]
fn saved_failures_replay_and_overwrite_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("subject.sh", losing_loads("A")).write("found/load-once.toml", MINE);
    sandbox.run(&format!("{CHECK} found --save-failures found")).exits(1).says("load-once-2.toml");
    assert_eq!(sandbox.read("found/load-once.toml"), MINE);
    sandbox.run(&format!("{CHECK} found/load-once-2.toml --rule load-once")).exits(1);
    sandbox.run("objc-conform check found").exits(0);
}
