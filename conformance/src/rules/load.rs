//! Rules for `+load`.

use itertools::Itertools;

use super::blame::Fault;
use super::facts::{Facts, LoadCall, Turn};
use super::verdict::{Check, Verdict, require};
use crate::scenario::Sign;
use crate::scenario::program::LOAD;
use crate::trace::Event;

pub(super) fn once(facts: &Facts) -> Verdict {
    let surplus = facts
        .loads
        .surplus
        .iter()
        .map(|&line| require!(false, [line], "this +load has had its call, or is not loaded"));
    let each = facts.program.units.iter().enumerate().filter_map(|(id, unit)| {
        let load = unit.load.filter(|_| facts.images.has_arrived(unit.image))?;
        match facts.loads.first_call(id) {
            Some(call) => Some(require!(
                call.receiver == Some(unit.class),
                [call.line],
                "`self` should be {}",
                unit.source.class
            )),
            None => facts
                .complete
                .then(|| require!(false, [], "{} was never called", facts.program.label(load))),
        }
    });
    Verdict::of(surplus.chain(each))
}

pub(super) fn before_main(facts: &Facts) -> Verdict {
    Verdict::of(facts.loads.calls.iter().map(|call| {
        require!(
            is_on_time(facts, call),
            [call.line],
            "this comes after the launch or the step that loaded its image"
        )
    }))
}

pub(super) fn superclass_first(facts: &Facts) -> Verdict {
    let program = facts.program;
    // For each class, the latest call among it and its superclasses.
    let mut latest: Vec<Option<&LoadCall>> = vec![None; program.classes.len()];
    Verdict::of(program.classes_top_down.iter().filter_map(|&class| {
        let above = program.classes[class].superclass.and_then(|superclass| latest[superclass]);
        let own = facts.loads.first_call(program.classes[class].unit);
        latest[class] = later(above, own);
        documented_order(facts, above?, own?)
    }))
}

pub(super) fn class_before_category(facts: &Facts) -> Verdict {
    let categories = facts.loads.calls.iter().filter(|call| call.turn.is_category);
    Verdict::of(categories.filter_map(|category| {
        let class = &facts.program.classes[facts.program.units[category.unit].class];
        documented_order(facts, facts.loads.first_call(class.unit)?, category)
    }))
}

pub(super) fn dependencies_first(facts: &Facts) -> Verdict {
    // For each image, the latest call in it or in what it links.
    let mut latest: Vec<Option<&LoadCall>> = vec![None; facts.program.images.len()];
    Verdict::of(facts.program.images_bottom_up.iter().filter_map(|&id| {
        let image = &facts.program.images[id];
        let below = image.links.iter().map(|&link| latest[link]).fold(None, later);
        let calls = || image.units.iter().filter_map(|&unit| facts.loads.first_call(unit));
        latest[id] = calls().map(Some).fold(below, later);
        let first = calls().min_by_key(|call| call.line)?;
        (!facts.images.was_opened_inside_load(id, first.line))
            .then_some(in_order(facts, below?, first))
    }))
}

pub(super) fn link_order(facts: &Facts) -> Verdict {
    let undeferred = facts.loads.calls.iter().filter(|call| !call.turn.deferred);
    let across_images =
        undeferred.tuple_windows().filter(|(a, b)| a.turn.starter != b.turn.starter);
    let within_images = neighbours_in_image(facts, |turn| !turn.is_category);
    Verdict::of(across_images.chain(within_images).map(|(a, b)| in_turn(facts, a, b)))
}

pub(super) fn classes_before_categories(facts: &Facts) -> Verdict {
    let mixed = neighbours_in_image(facts, |_| true)
        .filter(|(a, b)| a.turn.is_category != b.turn.is_category);
    Verdict::of(mixed.map(|(a, b)| in_turn(facts, a, b)))
}

pub(super) fn category_link_order(facts: &Facts) -> Verdict {
    Verdict::of(
        neighbours_in_image(facts, |turn| turn.is_category).map(|(a, b)| in_turn(facts, a, b)),
    )
}

pub(super) fn categories_attach_before(facts: &Facts) -> Verdict {
    Verdict::of(
        facts
            .answers(Fault::AttachBeforeLoad, |it| it.early)
            .chain(facts.skips(Fault::AttachBeforeLoad)),
    )
}

pub(super) fn reentrant_deferred(facts: &Facts) -> Verdict {
    let calls = &facts.loads.calls;
    let placed = calls
        .iter()
        .filter(|call| is_on_time(facts, call) && (call.turn.deferred || !call.in_window));
    let placed = placed.map(|call| {
        require!(call.in_window, [call.line], "the outermost launch or `dlopen` should call this")
    });
    let interleaved = calls.iter().filter(|call| call.in_window).tuple_windows();
    let interleaved = interleaved
        .filter(|(a, b)| a.turn.starter != b.turn.starter && (a.turn.deferred || b.turn.deferred));
    Verdict::of(placed.chain(interleaved.map(|(a, b)| in_turn(facts, a, b))))
}

pub(super) fn message_is_ordinary(facts: &Facts) -> Verdict {
    let answers = facts.answers(Fault::LoadMessage, |it| {
        (it.target.sign, it.target.selector) == (Sign::Class, LOAD)
    });
    Verdict::of(answers.chain(facts.skips(Fault::LoadMessage)))
}

fn is_on_time(facts: &Facts, call: &LoadCall) -> bool {
    facts
        .images
        .arrival(facts.program.units[call.unit].image)
        .is_some_and(|arrival| arrival.phase == call.phase)
}

/// Consecutive calls among those that one image's start queued and `keep` accepts.
fn neighbours_in_image<'a>(
    facts: &'a Facts,
    keep: fn(&Turn) -> bool,
) -> impl Iterator<Item = (&'a LoadCall, &'a LoadCall)> {
    let mut previous: Vec<Option<&LoadCall>> = vec![None; facts.program.images.len()];
    let calls = facts.loads.calls.iter().filter(move |call| keep(&call.turn));
    calls.filter_map(move |call| Some((previous[call.turn.starter].replace(call)?, call)))
}

fn later<'a>(a: Option<&'a LoadCall>, b: Option<&'a LoadCall>) -> Option<&'a LoadCall> {
    a.into_iter().chain(b).max_by_key(|call| call.line)
}

/// Not even objc4 keeps the documented order where a `dlopen` inside a `+load` links an image
/// that is still starting.
fn documented_order(facts: &Facts, first: &LoadCall, second: &LoadCall) -> Option<Check> {
    let [first_image, second_image] =
        [first, second].map(|call| facts.program.units[call.unit].image);
    let exempt = first_image != second_image
        && facts.images.was_opened_inside_load(second_image, second.line);
    (!exempt).then(|| in_order(facts, first, second))
}

/// Checks two calls against the order of the queue.
fn in_turn(facts: &Facts, a: &LoadCall, b: &LoadCall) -> Check {
    let place = |call: &LoadCall| (call.turn.round, call.turn.is_category, call.turn.rank);
    if place(a) < place(b) { in_order(facts, a, b) } else { in_order(facts, b, a) }
}

fn in_order(facts: &Facts, first: &LoadCall, second: &LoadCall) -> Check {
    let name = |call: &LoadCall| -> &Event { &facts.lines()[call.line].event };
    require!(
        first.line < second.line,
        [second.line, first.line],
        "{} should come before {}",
        name(first),
        name(second)
    )
}
