//! What a regression is. This needs no subject, file or shrinker.

use std::cmp::Ordering::{Equal, Greater, Less};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::outcome::{Outcome, Place};
use super::rule_set::RuleSet;
use crate::rules::{Rule, Violation};
use crate::scenario::{Scenario, ScenarioError, tidy_trace};
use crate::trace::Run;

/// What is known of how a program fared before.
#[derive(Clone, Debug)]
pub(crate) enum Before {
    /// Nothing, so it must keep every rule.
    Nothing,
    /// Its run on another build, live or recorded.
    Run(Run),
    /// Only its verdicts, which are all that a baseline of format 2 has.
    #[cfg(feature = "cli")]
    Verdicts(super::baseline::Verdicts),
}

/// How a program fares otherwise than before.
#[derive(Clone, Debug, Default)]
pub(crate) struct Change {
    /// Each rule that has regressed, with a violation that is new.
    pub(crate) faults: Vec<(&'static Rule, Violation)>,
    pub(crate) improved: RuleSet,
    /// Its trace follows the program less far than it did.
    pub(crate) is_shorter: bool,
    /// It broke a rule, and now keeps them all.
    pub(crate) is_mended: bool,
    /// It no longer prints its `expect`.
    pub(crate) misses_expect: bool,
}

impl Change {
    pub(crate) fn regressed(&self) -> RuleSet {
        self.faults.iter().map(|(rule, _)| RuleSet::of(rule)).collect()
    }
}

/// Compares two runs of a program by the `selected` rules, as far as both can be followed. To get
/// less far is a regression whatever is selected. What getting further uncovers is none.
pub(crate) fn compare(
    scenario: &Scenario,
    before: &Before,
    after: &Outcome,
    selected: RuleSet,
) -> Result<Change, ScenarioError> {
    let misses_expect = |run: &Run| {
        scenario.expect.as_ref().is_some_and(|it| tidy_trace(it) != run.trace.to_string())
    };
    let (mut change, was_broken, missed_expect) = match before {
        Before::Nothing => {
            let faults = earliest_faults(after, after.broken);
            (Change { faults, ..Change::default() }, RuleSet::empty(), false)
        }
        Before::Run(run) => {
            let before = Outcome::of(scenario, run.clone())?;
            (between_runs(scenario, &before, after)?, before.broken, misses_expect(run))
        }
        #[cfg(feature = "cli")]
        Before::Verdicts(it) => {
            (it.compare(scenario, after)?, it.broken - it.unknown, it.missed_expect)
        }
    };
    change.faults.retain(|(rule, _)| selected.has(rule));
    change.improved &= selected;
    if change.is_shorter {
        let unlisted = why_it_stops(after) - change.regressed();
        let faults = unlisted
            .rules()
            .filter_map(|rule| Some((rule, after.judgement(rule).violations.last()?.clone())));
        change.faults.extend(faults);
    }
    if after.is_whole && !after.broken.intersects(selected) {
        change.improved = was_broken & selected;
        change.is_mended = !change.improved.is_empty();
    }
    // An `expect` is objc4's whole behaviour, so comparing it would check every rule.
    change.misses_expect = selected.is_all() && !missed_expect && misses_expect(&after.run);
    Ok(change)
}

fn between_runs(
    scenario: &Scenario,
    before: &Outcome,
    after: &Outcome,
) -> Result<Change, ScenarioError> {
    let reach = after.compare_reach(before);
    let old_lines = if reach == Less { before.lines_within(after) } else { usize::MAX };
    let new_lines = if reach == Greater { after.lines_within(before) } else { usize::MAX };
    let (old, new) = (before.cut(scenario, old_lines)?, after.cut(scenario, new_lines)?);

    // Lines that the old run printed too are no worse, however its further lines made them read.
    let is_same =
        reach == Greater && !new.is_whole && old.run.trace.lines.starts_with(&new.run.trace.lines);
    let broken = (new.broken & after.broken).rules().filter(|_| !is_same);
    let mut faults =
        broken.filter_map(|it| Some((it, new_violation(it, &old, &new)?))).collect_vec();
    if reach == Greater {
        let unlisted = after.broken - faults.iter().map(|(rule, _)| RuleSet::of(rule)).collect();
        faults.extend(lost_calls(unlisted, before, after));
    }
    if reach == Equal && before.run.is_complete() {
        faults.extend(earliest_faults(after, RuleSet::RUNS_TO_COMPLETION));
    }
    let further = if reach == Greater { why_it_stops(before) } else { RuleSet::empty() };
    let improved = ((old.broken & new.exercised) | further) - after.broken;
    Ok(Change { faults, improved, is_shorter: reach == Less, ..Change::default() })
}

/// A violation in a place that breaks the rule more often than it did. So a rule that a program is
/// known to break in one place excuses nothing in another.
fn new_violation(rule: &Rule, old: &Outcome, new: &Outcome) -> Option<Violation> {
    let known = &old.judgement(rule).violations;
    let mut found = new.judgement(rule).violations.iter().collect_vec();
    // The old run could not get the place of a `+load` or a constructor wrong if it never called it.
    if is_on_order(rule) && !found.is_empty() && new.missing_calls() < old.missing_calls() {
        let called: FxHashSet<_> = old.calls().map(|(_, event)| event).collect();
        let uncovered = new.calls().filter(|(_, event)| !called.contains(event));
        let uncovered: FxHashSet<_> = uncovered.map(|(line, _)| line).collect();
        found.retain(|it| !it.lines.iter().any(|line| uncovered.contains(line)));
    }
    let before = known.iter().counts_by(|it| old.place_of(it));
    // A call that comes late is no worse than one that never came.
    found.retain(|it| it.lines.is_empty() || !before.contains_key(&Place::Missing(&it.detail)));
    let now = found.iter().counts_by(|it| new.place_of(it));
    found.retain(|it| now.get(&new.place_of(it)) > before.get(&new.place_of(it)));
    let known: FxHashSet<_> = known.iter().map(|it| (old.place_of(it), &it.detail)).collect();
    let is_known = |it: &Violation| known.contains(&(new.place_of(it), &it.detail));
    found.into_iter().min_by_key(|it| (is_known(it), it.first_line())).cloned()
}

/// Whether the rule says when a `+load` or a constructor is called, and not how often.
pub(super) fn is_on_order(Rule { id, .. }: &Rule) -> bool {
    (id.starts_with("load-") || id.starts_with("constructors-")) && !id.ends_with("once")
}

/// Calls that the old run made before it stopped, and that the new one never makes. Each shows
/// only further on, as a violation with no line, which begins with the call's name.
fn lost_calls(rules: RuleSet, old: &Outcome, new: &Outcome) -> Vec<(&'static Rule, Violation)> {
    let made: FxHashSet<_> = new.calls().map(|(_, event)| event).collect();
    let lost = old.calls().filter(|(_, event)| !made.contains(event));
    let names = lost.map(|(_, event)| format!("{event} ")).collect_vec();
    let first_named = |rule| {
        let missing = new.judgement(rule).violations.iter().filter(|it| it.lines.is_empty());
        names.iter().find_map(|name| missing.clone().find(|it| it.detail.starts_with(name)))
    };
    rules.rules().filter_map(|rule| Some((rule, first_named(rule)?.clone()))).collect()
}

pub(super) fn earliest_faults(
    outcome: &Outcome,
    rules: RuleSet,
) -> Vec<(&'static Rule, Violation)> {
    rules.rules().filter_map(|it| Some((it, outcome.judgement(it).earliest()?.clone()))).collect()
}

/// The rules to blame for a trace that is not whole.
fn why_it_stops(outcome: &Outcome) -> RuleSet {
    let usual = [RuleSet::RUNS_TO_COMPLETION, RuleSet::TRACE_FOLLOWS_PROGRAM];
    usual.into_iter().find(|&it| outcome.broken.contains(it)).unwrap_or(outcome.broken)
}
