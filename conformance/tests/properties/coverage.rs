//! What the generator promises of the first 480 cases of any seed, which is a toolchain's default.

use std::collections::BTreeSet;
use std::iter::successors;
use std::sync::LazyLock;

use itertools::{Itertools, iproduct};
use objc_conform::scenario::{APP, Feature, List, Method, Name, ROOT, Scenario, Sign, Step, Unit};
use rstest::rstest;

use crate::cases;

static SEARCHES: LazyLock<Vec<Vec<Scenario>>> = LazyLock::new(|| {
    (1..=10).map(|seed| cases::of_search(seed, 480, 4, Feature::OPTIONAL)).collect()
});

fn is_change(step: &Step) -> bool {
    matches!(step, Step::Dlopen(_) | Step::Exchange(..) | Step::Add(..) | Step::Replace(..))
}

fn superclass<'a>(program: &'a Scenario, class: &Name) -> Option<&'a Name> {
    let mut units = program.units.iter().filter(|it| it.class == *class);
    units.find_map(|it| it.superclass.as_ref()).or(program.runtime_classes.get(class))
}

/// How many superclasses up from `class` its `ancestor` is.
fn distance(program: &Scenario, class: &Name, ancestor: &Name) -> Option<usize> {
    successors(Some(class), |it| superclass(program, it)).position(|it| it == ancestor)
}

fn is_sent(program: &Scenario, method: &Method) -> bool {
    let is_it = |step: &Step| matches!(step, Step::Send(it) if it.sign == method.sign && it.selector == method.selector);
    program.main.iter().any(is_it)
}

/// The kind of a program's first change, and the class that it changes.
fn change(program: &Scenario) -> Option<(&'static str, &Name)> {
    Some(match program.steps().find(|step| is_change(step))? {
        Step::Exchange(it, _) => ("exchange", &it.class),
        Step::Add(it, _) => ("add", &it.class),
        Step::Replace(it, _) => ("replace", &it.class),
        _ => {
            let late = program.units.iter().find(|it| it.image != APP && it.is_category())?;
            let Method { sign, selector, .. } = late.methods.first()?;
            let had_it =
                program.units.iter().filter(|it| it.image == APP && it.implements(*sign, selector));
            let kind = match had_it.filter_map(|it| distance(program, &late.class, &it.class)).min()
            {
                None => "late and new",
                Some(0) => "late over its own",
                Some(_) => "late over an inherited one",
            };
            (kind, &late.class)
        }
    })
}

fn moment(program: &Scenario, changed: &Name) -> Option<&'static str> {
    if let Some(at) = program.main.iter().position(is_change) {
        return Some(if at == 0 { "before any message" } else { "with warm caches" });
    }
    let mut methods =
        program.units.iter().flat_map(|unit| unit.methods.iter().map(move |it| (&unit.class, it)));
    let (class, method) = methods.find(|(_, it)| it.body.iter().any(is_change))?;
    Some(match &*method.selector {
        "load" => "in +load",
        "initialize" if class == changed => "in its +initialize",
        "initialize" if distance(program, changed, class).is_some() => "in a superclass's",
        "initialize" => distance(program, class, changed).map(|_| "in a subclass's")?,
        _ => None?,
    })
}

#[test]
fn each_of_six_changes_at_each_of_six_moments_is_probed_from_near_and_far() {
    for search in &*SEARCHES {
        let probed = search.iter().filter_map(|program| {
            let (kind, class) = change(program)?;
            let probes = program.main.iter().filter_map(|step| match step {
                Step::Send(it) => Some((distance(program, &it.class, class)?.min(3), it.sign)),
                _ => None,
            });
            let probes: BTreeSet<_> = probes.collect();
            let is_whole =
                iproduct!([0, 1, 3], [Sign::Class, Sign::Instance]).all(|it| probes.contains(&it));
            Some((kind, moment(program, class)?)).filter(|_| is_whole)
        });
        assert_eq!(probed.unique().count(), 6 * 6);
    }
}

fn categories(program: &Scenario, has: fn(&Unit) -> bool) -> usize {
    let categories = program.units.iter().filter(|it| it.is_category() && has(it));
    categories.map(|it| (&it.class, &it.image)).counts().into_values().max().unwrap_or(0)
}

