//! Observations of messages, `+initialize` and threads.

use std::cell::OnceCell;
use std::iter::successors;
use std::{fmt, ptr};

use super::{Loaded, Moment};
use crate::scenario::Sign;
use crate::scenario::program::{ClassId, ImpId, Program, Target};

/// A message, and what came of it.
pub(crate) struct Message<'a> {
    /// The answer's line, or if there is none, the sender's.
    pub line: usize,
    pub moment: Moment,
    pub sender: Sender,
    /// Where lookup starts, which for `super` is the superclass, and what it looks for.
    pub target: Target,
    /// The methods of that name in the first class that had any, on the way up.
    pub nearest: Option<&'a MethodList<'a>>,
    pub answer: Answer<'a>,
    /// Whose `+initialize` was running when it was sent: `target.class`'s, or a superclass's.
    pub initializing: Initializing,
    /// A `+initialize` that it set off had thrown.
    pub after_throw: bool,
    /// The steps that had named its selector, in any class.
    pub selector_changes: Changes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sender {
    /// A step, on any thread, other than `[super selector]`.
    Program,
    Super,
    /// The runtime, sending `+initialize`.
    Runtime,
}

#[derive(Clone, Copy)]
pub(crate) enum Answer<'a> {
    /// A method of the receiver's class or of a superclass, and the list that it was in.
    Method(&'a Method<'a>, &'a MethodList<'a>),
    /// A method that none of those classes had under this name.
    Stray,
    Unrecognized,
    /// No line, although every method of that name prints one.
    Nothing,
}

/// The methods that one class had for one selector at one time, with its categories'.
///
/// Apple lets any of them win. So `exchange`, `add` and `replace` move all the methods of a list,
/// and whichever the runtime chose is still among them afterwards.
#[derive(Clone, Copy)]
pub(crate) struct MethodList<'a> {
    pub class: ClassId,
    pub sign: Sign,
    /// One of the methods that arrived last. The others are reached through it.
    pub newest: &'a Method<'a>,
    /// The class or category that first gave it a method, unless `add` or `replace` did.
    pub first_implementer: Option<Loaded<'a>>,
    /// Whether a category on the class has a method of this name.
    pub has_category: bool,
    /// Whether that is so, and a category on a superclass has one too.
    pub has_category_above_too: bool,
    /// The step that last touched it, unless a category has come since.
    pub last_swizzle: Option<Swizzle<'a>>,
    /// What was met by the steps that may have changed it, or a list above it.
    pub swizzles_met: SwizzlesMet,
}

/// An implementation, as it was written.
pub(crate) struct Method<'a> {
    pub program: &'a Program<'a>,
    pub imp: ImpId,
    pub unit: Loaded<'a>,
    /// The method that joined its list just before it, and the one that joined first.
    pub earlier: Option<(&'a Method<'a>, &'a Method<'a>)>,
    /// Spares `winner` from going through a long list for every message.
    pub winner_memo: OnceCell<&'a Method<'a>>,
}

/// What a step did to a class's methods for one selector, with the methods that it had in hand.
#[derive(Clone, Copy)]
pub(crate) enum Swizzle<'a> {
    ExchangedWith(&'a MethodList<'a>),
    Added(&'a MethodList<'a>),
    /// An `add` found that the class had these already.
    AddRefusedFor(&'a MethodList<'a>),
    ReplacedWith(&'a MethodList<'a>),
}

/// The kinds of step that had named a selector.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Changes {
    pub exchanged: bool,
    pub added: bool,
    /// An `add` found that the class had the selector already.
    pub add_refused: bool,
    pub replaced: bool,
}

/// What earlier `exchange`, `add` and `replace` steps met. Each leaves Apple's documentation silent
/// on which method they changed.
#[derive(Clone, Copy, Default, PartialEq, Eq, derive_more::BitOr)]
pub(crate) struct SwizzlesMet {
    /// A category that was still loading, categories on both a class and its superclass, or the
    /// root's instance method in place of a class method.
    pub open_lookup: bool,
    /// A `replace` found that its class only inherited the method.
    pub inherited_method: bool,
}

/// Whose `+initialize`, among a receiver's classes, was running on the main thread.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Initializing {
    pub own: bool,
    pub superclass: bool,
}

/// The runtime sent a class `+initialize`, and a method printed its line.
pub(crate) struct Initialize {
    pub class: ClassId,
    pub line: usize,
    pub moment: Moment,
    /// It came just ahead of a message to the class or a subclass.
    pub for_a_message: bool,
    /// A superclass's `+initialize` was running.
    pub inside_superclass: bool,
    /// The class had been messaged when its `+initialize` was the root's, which prints nothing.
    pub after_silent_one: bool,
    pub threw: bool,
}

