//! Observations of images, `+load`s and constructors.

use index_vec::{IndexVec, index_vec};

use super::Moment;
use crate::scenario::Unit;
use crate::scenario::program::{ClassId, ImageId, UnitId};

/// The launch, or a `dlopen`.
pub(crate) struct Open {
    /// The step of `main` that it is part of, counted from 1. The launch is 0.
    pub main_step: usize,
    /// The index of the runtime's `+load` call that was on the stack.
    pub inside_load: Option<usize>,
    pub began: Moment,
    pub returned: Moment,
}

/// The loader's walk came to an image, after all that the image links.
pub(crate) struct Start {
    pub image: ImageId,
    /// The index of the [`Open`] whose walk it was. That is not the one that loaded the image if
    /// a nested `dlopen` got there first.
    pub open: usize,
    pub round: Round,
}

/// Where a start stands among those that `dlopen`s inside `+load`s set off.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Round {
    /// The index of the [`Start`], outside any `+load`, that it goes back to. That may be itself.
    pub outermost: usize,
    /// What a class's `+load` queues stays in its round, and what a category's does is in the next.
    pub number: usize,
}

/// A class or a category whose image is loaded.
#[derive(Clone, Copy)]
pub(crate) struct Loaded<'a> {
    pub source: &'a Unit,
    pub link_position: UnitId,
    pub image: ImageId,
    /// The images that one launch or `dlopen` loads are a batch. This is the index of that [`Open`].
    pub batch: usize,
    /// Its image's place among those that loaded together. See `image-attach-order`.
    pub place_in_loaders_list: usize,
    /// Another category has its name, so a trace does not show whose `+load` has begun.
    pub has_namesake: bool,
}

/// The runtime called a unit's `+load`, or the loader its constructor, for the first time.
pub(crate) struct Call {
    pub unit: UnitId,
    pub image: ImageId,
    pub is_category: bool,
    pub is_constructor: bool,
    pub line: usize,
    pub moment: Moment,
    /// The step of `main` that was running, or 0 during the launch.
    pub main_step: usize,
    /// `self`, for a `+load`.
    pub receiver: Option<ClassId>,
    /// The index of the [`Start`] that scheduled it: its image's, or that of a subclass's image.
    pub start: usize,
    /// A `dlopen` with a `+load` on the stack made that start.
    pub started_inside_load: bool,
    /// That start's round.
    pub round: Round,
    /// The index of the [`Open`] that it was called directly from, if any.
    pub called_by: Option<usize>,
    /// When a `dlopen` in a `+load` or a constructor last opened or linked its image, or zero.
    pub reopened: Moment,
    /// Whether a `dlopen` with a `+load` on the stack had opened or linked its image.
    pub opened_inside_load: bool,
}

/// The calls of either `+load` or constructors.
pub(crate) struct Calls {
    /// In the order of the trace.
    pub first: Vec<Call>,
    /// The lines of calls that came a second time, or before their image was loaded.
    pub extra_lines: Vec<usize>,
    /// For each unit, its index in `first`.
    pub by_unit: IndexVec<UnitId, Option<usize>>,
}

impl Calls {
    pub fn none_of(units: usize) -> Calls {
        Calls { first: Vec::new(), extra_lines: Vec::new(), by_unit: index_vec![None; units] }
    }

    pub fn of(&self, unit: UnitId) -> Option<&Call> {
        self.by_unit[unit].map(|index| &self.first[index])
    }
}

impl Loaded<'_> {
    pub fn is_category(&self) -> bool {
        self.source.is_category()
    }
}
