//! What a trace shows of a run. This is all that a rule may look at.
//!
//! Observations say what happened and what was loaded at the time, never what should have
//! happened. They follow the trace: if the wrong method ran, it is that method's steps that count.

mod conformances;
mod launch;
mod messages;
mod predecessors;

use std::ops::Range;
use std::rc::Rc;

use index_vec::IndexVec;

pub(super) use self::conformances::*;
pub(super) use self::launch::*;
pub(super) use self::messages::*;
pub(super) use self::predecessors::{Function, Predecessors};
use crate::scenario::program::{ClassId, ImageId, ImpId, Program, Target};
use crate::scenario::{List, Name};
use crate::trace::{Event, Run};

/// A time in the run. Lines are too coarse for that, since much happens without printing one.
pub(crate) type Moment = usize;

/// The line, or the moment, of something that did not happen.
pub(super) const NEVER: usize = usize::MAX;

pub(crate) struct Observations<'a> {
    pub program: &'a Program<'a>,
    pub run: &'a Run,
    /// How many steps of `main` began, plus one if `main` was seen to end.
    pub main_steps_begun: usize,
    /// The first line after each step of `main` that ended.
    pub step_ends: Vec<usize>,
    /// The trace had ended where a line was expected.
    pub fell_silent: bool,
    /// The run broke off inside a method that had entered itself again, with nothing changed.
    pub recurses_for_ever: bool,
    /// The lines that no step accounts for.
    pub unexplained_lines: Vec<usize>,
    pub step_lines: Vec<StepLine>,

    /// The launch, and then each `dlopen`.
    pub opens: Vec<Open>,
    /// The images, in the order that the loader's walk started them.
    pub starts: Vec<Start>,
    /// For each image, the index in `opens` that loaded it.
    pub batches: IndexVec<ImageId, Option<usize>>,
    /// The runtime's own calls of `+load`. An explicit `+[Class load]` is a message.
    pub loads: Calls,
    pub constructors: Calls,
    pub predecessors: Predecessors,

    /// Every message that was handled, the runtime's own `+initialize` among them.
    pub messages: Vec<Message<'a>>,
    pub initializes: Vec<Initialize>,
    pub uninitialized: Vec<Uninitialized<'a>>,
    /// For each class, the messages to it or to a subclass.
    pub uses: IndexVec<ClassId, Use>,
    pub threads: Vec<Thread>,

    pub method_listings: Vec<MethodListing<'a>>,
    pub member_listings: Vec<MemberListing<'a>>,
    pub conformances: Vec<Conformance<'a>>,
}

/// A step that prints a line of its own: any step of `main`, `thread`, `throw` or `conforms`.
pub(crate) struct StepLine {
    /// The line that it belongs under, or in place of.
    pub line: Option<usize>,
    pub expected: Event,
    pub was_printed: bool,
}

/// When a class, or a subclass, was messaged.
#[derive(Clone, Copy)]
pub(crate) struct Use {
    /// As the receiver of any message.
    pub first_as_receiver: Moment,
    /// As the class where lookup starts, which for `super` is not the receiver's.
    pub first_in_lookup: Moment,
    pub was_messaged_again: bool,
    /// When the runtime first sent the class itself a `+initialize` that printed its line.
    pub initialize_began: Moment,
    /// When a `+initialize` first threw: the class's own, and its own or a superclass's.
    pub own_throw: Moment,
    pub throw_at_or_above: Moment,
}

impl Use {
    pub const NONE: Use = Use {
        first_as_receiver: NEVER,
        first_in_lookup: NEVER,
        was_messaged_again: false,
        initialize_began: NEVER,
        own_throw: NEVER,
        throw_at_or_above: NEVER,
    };

    /// Whether its first message was one to `super`, whose lookup started above it.
    pub fn began_with_super(self) -> bool {
        self.first_as_receiver < self.first_in_lookup
    }
}

/// An `implementations` step.
pub(crate) struct MethodListing<'a> {
    /// The step's line, then those that it printed.
    pub lines: Range<usize>,
    /// The class's entries of that name, hidden ones too, in no order.
    pub all_entries: Vec<Entry<'a>>,
    /// Whether a `replace` has changed the class's method of that name.
    pub was_replaced: bool,
    pub target: Target,
}

