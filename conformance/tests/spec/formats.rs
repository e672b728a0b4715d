//! Scenarios and traces survive printing and parsing.

use objc_conform::generate::scenarios;
use objc_conform::scenario::Scenario;
use objc_conform::trace::Trace;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::property::{config, trace};

proptest! {
    #![proptest_config(config())]

    #[test]
    fn scenario_round_trips(mut scenario in scenarios(), description in "[^\r]*", expects: bool) {
        scenario.description = Some(description);
        scenario.expect = expects.then(|| trace(&scenario).to_string());
        prop_assert_eq!(scenario.to_string().parse::<Scenario>()?, scenario);
    }

    #[test]
    fn trace_round_trips(scenario in scenarios()) {
        let trace = trace(&scenario);
        prop_assert_eq!(trace.to_string().parse::<Trace>()?, trace);
    }

    #[test]
    fn damaged_scenario_is_valid_or_says_where_it_is_not(scenario in scenarios(), at: Index, junk in ".{0,3}") {
        let mut text = scenario.to_string();
        let at = at.index(text.len());
        text.replace_range(at..=at, &junk);
        match text.parse::<Scenario>() {
            Ok(damaged) => prop_assert!(damaged.validate().is_ok()),
            Err(error) => prop_assert!(error.line().is_some(), "{}", error),
        }
    }
}
