//! Running seeded properties.

use std::cell::Cell;

use objc_conform::generate::scenarios;
use objc_conform::rules::{self, Verdict};
use objc_conform::scenario::Scenario;
use objc_conform::subject::Reference;
use objc_conform::trace::Trace;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// With this many cases, every rule must have had something to decide.
const ENOUGH_CASES: u32 = 256;

/// Declares a test for each rule, and lists their ids.
macro_rules! rules {
    ($($test:ident: $id:literal,)+) => {
        pub const IDS: &[&str] = &[$($id),+];
        $(
            #[test]
            fn $test() {
                crate::property::reference_keeps($id);
            }
        )+
    };
}

pub fn config() -> ProptestConfig {
    let usual = ProptestConfig::default();
    let rng_seed =
        if usual.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { usual.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, ..usual }
}

pub fn trace(scenario: &Scenario) -> Trace {
    Reference.trace(scenario).unwrap_or_else(|error| panic!("{error}\n\n{scenario}"))
}

pub fn reference_keeps(id: &str) {
    let (rule, was_exercised) = (rules::find(id).unwrap(), Cell::new(false));
    proptest!(config(), |(scenario in scenarios())| {
        let trace = trace(&scenario);
        let verdict = rule.judge(&scenario, &trace.clone().into())?;
        prop_assert_eq!(verdict.violation(), None, "{}\n\n{}\n{}", rule.statement, scenario, trace);
        was_exercised.set(was_exercised.get() || verdict == Verdict::Held);
    });
    assert!(was_exercised.get() || config().cases < ENOUGH_CASES, "no case exercised {id}");
}
