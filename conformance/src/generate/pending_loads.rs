//! Link orders that are hard for a runtime which loads a file at a time. It must hold `+load`s
//! back in a queue, and take them out again from anywhere in it. A shuffle seldom fills that queue.

use itertools::Itertools;
use smol_str::format_smolstr;

use super::directed::{load, send};
use super::rng::Rng;
use crate::scenario::{Method, Name, Scenario, Sign, Unit};

/// There are four kinds.
pub(super) fn scenario(rng: &mut Rng, kind: u64) -> Scenario {
    let families = (0..3).flat_map(|family| match kind {
        0 | 1 => subclasses_first(rng, family, kind == 1),
        _ => one_file(rng, family, kind == 3),
    });
    let units = families.collect_vec();
    let classes = units.iter().filter(|unit| !unit.is_category());
    let main = classes.map(|unit| send(Sign::Class, &unit.class, "run")).collect();
    Scenario::new(units, main)
}

fn loading(unit: Unit) -> Unit {
    Unit { methods: vec![load(), Method::new(Sign::Class, "run")], ..unit }
}

/// Several subclasses, their superclass, categories on some of them, and one more class.
fn subclasses_first(rng: &mut Rng, family: usize, has_early_categories: bool) -> Vec<Unit> {
    let base = format_smolstr!("Base{family}");
    let heirs = (0..4 + family).map(|it| format_smolstr!("Heir{family}x{it}")).collect_vec();
    let subclass =
        |name: &Name| Unit { superclass: Some(base.clone()), ..Unit::class(name.clone()) };
    let mut units = heirs.iter().map(subclass).chain([Unit::class(base.clone())]).collect_vec();
    for (number, heir) in heirs.iter().enumerate().filter(|_| rng.chance(70)).collect_vec() {
        let earliest = if has_early_categories { 0 } else { units.len() };
        units.insert(
            rng.between(earliest..=units.len()),
            Unit::category(heir.clone(), format!("Part{number}")),
        );
    }
    units.push(Unit::class(format!("Last{family}")));
    units.into_iter().map(loading).collect()
}

/// Classes in one file, whose `+load`s message the next, and a category on each.
fn one_file(rng: &mut Rng, family: usize, is_chain: bool) -> Vec<Unit> {
    let names =
        (0..rng.between(2..=4)).map(|it| format_smolstr!("Class{family}x{it}")).collect_vec();
    let mut units = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let superclass = names.get(index + 1).filter(|_| is_chain).cloned();
        let mut class =
            loading(Unit { superclass, same_file: index > 0, ..Unit::class(name.clone()) });
        class.methods[0]
            .body
            .extend(names.get(index + 1).map(|next| send(Sign::Class, next, "run")));
        units.push(class);
        if rng.chance(50) {
            units.push(loading(Unit { same_file: true, ..Unit::category(name.clone(), "Part") }));
        }
    }
    units
}
