//! Deliberately wrong implementations, and proof that random scenarios alone catch them.
//!
//! Each wraps the reference, and rewrites the scenario on its way in or the trace on its way out.

#[path = "../common/cases.rs"]
mod cases;
#[expect(dead_code, reason = "the laws of baselines need only the sandbox")]
#[path = "../common/mod.rs"]
mod common;
#[path = "../spec/runner.rs"]
mod runner;

mod categories;
mod constructors;
mod initialize;
mod load;
mod names;
mod program;
mod recordings;
mod regressions;
mod rewrite;
mod runtime_classes;
mod swizzling;
mod threads;

use itertools::Itertools;
use objc_conform::rules::{self, Level, RULES, Rule};
use objc_conform::scenario::{Feature, Scenario};
use objc_conform::subject::{Reference, Subject, SubjectError};
use objc_conform::trace::Run;
use objc_conform::{Options, Report, check};
use rayon::prelude::*;

/// What faults may support.
const FEATURES: [&[Feature]; 3] = [&[], Feature::OPT_IN, Feature::OPTIONAL];

struct Fault {
    name: &'static str,
    /// The rules whose statements it makes false. The first is the one that it is about.
    breaks: &'static [&'static str],
    features: &'static [Feature],
    run: fn(&Scenario) -> Run,
}

/// Lists a module's faults, each with the rules that it must break, after the opt-in features
/// that they support.
macro_rules! faults {
    ($features:expr; $($run:ident: $breaks:expr,)+) => {
        pub const FAULTS: &[crate::Fault] = &[$(crate::Fault {
            name: stringify!($run),
            breaks: &$breaks,
            features: $features,
            run: |it| $run(it).into(),
        }),+];
    };
}
use faults;

impl Subject for Fault {
    fn name(&self) -> &str {
        self.name
    }

    fn run(&self, scenario: &Scenario) -> Result<Run, SubjectError> {
        Ok((self.run)(scenario))
    }

    fn supports(&self) -> &[Feature] {
        self.features
    }
}

impl Fault {
    fn rules(&self) -> impl Iterator<Item = &'static Rule> {
        self.breaks.iter().map(|id| rules::find(id).unwrap())
    }

    fn rule(&self) -> &'static Rule {
        self.rules().next().unwrap()
    }

    fn can_run(&self, scenario: &Scenario) -> bool {
        Feature::OPTIONAL.iter().all(|it| self.features.contains(it) || !scenario.needs_any(&[*it]))
    }

    /// How many of these cases it takes to break the rule.
    fn cases_to_break(&self, rule: &Rule, cases: &[Scenario]) -> Option<usize> {
        let breaks = |it: &Scenario| rule.judge(it, &(self.run)(it)).unwrap().violation().is_some();
        Some(cases.iter().position(breaks)? + 1)
    }

    fn search(&self, adjust: impl FnOnce(&mut Options)) -> Report {
        let mut options = Options::default();
        options.bundled = false;
        adjust(&mut options);
        check(self, &options).unwrap()
    }
}

fn all() -> Vec<&'static Fault> {
    let plain =
        [program::FAULTS, categories::FAULTS, load::FAULTS, initialize::FAULTS, names::FAULTS];
    plain
        .into_iter()
        .chain([threads::FAULTS, constructors::FAULTS, swizzling::FAULTS, runtime_classes::FAULTS])
        .flatten()
        .collect()
}

#[test]
fn every_rule_is_what_some_fault_is_about() {
    for rule in RULES {
        assert!(all().iter().any(|fault| fault.rule() == rule), "{}", rule.id);
    }
}

#[test]
fn each_breaks_all_that_it_must_within_1000_cases_of_any_of_20_seeds() {
    let needed = (1..=20).into_par_iter().flat_map_iter(|seed| {
        let cases = FEATURES.map(|features| cases::of_search(seed, 1_000, 1, features));
        let rules =
            all().into_iter().flat_map(|fault| fault.rules().map(move |rule| (fault, rule)));
        rules.map(move |(fault, rule)| {
            let cases = &cases[FEATURES.iter().position(|it| *it == fault.features).unwrap()];
            ((fault.name, rule.id), fault.cases_to_break(rule, cases).unwrap_or(usize::MAX))
        })
    });
    let worst = needed.collect::<Vec<_>>().into_iter().into_grouping_map().max();
    let worst = worst.into_iter().map(|(name, cases)| (cases, name)).sorted().rev().collect_vec();
    println!("most cases needed: {:?}", worst.iter().format("\n"));
    assert!(worst[0].0 <= 1_000);
}

#[test]
fn a_fault_that_apple_permits_breaks_no_documented_rule() {
    let permitted =
        all().into_iter().filter(|fault| fault.rules().all(|it| it.level == Level::Objc4));
    let accused = permitted.flat_map(|fault| {
        let report = fault.search(|it| {
            (it.level, it.bundled, it.cases, it.shrink_runs) = (Level::Documented, true, 400, 200);
        });
        (!report.passed()).then(|| report.to_string())
    });
    assert_eq!(accused.format("\n").to_string(), "");
}

/// Links each program in many orders, all of which must end. It gives the last one's trace.
struct Shuffling;

impl Subject for Shuffling {
    fn name(&self) -> &str {
        "shuffling"
    }

    fn run(&self, scenario: &Scenario) -> Result<Run, SubjectError> {
        let (mut scenario, mut rng) = (scenario.clone(), fastrand::Rng::with_seed(1));
        for _ in 0..runner::config().cases {
            rng.shuffle(&mut scenario.units);
            scenario.links.values_mut().for_each(|links| rng.shuffle(links));
            Reference.run(&scenario)?;
        }
        Reference.run(&scenario)
    }

    fn supports(&self) -> &[Feature] {
        Feature::OPTIONAL
    }
}

#[test]
fn no_link_order_of_a_bundled_scenario_breaks_a_documented_rule() {
    let mut options = Options::default();
    (options.level, options.cases, options.shrink_runs) = (Level::Documented, 0, 0);
    let report = check(&Shuffling, &options).unwrap();
    assert!(report.passed(), "{report}");
}

#[test]
fn the_first_finding_names_one_of_the_faults_rules() {
    let misnamed = all().into_iter().filter_map(|fault| {
        let report = fault.search(|it| it.shrink_runs = 200);
        let first = report.findings[0].rule;
        (!fault.rules().contains(&first)).then(|| format!("{}: {}", fault.name, first.id))
    });
    assert_eq!(misnamed.collect_vec(), [""; 0]);
}

#[test]
fn they_shrink_to_a_median_of_three_units_or_fewer() {
    let cases = FEATURES.map(|features| cases::of_search(1, 1_000, 1, features));
    let units = all().into_iter().map(|fault| {
        let cases = &cases[FEATURES.iter().position(|it| *it == fault.features).unwrap()];
        let cases = fault.cases_to_break(fault.rule(), cases).unwrap() as u64;
        let report = fault.search(|it| (it.cases, it.rules) = (cases, vec![fault.rule()]));
        (report.rules[0].counterexample.as_ref().unwrap().scenario.units.len(), fault.name)
    });
    let units = units.sorted().collect_vec();
    println!("units: {:?}", units.iter().format("\n"));
    assert!(units[units.len() / 2].0 <= 3);
}
