//! The terms in which the rules speak of `+load`s and constructors.

use std::fmt;
use std::iter::chain;

use index_vec::{IndexVec, index_vec};

use super::observations::{Call, NEVER, Observations, Open};
use super::verdict::{Judgement, require};
use crate::scenario::Unit;
use crate::scenario::program::{ClassId, ImageId, UnitId};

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

/// Many functions that a call in one image must come after. Only the ones that were called last,
/// or never, matter. A nested `dlopen` may excuse those of earlier batches, or of other images, so
/// this has the last of the earlier batches, of the image's batch, and of the image itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Predecessors<'s>([Option<Function<'s>>; 3]);

impl<'s> Predecessors<'s> {
    fn new(seen: &Observations, image: ImageId, all: impl Iterator<Item = Function<'s>>) -> Self {
        let mut last = [None; 3];
        for it in all {
            let is_in_batch = seen.batches[it.image] == seen.batches[image];
            let nearness = usize::from(is_in_batch) + usize::from(it.image == image);
            last[nearness] = chain(last[nearness], [it]).max_by_key(Function::line);
        }
        Predecessors(last)
    }

    fn iter(self) -> impl Iterator<Item = Function<'s>> {
        self.0.into_iter().flatten()
    }

    /// The last of those that no nested `dlopen` excuses from coming before this call.
    pub fn last_unexcused(self, call: &Call) -> Option<Function<'s>> {
        let unexcused = self.iter().filter(|it| !it.was_loaded_before_nested_dlopen(call));
        unexcused.max_by_key(Function::line)
    }
}

/// For each class, the `+load`s of all its superclasses.
pub(super) fn in_superclasses<'s>(seen: &'s Observations) -> IndexVec<ClassId, Predecessors<'s>> {
    let program = seen.program;
    let mut above = index_vec![Predecessors::default(); program.classes.len()];
    for &class in &program.classes_top_down {
        let Some(superclass) = program.classes[class].superclass else { continue };
        let loads = above[superclass].iter().chain(seen.load_of(program.classes[superclass].unit));
        above[class] = Predecessors::new(seen, program.image_of(class), loads);
    }
    above
}

/// For each image, the functions of all that it links, directly or not.
pub(super) fn in_linked_images<'s>(
    seen: &Observations,
    function_of: impl Fn(UnitId) -> Option<Function<'s>>,
) -> IndexVec<ImageId, Predecessors<'s>> {
    let images = &seen.program.images;
    let mut below = index_vec![Predecessors::default(); images.len()];
    let mut in_or_below = below.clone();
    for &image in &seen.program.images_bottom_up {
        let linked = images[image].links.iter().flat_map(|&link| in_or_below[link].iter());
        below[image] = Predecessors::new(seen, image, linked);
        let own = images[image].units.iter().filter_map(|&unit| function_of(unit));
        in_or_below[image] = Predecessors::new(seen, image, own.chain(below[image].iter()));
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
