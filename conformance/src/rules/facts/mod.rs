//! What one pass over an observed trace shows. Facts follow what the trace really did: if the
//! wrong method ran, it is that method's body that is followed, and its exchanges that count.

mod images;
mod initializations;
mod labels;
mod loads;
mod send;
mod tables;
mod walk;

use std::ops::Range;

pub(super) use self::images::Images;
pub(super) use self::initializations::{Cue, Initializations, Skipped};
pub(super) use self::loads::{LoadCall, Loads, Turn};
pub(super) use self::tables::{Contest, Doubt, Tables};
use super::Violation;
use crate::scenario::List;
use crate::scenario::program::{ClassId, ImpId, Program, Target};
use crate::trace::{Line, Run};

pub(super) struct Facts<'a> {
    pub(super) program: &'a Program<'a>,
    pub(super) run: &'a Run,
    /// The trace was followed to the end of `main`, so what is not in it never happened.
    pub(super) complete: bool,
    /// The first place where the trace does not follow the program.
    pub(super) derailment: Option<Violation>,
    pub(super) messages: Vec<Message>,
    pub(super) method_listings: Vec<MethodListing>,
    pub(super) member_listings: Vec<MemberListing>,
    pub(super) images: Images,
    pub(super) tables: Tables,
    pub(super) loads: Loads,
    pub(super) initializations: Initializations,
}

/// A message that was sent, and what came of it.
pub(super) struct Message {
    /// The answer's line, or, if there is none, the sender's.
    pub(super) line: usize,
    pub(super) sender: Sender,
    pub(super) target: Target,
    /// The entries that lookup should stop at, as they were then.
    pub(super) due: Option<Contest>,
    pub(super) answer: Answer,
    /// Every entry of `due` is in a category whose image is still loading.
    pub(super) early: bool,
    /// The receiver's `+initialize`, or a superclass's, was running.
    pub(super) reentrant: bool,
    /// A category in the receiver's chain declares a property of this name.
    pub(super) names_category_property: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sender {
    Program,
    Super,
    /// The runtime's own `+initialize`.
    Runtime,
}

#[derive(Clone, Copy)]
pub(super) enum Answer {
    /// An implementation ran. Unless it was not attached yet, this is where it was.
    Ran(ImpId, Option<Contest>),
    Unrecognized,
    /// Nothing was printed.
    Silent,
}

/// An `implementations` step.
pub(super) struct MethodListing {
    pub(super) step_line: usize,
    pub(super) lines: Range<usize>,
    /// What the entries ran at the time, newest first.
    pub(super) entries: Vec<ImpId>,
}

/// A `properties`, `protocols` or `ivars` step.
pub(super) struct MemberListing {
    pub(super) step_line: usize,
    pub(super) lines: Range<usize>,
    pub(super) list: List,
    pub(super) class: ClassId,
    /// How many of the class's [`Tables::declarers`] were attached at the time.
    pub(super) declarers: usize,
}

impl<'a> Facts<'a> {
    pub(super) fn derive(program: &'a Program<'a>, run: &'a Run) -> Facts<'a> {
        walk::Walker::new(Facts {
            program,
            run,
            complete: false,
            derailment: None,
            messages: Vec::new(),
            method_listings: Vec::new(),
            member_listings: Vec::new(),
            images: Images::new(program),
            tables: Tables::new(program),
            loads: Loads::new(program),
            initializations: Initializations::new(program),
        })
        .walk()
    }

    pub(super) fn lines(&self) -> &'a [Line] {
        &self.run.trace.lines
    }

    /// Whether the implementation is in a category that a lazier runtime might not have attached:
    /// its image is still loading, and its own `+load` has not been called.
    fn is_early(&self, imp: ImpId) -> bool {
        let unit = self.program.unit_of(imp);
        unit.is_category()
            && self.images.is_loading(unit.image)
            && self.loads.first_call(self.program.imps[imp].unit).is_none()
    }
}
