//! One failure, with all that it takes to understand and repeat it.

use std::fmt::{self, Formatter};
use std::time::Duration;

use itertools::Itertools;

use super::{BAD, BOLD, count, paragraph};
use crate::search::{Counterexample, Mismatch, Origin, Report, RuleResult};

/// How many lines of a long trace to show on each side of an offending one.
const CONTEXT: usize = 12;

/// The most lines to show of a trace, a diff or standard error.
const MOST_LINES: usize = 60;

pub(super) fn broken_rule(
    f: &mut Formatter,
    report: &Report,
    result: &RuleResult,
    command: Option<&[String]>,
) -> fmt::Result {
    let (rule, Some(found)) = (result.rule, &result.counterexample) else { return Ok(()) };
    writeln!(f, "\n{BAD}broken: {}{BAD:#} ({})", rule.id, rule.level)?;
    writeln!(f, "{}", paragraph(rule.statement))?;

    writeln!(f, "\n  {BOLD}Scenario{BOLD:#}, shrunk from {}:", found.origin)?;
    indented(f, found.scenario.bare().to_string().lines().pad_using(1, |_| "(empty)"), usize::MAX)?;
    writeln!(f, "\n  {BOLD}Trace{BOLD:#}:")?;
    trace(f, found)?;
    writeln!(f, "  {BOLD}Fault{BOLD:#}: {}", found.violation.detail)?;
    if !found.run.stderr.trim().is_empty() {
        writeln!(f, "  {BOLD}Standard error{BOLD:#}:")?;
        indented(f, found.run.stderr.trim_end().lines(), MOST_LINES)?;
    }

    let given = result.broken_in.iter().filter(|origin| matches!(origin, Origin::Given(_)));
    if result.violations > 1 && given.clone().next().is_some() {
        writeln!(f, "  {BOLD}Broken by{BOLD:#}: {}", given.format(", "))?;
    }
    // A baseline's own scenario has no name that a command could give.
    if let Some(command) = command.filter(|_| !matches!(found.origin, Origin::Baseline(_))) {
        let source = match &found.origin {
            Origin::Random(case) => {
                vec!["--seed".into(), report.seed.to_string(), "--case".into(), case.to_string()]
            }
            Origin::Given(path) if path.len() > 1 && path.starts_with('-') => {
                vec![format!("./{path}")]
            }
            origin => vec![origin.to_string()],
        };
        let words = command.iter().map(String::as_str).chain(["--rule", rule.id]);
        let line = shell_words::join(words.chain(source.iter().map(String::as_str)));
        writeln!(f, "  {BOLD}Replay{BOLD:#}: {line}")?;
    }
    Ok(())
}

fn trace(f: &mut Formatter, found: &Counterexample) -> fmt::Result {
    let (lines, offending) = (&found.run.trace.lines, &found.violation.lines);
    if lines.is_empty() {
        return writeln!(f, "    (empty)");
    }
    let is_near =
        |index: usize| offending.iter().take(MOST_LINES).any(|it| it.abs_diff(index) <= CONTEXT);
    let is_shown = |index| lines.len() <= MOST_LINES || index < CONTEXT || is_near(index);
    for (shown, run) in &lines.iter().enumerate().chunk_by(|&(index, _)| is_shown(index)) {
        if !shown {
            writeln!(f, "    ... {}", count(run.count(), "more line"))?;
            continue;
        }
        for (index, line) in run {
            if offending.contains(&index) {
                writeln!(f, "  {BAD}! {line}{BAD:#}")?;
            } else {
                writeln!(f, "    {line}")?;
            }
        }
    }
    Ok(())
}

pub(super) fn mismatch(f: &mut Formatter, mismatch: &Mismatch) -> fmt::Result {
    writeln!(f, "\n{BAD}mismatch: {}{BAD:#} does not print its `expect`", mismatch.origin)?;
    indented(f, diff(mismatch).lines(), MOST_LINES)
}

pub(super) fn diff(Mismatch { expected, observed, .. }: &Mismatch) -> String {
    // Past this, the diff is still right, but may not be the shortest.
    let diff = similar::TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(expected, observed);
    diff.unified_diff().header("expect", "trace").to_string()
}

fn indented<'a>(
    f: &mut Formatter,
    mut lines: impl Iterator<Item = &'a str>,
    most: usize,
) -> fmt::Result {
    for line in lines.by_ref().take(most) {
        writeln!(f, "{}", format!("    {line}").trim_end())?;
    }
    match lines.count() {
        0 => Ok(()),
        rest => writeln!(f, "    ... {}", count(rest, "more line")),
    }
}
