//! What each rule's specification is written in, and how it fails.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, fmt, fs};

use itertools::Itertools;
pub use objc_conform::generate::Shape;
use objc_conform::rules::{self, Rule, Verdict, Violation};
use objc_conform::scenario::Scenario;
pub use objc_conform::scenario::{Feature, List};
use objc_conform::subject::Reference;
use objc_conform::trace::{Ending, Run, Trace};
use proptest::prelude::*;
use proptest::test_runner::{TestError, TestRunner};

pub use crate::runner::any_shape;
use crate::runner::{config, run};

/// `objc-conform rules ID` prints the file of that name.
pub const EXAMPLES: &str = "../../rule-examples";

const MARK: &str = "<-";
const CRASH: &str = "(crashes)";

/// What one rule means.
pub struct Spec {
    pub program: &'static str,
    /// Traces of it that exercise the rule and keep it. The first is the runtime's own.
    pub accepts: &'static [&'static str],
    /// Traces that break it at the line with `<-`, or, where that stands alone, for want of a line.
    pub rejects: &'static [&'static str],
    /// The runtime keeps the rule in every such program that exercises it, and enough of them do.
    pub holds_on: Shape,
}

/// Makes a test of each of these functions, which is named after a rule and returns its [`Spec`].
macro_rules! specify {
    ($($rule:ident),+ $(,)?) => {
        pub const RULES: &[&str] = &[$(stringify!($rule)),+];
        mod rule {
            $(#[test]
            fn $rule() -> Result<(), super::Failure> {
                super::$rule().test(stringify!($rule))
            })+
        }
    };
}
pub(crate) use specify;

/// A test returns this in place of a panic, so that it shows its text and no backtrace.
pub struct Failure(pub String);

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.trim_end())
    }
}

impl Spec {
    pub fn test(self, name: &str) -> Result<(), Failure> {
        let rule = rules::find(&name.replace('_', "-")).expect("no rule has this name");
        let program: Scenario = self.program.parse().unwrap();
        assert!(!self.accepts.is_empty() && !self.rejects.is_empty());
        for trace in self.accepts {
            assert_eq!(rule.judge(&program, &read(trace).0).unwrap(), Verdict::Held, "{trace}");
        }
        for trace in self.rejects {
            let (run, offending) = read(trace);
            let verdict = rule.judge(&program, &run).unwrap();
            let violation = verdict.violation().unwrap_or_else(|| panic!("it accepts{trace}"));
            let is_there =
                offending.map_or(violation.lines.is_empty(), |it| violation.lines.contains(&it));
            assert!(is_there, "it is rejected elsewhere:\n{}", mark(&run.trace, violation));
        }

        let opt_in = rule.needs.iter().filter(|it| Feature::OPTIONAL.contains(it)).collect_vec();
        holds(any_with::<Scenario>(self.holds_on), |program| {
            prop_assume!(opt_in.iter().all(|&&feature| program.needs_any(&[feature])));
            let trace = run(&program)?;
            match rule.judge(&program, &trace.clone().into())? {
                Verdict::Held => Ok(()),
                Verdict::NotExercised => Err(TestCaseError::reject("it has nothing to decide")),
                Verdict::Broken(violation) => Err(broken(rule, &program, &trace, &violation)),
            }
        })?;
        keep_as_example(rule, program, &read(self.accepts[0]).0.trace)
    }
}

/// Runs a property whose failures say for themselves what they were given.
pub fn holds<S: Strategy>(
    cases: S,
    property: impl Fn(S::Value) -> Result<(), TestCaseError>,
) -> Result<(), Failure> {
    static FAILURES: AtomicUsize = AtomicUsize::new(0);
    // One fault breaks many properties. After the first few, each only says which rule it is.
    let is_brief = FAILURES.load(Relaxed) >= 2;
    let mut config = config();
    if is_brief {
        config.max_shrink_iters = 0;
    }
    TestRunner::new(config).run(&cases, property).map_err(|error| {
        let (TestError::Fail(why, _) | TestError::Abort(why)) = error;
        FAILURES.fetch_add(1, Relaxed);
        match why.message().split_once('\n').filter(|_| is_brief) {
            Some((first_line, _)) => Failure(format!("{first_line} Run this test alone for more.")),
            None => Failure(why.to_string()),
        }
    })
}

/// The rule's sentence and its source, the program, and the trace.
pub fn broken(
    rule: &Rule,
    program: &Scenario,
    trace: &Trace,
    violation: &Violation,
) -> TestCaseError {
    let Rule { id, statement, source, .. } = rule;
    let (statement, trace) = (textwrap::fill(statement, 100), mark(trace, violation));
    TestCaseError::fail(format!(
        "{id} is broken.\n{statement}\n{}\n\n{program:#}\n{trace}",
        source.link
    ))
}

pub fn diff(expected: &str, observed: &str) -> String {
    let diff = similar::TextDiff::from_lines(expected, observed);
    diff.unified_diff().header("expected", "the runtime").to_string()
}

fn keep_as_example(rule: &Rule, mut program: Scenario, accepted: &Trace) -> Result<(), Failure> {
    let (expected, observed) =
        (accepted.to_string(), Reference.trace(&program).unwrap().to_string());
    if expected != observed {
        return Err(Failure(format!("{program:#}\n{}", diff(&expected, &observed))));
    }
    program.expect = Some(expected);
    let (path, text) = (format!("{EXAMPLES}/{}.toml", rule.id), program.to_string());
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &text).unwrap();
    }
    assert!(fs::read_to_string(&path).is_ok_and(|it| it == text), "UPDATE_DOCS=1 rewrites {path}");
    Ok(())
}

/// A run as the examples write it, and the index of its marked line.
pub fn read(marked: &str) -> (Run, Option<usize>) {
    let text = textwrap::dedent(marked);
    let lines =
        text.lines().map(|line| line.split_once(MARK).map_or((line, false), |it| (it.0, true)));
    let lines = lines.filter(|(event, _)| !["", CRASH].contains(&event.trim())).collect_vec();
    let trace = lines.iter().map(|(event, _)| event).join("\n").parse().unwrap();
    let ending =
        if text.contains(CRASH) { Ending::Failed("it crashed".into()) } else { Ending::Completed };
    (Run::new(trace, ending), lines.iter().position(|&(_, is_marked)| is_marked))
}

/// A trace, marked as the examples are.
fn mark(trace: &Trace, violation: &Violation) -> String {
    let note = format!("{MARK} {}", violation.detail);
    let lines = trace.lines.iter().enumerate().map(|(index, line)| {
        if violation.lines.first() == Some(&index) {
            format!("{line}    {note}\n")
        } else {
            format!("{line}\n")
        }
    });
    lines.chain(violation.lines.is_empty().then(|| format!("{note}\n"))).collect()
}
