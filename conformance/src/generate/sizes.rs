//! Scenarios in which one of the lists that a runtime keeps is just longer than a power of two,
//! which is where its batches, buckets and buffers end. Each probes every entry of that list.

use itertools::{Itertools, iproduct};
use smol_str::format_smolstr;

use self::Setting::*;
use super::rng::Rng;
use super::vocabulary::{SIGNS, both_signs, initialize, load, send};
use crate::scenario::{APP, List, Method, MethodRef, Name, Scenario, Sign, Step, Unit};

const BASE: Name = Name::new_static("Base");
const HEIR: Name = Name::new_static("Heir");
/// The image of the units that make a list long, until the [`Setting`] has placed them.
const PLUGIN: Name = Name::new_static("Plugin");

/// Adds a list of this length to a scenario that has `Base` and its subclass `Heir`.
type Grow = fn(&mut Scenario, usize);

/// The lists that units make long, each with its length. 130 is two batches of 64, and a third.
const OF_UNITS: [(Grow, usize); 6] = [
    (categories, 130),
    (members, 260),
    (subclasses, 130),
    (chain, 130),
    (images, 18),
    (loads_that_message, 18),
];

/// The lists that steps make long. Link order is nothing to these.
const OF_STEPS: [(Grow, usize); 3] = [(swizzles, 66), (made_classes, 66), (initializes, 18)];

/// How those units arrive.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    AtLaunch,
    /// By `dlopen`, when `Base` and `Heir` have had messages.
    Opened,
    /// By `dlopen`, when nothing has needed those yet. A runtime may then attach in bulk.
    OpenedCold,
    OpenedInLoad,
    OpenedInInitialize,
    /// At launch, each before the class that it has to wait for.
    Reversed,
    /// At launch, a few of them, in any order and each in a file of its own.
    Shuffled,
}

#[derive(Clone, Copy)]
pub(super) struct Combination((Grow, usize), Setting);

pub(super) fn combinations() -> Vec<Combination> {
    let settings =
        [AtLaunch, Opened, OpenedCold, OpenedInLoad, OpenedInInitialize, Reversed, Shuffled];
    let all =
        iproduct!(OF_UNITS, settings).chain(iproduct!(OF_STEPS, [AtLaunch, Opened]).collect_vec());
    all.map(|(list, setting)| Combination(list, setting)).collect()
}

impl Combination {
    /// Unless it `is_full_size`, the list passes some lower power of two.
    pub(super) fn scenario(self, rng: &mut Rng, is_full_size: bool) -> Scenario {
        let Combination((grow, longest), setting) = self;
        let length = match setting {
            Shuffled => 9,
            // Those that wait for their class are in one more list, which grows in its turn.
            Reversed if is_full_size => 2 * longest,
            _ if is_full_size => longest,
            _ => longest.min(rng.one_of(&[2, 4, 4, 8, 8, 16, 32, 64]) + 1),
        };
        let mut methods = [both_signs("run"), vec![initialize()]].concat();
        methods.extend((setting != OpenedCold).then(load));
        let mut scenario = Scenario::new(vec![Unit { methods, ..Unit::class(BASE) }], Vec::new());
        scenario.units.push(Unit { image: APP.into(), ..subclass(HEIR, &BASE) });
        scenario.links.entry(PLUGIN).or_default().push(APP.into());
        grow(&mut scenario, length);

        // A last category must then reach every class.
        let classes = scenario.units.iter().filter(|it| !it.is_category()).map(|it| &it.class);
        let classes = classes.chain(scenario.runtime_classes.keys());
        let late = classes.map(|it| send(Sign::Class, it.clone(), "late"));
        scenario.main.extend([Step::Dlopen("Extra".into())].into_iter().chain(late));
        scenario.units.push(Unit { image: "Extra".into(), ..category("Late", both_signs("late")) });
        scenario.links.insert("Extra".into(), vec![APP.into()]);

        place(rng, &mut scenario, setting);
        // Sharing files spares a compiler most of its work. But nothing waits for a class in its file.
        for (index, unit) in scenario.units.iter_mut().enumerate() {
            let is_base = unit.class == BASE && !unit.is_category();
            unit.same_file = index % 32 > 0 && setting != Shuffled && !is_base;
        }
        scenario
    }
}

