//! What a search found.

use std::fmt;
use std::time::Duration;

use super::baseline::Surprise;
use crate::rules::{Level, Rule, Violation};
use crate::scenario::Scenario;
use crate::trace::Run;

/// The outcome of [`check`](crate::check). It displays as the command line prints it.
#[derive(Clone, Debug)]
pub struct Report {
    /// The subject's name.
    pub subject: String,
    /// The subject's version.
    pub version: Option<String>,
    /// The seed of the random cases.
    pub seed: u64,
    /// How many random cases ran.
    pub cases: u64,
    /// The strictest level that was checked.
    pub level: Level,
    /// The rules that were checked.
    pub rules: Vec<RuleResult>,
    /// The scenarios that ran, other than the random ones.
    pub(crate) named: Vec<Origin>,
    /// Those that lost the steps which the subject has no API for, and with them their `expect`.
    pub(crate) trimmed: Vec<Origin>,
    /// How many runs crashed or hung.
    pub(crate) unfinished: u64,
    /// Given ones that could not be read, never end or did not build, each with the cause.
    pub(crate) refused: Vec<(Origin, String)>,
    pub(crate) mismatches: Vec<Mismatch>,
    /// How the result differs from the baseline, if there is one.
    pub(crate) surprises: Option<Vec<Surprise>>,
    /// Most runs timed out, so the rest were not tried.
    pub(crate) gave_up: bool,
    pub(crate) pace: Pace,
}

/// How one rule fared.
#[derive(Clone, Debug)]
pub struct RuleResult {
    /// The rule.
    pub rule: &'static Rule,
    /// The conclusion.
    pub status: Status,
    /// In how many scenarios it had something to decide.
    pub exercised: u64,
    /// How many of those broke it.
    pub violations: u64,
    /// The smallest of those, shrunk.
    pub counterexample: Option<Counterexample>,
    /// The bundled and given scenarios that broke it.
    pub(crate) broken_in: Vec<Origin>,
    /// The baseline lists it.
    pub(crate) known: bool,
}

/// The conclusion about one rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Every scenario that exercised it kept it.
    Held,
    /// Some scenario broke it.
    Broken,
    /// No scenario exercised it.
    Unexercised,
    /// Nothing broke it, but the subject lacks an API that a full check needs.
    Unsupported,
}

/// A scenario that breaks a rule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// The program. Its `expect` is the reference's trace.
    pub scenario: Scenario,
    /// What the subject made of it.
    pub run: Run,
    /// What is wrong with that.
    pub violation: Violation,
    /// The scenario that it was shrunk from.
    pub origin: Origin,
}

/// Where a scenario came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The bundled scenario of this name.
    Bundled(String),
    /// The one of this name in [`Options::scenarios`](crate::Options::scenarios).
    Given(String),
    /// The random case of this number.
    Random(u64),
    /// The one that a baseline stores for the rule of this id.
    Baseline(&'static str),
}

/// A trace that is not its scenario's `expect`.
#[derive(Clone, Debug)]
pub(crate) struct Mismatch {
    pub(crate) origin: Origin,
    pub(crate) expected: String,
    pub(crate) observed: String,
}

/// Counts of random cases, and the time that the subject spent on them over all jobs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    /// The first link order of each program.
    pub(crate) programs: (u64, Duration),
    /// The other orders.
    pub(crate) orders: (u64, Duration),
    pub(crate) jobs: usize,
}

impl Report {
    /// Whether every scenario could be run, and none broke a rule or its `expect`.
    pub fn passed(&self) -> bool {
        let as_expected =
            self.surprises.as_ref().map_or(self.broken().next().is_none(), Vec::is_empty);
        as_expected && self.mismatches.is_empty() && !self.gave_up && self.is_conclusive()
    }

    /// Whether every scenario could be checked, and the verdict rests on something.
    pub(crate) fn is_conclusive(&self) -> bool {
        self.refused.is_empty() && !self.is_vacuous()
    }

    /// Whether no rule is broken only because no run came to its end.
    pub(crate) fn is_vacuous(&self) -> bool {
        let runs = self.cases + self.named.len() as u64;
        self.unfinished == runs && self.broken().next().is_none()
    }

    /// The rules that were broken.
    pub fn broken(&self) -> impl Iterator<Item = &RuleResult> {
        self.rules.iter().filter(|result| result.status == Status::Broken)
    }
}

impl RuleResult {
    /// The names of the bundled scenarios that broke it.
    pub(crate) fn bundled(&self) -> impl Iterator<Item = &String> {
        self.broken_in.iter().filter_map(|origin| match origin {
            Origin::Bundled(name) => Some(name),
            _ => None,
        })
    }
}

impl Origin {
    /// Of a scenario that the user chose. It may still be a bundled one.
    pub(super) fn named(name: String) -> Origin {
        match name.strip_prefix("bundled:") {
            Some(bundled) => Origin::Bundled(bundled.into()),
            None => Origin::Given(name),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Status::Held => "held",
            Status::Broken => "broken",
            Status::Unexercised => "unexercised",
            Status::Unsupported => "unsupported",
        })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Origin::Bundled(name) => write!(f, "bundled:{name}"),
            Origin::Given(name) => f.write_str(name),
            Origin::Random(case) => write!(f, "random case {case}"),
            Origin::Baseline(rule) => write!(f, "the baseline's scenario for {rule}"),
        }
    }
}
