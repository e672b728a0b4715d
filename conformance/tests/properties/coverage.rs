//! What a toolchain's default run has for any seed, as read off its programs.

use std::collections::BTreeSet;
use std::iter::successors;
use std::sync::LazyLock;

use itertools::{Itertools, iproduct};
use objc_conform::generate::Series;
use objc_conform::scenario::{
    APP, Feature, List, MethodRef, Name, ROOT, Scenario, Sign, Step, Unit,
};
use rstest::rstest;

static RUNS: LazyLock<Vec<Vec<Scenario>>> = LazyLock::new(|| {
    let run = |seed| {
        let series = Series::for_a_toolchain(seed, Feature::OPTIONAL);
        (0..Series::TOOLCHAIN_CASES).map(|number| series.case(number)).collect()
    };
    [1, 2, u64::MAX].map(run).into()
});

/// How many superclasses up from `class` its `ancestor` is.
fn distance(program: &Scenario, class: &Name, ancestor: &str) -> Option<usize> {
    let superclass = |class: &Name| {
        let mut units = program.units.iter().filter(|it| it.class == *class);
        let named = units.find_map(|it| it.superclass.clone());
        let named = named.or(program.runtime_classes.get(class).cloned());
        named.or((class != ROOT).then(|| ROOT.into()))
    };
    successors(Some(class.clone()), superclass).position(|it| it == ancestor)
}

/// The kind of a step that changes methods, and those methods.
fn changed(program: &Scenario, step: &Step) -> Option<(&'static str, Vec<MethodRef>)> {
    Some(match step {
        Step::Exchange(it, _) => ("exchange", vec![it.clone()]),
        Step::Add(it, _) => ("add", vec![it.clone()]),
        Step::Replace(it, _) => ("replace", vec![it.clone()]),
        Step::Dlopen(image) => {
            let late = program.units.iter().filter(|it| it.image == *image).exactly_one().ok()?;
            let methods =
                late.methods.iter().filter(|it| !["load", "initialize"].contains(&&*it.selector));
            let methods =
                methods.map(|it| MethodRef::new(it.sign, late.class.clone(), it.selector.clone()));
            // A category with both sides may flush one by way of the other.
            (
                "category",
                Some(methods.collect_vec()).filter(|it| it.iter().map(|it| it.sign).all_equal())?,
            )
        }
        _ => None?,
    })
}

/// How a step gets to the method, if it does.
fn route(program: &Scenario, step: &Step, method: &MethodRef) -> Option<&'static str> {
    let Step::Send(sent) = step else { return None };
    let below = distance(program, &sent.class, &method.class)?;
    let mut bodies =
        program.units.iter().flat_map(|it| &it.methods).filter(|it| it.selector == sent.selector);
    Some(match sent.selector == method.selector {
        false => bodies
            .any(|it| it.body == [Step::SendSuper(method.selector.clone())])
            .then_some("super")?,
        true if sent.sign != method.sign => "a class object",
        true if program.runtime_classes.contains_key(&sent.class) => "a class made at run time",
        true if below > 1 => "a far subclass",
        true => "a near class",
    })
}

/// Each way in which the program changes a method and then gets to it.
fn meetings(program: &Scenario) -> Vec<String> {
    let bodies =
        program.units.iter().flat_map(|unit| unit.methods.iter().map(move |it| (unit, it)));
    let bodies = bodies.map(|(unit, it)| (&*it.selector, Some(&unit.class), &it.body));
    let mut found = Vec::new();
    for (selector, owner, steps) in bodies.chain([("main", None, &program.main)]) {
        for (at, step) in steps.iter().enumerate() {
            let Some((how, methods)) = changed(program, step) else { continue };
            let is_change = |it: &&Step| changed(program, it).is_some();
            for method in methods {
                let moment = match owner.filter(|_| selector == "initialize") {
                    Some(it) if *it == method.class => "its initialize",
                    Some(it) if distance(program, it, &method.class).is_some() => "a subclass's",
                    Some(_) => "a superclass's",
                    None => selector,
                };
                let had = program
                    .units
                    .iter()
                    .filter(|it| it.image == APP && it.implements(method.sign, &method.selector));
                let had =
                    match had.filter_map(|it| distance(program, &method.class, &it.class)).min() {
                        None => "nothing",
                        Some(0) => "its own",
                        Some(_) => "an inherited one",
                    };
                let routes = |steps: &mut dyn Iterator<Item = &Step>| -> BTreeSet<_> {
                    steps.filter_map(|it| route(program, it, &method)).collect()
                };
                // A warm cache shows only if no other change comes between.
                let before = routes(&mut steps[..at].iter().rev().take_while(|it| !is_change(it)));
                let next = routes(&mut steps[at + 1..].iter().take_while(|it| !is_change(it)));
                let warm = before.intersection(&next).map(|it| ("warm", *it)).collect_vec();
                let is_cold = !steps[..at].iter().any(|it| matches!(it, Step::Send(_)));
                let cold = routes(&mut program.main.iter().filter(|_| is_cold));
                let class = if method.class == ROOT { "the root" } else { "a class" };
                found.extend(warm.into_iter().chain(cold.into_iter().map(|it| ("cold", it))).map(
                    |(cache, route)| {
                        format!(
                            "{how} of {}{class}, which had {had}, in {moment}, {cache}, by {route}",
                            method.sign
                        )
                    },
                ));
            }
        }
    }
    found
}

