//! The laws of the check for regressions, on subjects that have a planted fault, and that also drop
//! lines, fall silent or crash at any place.

use objc_conform::generate::Shape;
use objc_conform::rules::judge;
use objc_conform::scenario::{Feature, Scenario, Step};
use objc_conform::subject::{Subject, SubjectError};
use objc_conform::trace::{Ending, Event, Line, Run, Trace};
use objc_conform::{Options, Report, check_against};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::runner::{self, config};

/// A build, of which only its run of one program matters.
struct Build<'a>(&'a Run);

impl Subject for Build<'_> {
    fn name(&self) -> &str {
        "build"
    }

    fn run(&self, _: &Scenario) -> Result<Run, SubjectError> {
        Ok(self.0.clone())
    }

    fn supports(&self) -> &[Feature] {
        Feature::OPTIONAL
    }
}

/// What is wrong with a build.
#[derive(Clone, Debug)]
pub struct Flaws {
    fault: Index,
    dropped_lines: Vec<Index>,
    stop: Option<(Index, Ending)>,
}

pub fn flaws() -> impl Strategy<Value = Flaws> {
    let dropped_lines = prop::collection::vec(any::<Index>(), 0..3);
    (any::<Index>(), dropped_lines, prop::option::of((any::<Index>(), ending())))
        .prop_map(|(fault, dropped_lines, stop)| Flaws { fault, dropped_lines, stop })
}

fn crash() -> impl Strategy<Value = Ending> {
    select(vec![Ending::Failed("it crashed".into()), Ending::TimedOut])
}

/// To stop and yet complete is to fall silent.
fn ending() -> impl Strategy<Value = Ending> {
    prop_oneof![crash(), Just(Ending::Completed)]
}

pub fn program() -> impl Strategy<Value = Scenario> {
    prop_oneof![any_with::<Scenario>(Shape::default()), any_with::<Scenario>(runner::any_shape())]
}

impl Flaws {
    pub fn run(&self, program: &Scenario) -> Result<Run, TestCaseError> {
        runner::run(program)?;
        let mut faults = crate::all();
        faults.retain(|fault| fault.can_run(program));
        let mut run = (self.fault.get(&faults).run)(program);
        for line in &self.dropped_lines {
            if !run.trace.lines.is_empty() {
                run.trace.lines.remove(line.index(run.trace.lines.len()));
            }
        }
        Ok(match &self.stop {
            Some((at, ending)) => stopped(&run, at.index(run.trace.lines.len() + 1), ending),
            None => run,
        })
    }
}

fn stopped(run: &Run, lines: usize, ending: &Ending) -> Run {
    Run::new(Trace { lines: run.trace.lines[..lines].to_vec() }, ending.clone())
}

fn is_step(line: &Line) -> bool {
    matches!(line.event, Event::Step(_))
}

/// The place of each step of `main`, if the run prints them all.
fn steps(program: &Scenario, run: &Run) -> Option<Vec<usize>> {
    let places: Vec<_> =
        (0..run.trace.lines.len()).filter(|&it| is_step(&run.trace.lines[it])).collect();
    (places.len() == program.main.len() && !places.is_empty()).then_some(places)
}

fn compared(program: &Scenario, old: &Run, new: &Run) -> Report {
    let mut options = Options::default();
    (options.bundled, options.cases, options.shrink_runs, options.jobs) = (false, 0, 0, 1);
    options.scenarios.push(("program".into(), program.clone()));
    check_against(&Build(new), &Build(old), &options).unwrap()
}

fn regresses(program: &Scenario, old: &Run, new: &Run) -> Result<(), TestCaseError> {
    let report = compared(program, old, new);
    prop_assume!(report.refused.is_empty());
    prop_assert!(!report.findings.is_empty(), "old:\n{}new:\n{}", old.trace, new.trace);
    prop_assert!(!report.passed());
    Ok(())
}

