//! Shrinking the counterexample of one rule.

use super::{Counterexample, Origin};
use crate::rules::{self, Rule, Verdict};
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
    let mut reducer = Reducer::new(&best.scenario);
    while runs_left > 0
        && let Some(scenario) = reducer.propose()
    {
        // Removing a method can uncover one that never returns.
        if Reference.trace(&scenario).is_err() {
            continue;
        }
        let run = subject
            .run(&scenario)
            .map_err(|error| error.during(format!("shrinking {}", best.origin)))?;
        let cost = if run.ending == Ending::TimedOut { runs.div_ceil(MOST_TIME_OUTS) } else { 1 };
        runs_left = runs_left.saturating_sub(cost);
        let verdict =
            rules::judge(&scenario, &run)?.into_iter().find(|(judged, _)| *judged == rule);
        if let Some((_, Verdict::Broken(violation))) = verdict {
            reducer.accept(scenario.clone());
            best = Counterexample { scenario, run, violation, ..best };
        }
    }
    best.scenario.expect = Some(Reference.trace(&best.scenario)?.to_string());
    Ok(best)
}
