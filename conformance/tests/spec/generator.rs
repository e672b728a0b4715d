//! What the random scenarios reach.

use itertools::Itertools;
use objc_conform::generate::scenario;
use objc_conform::scenario::{Scenario, Step};
use objc_conform::subject::Reference;
use objc_conform::{Options, check};
use rstest::rstest;

#[rstest]
fn every_rule_is_exercised_in_two_percent_of_cases(#[values(1, 2, 3)] seed: u64) {
    let mut options = Options::default();
    (options.seed, options.bundled) = (seed, false);
    let report = check(&Reference, &options).unwrap();
    for result in &report.rules {
        assert!(result.exercised * 50 >= report.cases, "{}: {}", result.rule.id, result.exercised);
    }
}

fn most_of<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> usize {
    items.counts().into_values().max().unwrap_or(0)
}

fn has_crowded_class(it: &Scenario) -> bool {
    let categories = it.units.iter().filter(|unit| unit.is_category());
    most_of(categories.map(|unit| (&unit.class, &unit.image))) > 64
}

fn has_wide_fan(it: &Scenario) -> bool {
    most_of(it.units.iter().filter_map(|unit| unit.superclass.as_ref())) > 64
}

fn has_deep_chain(it: &Scenario) -> bool {
    it.units.iter().filter_map(|unit| unit.superclass.as_ref()).unique().count() > 128
}

fn has_category_before_its_class(it: &Scenario) -> bool {
    let mut pairs = it.units.iter().tuple_windows();
    pairs.any(|(first, second)| first.class == second.class && !second.is_category())
}

fn has_dlopen_in_a_body(it: &Scenario) -> bool {
    it.steps().skip(it.main.len()).any(|step| matches!(step, Step::Dlopen(_)))
}

#[rstest]
#[case::more_than_64_categories_on_a_class(has_crowded_class)]
#[case::a_wide_fan(has_wide_fan)]
#[case::a_deep_chain(has_deep_chain)]
#[case::a_category_before_its_class(has_category_before_its_class)]
#[case::dlopen_in_a_body(has_dlopen_in_a_body)]
fn a_default_search_has(#[case] shape: fn(&Scenario) -> bool) {
    assert!((0..1_000).any(|case| shape(&scenario(1, case))));
}

#[test]
fn seeds_share_no_cases() {
    let cases = (1..=4).cartesian_product(0..100).map(|(seed, case)| scenario(seed, case));
    assert!(cases.filter(|it| it.units.len() > 3).all_unique());
}