/// A class that had not been initialized when a message was sent to it or to a subclass.
pub(crate) struct Uninitialized<'a> {
    pub id: ClassId,
    /// The index of the message.
    pub message: usize,
    /// The nearest `+initialize` methods of the class.
    pub initialize: &'a MethodList<'a>,
    /// Apple permits that the root's `+initialize`, which prints nothing, has run for it by now.
    pub initialize_may_be_silent: bool,
}

/// A `thread` step.
pub(crate) struct Thread {
    pub line: usize,
    pub moment: Moment,
    pub target: Target,
    /// Whose `+initialize` was running when it started.
    pub started_during: Initializing,
    pub waited: bool,
    pub handled: Option<Handled>,
    /// It was still waiting at a place where `resumed` could have been printed, although no
    /// `+initialize` of its receiver's classes was running any longer.
    pub waited_past_initialize: bool,
}

/// When another thread's message was handled.
#[derive(Clone, Copy)]
pub(crate) struct Handled {
    /// The `thread` or `resumed` line.
    pub line: usize,
    pub during: Initializing,
}

impl<'a> Message<'a> {
    pub fn answering_method(&self) -> Option<&'a Method<'a>> {
        let Answer::Method(method, _) = self.answer else { return None };
        Some(method)
    }

    /// The list whose method answered.
    pub fn answered_in(&self) -> Option<&'a MethodList<'a>> {
        let Answer::Method(_, list) = self.answer else { return None };
        Some(list)
    }

    /// Whether any method of this list's class and sign answered, be it the winner or not.
    pub fn is_answered_in(&self, list: &MethodList) -> bool {
        self.answered_in().is_some_and(|it| (it.class, it.sign) == (list.class, list.sign))
    }

    /// Whether a step had swizzled the selector, and the answer is a method that none of the
    /// receiver's classes had under that name. That says something of the step, and nothing of lookup.
    pub fn is_leaked_by_swizzling(&self) -> bool {
        matches!(self.answer, Answer::Stray) && self.selector_changes != Changes::default()
    }

    /// Whether the answer is one of the methods that this list had.
    pub fn is_answered_by_any_of(&self, list: &MethodList<'a>) -> bool {
        list.methods().any(|method| self.is_answered_by(method))
    }

    pub fn is_unrecognized(&self) -> bool {
        matches!(self.answer, Answer::Unrecognized)
    }

    /// Whether it was lost: no method ran, and nor was it unrecognized.
    pub fn lacks_its_line(&self) -> bool {
        matches!(self.answer, Answer::Nothing)
    }

    pub fn is_answered_by(&self, method: &Method<'a>) -> bool {
        self.answering_method().is_some_and(|it| ptr::eq(it, method))
    }
}

impl<'a> MethodList<'a> {
    /// Its methods. Those that arrived together are in no order.
    pub fn methods(&self) -> impl Iterator<Item = &'a Method<'a>> + use<'a> {
        successors(Some(self.newest), |method| Some(method.earlier?.0))
    }

    /// Those that one launch or `dlopen` brought with this one, itself included.
    pub fn in_batch_of(&self, method: &Method) -> impl Iterator<Item = &'a Method<'a>> + use<'a> {
        let batch = method.unit.batch;
        let methods = self.methods().skip_while(move |it| it.unit.batch > batch);
        methods.take_while(move |it| it.unit.batch == batch)
    }

    /// If this is a category's method, those of the other categories that arrived with it.
    pub fn rival_categories(
        &self,
        method: &'a Method<'a>,
    ) -> impl Iterator<Item = &'a Method<'a>> + use<'a> {
        let rivals = self.in_batch_of(method).filter(|it| it.imp != method.imp);
        rivals.filter(|it| it.unit.is_category() && method.unit.is_category())
    }

    /// One of the methods that arrived first: the class's own, if there is one.
    pub fn oldest(&self) -> &'a Method<'a> {
        self.newest.earlier.map_or(self.newest, |(_, oldest)| oldest)
    }

    /// The `batch` of the last `dlopen` whose categories joined methods that were here already.
    pub fn latest_dlopen(&self) -> Option<usize> {
        Some(self.newest.unit.batch).filter(|&it| it > self.oldest().unit.batch)
    }
}

impl Method<'_> {
    /// Getters, and the root's own `+initialize`, print nothing.
    pub fn is_silent(&self) -> bool {
        self.program.imps[self.imp].silent
    }
}

impl Initializing {
    pub fn any(self) -> bool {
        self.own || self.superclass
    }
}

impl fmt::Display for Method<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let remark = if self.is_silent() { ", which prints nothing" } else { "" };
        write!(f, "{}{remark}", self.program.label(self.imp))
    }
}