fn does_not_regress(program: &Scenario, old: &Run, new: &Run) -> Result<(), TestCaseError> {
    let report = compared(program, old, new);
    prop_assert!(report.findings.is_empty(), "{report}");
    Ok(())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_unchanged_subject_passes(program in program(), flaws in flaws()) {
        let run = flaws.run(&program)?;
        does_not_regress(&program, &run, &run)?;
        // Unless the run judged nothing.
        let has_judged =
            run.ending == Ending::Completed && !program.main.is_empty() && !run.trace.lines.is_empty();
        prop_assert!(compared(&program, &run, &run).passed() || !has_judged);
    }

    #[test]
    fn a_crash_that_is_new_or_comes_earlier_never_passes(
        program in program(), flaws in flaws(), at: Index, crash in crash(),
    ) {
        let old = flaws.run(&program)?;
        let places = old.trace.lines.len() + usize::from(old.ending == Ending::Completed);
        prop_assume!(places > 0);
        regresses(&program, &old, &stopped(&old, at.index(places), &crash))?;
    }

    #[test]
    fn a_silence_that_loses_a_step_never_passes(program in program(), flaws in flaws(), at: Index) {
        let old = flaws.run(&program)?;
        let last_step = old.trace.lines.iter().rposition(is_step);
        prop_assume!(last_step.is_some());
        let lines = at.index(last_step.unwrap() + 1);
        regresses(&program, &old, &stopped(&old, lines, &Ending::Completed))?;
    }

    #[test]
    fn a_kept_rule_that_is_now_broken_never_passes(
        program in program(), flaws in [flaws(), flaws()], crash in prop::option::of(any::<Index>()),
    ) {
        let mut runs = Vec::new();
        for flaws in flaws {
            let run = Flaws { stop: None, ..flaws }.run(&program)?;
            let steps = steps(&program, &run).ok_or(TestCaseError::reject("it loses a step"))?;
            // Both may have the same crash, at the start of some step.
            let lines = crash.map(|step| step.get(&steps) + 1);
            runs.push(lines.map_or(run.clone(), |it| stopped(&run, it, &Ending::TimedOut)));
        }
        let [old, new] = [&runs[0], &runs[1]].map(|run| judge(&program, run).unwrap());
        // A run that loses a call has not kept the rules on where that call goes.
        let is_on_order = |id: &str| id.starts_with("load-") || id.starts_with("constructors-");
        let loses_a_call = old.iter().any(|(rule, it)| {
            is_on_order(rule.id) && it.violation().is_some_and(|it| it.lines.is_empty())
        });
        let is_worse = old.iter().zip(&new).any(|(old, new)| {
            let was_kept = old.1.violation().is_none() && !(loses_a_call && is_on_order(old.0.id));
            was_kept && new.1.violation().is_some()
        });
        // A trace that lacks its last line has fallen silent, and the rest was never judged.
        let last_step = |trace: &Trace| trace.lines.rsplit(is_step).next().map(<[Line]>::to_vec);
        let is_followed = last_step(&runs[0].trace) == last_step(&runner::run(&program)?);
        prop_assume!(is_worse && (crash.is_some() || (is_followed && runs[0].ending == Ending::Completed)));
        regresses(&program, &runs[0], &runs[1])?;
    }

    #[test]
    fn getting_past_a_crash_or_a_silence_is_no_regression(
        program in program(), flaws in flaws(), at: Index, ending in ending(),
    ) {
        let new = flaws.run(&program)?;
        let lines = at.index(new.trace.lines.len() + 1);
        prop_assume!(ending != Ending::Completed || new.trace.lines[lines..].iter().any(is_step));
        does_not_regress(&program, &stopped(&new, lines, &ending), &new)?;
    }

    #[test]
    fn printing_the_steps_that_were_left_out_is_no_regression(program in program(), flaws in flaws()) {
        let new = flaws.run(&program)?;
        let mut old = new.clone();
        old.trace.lines.retain(|line| !matches!(line.event, Event::Step(Step::Dlopen(_))));
        prop_assume!(old != new && steps(&program, &new).is_some());
        does_not_regress(&program, &old, &new)?;
    }
}

