//! Baselines. One is a recording of a build: its programs, and the trace that each printed.

mod file;
mod format_2;
pub(crate) mod save;

use std::num::NonZeroU64;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use self::file::{FORMAT, File};
pub(crate) use self::format_2::Verdicts;
use super::case::{Case, Origin};
use super::rule_set::RuleSet;
use crate::scenario::{Feature, Scenario};

/// The default is the baseline of a file that does not exist yet.
#[derive(Default)]
pub(crate) struct Baseline {
    file: File,
    recorded: Vec<Case>,
}

/// A baseline's programs, each with how it fared.
#[derive(Default)]
pub(crate) struct SavedCases {
    pub(crate) cases: Vec<Case>,
    /// Those that a baseline of format 2 names, and that cannot be found again.
    pub(crate) lost: Vec<Origin>,
}

impl Baseline {
    pub(crate) fn parse(text: &str) -> Result<Baseline> {
        let file = File::parse(text)?;
        let programs = file.program.iter().zip(1..).map(|(program, number)| {
            program.cases().with_context(|| format!("its program number {number}"))
        });
        Ok(Baseline { recorded: programs.flatten_ok().try_collect()?, file })
    }

    /// Format 1 lists only rules, and a listed rule would excuse any program.
    pub(crate) fn has_programs(&self) -> bool {
        self.file.format > 1
    }

    /// The seed and the number of link orders of its first random cases.
    pub(crate) fn series(&self) -> Option<(u64, NonZeroU64)> {
        self.file.search.as_ref().map(|it| (it.seed.0, it.orders))
    }

    /// Whether its subject was given this opt-in feature.
    pub(crate) fn uses(&self, feature: Feature) -> bool {
        let mut listed = self.file.search.iter().flat_map(|it| it.features.split_whitespace());
        Feature::OPTIONAL.contains(&feature)
            && (listed.contains(&feature.keyword())
                || self.recorded.iter().any(|it| it.scenario.needs_any(&[feature])))
    }

    /// The rules that it can be compared by. A recording serves for all.
    pub(crate) fn rules(&self) -> RuleSet {
        let listed = || self.file.checked.rules.split_whitespace();
        RuleSet::matching(|rule| self.file.format != 2 || listed().contains(&rule.id))
    }

    /// Fails if the baseline is plainly another subject's, as when `--on` was forgotten.
    pub(crate) fn ensure_is_for(&self, name: &str) -> Result<()> {
        // One program may be started by many commands.
        let kind = |name: &str| name.split(':').next().unwrap_or_default().to_owned();
        let is_a_name = |text: &str| ["exec", "reference"].contains(&&*kind(text));
        // Format 1 has a toolchain's version in place of its name.
        let (saved, is_known) = match self.file.format {
            1 => (&self.file.subject, is_a_name(&self.file.subject) || is_a_name(name)),
            _ => (&self.file.on, true),
        };
        ensure!(
            saved.is_empty() || !is_known || kind(saved) == kind(name),
            "it was saved from `{saved}`, and --on is `{name}`"
        );
        Ok(())
    }

    /// Format 2 has to make its programs again. It needs the features that they were `missing`,
    /// and the scenarios that a file of the user's may be.
    pub(crate) fn cases(
        &self,
        missing: &[Feature],
        files: impl Fn(&str) -> Vec<Scenario>,
    ) -> Result<SavedCases> {
        match self.file.format {
            2 => format_2::find_programs(self, missing, files),
            _ => Ok(SavedCases { cases: self.recorded.clone(), lost: Vec::new() }),
        }
    }

    /// The older formats ran each entry's scenario, so an upgrade records those too.
    pub(crate) fn examples_to_record(&self) -> Result<Vec<Case>> {
        let entries = self.file.broken.iter().filter(|_| self.file.format < FORMAT);
        let cases = entries.map(|file::Entry { rule, scenario, .. }| {
            let scenario: Scenario =
                scenario.parse().with_context(|| format!("the scenario for {rule}"))?;
            Ok(Case::new(Origin::Example(rule.clone()), scenario.bare()))
        });
        cases.collect()
    }
}
