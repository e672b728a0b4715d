//! Rules for any program.

use super::blame::Fault;
use super::facts::Facts;
use super::verdict::{Verdict, require};
use crate::trace::Ending;

pub(super) fn runs_to_completion(facts: &Facts) -> Verdict {
    let last_line = facts.lines().len().checked_sub(1);
    Verdict::of([match &facts.run.ending {
        Ending::Completed => Ok(()),
        Ending::Failed(how) => require!(false, last_line, "{how}"),
        Ending::TimedOut => require!(false, last_line, "it was still running at the time limit"),
    }])
}

pub(super) fn trace_follows_program(facts: &Facts) -> Verdict {
    let has_steps = facts.program.scenario.steps().next().is_some() && !facts.lines().is_empty();
    let followed = facts.derailment.clone().map(Err).or(has_steps.then_some(Ok(())));
    Verdict::of(followed.into_iter().chain(facts.answers(Fault::StepMissing, |_| false)))
}
