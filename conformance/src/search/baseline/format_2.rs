//! Baselines of format 2, which have a fingerprint of each program in place of its text.

use std::collections::HashMap;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::file::Entry;
use super::{Baseline, SavedCases};
use crate::generate::{self, Shape};
use crate::rules;
use crate::scenario::{self, Feature, Scenario, ScenarioError, Unit};
use crate::search::case::{Case, Origin};
use crate::search::compare::{Before, Change, earliest_faults, is_on_order};
use crate::search::outcome::Outcome;
use crate::search::rule_set::RuleSet;
use crate::search::series::{Kind, Series};
use crate::subject::Reference;

/// With several link orders, each random program was one of this many draws.
const DRAWS: u64 = 200;

/// The rules on which class answers, where Apple's documentation leaves that open.
const ON_OPEN_LOOKUPS: [&str; 3] = [
    "nearest-category-wins",
    "root-instance-methods-answer-classes",
    "categories-attach-before-load",
];

/// Those on which class answers everywhere else.
const ON_DOCUMENTED_LOOKUPS: [&str; 8] = [
    "category-adds-methods",
    "extension-is-part-of-class",
    "nearest-class-answers",
    "initialize-inherited",
    "exchange-swaps-implementations",
    "add-overrides-inherited",
    "add-keeps-own-method",
    "replace-changes-own-method",
];

/// All that such a file knows of how one program fared.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdicts {
    pub(crate) broken: RuleSet,
    /// The rules that had no verdict, or one that today's rules might not give.
    pub(crate) unknown: RuleSet,
    pub(crate) crashed_after: Option<usize>,
    pub(crate) missed_expect: bool,
}

impl Verdicts {
    pub(crate) fn compare(
        &self,
        scenario: &Scenario,
        after: &Outcome,
    ) -> Result<Change, ScenarioError> {
        let Verdicts { broken: was_broken, unknown, crashed_after, .. } = *self;
        let (broken, is_shorter) = match crashed_after {
            Some(lines) => (
                after.cut(scenario, lines)?.broken & after.broken,
                !after.is_whole && after.run.trace.lines.len() < lines,
            ),
            None => {
                (after.broken, (after.broken - was_broken).contains(RuleSet::RUNS_TO_COMPLETION))
            }
        };
        let kept = if is_shorter { RuleSet::empty() } else { after.exercised - after.broken };
        let faults = earliest_faults(after, broken - was_broken - unknown);
        Ok(Change {
            faults,
            improved: (was_broken - unknown) & kept,
            is_shorter,
            ..Change::default()
        })
    }
}

pub(super) fn find_programs(
    baseline: &Baseline,
    missing: &[Feature],
    files: impl Fn(&str) -> Vec<Scenario>,
) -> Result<SavedCases> {
    let checked = &baseline.file.checked;
    let (features, unused): (Vec<_>, Vec<_>) =
        Feature::OPTIONAL.iter().copied().partition(|&it| baseline.uses(it));
    let lacked = missing.iter().copied().filter(|it| !Feature::OPTIONAL.contains(it));
    let missing = lacked.chain(unused).collect_vec();
    // The file does not say what its subject lacked, and ObjFW's shim lacked one step more.
    let and_one_more = [&missing[..], &[Feature::Implementations]].concat();
    let as_saved = |scenario: Scenario| {
        let versions = [&missing, &and_one_more].map(|it| scenario.without(it));
        versions.into_iter().dedup().map(|it| (fingerprint(&it), it))
    };

    let mut programs = Vec::new();
    let bundled = scenario::bundled(&features).into_iter().flat_map(|(name, scenario)| {
        as_saved(scenario).map(move |(word, it)| (word, (Origin::Bundled(name.clone()), Some(it))))
    });
    let mut bundled = bundled.into_group_map();
    for word in checked.bundled.split_whitespace() {
        let lost = || vec![(Origin::Bundled(format!("(fingerprint {word})")), None)];
        programs.extend(bundled.remove(word).unwrap_or_else(lost));
    }
    for (path, word) in &checked.given {
        let found = files(path).into_iter().flat_map(as_saved).find(|it| it.0 == *word);
        programs.push((Origin::Given(path.clone()), found.map(|it| it.1)));
    }
    for (word, case) in checked.random.split_whitespace().zip(0..) {
        let (seed, orders) = baseline.series().context("it has random cases, and no [search]")?;
        let series = Series { seed, orders, features: features.clone(), shares_files: false };
        let draws = if orders.get() == 1 { 1 } else { DRAWS };
        let drawn = (0..draws).map(|draw| drawn_case(&series, case, draws, draw));
        let found = drawn.flat_map(as_saved).find(|it| it.0 == word);
        programs.push((Origin::Random { seed, case }, found.map(|it| it.1)));
    }

    let (mut held, listed, unchecked) =
        (SavedCases::default(), listed_rules(baseline)?, !baseline.rules());
    let crashes: HashMap<&str, &str> =
        checked.stopped_after.split_whitespace().filter_map(|it| it.split_once(':')).collect();
    for (origin, scenario) in programs {
        let Some(scenario) = scenario else {
            held.lost.push(origin);
            continue;
        };
        let broken = listed.get(&origin).copied().unwrap_or_default();
        let lines = crashes.get(&*fingerprint(&scenario)).map(|lines| lines.parse());
        let right_lines = || Reference.trace(&scenario).map_or(0, |trace| trace.lines.len());
        let before = Before::Verdicts(Verdicts {
            broken,
            unknown: unchecked | misjudged(&scenario, broken),
            // Endless output was cut off at no fixed place.
            crashed_after: lines
                .transpose()
                .context("`stopped_after`")?
                .map(|it| right_lines().min(it)),
            missed_expect: match &origin {
                Origin::Given(path) => baseline.file.mismatched.contains(path),
                _ => !broken.is_empty(),
            },
        });
        held.cases.push(Case { before, ..Case::new(origin, scenario) });
    }
    Ok(held)
}