#[test]
fn every_change_meets_every_way_of_seeing_it() {
    let all = iproduct!(
        ["category", "exchange", "add", "replace"],
        [Sign::Instance, Sign::Class],
        ["a class", "the root"],
        ["nothing", "its own", "an inherited one"],
        ["main", "load", "its initialize", "a subclass's", "a superclass's"],
        ["cold", "warm"],
        ["a near class", "a far subclass", "a class made at run time", "super", "a class object"]
    );
    let meaningful = all.filter(|&(_, sign, class, had, moment, _, route)| match class {
        "the root" if had == "an inherited one" || moment == "a superclass's" => false,
        "the root" if route == "a near class" => false,
        _ => route != "a class object" || (class, sign) == ("the root", Sign::Instance),
    });
    let due = meaningful.map(|(how, sign, class, had, moment, cache, route)| {
        format!("{how} of {sign}{class}, which had {had}, in {moment}, {cache}, by {route}")
    });
    let due: BTreeSet<_> = due.collect();
    for run in &*RUNS {
        let found = run.iter().flat_map(meetings).collect();
        assert_eq!(due.difference(&found).take(20).join("\n"), "");
    }
}

/// How a unit arrives.
fn setting<'a>(program: &'a Scenario, unit: &Unit) -> &'a str {
    let opens = |step: &Step| *step == Step::Dlopen(unit.image.clone());
    let opener =
        program.units.iter().flat_map(|it| &it.methods).find(|it| it.body.iter().any(opens));
    let extended = unit.superclass.as_ref().unwrap_or(&unit.class);
    let place = |is_it: &dyn Fn(&Unit) -> bool| program.units.iter().position(is_it);
    let is_needed = program.units.iter().any(|it| it.image == APP && has_load(it));
    if unit.image != APP && !is_needed && opens(&program.main[0]) {
        "opened before any class is set up"
    } else if unit.image != APP {
        opener.map_or("opened", |it| &it.selector)
    } else if place(&|it| it == unit) < place(&|it| it.class == *extended && !it.is_category()) {
        "before its class"
    } else {
        "at launch"
    }
}

fn has_load(unit: &Unit) -> bool {
    unit.implements(Sign::Class, "load")
}

fn lists(program: &Scenario, list: List) -> bool {
    program.main.iter().any(|step| matches!(step, Step::List(it, _) if *it == list))
}

/// Each case counts what one unit adds to a list.
#[rstest]
#[case::category_methods(|_: &Scenario, it: &Unit| it.is_category() && it.implements(Sign::Instance, "run"))]
#[case::category_loads(|_: &Scenario, it: &Unit| it.is_category() && has_load(it))]
#[case::constructors(|_: &Scenario, it: &Unit| it.constructor.is_some())]
#[case::property_lists(|p: &Scenario, it: &Unit| !it.members.properties.is_empty() && lists(p, List::Properties))]
#[case::class_property_lists(|p: &Scenario, it: &Unit| !it.class_properties.is_empty() && lists(p, List::ClassProperties))]
#[case::protocol_lists(|p: &Scenario, it: &Unit| !it.members.protocols.is_empty() && lists(p, List::Protocols))]
#[case::subclasses_that_load(|_: &Scenario, it: &Unit| it.superclass.as_deref() == Some("Base") && has_load(it))]
#[case::superclasses(|p: &Scenario, it: &Unit| distance(p, &it.class, "Link0").is_some())]
fn more_than_two_batches_of_64_arrive_in_each_setting(
    #[case] counts: fn(&Scenario, &Unit) -> bool,
) {
    for run in &*RUNS {
        let settings = run.iter().filter(|it| it.units.len() > 128).flat_map(|program| {
            let counted = program.units.iter().filter(|it| counts(program, it));
            counted.counts_by(|it| setting(program, it)).into_iter().filter(|it| it.1 > 128)
        });
        assert_eq!(settings.map(|it| it.0).unique().count(), 6);
    }
}

fn steps(program: &Scenario, is_it: fn(&Step) -> bool) -> usize {
    program.steps().filter(|it| is_it(it)).count()
}