impl<'a> MethodListing<'a> {
    /// The lines that it printed, after the step's own.
    pub fn printed(&self, seen: &Observations<'a>) -> impl Iterator<Item = &'a Event> {
        self.lines.clone().skip(1).map(|line| seen.event(line))
    }
}

/// One entry in a class's method lists, as runtime.h's `Method` is.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    /// `None` if it was added at run time.
    pub unit: Option<Loaded<'a>>,
    pub runs: ImpId,
}

impl Entry<'_> {
    /// What a listing prints for it.
    pub fn line(&self, seen: &Observations) -> Event {
        Event::Enter { implementation: seen.program.label(self.runs), receiver: None }
    }
}

/// A step that lists properties, class properties, protocols or ivars.
pub(crate) struct MemberListing<'a> {
    /// The step's line, then those that it printed.
    pub lines: Range<usize>,
    pub list: List,
    pub class: ClassId,
    pub names: Vec<&'a Name>,
    /// Those of the class's that declare anything for this list, in no order.
    pub loaded_categories: Rc<Vec<Loaded<'a>>>,
}

impl<'a> Observations<'a> {
    /// Whether `main` was seen to end, so that what the trace lacks never happened.
    pub fn reached_the_end(&self) -> bool {
        self.has_ended(self.program.main.len())
    }

    /// Whether the launch (0) or this step of `main` was seen to end. A crash may come first.
    pub fn has_ended(&self, main_step: usize) -> bool {
        self.main_steps_begun > main_step
    }

    /// The first line after the step of `main` that this line is in, if that step ended.
    pub fn end_of_step_at(&self, line: usize) -> Option<usize> {
        self.step_ends.get(self.step_ends.partition_point(|&end| end <= line)).copied()
    }

    pub fn event(&self, line: usize) -> &'a Event {
        &self.run.trace.lines[line].event
    }

    pub fn class_name(&self, class: ClassId) -> &'a Name {
        self.program.classes[class].name
    }

    /// Whether this is a category that a runtime might not have attached yet: the launch or
    /// `dlopen` that brings it is still under way, and its own `+load` has not begun.
    pub fn is_category_still_loading(&self, unit: &Loaded, moment: Moment) -> bool {
        let own_load = || self.loads.of(unit.link_position).filter(|_| !unit.has_namesake);
        let is_under_way = moment < self.opens[unit.batch].returned;
        is_under_way && unit.is_category() && own_load().is_none_or(|call| moment < call.moment)
    }

    /// The messages that some method could answer, each with the nearest class's methods.
    pub fn implemented_messages(&self) -> impl Iterator<Item = (&Message<'a>, &'a MethodList<'a>)> {
        self.messages.iter().filter_map(|message| Some((message, message.nearest?)))
    }

    /// Each class that had not been initialized when a message was sent to it or to a subclass,
    /// with that message. The runtime's own `+initialize` is such a message for the superclass.
    /// A class is left out if the only `+initialize` that it has is the root's, which prints nothing.
    pub fn first_messages(&self) -> impl Iterator<Item = (&Uninitialized<'a>, &Message<'a>)> {
        self.uninitialized.iter().map(|class| (class, &self.messages[class.message]))
    }

    /// For the launch and each `dlopen`, the calls of the images that it started, and of the `+load`s
    /// that those queued.
    pub fn calls_of_each_open(&self) -> Vec<Vec<&Call>> {
        let mut calls = vec![Vec::new(); self.opens.len()];
        for call in self.loads.first.iter().chain(&self.constructors.first) {
            let start = if call.is_constructor { call.start } else { call.round.outermost };
            calls[self.starts[start].open].push(call);
        }
        calls
    }

    /// The calls of this image's `+load`s, in compile order.
    pub fn loads_of(&self, image: ImageId) -> impl Iterator<Item = &Call> {
        self.program.images[image].units.iter().filter_map(|&unit| self.loads.of(unit))
    }
}
