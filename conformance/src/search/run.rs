//! Running every scenario of a search, and keeping count.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::causes::{Failure, Failures};
use super::findings;
use super::input::{Input, Origin};
use super::report::Report;
use super::rule_set::RuleSet;
use super::setup::Search;
use super::tally::Tally;
use super::trial::Trial;
use crate::subject::{Reference, SubjectError};

/// A time limit is looked at only between groups of scenarios, so none is larger than this.
const LARGEST_GROUP: u64 = 8;

/// Batches grow to this many groups of cases, and under a time limit only while they are quick. A
/// larger one would not stay in the processor's cache.
const LARGEST_BATCH: u64 = 128;
const QUICK_BATCH: Duration = Duration::from_millis(60);

/// A search stops once this many scenarios have failed to build, if they outnumber those that ran.
const TOLERATED_BUILD_ERRORS: u64 = 4;

pub(crate) type Watch<'a> = &'a (dyn Fn(&Trial) + Sync);

/// What came of a scenario that was asked for.
enum Attempt {
    Judged(Arc<Trial>, Option<Failure>),
    Refused(Origin, String),
    Failed(Origin, SubjectError),
}

/// A search that is under way.
struct Running<'a> {
    search: &'a Search<'a>,
    watch: Watch<'a>,
    tally: Tally,
    failures: Failures,
    build_errors: u64,
    /// Why the subject can run nothing more.
    unavailable: Option<SubjectError>,
}

impl Search<'_> {
    /// All three stages. `watch` is told of each scenario as soon as it has run, on any thread.
    pub(crate) fn check(&self, watch: Watch) -> Result<Report, SubjectError> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.options.jobs).build();
        pool.map_err(|error| SubjectError::Unavailable(error.to_string()))?.install(|| {
            let Running { tally, failures, unavailable, .. } = self.run_all(watch);
            if let Some(error) = unavailable.filter(|_| tally.ran == 0) {
                return Err(error);
            }
            let findings = findings::find(self, failures, &tally);
            Ok(Report::new(self, tally, findings))
        })
    }

    fn run_all<'a>(&'a self, watch: Watch<'a>) -> Running<'a> {
        let (options, tally, failures) = (&self.options, Tally::new(self), Failures::default());
        let deadline = options.time.and_then(|time| Instant::now().checked_add(time));
        let mut running =
            Running { search: self, watch, tally, failures, build_errors: 0, unavailable: None };

        // The link orders of one scenario run in turn, so that they can share object files.
        let orders = options.orders.get().min(LARGEST_GROUP);
        let listed: Vec<_> = self.inputs.chunks(orders as usize).collect();
        running.in_batches(0..listed.len() as u64, None, |index| listed[index as usize].to_vec());

        let (first, end) = (options.first_case, options.first_case.saturating_add(options.cases));
        running.in_batches(first / orders..end.div_ceil(orders), deadline, |index| {
            let start = index * orders;
            (start.max(first)..start.saturating_add(orders).min(end)).map(|it| self.random_case(it))
        });
        running
    }

    /// `None` once the search has been interrupted.
    fn attempt(&self, input: Input, watch: Watch) -> Option<Attempt> {
        let attempt = (!(self.is_interrupted)()).then(|| self.vet_and_run(input, watch))?;
        (!(self.is_interrupted)()).then_some(attempt)
    }

    fn vet_and_run(&self, input: Input, watch: Watch) -> Attempt {
        let origin = input.origin.clone();
        if let Some(feature) = input.scenario.first_needed(&self.missing) {
            return Attempt::Refused(origin, format!("it needs {feature}, which is not supported"));
        }
        // Only the reference can tell a scenario that never ends from a subject that hangs.
        if !origin.is_random()
            && let Err(error) = Reference.trace(&input.scenario)
        {
            return Attempt::Refused(origin, error.to_string());
        }
        let trial = match self.trial_with_retries(input) {
            Ok(trial) => Arc::new(trial),
            Err(error) => return Attempt::Failed(origin, error),
        };
        let has_expect = trial.input.scenario.expect.is_some() && self.selected.is_all();
        let is_idle = trial.now.finishes
            && (trial.now.exercised | trial.now.undecided) == RuleSet::RUNS_TO_COMPLETION;
        if matches!(origin, Origin::Given(_)) && is_idle && !has_expect {
            return Attempt::Refused(origin, "it gives the rules nothing to judge".into());
        }
        watch(&trial);
        Attempt::Judged(trial.clone(), Failure::of(trial))
    }
}

impl Running<'_> {
    /// Stops after a batch if the time is up, or if going on is of no use. What has run is then
    /// the start of the series, whatever the number of threads.
    fn in_batches<Group: IntoIterator<Item = Input>>(
        &mut self,
        mut groups: Range<u64>,
        deadline: Option<Instant>,
        group: impl Fn(u64) -> Group + Sync,
    ) {
        let (search, watch) = (self.search, self.watch);
        let mut size = if deadline.is_some() { rayon::current_num_threads() as u64 } else { 4 };
        while !groups.is_empty() && !self.is_hopeless() && !(search.is_interrupted)() {
            let start = Instant::now();
            let batch = groups.start..groups.end.min(groups.start.saturating_add(size));
            groups.start = batch.end;
            let attempts = batch.into_par_iter().flat_map_iter(|index| {
                group(index).into_iter().filter_map(|it| search.attempt(it, watch))
            });
            attempts.collect::<Vec<_>>().into_iter().for_each(|it| self.count(it));
            match deadline {
                Some(deadline) if Instant::now() >= deadline => break,
                Some(_) if start.elapsed() > QUICK_BATCH => {}
                _ => size = LARGEST_BATCH.min(size * 4),
            }
        }
    }

    fn count(&mut self, attempt: Attempt) {
        match attempt {
            Attempt::Judged(trial, failure) => {
                self.tally.count(self.search, &trial);
                self.failures.add(&trial, failure);
            }
            Attempt::Refused(origin, why) => self.tally.refused.push((origin, why)),
            Attempt::Failed(_, SubjectError::Unavailable(_)) if self.unavailable.is_some() => {}
            Attempt::Failed(origin, error) => {
                self.build_errors += u64::from(!matches!(origin, Origin::Given(_)));
                self.tally.refused.push((origin, error.to_string()));
                if let SubjectError::Unavailable(_) = error {
                    self.unavailable = Some(error);
                }
            }
        }
    }

    fn is_hopeless(&self) -> bool {
        let tally = &self.tally;
        let mostly_unbuilt = self.build_errors > TOLERATED_BUILD_ERRORS.max(tally.ran);
        self.unavailable.is_some() || mostly_unbuilt || tally.mostly_hangs()
    }
}
