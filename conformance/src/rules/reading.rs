//! Judging a trace that can be read in several ways.

use std::collections::BTreeMap;

use bumpalo::Bump;

use super::reader::{Choices, observe};
use super::rule::{Level, Rule};
use super::verdict::Judgement;
use crate::scenario::program::Program;
use crate::trace::Run;

/// An ambiguous trace is read again in other ways, until this many lines and units have been read.
const MOST_REREAD: usize = 200_000;

/// The places of the two rules that every list of rules begins with.
const RUNS_TO_COMPLETION: usize = 0;
const TRACE_FOLLOWS_PROGRAM: usize = 1;

/// What the rules make of a run, in full.
#[derive(Clone)]
pub(crate) struct Reading {
    /// One for each rule.
    pub(crate) judgements: Vec<Judgement>,
    /// The trace follows the program to the last line that it should have, or into endless recursion.
    pub(crate) finishes: bool,
    /// How many violations there are of documented rules, and of the others.
    violations: [usize; 2],
}

/// A rule is broken only if no reading of the trace keeps it.
pub(super) fn read(rules: &[Rule], program: &Program, run: &Run) -> Reading {
    let read = |choices: &mut Choices| Reading::new(rules, program, run, choices);
    let mut best = read(&mut Choices::objc4s_alone());
    if best.violations == [0, 0] {
        return best;
    }
    let mut mildest = best.judgements.clone();
    let most = MOST_REREAD.div_ceil(run.trace.lines.len() + program.units.len());

    // Those that go on from the most lawful reading so far come first.
    let mut untried = BTreeMap::from([(([0, 0], 0), Choices::default())]);
    let (mut tried, mut found, mut is_cut_short, mut first_doubt) = (0, 0, false, None);
    while best.violations != [0, 0]
        && let Some((_, mut choices)) = untried.pop_first()
    {
        let reading = read(&mut choices);
        first_doubt = first_doubt.or(choices.first_doubtful_line());
        for (mildest, it) in mildest.iter_mut().zip(&reading.judgements) {
            if it.violations.len() < mildest.violations.len() {
                *mildest = it.clone();
            }
        }
        tried += 1;
        for further in choices.further(reading.end_of_hope(&mildest, run)).take(most + 1) {
            found += 1;
            untried.insert((reading.violations, found), further);
        }
        while tried + untried.len() > most && untried.pop_last().is_some() {
            is_cut_short = true;
        }
        best = std::cmp::min_by_key(best, reading, |it| it.violations);
    }

    if is_cut_short && best.violations != [0, 0] {
        // Some reading that was not tried may keep a rule, unless that broke before any doubt.
        for it in mildest.iter_mut().skip(TRACE_FOLLOWS_PROGRAM) {
            if !it.violations.is_empty() && Some(certain_from(it, run)) > first_doubt {
                *it = Judgement { is_undecided: true, ..Judgement::default() };
            }
        }
    }
    // A trace that is wrong in every reading is wrong, even if in each by another rule.
    let is_acquitted = mildest.iter().all(|it| it.violations.is_empty() && !it.is_undecided);
    if is_acquitted { best } else { Reading { judgements: mildest, ..best } }
}

/// One rule's judgement, unless that may rest on the others: where the trace can be read in several
/// ways, or may end in a lawful recursion.
pub(super) fn read_alone(rule: &Rule, program: &Program, run: &Run) -> Option<Judgement> {
    let (arena, mut choices, mut judgement) = Default::default();
    (rule.check)(&observe(program, run, &arena, &mut choices), &mut judgement);
    (run.is_complete() && choices.first_doubtful_line().is_none()).then_some(judgement)
}

impl Reading {
    fn new(rules: &[Rule], program: &Program, run: &Run, choices: &mut Choices) -> Reading {
        let (arena, mut judgements) = (Bump::new(), vec![Judgement::default(); rules.len()]);
        let seen = observe(program, run, &arena, choices);
        rules.iter().zip(&mut judgements).for_each(|(rule, it)| (rule.check)(&seen, it));
        let mut violations = [0, 0];
        for (rule, it) in rules.iter().zip(&judgements) {
            violations[usize::from(rule.level == Level::Objc4)] += it.violations.len();
        }
        // Endless recursion is the program's own fault, unless a broken promise led it there.
        let is_crash_the_only_bug = violations[0] == 1;
        let is_excused = seen.recurses_for_ever && is_crash_the_only_bug;
        if is_excused {
            (judgements[RUNS_TO_COMPLETION], violations[0]) = (Judgement::default(), 0);
        }
        let ends_well = run.is_complete() && seen.reached_the_end() && !seen.fell_silent;
        Reading { judgements, finishes: ends_well || is_excused, violations }
    }

    /// The line from which no other choice can acquit a rule that no reading has kept so far.
    fn end_of_hope(&self, mildest: &[Judgement], run: &Run) -> usize {
        let is_kept = |rule: usize| mildest[rule].violations.is_empty();
        let unkept = (TRACE_FOLLOWS_PROGRAM..mildest.len()).filter(|&rule| !is_kept(rule));
        let end = unkept.map(|rule| certain_from(&self.judgements[rule], run)).max();
        let is_clean_reading_sought = end.is_none() || !run.is_complete();
        let end = if is_clean_reading_sought { usize::MAX } else { end.unwrap_or_default() };
        // A reading that loses the program, where another follows it, is not worth going on with.
        match is_kept(TRACE_FOLLOWS_PROGRAM) {
            true => end.min(certain_from(&self.judgements[TRACE_FOLLOWS_PROGRAM], run)),
            false => end,
        }
    }
}

/// The line by which the first violation is beyond doubt: where its `+load` or step of `main` ends.
fn certain_from(judgement: &Judgement, run: &Run) -> usize {
    let last_lines = judgement.violations.iter().filter_map(|it| it.lines.iter().max());
    let end = last_lines.min().and_then(|&line| {
        (line + 1..run.trace.lines.len()).find(|&it| run.trace.lines[it].depth == 0)
    });
    end.unwrap_or(usize::MAX)
}
