//! Shrinking the counterexample of one rule.

use super::{Counterexample, Origin, run_finite};
use crate::rules::{Rule, Verdict};
use crate::scenario::reduce::Reducer;
use crate::subject::{Reference, Subject, SubjectError};
use crate::trace::Ending;

/// Time-outs are slow, so this many use up the whole allowance of runs.
const MOST_TIME_OUTS: usize = 12;

/// The simplest scenario that still breaks the rule, of those that `runs` runs can reach.
pub(super) fn shrink(
    subject: &dyn Subject,
    rule: &Rule,
    mut best: Counterexample,
    runs: usize,
) -> Result<Counterexample, SubjectError> {
    let was_shrunk = matches!(best.origin, Origin::Baseline(_));
    let mut runs_left = if was_shrunk { 0 } else { runs };
    let right = Reference.run(&best.scenario)?;
    let must_exercise = rule.judge(&best.scenario, &right)? != Verdict::NotExercised;
    let mut reducer = Reducer::new(&best.scenario);
    while runs_left > 0
        && let Some(scenario) = reducer.propose()
    {
        // Removing a method can uncover one that never returns.
        let Ok(right) = Reference.run(&scenario) else { continue };
        // The reference is quick, and rules out most proposals before the subject sees them.
        if must_exercise && rule.judge(&scenario, &right)? == Verdict::NotExercised {
            continue;
        }
        let run = run_finite(subject, &scenario)
            .map_err(|error| error.during(format!("shrinking {}", best.origin)))?;
        let cost = if run.ending == Ending::TimedOut { runs.div_ceil(MOST_TIME_OUTS) } else { 1 };
        runs_left = runs_left.saturating_sub(cost);
        if let Verdict::Broken(violation) = rule.judge(&scenario, &run)? {
            reducer.accept(scenario.clone());
            best = Counterexample { scenario, run, violation, ..best };
        }
    }
    best.scenario.expect = Some(Reference.trace(&best.scenario)?.to_string());
    Ok(best)
}
