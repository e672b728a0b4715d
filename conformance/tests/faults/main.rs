//! Deliberately wrong implementations, and proof that random scenarios alone catch them.
//!
//! Each wraps the reference, and rewrites the scenario on its way in or the trace on its way out.

mod categories;
mod initialize;
mod load;
mod program;
mod rewrite;

use itertools::Itertools;
use objc_conform::rules::{self, Family, RULES, Rule};
use objc_conform::scenario::Scenario;
use objc_conform::subject::{Subject, SubjectError};
use objc_conform::trace::Run;
use objc_conform::{Options, Report, check, generate};
use rayon::prelude::*;

struct Fault {
    name: &'static str,
    /// The rule that must catch it.
    rule: &'static str,
    run: fn(&Scenario) -> Run,
}

/// Lists a module's faults, each under the rule that must catch it.
macro_rules! faults {
    ($($run:ident: $rule:literal,)+) => {
        pub const FAULTS: &[crate::Fault] =
            &[$(crate::Fault { name: stringify!($run), rule: $rule, run: |it| $run(it).into() }),+];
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
}

impl Fault {
    fn rule(&self) -> &'static Rule {
        rules::find(self.rule).unwrap()
    }

    /// How many of this seed's default cases it takes to break its rule.
    fn cases_to_catch(&self, seed: u64) -> Option<u64> {
        (1..=Options::default().cases).find(|count| {
            let scenario = generate::scenario(seed, count - 1);
            self.rule().judge(&scenario, &(self.run)(&scenario)).unwrap().violation().is_some()
        })
    }

    fn blamed(&self) -> Vec<&'static Rule> {
        let report = self.search(|options| (options.cases, options.shrink_runs) = (300, 0));
        report.broken().map(|result| result.rule).collect()
    }

    fn search(&self, adjust: impl FnOnce(&mut Options)) -> Report {
        let mut options = Options::default();
        options.bundled = false;
        adjust(&mut options);
        check(self, &options).unwrap()
    }
}

fn all() -> Vec<&'static Fault> {
    [program::FAULTS, categories::FAULTS, load::FAULTS, initialize::FAULTS]
        .into_iter()
        .flatten()
        .collect()
}

#[test]
fn every_rule_is_the_one_that_catches_some_fault() {
    for rule in RULES {
        assert!(all().iter().any(|fault| fault.rule() == rule), "{}", rule.id);
    }
}

#[test]
fn each_is_caught_by_its_rule_within_1000_cases_of_any_of_20_seeds() {
    let worst =
        |fault: &Fault| (1..=20).map(|seed| fault.cases_to_catch(seed).unwrap_or(u64::MAX)).max();
    let worst: Vec<_> =
        all().into_par_iter().map(|fault| (worst(fault).unwrap(), fault.name)).collect();
    println!("most cases needed: {:?}", worst.iter().sorted().rev().format("\n"));
    assert!(worst.iter().all(|&(cases, _)| cases <= 1_000));
}

#[test]
fn they_shrink_to_a_median_of_three_units_or_fewer() {
    let units = all().into_iter().map(|fault| {
        let cases = fault.cases_to_catch(1).unwrap();
        let report =
            fault.search(|options| (options.cases, options.rules) = (cases, vec![fault.rule()]));
        (report.rules[0].counterexample.as_ref().unwrap().scenario.units.len(), fault.name)
    });
    let units = units.sorted().collect_vec();
    println!("units: {:?}", units.iter().format("\n"));
    assert!(units[units.len() / 2].0 <= 3);
}

#[test]
fn none_lights_up_many_rules() {
    let counts =
        all().into_iter().map(|fault| (fault.blamed().len(), fault.name)).sorted().collect_vec();
    println!("rules broken: {:?}", counts.iter().format("\n"));
    // A fault often breaks both a documented rule and the objc4 rule that refines it.
    assert!(counts[counts.len() / 2].0 <= 2);
    assert!(counts.iter().all(|&(count, _)| count <= RULES.len() / 4));
}

#[test]
fn a_wrong_load_is_no_failure_of_dispatch_or_of_initialize() {
    for fault in load::FAULTS.iter().filter(|fault| fault.rule.starts_with("load-")) {
        assert!(fault.blamed().iter().all(|rule| rule.family == Family::Load), "{}", fault.name);
    }
}
