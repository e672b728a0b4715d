//! Passes over a program that has been drawn. Each leaves it valid, ending and free of races.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smol_str::format_smolstr;

use super::directed::{SIGNS, both_signs, load, send};
use super::rng::Rng;
use crate::scenario::{APP, Method, MethodRef, Name, ROOT, Scenario, Sign, Step, Unit};

/// Begins some `+load`s with a message to `super`, while the superclass may be uninitialized.
pub(super) fn send_to_super_in_load(rng: &mut Rng, scenario: &mut Scenario) {
    if !rng.chance(25) {
        return;
    }
    let is_special = |it: &Method| it.selector == "load" || it.selector == "initialize";
    let methods = scenario.units.iter().flat_map(|unit| &unit.methods);
    let selector = rng
        .pick(methods.filter(|it| !is_special(it)))
        .map_or("run".into(), |it| it.selector.clone());
    // Categories that share a name have no steps.
    let namesakes: FxHashSet<_> = scenario.units.iter().map(Unit::name).duplicates().collect();
    let units =
        scenario.units.iter_mut().filter(|it| it.class != ROOT && !namesakes.contains(&it.name()));
    let loads = units
        .flat_map(|unit| &mut unit.methods)
        .filter(|it| it.sign == Sign::Class && it.selector == "load");
    for load in loads.take(3) {
        load.body.insert(0, Step::SendSuper(selector.clone()));
    }
}

/// Asks more of a program from [`changes`](super::changes), about what chance seldom brings.
pub(super) fn probe_further(rng: &mut Rng, mut scenario: Scenario) -> Scenario {
    let replaces = scenario.steps().any(|step| matches!(step, Step::Replace(..)));
    let has_load = scenario.units.iter().any(|unit| unit.implements(Sign::Class, "load"));
    let Scenario { units, main, .. } = &mut scenario;
    if replaces && rng.chance(40) {
        // Is it the winner that changes, and what becomes of the methods that it hides?
        for name in &["Hiding", "HidingToo"][..rng.between(1..=2)] {
            units.push(Unit { methods: both_signs("run"), ..Unit::category("Target", *name) });
        }
        main.extend(SIGNS.map(|sign| Step::Implementations(MethodRef::new(sign, "Target", "run"))));
    }
    if let Some(late) = units.iter_mut().find(|unit| unit.image != APP)
        && has_load
        && rng.chance(60)
    {
        // When does a +load run whose image may be opened by another?
        late.methods.push(load());
    }
    if !has_load && rng.chance(10) {
        // Does a far subclass inherit protocols, and +load as a message?
        let base = units.iter_mut().find(|it| it.class == "Base" && !it.is_category());
        let (mut category, base) = (Unit::category("Base", "Shared"), base.expect("it is defined"));
        base.extension.protocols.push("Private".into());
        category.members.protocols.push("Shared".into());
        if rng.chance(50) { base } else { &mut category }.methods.push(load());
        units.push(category);
        main.extend(["Private", "Shared"].map(|it| Step::Conforms("Far".into(), it.into())));
        main.push(send(Sign::Class, &"Far".into(), "load"));
    }
    scenario
}

/// Puts several implementations into one file, in one program of four.
pub(crate) fn share_files(scenario: &mut Scenario, seed: u64, number: u64) {
    let rng = &mut Rng::new(seed ^ 4, !number);
    let chance = rng.one_of(&[0, 0, 0, 0, 0, 0, 60, 100]);
    scenario.units.iter_mut().for_each(|unit| unit.same_file = rng.chance(chance));
}

/// Gives some classes a run-time subclass, as key-value observing does, and lets some bodies use
/// that instead. A whole body does, since a thread may count on a message earlier in it.
pub(super) fn observe_classes(rng: &mut Rng, scenario: &mut Scenario) {
    for _ in 0..rng.between(1..=3) {
        let named = scenario.steps().flat_map(Step::classes).collect_vec();
        let Some(class) = rng.pick(named.into_iter()) else { return };
        let observed = format_smolstr!("Observed{}", scenario.runtime_classes.len());
        scenario.runtime_classes.insert(observed.clone(), class.clone());
        // `main` starts no thread, so it can change its mind from step to step.
        let steps = scenario.main.iter_mut().filter(|_| rng.chance(60)).collect_vec();
        steps.into_iter().for_each(|step| rename(step, &class, &observed));
        for body in scenario.bodies_mut().skip(1).filter(|_| rng.chance(40)) {
            body.iter_mut().for_each(|step| rename(step, &class, &observed));
        }
    }
    create_early(rng, scenario);
}

fn rename(step: &mut Step, class: &Name, subclass: &Name) {
    step.edit_classes(|it| {
        if it == class {
            *it = subclass.clone();
        }
    });
}

/// Turns the classes that declare nothing, and that no unit extends, into run-time classes.
pub(super) fn make_empty_classes_at_run_time(rng: &mut Rng, scenario: &mut Scenario) {
    let extended = scenario
        .units
        .iter()
        .filter_map(|it| if it.is_category() { Some(&it.class) } else { it.superclass.as_ref() });
    let extended: FxHashSet<Name> = extended.cloned().collect();
    let is_empty = |unit: &mut Unit| {
        let empty = Unit { superclass: unit.superclass.clone(), ..Unit::class(unit.class.clone()) };
        *unit == empty && !extended.contains(&unit.class)
    };
    let made = scenario.units.extract_if(.., is_empty);
    scenario
        .runtime_classes
        .extend(made.map(|it| (it.class, it.superclass.unwrap_or(ROOT.into()))));
    create_early(rng, scenario);
}

/// The others are made by the first step that names them.
fn create_early(rng: &mut Rng, scenario: &mut Scenario) {
    for (class, superclass) in &scenario.runtime_classes {
        let mut units = scenario.units.iter().filter(|it| !it.is_category() && it.image == APP);
        if units.any(|it| it.class == *superclass) && rng.chance(40) {
            scenario
                .main
                .insert(rng.between(0..=scenario.main.len() / 2), Step::Create(class.clone()));
        }
    }
}
