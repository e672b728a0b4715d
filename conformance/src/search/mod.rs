//! The search, in three stages.
//!
//! 1. [`run`] gives each program to the subject, and has the rules judge the trace.
//! 2. [`compare`] says what is worse than before. In a plain check, that is whatever is broken.
//! 3. [`explain`] shrinks what is worse, and groups it by cause. That changes no verdict.

#[cfg(feature = "cli")]
pub(crate) mod baseline;
pub(crate) mod case;
mod causes;
pub(crate) mod compare;
pub(crate) mod conclusion;
mod explain;
mod options;
pub(crate) mod outcome;
mod reach;
pub(crate) mod report;
pub(crate) mod rule_set;
pub(crate) mod run;
pub(crate) mod series;
mod shrink;

use self::case::Case;
pub use self::case::Origin;
pub use self::options::Options;
pub use self::report::{Counterexample, Report, RuleResult, Status};
use self::run::Watch;
use self::series::Series;
use crate::scenario::{self, Feature, Scenario};
use crate::subject::{Reference, Subject, SubjectError};

/// Bundled scenarios whose swizzled methods call themselves for ever under some orders that Apple
/// permits. That is the program's fault, unless objc4's order is asked for.
const NEED_OBJC4S_ORDER: [&str; 5] = [
    "extensions/recorded/thread-03",
    "recorded/exchange-03",
    "recorded/exchange-05",
    "recorded/mixed-08",
    "recorded/mixed-10",
];

/// Holds a subject to the rules. The report depends on the options, but not on their `jobs`.
pub fn check(subject: &dyn Subject, options: &Options) -> Result<Report, SubjectError> {
    Search::new(subject, None, options).with_named().check(&|_| {})
}

/// Like [`check`], but fails only where the subject does worse than another build.
pub fn check_against(
    subject: &dyn Subject,
    other: &dyn Subject,
    options: &Options,
) -> Result<Report, SubjectError> {
    Search::new(subject, Some(other), options).with_named().check(&|_| {})
}

/// All that a check has been asked to do.
pub(crate) struct Search<'a> {
    subject: &'a dyn Subject,
    against: Option<&'a dyn Subject>,
    pub(crate) options: &'a Options,
    /// The features that bundled and random programs lose, and that no other program may need.
    pub(crate) missing: Vec<Feature>,
    /// The programs to run ahead of the options' random cases.
    pub(crate) cases: Vec<Case>,
    /// The bundled scenarios among them that have lost something.
    trimmed: Vec<Origin>,
    /// Whether a baseline says how they fared before.
    pub(crate) has_baseline: bool,
    /// Once this is true, runs may have been ended from outside, and no longer count.
    pub(crate) is_interrupted: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Search<'a> {
    /// A search of the options' random cases alone.
    pub(crate) fn new(
        subject: &'a dyn Subject,
        against: Option<&'a dyn Subject>,
        options: &'a Options,
    ) -> Search<'a> {
        let subjects = [subject].into_iter().chain(against);
        Search {
            subject,
            against,
            options,
            missing: subjects.flat_map(|it| Feature::missing(it.lacks(), it.supports())).collect(),
            cases: Vec::new(),
            trimmed: Vec::new(),
            has_baseline: false,
            is_interrupted: &|| false,
        }
    }

    /// Adds the bundled and the given scenarios that the options ask for.
    pub(crate) fn with_named(mut self) -> Search<'a> {
        let bundled = if self.options.bundled { self.bundled() } else { Vec::new() };
        bundled.into_iter().for_each(|(name, scenario)| self.add_bundled(name, scenario));
        let given = self.options.scenarios.iter().cloned();
        self.cases.extend(given.map(|(name, it)| Case::new(Origin::Given(name), it)));
        self
    }

    /// The bundled scenarios that suit the subject.
    pub(crate) fn bundled(&self) -> Vec<(String, Scenario)> {
        let mut bundled = scenario::bundled(&self.series().features);
        let checks_every_order = self.options.selected().is_all();
        bundled.retain(|(name, _)| checks_every_order || !NEED_OBJC4S_ORDER.contains(&&**name));
        // Without its exchange, a swizzled method may call itself for ever.
        bundled.retain(|(_, it)| {
            !it.needs_any(&self.missing) || Reference.trace(&it.without(&self.missing)).is_ok()
        });
        bundled
    }

    pub(crate) fn add_bundled(&mut self, name: String, scenario: Scenario) {
        let origin = Origin::Bundled(name);
        self.trimmed.extend(scenario.needs_any(&self.missing).then(|| origin.clone()));
        self.cases.push(Case::new(origin, scenario.without(&self.missing)));
    }

    /// The options' random case of this number.
    pub(crate) fn random_case(&self, case: u64) -> Case {
        let mut scenario = self.series().case(case);
        scenario.remove_features(&self.missing);
        Case::new(Origin::Random { seed: self.options.seed, case }, scenario)
    }

    fn series(&self) -> Series {
        let features = Feature::OPTIONAL.iter().filter(|it| !self.missing.contains(it));
        let (seed, orders) = (self.options.seed, self.options.orders);
        Series {
            seed,
            orders,
            features: features.copied().collect(),
            shares_files: self.subject.compiles(),
        }
    }

    /// How many programs it is to run, unless a time limit decides that.
    pub(crate) fn programs(&self) -> Option<u64> {
        let programs = self.options.cases.saturating_add(self.cases.len() as u64);
        self.options.time.is_none().then_some(programs)
    }

    /// All three stages. `watch` is told of each program as soon as it has run, on any thread.
    pub(crate) fn check(&self, watch: Watch) -> Result<Report, SubjectError> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.options.jobs).build();
        pool.map_err(|error| SubjectError::Unavailable(error.to_string()))?.install(|| {
            let (mut report, failures) = run::run_all(self, watch)?;
            explain::explain(self, failures, &mut report)?;
            report.tally.was_interrupted = (self.is_interrupted)();
            Ok(report)
        })
    }
}