fn place(rng: &mut Rng, scenario: &mut Scenario, setting: Setting) {
    let Scenario { units, main, links, .. } = scenario;
    if let Opened | OpenedCold | OpenedInLoad | OpenedInInitialize = setting {
        let warming = SIGNS.map(|it| send(it, HEIR, "run")).into_iter();
        main.splice(..0, warming.filter(|_| setting != OpenedCold).chain([Step::Dlopen(PLUGIN)]));
    } else {
        units.iter_mut().filter(|it| it.image == PLUGIN).for_each(|it| it.image = APP.into());
        let libraries = links.remove(&PLUGIN).into_iter().flatten().skip(1);
        links.entry(APP.into()).or_default().extend(libraries);
    }
    match setting {
        OpenedInLoad | OpenedInInitialize => {
            let opener = if setting == OpenedInLoad { load() } else { initialize() };
            let methods = vec![Method { body: vec![Step::Dlopen(PLUGIN)], ..opener }];
            units.push(Unit { methods, ..Unit::category(HEIR, "Opener") });
        }
        Reversed => units.reverse(),
        Shuffled => rng.shuffle(units),
        AtLaunch | Opened | OpenedCold => {}
    }
}

fn numbered(word: &str, count: usize) -> Vec<Name> {
    (0..count).map(|it| format_smolstr!("{word}{it}")).collect()
}

fn subclass(name: Name, superclass: &Name) -> Unit {
    Unit { superclass: Some(superclass.clone()), image: PLUGIN, ..Unit::class(name) }
}

fn category(name: impl Into<Name>, methods: Vec<Method>) -> Unit {
    Unit { methods, image: PLUGIN, ..Unit::category(BASE, name) }
}

/// Categories on one class, with everything that one can have. Each hides a method of the last.
fn categories(scenario: &mut Scenario, count: usize) {
    for (number, sign) in (0..count).zip(SIGNS.into_iter().cycle()) {
        let [own, next] = [number, number + 1].map(|it| format_smolstr!("own{it}"));
        let methods = [both_signs(&own), both_signs(&next), both_signs("run"), vec![load()]];
        let mut unit = category(format!("Part{number}"), methods.concat());
        unit.class_properties.push(format_smolstr!("shared{number}"));
        unit.members.properties.push(format_smolstr!("value{number}"));
        unit.members.protocols.push(format_smolstr!("Aspect{number}"));
        unit.constructor = Some(Vec::new());
        scenario.main.push(send(sign, HEIR, own));
        scenario.main.push(Step::Conforms(HEIR, unit.members.protocols[0].clone()));
        scenario.units.push(unit);
    }
    scenario.main.extend(SIGNS.map(|it| Step::Implementations(MethodRef::new(it, BASE, "run"))));
    scenario.main.extend(List::ALL.map(|list| Step::List(list, BASE)));
}

/// The selectors of one category, which a subclass partly overrides, and the members of one class.
fn members(scenario: &mut Scenario, count: usize) {
    let mut methods = numbered("task", count).iter().flat_map(|it| both_signs(it)).collect_vec();
    // Only the category names them, so that the runtime's table of selectors grows when it comes.
    let body = methods.iter().map(|it| send(it.sign, HEIR, it.selector.clone())).collect();
    scenario.main.push(send(Sign::Class, BASE, "sendAll"));
    // A runtime that shares buckets with the superclass must copy each that has an override.
    scenario.units[1].methods = methods.iter().step_by(51).cloned().collect();
    methods.push(Method { body, ..Method::new(Sign::Class, "sendAll") });
    let mut record = subclass("Record".into(), &BASE);
    (record.members.properties, record.members.protocols) =
        (numbered("value", count / 4), numbered("Aspect", count / 4));
    record.class_properties = numbered("shared", count / 4);
    scenario.main.extend(List::ALL.map(|list| Step::List(list, record.class.clone())));
    scenario.units.extend([category("Wide", methods), record]);
}

fn subclasses(scenario: &mut Scenario, count: usize) {
    for (name, sign) in numbered("Heir", count).into_iter().zip(SIGNS.into_iter().cycle()) {
        scenario.main.push(send(sign, name.clone(), "run"));
        scenario.units.push(Unit { methods: vec![load()], ..subclass(name, &BASE) });
    }
}

/// Superclasses, of which two in three have a `+load`, and a method that goes on to `super`.
fn chain(scenario: &mut Scenario, count: usize) {
    let names = [vec![BASE], numbered("Link", count)].concat();
    let body = vec![Step::SendSuper("climb".into())];
    let climb = Method { body, ..Method::new(Sign::Instance, "climb") };
    for (number, (superclass, name)) in names.iter().tuple_windows().enumerate() {
        let methods = [load(), climb.clone(), initialize()][..[2, 0, 3][number % 3]].into();
        scenario.units.push(Unit { methods, ..subclass(name.clone(), superclass) });
    }
    scenario.units[0].members.protocols.push("Open".into());
    scenario.units[0].extension.protocols.push("Hidden".into());
    let last = &names[count];
    scenario.main.extend(["Open", "Hidden"].map(|it| Step::Conforms(last.clone(), it.into())));
    scenario.main.extend(["run", "climb"].map(|it| send(Sign::Instance, last.clone(), it)));
    scenario.main.push(send(Sign::Class, names[2].clone(), "load"));
}

