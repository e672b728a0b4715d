//! `--on exec:COMMAND`.

use rstest::rstest;

use crate::common::{Output, Sandbox};

const SCENARIO: &str = "bundled:faults/class-and-category-load";

fn check(sandbox: &Sandbox, script: &str, options: &str) -> Output {
    sandbox
        .write("subject.sh", script)
        .run(&format!("objc-conform check --on 'exec:sh subject.sh' {options}"))
}

#[test]
fn standard_error_is_no_failure() {
    check(&Sandbox::new(), "echo chatter >&2; objc-conform trace -", "--no-bundled --cases 20")
        .exits(0);
}

#[test]
fn a_right_subject_passes_the_bundled_scenarios() {
    let on = "--on 'exec:objc-conform trace -' --supports all,runtime-classes";
    Sandbox::new().run(&format!("objc-conform check {on} --cases 0")).exits(0);
}

#[test]
fn the_subject_is_not_given_the_answer() {
    let sandbox = Sandbox::new();
    check(&sandbox, "tee seen | objc-conform trace -", SCENARIO).exits(0);
    assert!(sandbox.read("seen").contains("[[unit]]") && !sandbox.read("seen").contains("expect"));
}

#[rstest]
#[case::crash("kill -SEGV $$", "SIGSEGV")]
#[case::failure("exit 3", "status: 3")]
#[case::hang("sleep 60", "time")]
#[case::endless_output("yes | tr -d '\\n'", "without end")]
#[case::no_trace_line("echo 'Hello, world'", "Hello, world")]
#[case::no_text("printf '\\377\\n'", "line 2")]
fn a_bad_end_breaks_one_rule_and_keeps_the_trace_so_far(#[case] end: &str, #[case] fault: &str) {
    let script = format!("echo '+[A load]'; echo last words >&2; {end}");
    let seconds = if fault == "time" { 0.5 } else { 30.0 };
    let options = format!("{SCENARIO} --timeout {seconds} --shrink-runs 0 --json");
    let output = check(&Sandbox::new(), &script, &options).exits(1);
    assert_eq!(output.broken(), ["runs-to-completion"]);
    let result = output.rule("runs-to-completion");
    assert_eq!(result["trace"], "+[A load]\n");
    assert!(result["stderr"].as_str().unwrap().starts_with("last words"));
    assert!(result["fault"].as_str().unwrap().contains(fault), "{}", result["fault"]);
}

#[test]
fn a_time_out_ends_the_whole_process_group() {
    let sandbox = Sandbox::new();
    // Reading the pipe ends only when the grandchild that holds it open is gone.
    let script = "mkfifo held; cat held > /dev/null & objc-conform check --on 'exec:sh subject.sh' \
        bundled:faults/two-categories --timeout 0.3 --shrink-runs 0; status=$?; wait; exit $status";
    sandbox
        .write("subject.sh", "(exec > held; sleep 30; touch survived) & wait")
        .run(script)
        .exits(1);
    assert!(!sandbox.path("survived").exists());
}

#[rstest]
#[case::after_a_time_out("echo '+[A load]'; sleep 30", 0.3, 1)]
#[case::after_its_end("objc-conform trace -", 30.0, 0)]
fn a_detached_child_that_holds_the_pipes_is_not_waited_for(
    #[case] rest: &str,
    #[case] seconds: f32,
    #[case] status: i32,
) {
    // It keeps the pipes busy until they are closed on it, and leaves a mark if that never comes.
    let chatter = "setpgrp; for (1..600) { print STDERR 'x'; select undef, undef, undef, 0.1 } \
        open F, '>', 'outlasted'";
    let sandbox = Sandbox::new();
    let script = format!("perl -e \"{chatter}\" & sleep 0.2; {rest}");
    check(&sandbox, &script, &format!("{SCENARIO} --timeout {seconds} --shrink-runs 0"))
        .exits(status);
    assert!(!sandbox.path("outlasted").exists());
}

#[test]
fn a_command_that_cannot_start_is_no_verdict() {
    let output =
        Sandbox::new().run("objc-conform check --on exec:./absent").exits(2).says("./absent");
    assert_eq!(output.stdout, "");
}

#[test]
fn the_replay_command_shows_the_same_failure() {
    let sandbox = Sandbox::new();
    let first = check(
        &sandbox,
        "objc-conform trace - | sed '/^+.*(A) load/d'",
        "--no-bundled --cases 30 --rule load-once",
    );
    let failure = |output: &Output| output.stdout.split_once("broken: ").unwrap().1.to_owned();
    let replay = first.stdout.lines().find_map(|line| line.strip_prefix("  Replay: ")).unwrap();
    assert_eq!(failure(&sandbox.run(replay).exits(1)), failure(&first));
}

#[test]
fn one_rule_does_not_pass_on_a_subject_that_always_crashes() {
    let output = check(&Sandbox::new(), "exit 1", "--no-bundled --cases 4 --rule load-once");
    output.exits(2).prints("No run came to its end");
}

#[test]
fn a_scenario_still_runs_without_the_steps_that_are_lacking() {
    let options = "bundled:tour/last-category-wins --lacks implementations --json";
    let output = check(&Sandbox::new(), "objc-conform trace -", options).exits(0);
    assert_eq!(output.rule("last-category-wins")["status"], "held");
    assert_eq!(output.rule("shadowed-methods-remain")["status"], "unsupported");
}

#[test]
fn a_rule_that_was_named_and_never_judged_is_no_pass() {
    let options = "bundled:tour/load-inherited --rule last-category-wins";
    let output = check(&Sandbox::new(), "objc-conform trace -", options);
    output.exits(2).prints("No run gave last-category-wins anything to decide");
}

#[rstest]
#[case::four_spaces_a_level(r"s/^ */&&/")]
#[case::a_margin("s/^/    /")]
#[case::always_self(r"s/^ *[-+]\[\([A-Za-z0-9]*\)[^]]*\]$/& self=\1/")]
fn a_right_trace_in_another_style_is_read_as_the_clean_one(#[case] edit: &str) {
    let script = format!("objc-conform trace - | sed '{edit}'");
    check(&Sandbox::new(), &script, "bundled:tour/initialize-once --cases 20").exits(0);
}

#[test]
fn a_slow_first_start_is_no_hang() {
    let script = "[ -f started ] || { touch started; sleep 30; }; objc-conform trace -";
    check(&Sandbox::new(), script, &format!("{SCENARIO} --timeout 1")).exits(0);
}

#[test]
fn a_byte_order_mark_in_a_trace_changes_nothing() {
    check(&Sandbox::new(), "printf '\\357\\273\\277'; objc-conform trace -", SCENARIO).exits(0);
}

#[test]
fn only_the_head_of_an_endless_trace_is_saved() {
    let (sandbox, options) = (Sandbox::new(), "--no-bundled --cases 4 --shrink-runs 0");
    let script = "if [ -f once ]; then objc-conform trace -; else touch once; yes '+[A load]'; fi";
    check(&sandbox, script, &format!("{options} --jobs 1 --save-baseline known.toml")).exits(1);
    let saved = sandbox.read("known.toml");
    assert!(saved.contains("it printed without end") && saved.len() < 100_000);
}
