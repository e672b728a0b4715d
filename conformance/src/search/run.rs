//! Running every program of a search, and keeping count.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Search;
use super::case::{Case, Origin};
use super::causes::{Failure, Failures};
use super::compare::{Before, Change, compare};
use super::outcome::Outcome;
use super::report::Report;
use super::rule_set::RuleSet;
use crate::rules::Rule;
use crate::scenario::Scenario;
use crate::subject::{self, Reference, Subject, SubjectError};
use crate::trace::{Ending, Run, Trace};

/// A time limit is looked at only between groups of cases, so none is larger than this.
const LARGEST_GROUP: u64 = 8;

/// Batches grow to this many groups of cases, and under a time limit only while they are quick.
const LARGEST_BATCH: u64 = 1_024;
const QUICK_BATCH: Duration = Duration::from_millis(60);

/// A program, how it fared, and how that differs from before.
#[derive(Clone, Debug)]
pub(crate) struct Trial {
    pub(crate) case: Case,
    pub(crate) outcome: Outcome,
    pub(crate) change: Change,
}

impl Trial {
    pub(crate) fn regressed(&self, rule: &Rule) -> bool {
        self.change.regressed().has(rule)
    }
}

pub(crate) type Watch<'a> = &'a (dyn Fn(&Trial) + Sync);

/// What came of a case that was asked for.
enum Attempt {
    Judged(Arc<Trial>, Option<Failure>),
    Refused(Origin, String),
}

pub(super) fn run_all(search: &Search, watch: Watch) -> Result<(Report, Failures), SubjectError> {
    let options = search.options;
    let deadline = options.time.and_then(|time| Instant::now().checked_add(time));
    let mut totals = (Report::new(search), Failures::default());

    // The link orders of one program run in turn, so that they can share object files.
    let orders = options.orders.get().min(LARGEST_GROUP);
    let listed: Vec<_> = search.cases.chunks(orders as usize).collect();
    let group = |index: u64| listed[index as usize].to_vec();
    in_batches((search, watch), 0..listed.len() as u64, None, group, &mut totals)?;

    let (first, end) = (options.first_case, options.first_case.saturating_add(options.cases));
    let group = |index: u64| {
        let numbers = (index * orders).max(first)..(index * orders).saturating_add(orders).min(end);
        numbers.map(|case| search.random_case(case))
    };
    in_batches(
        (search, watch),
        first / orders..end.div_ceil(orders),
        deadline,
        group,
        &mut totals,
    )?;
    Ok(totals)
}

/// Stops after a batch if the time is up, or if most runs have timed out. What has run is then
/// the start of the series, whatever the number of threads.
fn in_batches<Group: IntoIterator<Item = Case>>(
    (search, watch): (&Search, Watch),
    mut groups: Range<u64>,
    deadline: Option<Instant>,
    group: impl Fn(u64) -> Group + Sync,
    (report, failures): &mut (Report, Failures),
) -> Result<(), SubjectError> {
    let mut size = if deadline.is_some() { rayon::current_num_threads() as u64 } else { 4 };
    while !groups.is_empty() && !report.tally.mostly_hangs() && !(search.is_interrupted)() {
        let start = Instant::now();
        let batch = groups.start..groups.end.min(groups.start.saturating_add(size));
        groups.start = batch.end;
        let attempts = batch.into_par_iter().flat_map_iter(|index| {
            group(index).into_iter().filter_map(|it| search.attempt(it, watch))
        });
        for attempt in attempts.collect::<Result<Vec<_>, _>>()? {
            match attempt {
                Attempt::Judged(trial, failure) => {
                    report.count(&trial);
                    failures.add(&trial, failure);
                }
                Attempt::Refused(origin, why) => report.refused.push((origin, why)),
            }
        }
        match deadline {
            Some(deadline) if Instant::now() >= deadline => break,
            Some(_) if start.elapsed() > QUICK_BATCH => {}
            _ => size = LARGEST_BATCH.min(size * 4),
        }
    }
    Ok(())
}

impl Search<'_> {
    /// `None` once the search has been interrupted.
    fn attempt(&self, case: Case, watch: Watch) -> Option<Result<Attempt, SubjectError>> {
        let origin = case.origin.clone();
        let attempt = (!(self.is_interrupted)()).then(|| self.vet_and_run(case, watch))?;
        (!(self.is_interrupted)()).then(|| match attempt {
            Err(error @ SubjectError::Unavailable(_)) => Err(error),
            Err(error) if matches!(origin, Origin::Given(_)) => {
                Ok(Attempt::Refused(origin, error.to_string()))
            }
            attempt => attempt.map_err(|error| error.during(origin)),
        })
    }

    fn vet_and_run(&self, case: Case, watch: Watch) -> Result<Attempt, SubjectError> {
        if let Some(feature) = case.scenario.first_needed(&self.missing) {
            let why = format!("it needs `{feature}`, which is not supported");
            return Ok(Attempt::Refused(case.origin, why));
        }
        // Only the reference can tell a scenario that never ends from a subject that hangs.
        if !matches!(case.origin, Origin::Random { .. })
            && let Err(error) = Reference.trace(&case.scenario)
        {
            return Ok(Attempt::Refused(case.origin, error.to_string()));
        }
        let trial = Arc::new(self.run_case(case)?);
        let Trial { case, outcome, .. } = &*trial;
        let has_expect = case.scenario.expect.is_some() && self.options.selected().is_all();
        let is_idle = outcome.is_whole && outcome.exercised == RuleSet::RUNS_TO_COMPLETION;
        if matches!(case.origin, Origin::Given(_)) && is_idle && !has_expect {
            let why = "it gives the rules nothing to judge".into();
            return Ok(Attempt::Refused(case.origin.clone(), why));
        }
        watch(&trial);
        Ok(Attempt::Judged(trial.clone(), Failure::of(trial)))
    }

    /// Runs a program that the reference finishes, and compares the outcome with the earlier one.
    pub(crate) fn run_case(&self, mut case: Case) -> Result<Trial, SubjectError> {
        if let Some(other) = self.against {
            case.before = Before::Run(run(other, &case.scenario)?);
        }
        let outcome = Outcome::of(&case.scenario, run(self.subject, &case.scenario)?)?;
        let change = compare(&case.scenario, &case.before, &outcome, self.options.selected())?;
        Ok(Trial { case, outcome, change })
    }
}

/// A panic is the subject's crash, and so is passing a limit that the reference does not.
fn run(subject: &dyn Subject, scenario: &Scenario) -> Result<Run, SubjectError> {
    let how = match catch_unwind(AssertUnwindSafe(|| subject::run(subject, scenario))) {
        Ok(Err(error @ (SubjectError::Limit(_) | SubjectError::Race(_)))) => error.to_string(),
        Ok(run) => return run,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied());
            format!("it panicked: {}", text.unwrap_or("(no message)"))
        }
    };
    Ok(Run::new(Trace::default(), Ending::Failed(how)))
}