/// Whether two of the names have their first 128 characters in common.
fn differ_late<'a>(names: impl Iterator<Item = &'a Name>) -> bool {
    !names.unique().filter_map(|it| it.get(..128)).all_unique()
}

#[rstest]
#[case::selectors(|it: &Scenario| it.units.iter().any(|unit| unit.methods.len() > 512) && it.steps().count() > 512)]
#[case::ivars(|it: &Scenario| it.units.iter().any(|it| it.members.properties.len() > 64) && lists(it, List::Ivars))]
#[case::images(|it: &Scenario| it.links.get(APP).is_some_and(|it| it.len() > 16))]
#[case::opened_images(|it: &Scenario| it.links.get("Plugin").is_some_and(|it| it.len() > 16))]
#[case::added_methods(|it: &Scenario| steps(it, |it| matches!(it, Step::Add(..))) > 64)]
#[case::exchanges(|it: &Scenario| steps(it, |it| matches!(it, Step::Exchange(..))) > 64)]
#[case::replaced_methods(|it: &Scenario| steps(it, |it| matches!(it, Step::Replace(..))) > 64)]
#[case::classes_made_at_run_time(|it: &Scenario| it.runtime_classes.len() > 128)]
#[case::waiting_threads(|it: &Scenario| steps(it, |it| matches!(it, Step::ThreadSelf(_))) > 16)]
#[case::long_selectors(|it: &Scenario| differ_late(it.units.iter().flat_map(|it| &it.methods).map(|it| &it.selector)))]
#[case::long_class_names(|it: &Scenario| differ_late(it.units.iter().map(|it| &it.class)))]
#[case::long_category_names(|it: &Scenario| differ_late(it.units.iter().flat_map(|it| &it.category)))]
#[case::long_protocol_names(|it: &Scenario| differ_late(it.units.iter().flat_map(|it| &it.members.protocols)))]
#[case::a_late_alloc(|it: &Scenario| it.units.iter().any(|it| it.image != APP && it.implements(Sign::Class, "alloc")))]
#[case::a_late_retain(|it: &Scenario| it.units.iter().any(|it| it.image != APP && it.implements(Sign::Instance, "retain")))]
#[case::a_late_alloc_with_zone(|it: &Scenario| it.units.iter().any(|it| it.image != APP && it.implements(Sign::Class, "allocWithZone:")))]
#[case::a_late_init_and_no_alloc(|it: &Scenario| {
    let has = |sign, selector| it.units.iter().any(|it| it.image != APP && it.implements(sign, selector));
    has(Sign::Instance, "init") && !has(Sign::Class, "alloc")
})]
#[case::an_exchange_of_a_copy(|it: &Scenario| {
    let swizzles = it.main.iter().filter(|it| !matches!(it, Step::Send(_)));
    swizzles.tuple_windows().any(|pair| {
        matches!(pair, (Step::Add(to, from), Step::Exchange(first, _)) if to == from && to == first)
    })
})]
#[case::an_exchange_that_finds_the_roots_instance_method(|it: &Scenario| it.main.iter().any(|step| {
    let Step::Exchange(MethodRef { sign: Sign::Class, selector, .. }, _) = step else { return false };
    let mut owners = it.units.iter().filter(|it| it.methods.iter().any(|it| it.selector == *selector));
    owners.clone().count() == 1 && owners.all(|it| it.class == ROOT && it.implements(Sign::Instance, selector))
}))]
#[case::categories_that_wait(|it: &Scenario| {
    let base = it.units.iter().position(|it| it.class == "Base" && !it.is_category());
    base.is_some_and(|at| at > 256 && it.units[at - 2].is_category() && !it.units[at].same_file)
})]
#[case::super_in_load(|it: &Scenario| {
    let mut methods = it.units.iter().flat_map(|unit| &unit.methods);
    methods.any(|it| it.selector == "load" && matches!(it.body[..], [Step::SendSuper(_), ..]))
})]
fn some_program_has(#[case] shape: fn(&Scenario) -> bool) {
    assert!(RUNS.iter().all(|run| run.iter().any(shape)));
}

#[test]
fn each_lookalike_of_a_special_method_is_on_a_class_a_category_and_the_root() {
    let places: [fn(&Unit) -> bool; 3] =
        [|it| !it.is_category(), |it| it.is_category() && it.class != ROOT, |it| it.class == ROOT];
    let lookalikes =
        ["-load", "-initialize", "+loadAll", "+initializeAll", "+load:", "+initialize:"];
    for (run, is_there, lookalike) in iproduct!(&*RUNS, places, lookalikes) {
        let units = run.iter().flat_map(|it| &it.units).filter(|it| is_there(it));
        assert!(
            units.flat_map(|it| &it.methods).any(|it| it.to_string() == lookalike),
            "{lookalike}"
        );
    }
}