/// Images that load together, each with a class and a category, and each opened by the last one.
fn images(scenario: &mut Scenario, count: usize) {
    let names = numbered("Kit", count);
    scenario.units[0].image = "Core".into();
    for (number, name) in names.iter().enumerate() {
        let own = format_smolstr!("from{name}");
        let class = Unit { methods: vec![load()], ..subclass(name.clone(), &BASE) };
        let mut category =
            category(name.clone(), [both_signs(&own), both_signs("run"), vec![load()]].concat());
        category.constructor =
            Some(names.get(number + 1).map(|it| Step::Dlopen(it.clone())).into_iter().collect());
        scenario.units.extend([class, category].map(|it| Unit { image: name.clone(), ..it }));
        scenario.main.extend([own, "run".into()].map(|it| send(Sign::Instance, name.clone(), it)));
        scenario.links.insert(name.clone(), vec!["Core".into()]);
    }
    scenario.links.insert(APP.into(), vec!["Core".into()]);
    scenario.links.entry(PLUGIN).or_default().extend(names);
}

/// Classes whose `+load`s each message the one before, and a category on each.
fn loads_that_message(scenario: &mut Scenario, count: usize) {
    for (previous, name) in [BASE].into_iter().chain(numbered("Step", count)).tuple_windows() {
        let methods = vec![Method { body: vec![send(Sign::Class, previous, "run")], ..load() }];
        scenario.units.push(Unit { methods, ..subclass(name.clone(), &BASE) });
        scenario.units.push(Unit { class: name, ..category("Part", vec![load()]) });
    }
}

/// Methods that are added to one class, exchanged again and again, and then replaced.
fn swizzles(scenario: &mut Scenario, count: usize) {
    let (sources, added) = (numbered("source", count), numbered("added", count));
    let sides = || (0..count).zip(SIGNS.into_iter().cycle());
    let methods = sides().map(|(at, sign)| Method::new(sign, sources[at].clone())).collect();
    scenario.units.push(category("Sources", methods));
    let swizzles = [Step::Add, Step::Exchange, Step::Exchange, Step::Exchange, Step::Replace];
    let (new, own) = ([&added, &sources], [&sources, &sources]);
    let changed = [(new, 0), (new, 2), (own, 2), (own, 2), ([&added, &added], 4)];
    for (swizzle, ([names, sources], shift)) in swizzles.into_iter().zip(changed) {
        for (at, sign) in sides() {
            let source = (at + shift) % (count - count % 2);
            let [to, from] =
                [&names[at], &sources[source]].map(|it| MethodRef::new(sign, BASE, it.clone()));
            scenario.main.push(swizzle(to, from));
        }
        scenario.main.extend(sides().map(|(at, sign)| send(sign, HEIR, names[at].clone())));
    }
}

/// Classes that are made at run time, side by side and in a chain.
fn made_classes(scenario: &mut Scenario, count: usize) {
    scenario.units.push(subclass("Model".into(), &BASE));
    let mut last = Name::new_static("Model");
    for (twin, link) in numbered("Twin", count).into_iter().zip(numbered("Link", count)) {
        scenario.main.push(Step::Create(link.clone()));
        scenario.main.push(send(Sign::Instance, twin.clone(), "run"));
        let superclass = std::mem::replace(&mut last, link.clone());
        scenario.runtime_classes.extend([(twin, "Model".into()), (link, superclass)]);
    }
}

/// `+initialize`s inside one another, each of which holds back a thread.
fn initializes(scenario: &mut Scenario, count: usize) {
    let names = numbered("Step", count);
    for (number, name) in names.iter().enumerate() {
        let next = names.get(number + 1).map(|it| send(Sign::Class, it.clone(), "run"));
        let body = [Step::ThreadSelf("run".into())].into_iter().chain(next).collect();
        let methods = vec![Method { body, ..initialize() }];
        scenario.units.push(Unit { methods, ..subclass(name.clone(), &BASE) });
    }
    scenario.main.push(send(Sign::Class, names[0].clone(), "run"));
}