#[rstest::rstest]
#[case::a_silence_in_the_last_step(
    "> -[A m]\n  -[A(X) m]\n    -[A n]",
    "> -[A m]\n  -[A(X) m]",
    true
)]
#[case::its_end("> -[A m]\n  -[A(X) m]", "> -[A m]\n  -[A(X) m]\n    unrecognized -[A n]", false)]
#[case::a_line_past_the_end("> -[A m]\n  -[A m]", "> -[A m]\n  -[A m]\n  -[A m]", true)]
#[case::its_removal("> -[A m]\n  -[A m]\n  -[A m]", "> -[A m]\n  -[A m]", false)]
fn the_end_of_a_trace(#[case] old: &str, #[case] new: &str, #[case] is_worse: bool) {
    let program = "main = ['-[A m]']\nunit = [{ class = 'A', methods = ['-m', '-n'] }, \
        { class = 'A', category = 'X', methods = ['-m'], bodies.'-m' = ['[self n]'] }]";
    let [old, new] = [old, new].map(|it| Run::from(it.parse::<Trace>().unwrap()));
    assert_eq!(!compared(&program.parse().unwrap(), &old, &new).passed(), is_worse);
}

#[test]
fn a_rule_that_is_known_to_break_in_a_program_may_not_break_more_often() {
    let program = "main = ['dlopen App']\nunit = [{ class = 'A', methods = ['+load'] }, \
        { class = 'B', methods = ['+load'] }]";
    let [old, new] = ["+[A load]\n> dlopen App", "> dlopen App"]
        .map(|it| Run::from(it.parse::<Trace>().unwrap()));
    let report = compared(&program.parse().unwrap(), &old, &new);
    assert_eq!(report.findings[0].violation.detail, "+[A load] was never called");
}

/// Each run hangs at its `!`.
#[rstest::rstest]
#[case::a_lost_load("+[A load]\n+[B load]!", "+[B load]\n> -[A m]\n  +[A initialize]\n  -[A m]!")]
#[case::a_wrong_answer_after_a_mended_line(
    "+[A load]\n+[B load]\n> -[A m]\n  -[A m]!",
    "+[A load]\n+[B load]\n> -[A m]\n  +[A initialize]\n  unrecognized -[A m]\n> -[A x]!"
)]
#[case::a_lost_answer_at_the_end_of_the_step(
    "+[A load]\n+[B load]\n> -[A m]\n  +[A initialize]\n  -[A m]\n    -[A x]\n    -[A y]\n    -[A x]!",
    "+[A load]\n+[B load]\n> -[A m]\n  +[A initialize]\n  -[A m]\n    -[A x]\n    -[A y]\n> -[A x]!"
)]
#[case::a_crash_after_an_earlier_message_of_the_same_name(
    "+[A load]\n+[B load]\n> -[A m]\n  -[A m]\n    -[A x]\n    -[A y]\n    -[A x]!",
    "+[A load]\n+[B load]\n> -[A m]\n  +[A initialize]\n  -[A m]\n    -[A x]!"
)]
#[case::an_earlier_crash_after_more_lines(
    "+[A load]\n+[B load]\n> -[A m]\n  -[A m]\n    -[A x]\n    -[A y]!",
    "+[A load]\n+[B load]\n> -[A m]\n  +[A initialize]\n  -[A m]\n    -[A x]!"
)]
#[case::a_lost_load_that_now_repeats(
    "+[A load]\n> -[A m]!",
    "+[A load]\n+[B load]\n+[B load]\n> -[A m]!"
)]
fn a_mended_fault_hides_no_new_one(#[case] old: &str, #[case] new: &str) {
    let program = r#"main = ["-[A m]", "-[A x]"]
    [[unit]]
    class = "A"
    methods = ["+load", "+initialize", "-m", "-x", "-y"]
    bodies.-m = ["[self x]", "[self y]", "[self x]"]
    [[unit]]
    class = "B"
    methods = ["+load"]"#;
    let [old, new] =
        [old, new].map(|it| Run::new(it.trim_end_matches('!').parse().unwrap(), Ending::TimedOut));
    assert!(!compared(&program.parse().unwrap(), &old, &new).findings.is_empty());
}

