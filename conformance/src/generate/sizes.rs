//! Programs in which one of the lists that a runtime keeps is just longer than a power of two,
//! which is where its batches, buckets and buffers end. Each probes every entry of that list.

use itertools::{Itertools, iproduct};
use smol_str::format_smolstr;

use super::directed::{SIGNS, both_signs, load, send};
use super::rng::Rng;
use crate::scenario::{APP, List, Method, MethodRef, Name, Scenario, Sign, Step, Unit};

const BASE: Name = Name::new_static("Base");
const HEIR: Name = Name::new_static("Heir");
const PLUGIN: Name = Name::new_static("Plugin");

/// Draws a program whose list has this size.
type Draw = fn(&mut Rng, usize) -> Scenario;

/// Each kind of list, with the largest power of two that it passes.
const LISTS: [(Draw, usize); 5] =
    [(categories, 64), (selectors, 256), (subclasses, 64), (pending_loads, 128), (images, 16)];

/// In every other round the list has its largest size.
pub(super) fn scenario(rng: &mut Rng, list: usize, round: u64) -> Scenario {
    let (draw, largest) = LISTS[list];
    let power = if round.is_multiple_of(2) { largest } else { largest >> rng.between(1..=3) };
    let size = power + rng.between(1..=3);
    let mut scenario = draw(rng, size);
    // That spares a compiler most of its work.
    scenario.units.iter_mut().enumerate().for_each(|(index, unit)| unit.same_file = index % 16 > 0);
    scenario
}

fn subclass(name: Name) -> Unit {
    Unit { superclass: Some(BASE), ..Unit::class(name) }
}

/// Categories on one class, each with every kind of member and a constructor.
fn categories(_: &mut Rng, count: usize) -> Scenario {
    let (mut units, mut main) = (vec![Unit::class(BASE)], Vec::new());
    for number in 0..count {
        let [own, property, protocol] =
            ["own", "value", "Protocol"].map(|it| format_smolstr!("{it}{number}"));
        let mut category = Unit::category(BASE, format!("Part{number}"));
        category.methods = [both_signs(&own), both_signs("run")].concat();
        category.class_properties.push(format_smolstr!("shared{number}"));
        category.members.properties.push(property);
        category.members.protocols.push(protocol.clone());
        category.constructor = Some(Vec::new());
        units.push(category);
        main.extend(SIGNS.map(|sign| send(sign, &BASE, own.clone())));
        main.push(Step::Conforms(BASE, protocol));
    }
    for sign in SIGNS {
        main.extend([
            send(sign, &BASE, "run"),
            Step::Implementations(MethodRef::new(sign, BASE, "run")),
        ]);
    }
    main.extend(List::ALL.map(|list| Step::List(list, BASE)));
    Scenario::new(units, main)
}

/// Selectors that a subclass inherits and partly overrides, and as many that come to them late.
fn selectors(rng: &mut Rng, count: usize) -> Scenario {
    let sign = rng.one_of(&SIGNS);
    let [early, late] = ["early", "late"]
        .map(|it| (0..count).map(|n| Method::new(sign, format!("{it}{n}"))).collect_vec());
    let probes = |methods: &[Method]| {
        methods.iter().map(|it| send(sign, &HEIR, it.selector.clone())).collect_vec()
    };
    let main = [probes(&early), vec![Step::Dlopen(PLUGIN)], probes(&late)].concat();
    // A runtime that shares buckets with the superclass must copy each that has an override.
    let overrides = early.iter().step_by(50).cloned().collect();
    let units = vec![
        Unit { methods: early, ..Unit::class(BASE) },
        Unit { methods: overrides, ..subclass(HEIR) },
        Unit { methods: late, image: PLUGIN, ..Unit::category(BASE, "Late") },
    ];
    Scenario { links: [(PLUGIN, vec![APP.into()])].into(), ..Scenario::new(units, main) }
}

/// Subclasses of one class, side by side and in a chain, which have all been initialized when a
/// category comes to it.
fn subclasses(rng: &mut Rng, count: usize) -> Scenario {
    let (sign, names) = (rng.one_of(&SIGNS), (0..count).map(|it| format_smolstr!("Heir{it}")));
    let chain = (0..=count).map(|it| format_smolstr!("Link{it}")).collect_vec();
    let receivers = || chain.iter().rev().cloned().chain(names.clone());
    let probes = |selector| receivers().map(|class| send(sign, &class, selector)).collect_vec();
    let main = [probes("run"), vec![Step::Dlopen(PLUGIN)], probes("late")].concat();
    let initialize = vec![Method::new(Sign::Class, "initialize")];
    let base = [both_signs("run"), initialize.clone()].concat();
    let mut units = vec![Unit { methods: base, ..Unit::class(BASE) }];
    for (superclass, class) in [&BASE].into_iter().chain(&chain).tuple_windows() {
        units.push(Unit { superclass: Some(superclass.clone()), ..Unit::class(class.clone()) });
    }
    units[chain.len()].methods = initialize;
    units.extend(names.map(subclass));
    units.push(Unit { methods: both_signs("late"), image: PLUGIN, ..Unit::category(BASE, "Late") });
    Scenario { links: [(PLUGIN, vec![APP.into()])].into(), ..Scenario::new(units, main) }
}

/// The `+load`s of subclasses and of categories, which must all wait for their class's.
fn pending_loads(_: &mut Rng, count: usize) -> Scenario {
    let heirs = (0..count).map(|it| subclass(format_smolstr!("Heir{it}")));
    let categories = (0..count).map(|it| Unit::category(BASE, format!("Part{it}")));
    let units = heirs.chain(categories).chain([Unit::class(BASE)]);
    Scenario::new(units.map(|unit| Unit { methods: vec![load()], ..unit }).collect(), Vec::new())
}

/// Images that load together, each with a class and a category.
fn images(_: &mut Rng, count: usize) -> Scenario {
    let names = (0..count).map(|it| format_smolstr!("Kit{it}")).collect_vec();
    let mut scenario =
        Scenario::new(vec![Unit { image: "Core".into(), ..Unit::class(BASE) }], Vec::new());
    for (name, is_category) in iproduct!(&names, [false, true]) {
        let (unit, own) = (
            if is_category { Unit::category(BASE, name.clone()) } else { subclass(name.clone()) },
            format!("from{name}"),
        );
        let methods =
            [vec![load()], if is_category { both_signs(&own) } else { Vec::new() }].concat();
        scenario.units.push(Unit { methods, image: name.clone(), ..unit });
        scenario.main.push(send(SIGNS[usize::from(is_category)], name, own));
        scenario.links.insert(name.clone(), vec!["Core".into()]);
    }
    scenario.links.insert(APP.into(), names);
    scenario
}
