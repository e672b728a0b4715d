//! Baselines: the rules that a subject is known to break.

use std::fmt;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::{Origin, Report, Status};
use crate::rules::{self, Rule};
use crate::scenario::Scenario;

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Baseline {
    subject: String,
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    rule: &'static Rule,
    reason: String,
    bundled: Vec<String>,
    scenario: Scenario,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawBaseline {
    format: u32,
    #[serde(default)]
    subject: String,
    #[serde(default)]
    broken: Vec<RawEntry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RawEntry {
    rule: String,
    #[serde(default)]
    reason: String,
    #[serde(default)]
    bundled: Vec<String>,
    scenario: String,
}

/// A difference between a baseline and a run. A name is that of a bundled scenario.
#[derive(Clone, Debug)]
pub(crate) enum Surprise {
    Broken(&'static Rule),
    Mended(&'static Rule),
    BrokenIn(&'static Rule, String),
    MendedIn(&'static Rule, String),
}

impl Baseline {
    pub(crate) fn parse(text: &str) -> anyhow::Result<Baseline> {
        let RawBaseline { format, subject, broken } = toml::from_str(text)?;
        ensure!(format == FORMAT, "its format is {format}, and this release reads {FORMAT}");
        let entries = broken.into_iter().map(|RawEntry { rule, reason, bundled, scenario }| {
            let scenario = scenario.parse().with_context(|| format!("the scenario for {rule}"))?;
            Ok(Entry { rule: rules::named(&rule)?, reason, bundled, scenario })
        });
        Ok(Baseline { subject, entries: entries.collect::<anyhow::Result<_>>()? })
    }

    pub(crate) fn to_toml(&self) -> Result<String, toml::ser::Error> {
        let broken = self.entries.iter().map(|entry| RawEntry {
            rule: entry.rule.id.into(),
            reason: entry.reason.clone(),
            bundled: entry.bundled.clone(),
            scenario: entry.scenario.to_string(),
        });
        let subject = self.subject.clone();
        toml::to_string_pretty(&RawBaseline { format: FORMAT, subject, broken: broken.collect() })
    }

    /// This baseline, brought up to date. Reasons stay, and so does what the run did not look at.
    pub(crate) fn updated(&self, report: &Report) -> Baseline {
        let entries = rules::RULES.iter().filter_map(|rule| {
            let old = self.entry(rule);
            let Some(result) = report.rules.iter().find(|result| result.rule == rule) else {
                return old.cloned();
            };
            let untried = old.iter().flat_map(|old| &old.bundled).filter(|name| !ran(report, name));
            Some(Entry {
                rule,
                reason: old.map(|old| old.reason.clone()).unwrap_or_default(),
                bundled: untried.chain(result.bundled()).cloned().collect(),
                scenario: result.counterexample.as_ref()?.scenario.clone(),
            })
        });
        let subject = report.version.as_ref().unwrap_or(&report.subject).clone();
        Baseline { subject, entries: entries.collect() }
    }

    /// Run with every search, so that a rare failure is not taken for a mended one.
    pub(super) fn scenarios(&self) -> impl Iterator<Item = (&'static Rule, &Scenario)> {
        self.entries.iter().map(|entry| (entry.rule, &entry.scenario))
    }

    /// Marks the known failures, and lists the differences.
    pub(crate) fn excuse(&self, report: &mut Report) {
        let mut surprises = Vec::new();
        for result in &report.rules {
            let (rule, is_broken) = (result.rule, result.status == Status::Broken);
            match self.entry(rule) {
                None if is_broken => surprises.push(Surprise::Broken(rule)),
                None => {}
                Some(_) if !is_broken => surprises.push(Surprise::Mended(rule)),
                Some(entry) => {
                    let new = result.bundled().filter(|name| !entry.bundled.contains(name));
                    surprises.extend(new.map(|name| Surprise::BrokenIn(rule, name.clone())));
                    let passes = |name: &&String| {
                        ran(report, name) && result.bundled().all(|it| it != *name)
                    };
                    let mended = entry.bundled.iter().filter(passes);
                    surprises.extend(mended.map(|name| Surprise::MendedIn(rule, name.clone())));
                }
            }
        }
        report.surprises = Some(surprises);
        for result in &mut report.rules {
            result.known = result.status == Status::Broken && self.entry(result.rule).is_some();
        }
        // A scenario that breaks a rule cannot print its `expect`, and has been judged above.
        let explained =
            |origin| report.rules.iter().any(|result| result.broken_in.contains(&origin));
        report.mismatches.retain(|mismatch| !explained(mismatch.origin.clone()));
    }

    fn entry(&self, rule: &Rule) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.rule == rule)
    }
}

fn ran(report: &Report, bundled: &str) -> bool {
    report.named.contains(&Origin::Bundled(bundled.into()))
}

impl fmt::Display for Surprise {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Surprise::Broken(rule) => write!(f, "{} is broken, and is not listed", rule.id),
            Surprise::Mended(rule) => write!(f, "{} is listed, and is no longer broken", rule.id),
            Surprise::BrokenIn(rule, name) => {
                write!(f, "bundled:{name} breaks {}, and is not listed under it", rule.id)
            }
            Surprise::MendedIn(rule, name) => {
                write!(f, "bundled:{name} is listed under {}, and no longer breaks it", rule.id)
            }
        }
    }
}