#[test]
fn a_constructor_that_was_lost_may_come_back_late() {
    let program = "main = ['dlopen App', 'dlopen App']\nunit = [{ class = 'A', constructor = [] }]";
    let [old, new] = ["", "  constructor A"]
        .map(|it| Run::from(format!("> dlopen App\n{it}\n> dlopen App").parse::<Trace>().unwrap()));
    assert!(compared(&program.parse().unwrap(), &old, &new).passed());
}

/// Each letter is a message to `A`, which its class answers (`w`, wrongly) or its category (`r`).
#[rstest::rstest]
#[case::a_wrong_answer_that_spreads("wrr", "www", true)]
#[case::one_that_moves("wwr", "wrw", true)]
#[case::one_that_is_mended("www", "rww", false)]
#[case::one_more_after_many(&("w".repeat(5_000) + "r"), &"w".repeat(5_001), true)]
fn each_step_is_compared_by_itself(#[case] old: &str, #[case] new: &str, #[case] is_worse: bool) {
    let units = "unit = [{ class = 'A', methods = ['-m'] }, \
        { class = 'A', category = 'X', methods = ['-m'] }]";
    let program = format!("main = [{}]\n{units}", "'-[A m]',".repeat(old.len()));
    let run = |answers: &str| {
        let text = answers.replace('w', "> -[A m]\n  -[A m]\n");
        Run::from(text.replace('r', "> -[A m]\n  -[A(X) m]\n").parse::<Trace>().unwrap())
    };
    assert_eq!(!compared(&program.parse().unwrap(), &run(old), &run(new)).passed(), is_worse);
}

#[test]
fn one_early_initialize_excuses_no_other() {
    let program = "main = ['dlopen App']\nunit = [{ class = 'A', methods = ['+initialize'] }, \
        { class = 'B', methods = ['+initialize'] }]";
    let [old, new] = ["", "  +[B initialize]"].map(|it| {
        Run::from(format!("+[A initialize]\n> dlopen App\n{it}").parse::<Trace>().unwrap())
    });
    assert_eq!(
        compared(&program.parse().unwrap(), &old, &new).findings[0].rule.id,
        "initialize-lazy"
    );
}

#[test]
fn one_lost_load_excuses_no_other() {
    let program = "main = ['dlopen Plugin', 'dlopen App']\nunit = [{ class = 'A', methods = ['+load'] }, \
        { class = 'B', image = 'Plugin', methods = ['+load'] }]";
    let [old, new] = ["> dlopen Plugin\n  +[B load]", "+[A load]\n> dlopen Plugin"]
        .map(|it| Run::from(format!("{it}\n> dlopen App").parse::<Trace>().unwrap()));
    let report = compared(&program.parse().unwrap(), &old, &new);
    assert_eq!(report.findings[0].violation.detail, "+[B load] was never called");
}

#[test]
fn a_load_that_was_lost_may_come_back_out_of_order_but_no_other_may_move() {
    let program: Scenario = r#"main = ["+[A run]"]
    unit = [
        { class = "A", methods = ["+load", "+run"] },
        { class = "B", methods = ["+load"] },
        { class = "C", methods = ["+load"] },
        { class = "D", methods = ["+load"] },
    ]"#
    .parse()
    .unwrap();
    let run = |classes: &str| {
        let loads: String = classes.chars().map(|class| format!("+[{class} load]\n")).collect();
        Run::new((loads + "> +[A run]\n  +[A run]").parse().unwrap(), Ending::Completed)
    };
    assert!(compared(&program, &run("BCD"), &run("BCDA")).passed());
    assert!(!compared(&program, &run("BCD"), &run("ABDC")).passed());
}