/// A case as the generator first draws it, before any of its later passes.
fn drawn_case(series: &Series, number: u64, draws: u64, draw: u64) -> Scenario {
    let Series { seed, features, .. } = series;
    let (program, place) = match series.kind_of(number) {
        Kind::Directed(number) => return generate::changes::scenario(*seed, number, features),
        Kind::Random { program, link_order } => (program, link_order),
    };
    let mut scenario =
        generate::first_draw(*seed, program * draws + draw, &Shape::default().features(features));
    if place > 0 {
        generate::relink(&mut scenario, *seed, number);
    }
    scenario
}

/// For each program, the rules that it is listed under.
fn listed_rules(baseline: &Baseline) -> Result<HashMap<Origin, RuleSet>> {
    let seed = baseline.series().map_or(0, |(seed, _)| seed);
    let saved_cases = baseline.file.checked.random.split_whitespace().count() as u64;
    let mut listed = HashMap::<Origin, RuleSet>::new();
    for Entry { rule, bundled, given, random, .. } in &baseline.file.broken {
        let mut origins = bundled.iter().cloned().map(Origin::Bundled).collect_vec();
        origins.extend(given.iter().cloned().map(Origin::Given));
        for range in random.split_whitespace() {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let bounds = first.parse().ok().zip(last.parse().ok().filter(|&it| it < saved_cases));
            let (first, last): (u64, u64) = bounds
                .with_context(|| format!("{range:?}, under {rule}, is none of the saved cases"))?;
            origins.extend((first..=last).map(|case| Origin::Random { seed, case }));
        }
        let rule =
            RuleSet::of(rules::find(rule).with_context(|| format!("unknown rule `{rule}`"))?);
        origins.into_iter().for_each(|origin| *listed.entry(origin).or_default() |= rule);
    }
    Ok(listed)
}

/// The rules under which today's may list a fault that the file has under one of `broken`.
fn misjudged(scenario: &Scenario, broken: RuleSet) -> RuleSet {
    let of = |ids: &[&str]| RuleSet::matching(|it| ids.contains(&it.id));
    // The rules that saved it left the order of two categories of one name open.
    let is_ambiguous = !broken.is_empty() && !scenario.units.iter().map(Unit::name).all_unique();
    let orders = RuleSet::matching(|it| is_ambiguous && is_on_order(it));
    // And once a swizzle had met an open lookup, so was its selector's in every class.
    let open = broken & of(&ON_OPEN_LOOKUPS);
    match !open.is_empty() && scenario.needs_any(&[Feature::Exchange, Feature::Add]) {
        true => orders | open | of(&ON_DOCUMENTED_LOOKUPS),
        false => orders,
    }
}

fn fingerprint(scenario: &Scenario) -> String {
    let text = scenario.bare().to_string() + scenario.expect.as_deref().unwrap_or_default();
    format!("{:06x}", crc32fast::hash(text.as_bytes()) >> 8)
}
