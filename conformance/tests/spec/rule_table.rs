//! The rules, taken together, accept no wrong trace and forbid nothing that Apple permits.

use itertools::Itertools;
use objc_conform::generate::scenarios;
use objc_conform::rules::{Level, RULES, judge};
use objc_conform::scenario::{Scenario, Sign};
use objc_conform::trace::{Event, Line, Trace};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::property::{config, trace};
use crate::{categories, initialize, load, program};

#[derive(Clone, Copy, Debug)]
enum Edit {
    Drop,
    Repeat,
    Swap(Index),
    SwapWithNext,
    /// Gives the line to another unit.
    Reown(Index),
    OtherReceiver(Index),
    Indent,
}

fn edits() -> impl Strategy<Value = Vec<(Index, Edit)>> {
    let edit = prop_oneof![
        Just(Edit::Drop),
        Just(Edit::Repeat),
        any::<Index>().prop_map(Edit::Swap),
        Just(Edit::SwapWithNext),
        any::<Index>().prop_map(Edit::Reown),
        any::<Index>().prop_map(Edit::OtherReceiver),
        Just(Edit::Indent),
    ];
    prop::collection::vec((any::<Index>(), edit), 1..24)
}

fn apply(edit: Edit, at: usize, lines: &mut Vec<Line>, scenario: &Scenario) {
    let count = lines.len();
    match (edit, &mut lines[at].event) {
        (Edit::Drop, _) => drop(lines.remove(at)),
        (Edit::Repeat, _) => lines.insert(at, lines[at].clone()),
        (Edit::Swap(other), _) => lines.swap(at, other.index(count)),
        (Edit::SwapWithNext, _) => lines.swap(at, (at + 1) % count),
        (Edit::Indent, _) => lines[at].depth += 1,
        (Edit::Reown(unit), Event::Enter { implementation, .. }) => {
            let unit = unit.get(&scenario.units);
            (implementation.class, implementation.category) =
                (unit.class.clone(), unit.category.clone());
        }
        (Edit::OtherReceiver(unit), Event::Enter { implementation, receiver }) => {
            *receiver = Some(unit.get(&scenario.units).class.clone())
                .filter(|it| *it != implementation.class);
        }
        _ => {}
    }
}

fn broken(scenario: &Scenario, trace: Trace, level: Level) -> Vec<String> {
    let verdicts =
        judge(scenario, &trace.into()).unwrap().into_iter().filter(|(rule, _)| rule.level <= level);
    verdicts
        .filter_map(|(rule, it)| Some(format!("{}: {}", rule.id, it.violation()?.detail)))
        .collect()
}

#[test]
fn every_rule_has_one_named_property() {
    let tested = [program::IDS, categories::IDS, load::IDS, initialize::IDS].concat();
    assert_eq!(tested, RULES.iter().map(|rule| rule.id).collect_vec());
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn complete_any_edit_of_a_right_trace_breaks_a_rule(scenario in scenarios(), edits in edits()) {
        let right = trace(&scenario);
        for (at, edit) in edits.into_iter().filter(|_| !right.lines.is_empty()) {
            let mut wrong = right.clone();
            apply(edit, at.index(right.lines.len()), &mut wrong.lines, &scenario);
            let is_caught = wrong == right || !broken(&scenario, wrong.clone(), Level::Objc4).is_empty();
            prop_assert!(is_caught, "{}\nright:\n{}\naccepted:\n{}", scenario, right, wrong);
        }
    }

    /// Another order of units and links changes the order of sibling `+load`s, and the winners.
    #[test]
    fn fair_any_order_passes_the_documented_rules(scenario in scenarios(), seed: u64) {
        let (mut other, mut rng) = (scenario.clone(), fastrand::Rng::with_seed(seed));
        rng.shuffle(&mut other.units);
        other.links.values_mut().for_each(|links| rng.shuffle(links));
        let trace = trace(&other);
        let broken = broken(&scenario, trace.clone(), Level::Documented);
        prop_assert!(broken.is_empty(), "{:?}\n{}\n{}", broken, scenario, trace);
    }

    #[test]
    fn fair_a_class_may_beat_its_categories(scenario in scenarios()) {
        let mut other = scenario.clone();
        for category in other.units.iter_mut().filter(|unit| unit.is_category()) {
            let class = scenario.units.iter().find(|it| it.class == category.class && !it.is_category());
            category.methods.retain(|method| {
                (method.sign, method.selector.as_str()) == (Sign::Class, "load")
                    || class.is_none_or(|class| !class.implements(method.sign, &method.selector))
            });
        }
        let trace = trace(&other);
        let broken = broken(&scenario, trace.clone(), Level::Documented);
        prop_assert!(broken.is_empty(), "{:?}\n{}\n{}", broken, scenario, trace);
    }
}
