//! The terms in which the rules speak of `+load`s and constructors.

use std::fmt;

use index_vec::{IndexVec, index_vec};

use super::observations::{Call, NEVER, Observations, Open};
use super::verdict::{Judgement, require};
use crate::scenario::Unit;
use crate::scenario::program::{ImageId, UnitId};

/// A unit's `+load` or its constructor.
#[derive(Clone, Copy)]
pub(super) struct Function<'s> {
    unit: &'s Unit,
    is_load: bool,
    image: ImageId,
    /// The launch or `dlopen` that loaded its image.
    pub loaded_by: &'s Open,
    /// Its first call, if it had one.
    pub call: Option<&'s Call>,
}

impl Observations<'_> {
    /// The unit's `+load`, if it has one and is loaded.
    pub(super) fn load_of(&self, unit: UnitId) -> Option<Function<'_>> {
        self.program.units[unit].load.and(self.function(unit, true, self.loads.of(unit)))
    }

    /// The unit's constructor, if it has one and is loaded.
    pub(super) fn constructor_of(&self, unit: UnitId) -> Option<Function<'_>> {
        let constructor = self.program.units[unit].constructor.as_ref();
        constructor.and(self.function(unit, false, self.constructors.of(unit)))
    }

    fn function<'s>(
        &'s self,
        id: UnitId,
        is_load: bool,
        call: Option<&'s Call>,
    ) -> Option<Function<'s>> {
        let (unit, image) = (self.program.units[id].source, self.program.units[id].image);
        Some(Function { unit, is_load, image, loaded_by: &self.opens[self.batches[image]?], call })
    }
}

impl Function<'_> {
    fn line(&self) -> usize {
        self.call.map_or(NEVER, |call| call.line)
    }

    /// Whether its image was already loaded when a `dlopen` during loading linked the call's. Not
    /// even objc4 then keeps the documented order.
    pub fn was_loaded_before_nested_dlopen(&self, call: &Call) -> bool {
        self.image != call.image && self.loaded_by.began < call.reopened
    }
}

/// As a trace spells its call.
impl fmt::Display for Function<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = self.unit.name();
        if self.is_load { write!(f, "+[{name} load]") } else { write!(f, "constructor {name}") }
    }
}

/// For each image, the function that was called last, or never, in all that the image links.
pub(super) fn last_in_linked_images<'s>(
    seen: &Observations,
    function_of: impl Fn(UnitId) -> Option<Function<'s>>,
) -> IndexVec<ImageId, Option<Function<'s>>> {
    let images = &seen.program.images;
    let (mut below, mut in_or_below) =
        (index_vec![None; images.len()], index_vec![None; images.len()]);
    for &image in &seen.program.images_bottom_up {
        let linked = images[image].links.iter().filter_map(|&link| in_or_below[link]);
        below[image] = linked.max_by_key(Function::line);
        let own = images[image].units.iter().filter_map(|&unit| function_of(unit));
        in_or_below[image] = own.chain(below[image]).max_by_key(Function::line);
    }
    below
}

/// The `+load` whose `dlopen` made this start, if one did. The image's own are then only queued.
pub(super) fn queued_by<'s>(seen: &'s Observations, start: usize) -> Option<&'s Call> {
    seen.opens[seen.starts[start].open].inside_load.and_then(|call| seen.loads.first.get(call))
}

/// The round of objc4's loop that calls the `+load`s of one start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Round {
    /// The start, outside any `+load`, whose loop it is.
    pub outermost: usize,
    number: usize,
}

/// One for each start. What a class's `+load` queues joins its round, and what a category's
/// queues joins the next.
pub(super) fn rounds(seen: &Observations) -> Vec<Round> {
    let mut rounds: Vec<Round> = Vec::with_capacity(seen.starts.len());
    for start in 0..seen.starts.len() {
        rounds.push(match queued_by(seen, start) {
            Some(opener) => {
                let Round { outermost, number } = rounds[opener.start];
                Round { outermost, number: number + usize::from(opener.is_category) }
            }
            None => Round { outermost: start, number: 0 },
        });
    }
    rounds
}

impl Judgement {
    /// Requires that a function had been called before another call.
    pub(super) fn require_call_before(
        &mut self,
        seen: &Observations,
        first: Function,
        second: &Call,
    ) {
        let (lines, event) = ([second.line, first.line()], seen.event(second.line));
        require!(self, first.line() < second.line, lines, "{first} should come before {event}");
    }

    /// Requires that one call came before another.
    pub(super) fn require_order(&mut self, seen: &Observations, first: &Call, second: &Call) {
        let (lines, [a, b]) =
            ([second.line, first.line], [first, second].map(|it| seen.event(it.line)));
        require!(self, first.line < second.line, lines, "{a} should come before {b}");
    }

    /// Requires that of two calls, the one with the lesser key came first.
    pub(super) fn require_order_by<K: Ord>(
        &mut self,
        seen: &Observations,
        mut calls: [&Call; 2],
        key: impl Fn(&Call) -> K,
    ) {
        calls.sort_by_key(|call| key(call));
        self.require_order(seen, calls[0], calls[1]);
    }
}