fn lists(program: &Scenario, list: List) -> bool {
    program.main.iter().any(|step| matches!(step, Step::List(it, _) if *it == list))
}

/// The most `+load`s that are linked before the class whose `+load` they must wait for.
fn pending_loads(program: &Scenario) -> usize {
    let loads = |unit: &&Unit| unit.implements(Sign::Class, "load");
    let waiting =
        program.units.iter().enumerate().filter(|(_, it)| !it.is_category() && loads(it)).map(
            |(at, class)| {
                let extends = |it: &&Unit| {
                    it.class == class.class || it.superclass.as_ref() == Some(&class.class)
                };
                program.units[..at].iter().filter(loads).filter(extends).count()
            },
        );
    waiting.max().unwrap_or(0)
}

fn begins_a_load(program: &Scenario, is_it: impl Fn(&Step) -> bool) -> bool {
    let mut methods = program.units.iter().flat_map(|unit| &unit.methods);
    methods.any(|it| it.selector == "load" && it.body.first().is_some_and(&is_it))
}

#[rstest]
#[case::method_lists(|it: &Scenario| categories(it, |it| !it.methods.is_empty()) > 64)]
#[case::constructors(|it: &Scenario| categories(it, |it| it.constructor.is_some()) > 64)]
#[case::property_lists(|it: &Scenario| {
    categories(it, |it| !it.members.properties.is_empty()) > 64 && lists(it, List::Properties)
})]
#[case::class_property_lists(|it: &Scenario| {
    categories(it, |it| !it.class_properties.is_empty()) > 64 && lists(it, List::ClassProperties)
})]
#[case::protocol_lists(|it: &Scenario| {
    categories(it, |it| !it.members.protocols.is_empty()) > 64 && lists(it, List::Protocols)
})]
#[case::selectors_that_are_all_sent(|it: &Scenario| {
    it.units.iter().any(|unit| unit.methods.len() > 256 && unit.methods.iter().all(|m| is_sent(it, m)))
})]
#[case::subclasses(|it: &Scenario| {
    it.units.iter().filter_map(|unit| unit.superclass.as_ref()).counts().into_values().max() > Some(64)
})]
#[case::superclasses(|it: &Scenario| {
    it.units.iter().any(|unit| distance(it, &unit.class, &"Base".into()) > Some(64))
})]
#[case::pending_loads(|it: &Scenario| pending_loads(it) > 128)]
#[case::a_few_pending_loads(|it: &Scenario| (4..8).contains(&pending_loads(it)))]
#[case::images(|it: &Scenario| it.links.get(APP).is_some_and(|it| it.len() > 16))]
#[case::a_load_that_messages_the_next_class_in_its_file(|it: &Scenario| {
    let later = it.units.iter().filter(|unit| unit.same_file && !unit.is_category()).map(|it| &it.class).collect_vec();
    begins_a_load(it, |step| step.classes().any(|class| later.contains(&&class)))
})]
#[case::super_in_load(|it: &Scenario| begins_a_load(it, |step| matches!(step, Step::SendSuper(_))))]
#[case::a_class_made_at_run_time(|it: &Scenario| it.main.iter().any(|it| matches!(it, Step::Create(_))))]
fn some_program_has(#[case] shape: fn(&Scenario) -> bool) {
    assert!(SEARCHES.iter().all(|search| search.iter().any(shape)));
}

#[test]
fn each_lookalike_of_a_special_method_is_on_a_class_a_category_and_the_root() {
    let places: [fn(&Unit) -> bool; 3] =
        [|it| !it.is_category(), |it| it.is_category() && it.class != ROOT, |it| it.class == ROOT];
    let lookalikes =
        ["-load", "-initialize", "+loadAll", "+initializeAll", "+load:", "+initialize:"];
    for (search, is_there, lookalike) in iproduct!(&*SEARCHES, places, lookalikes) {
        let units = search.iter().flat_map(|it| &it.units).filter(|it| is_there(it));
        assert!(
            units.flat_map(|it| &it.methods).any(|it| it.to_string() == lookalike),
            "{lookalike}"
        );
    }
}
