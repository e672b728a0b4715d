//! Shrinking one failure.

use std::sync::Arc;

use super::Search;
use super::case::Case;
use super::causes::Failure;
use super::outcome::Outcome;
use super::rule_set::RuleSet;
use crate::scenario::Scenario;
use crate::scenario::reduce::Reducer;
use crate::subject::{Reference, Subject, SubjectError};
use crate::trace::Ending;

/// Time-outs are slow, so this many use up the whole allowance of runs.
const MOST_TIME_OUTS: usize = 12;

/// Large programs are slow too. Merely trying one costs a run for each this many of its parts.
const PARTS_FOR_A_RUN: usize = 1_000;

/// The simplest program that `runs` runs can reach, and how many it took. It still does worse than
/// before, by one of `rules`, and passes `is_alike`.
pub(super) fn shrink(
    search: &Search,
    start: &Failure,
    rules: RuleSet,
    runs: usize,
    is_alike: impl Fn(&Failure) -> bool,
) -> Result<(Failure, usize), SubjectError> {
    let (mut best, mut spent) = (start.clone(), 0);
    if runs == 0 {
        return Ok((best, spent));
    }
    // Removing a method can uncover one that never returns. The reference is quick, and rejects
    // that and most other proposals before the subject sees them.
    let exercises = |scenario: &Scenario| {
        Some(Outcome::of(scenario, Reference.run(scenario).ok()?).ok()?.exercised.intersects(rules))
    };
    let Case { origin, scenario, .. } = &start.trial.case;
    let (must_exercise, mut reducer) = (exercises(scenario) == Some(true), Reducer::new(scenario));
    while spent < runs
        && let Some(scenario) = reducer.propose()
    {
        let case = Case { is_shrunk: true, ..Case::new(origin.clone(), scenario.clone()) };
        spent += (case.size().0 + case.size().1) / PARTS_FOR_A_RUN;
        if exercises(&scenario).is_none_or(|it| must_exercise && !it) {
            continue;
        }
        let trial = search.run_case(case);
        if (search.is_interrupted)() {
            break;
        }
        let trial = trial.map_err(|error| error.during(format!("shrinking {origin}")))?;
        let timed_out = trial.outcome.run.ending == Ending::TimedOut;
        spent += if timed_out { runs.div_ceil(MOST_TIME_OUTS) } else { 1 };
        if trial.change.regressed().intersects(rules)
            && let Some(smaller) = Failure::of(Arc::new(trial)).filter(&is_alike)
        {
            reducer.accept(scenario);
            best = smaller;
        }
    }
    Ok((best, spent))
}
