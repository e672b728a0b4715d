//! Which one rule a wrong answer, or a skipped `+initialize`, is held against.
//!
//! Where the evidence fits both a documented rule and a difference that the documentation allows,
//! it goes to the difference.

use super::facts::{Answer, Contest, Doubt, Facts, Message, Sender, Skipped};
use super::verdict::{Check, require};
use crate::scenario::program::{INITIALIZE, ImpId, LOAD};
use crate::scenario::{MethodRef, Sign};

/// The rules that messages can break.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fault {
    StepMissing,
    CategoryMethods,
    CategoryStorage,
    Extension,
    NearestClass,
    Exchange,
    CategoryOverClass,
    LastCategory,
    LateCategory,
    ImageOrder,
    RootFallback,
    AttachBeforeLoad,
    LoadMessage,
    InitializeFirst,
    InitializeSuperclassFirst,
    InitializeInherited,
    InitializeWinner,
    InitializeReentrant,
    InitializeSuper,
}

impl Facts<'_> {
    /// Checks every message that `exercises` a rule or is blamed on it.
    pub(super) fn answers(
        &self,
        fault: Fault,
        exercises: impl Fn(&Message) -> bool,
    ) -> impl Iterator<Item = Check> {
        self.messages.iter().filter_map(move |message| match self.blame_answer(message) {
            Some(blamed) if blamed == fault => {
                Some(require!(false, [message.line], "{}", self.right_answer(message)))
            }
            None if exercises(message) => Some(Ok(())),
            _ => None,
        })
    }

    /// The skipped `+initialize`s that are blamed on a rule.
    pub(super) fn skips(&self, fault: Fault) -> impl Iterator<Item = Check> {
        let blamed = self
            .initializations
            .skipped
            .iter()
            .filter(move |skipped| self.blame_skip(skipped) == fault);
        blamed.map(|Skipped { class, message, due, .. }| {
            let (class, due) = (self.program.classes[*class].name, self.program.label(due.winner));
            require!(
                false,
                [self.messages[*message].line],
                "{due} should have run for {class} before this message"
            )
        })
    }

    /// The rule that makes one implementation hide another of the same class.
    pub(super) fn clash(&self, winner: ImpId, loser: ImpId) -> Fault {
        let (winner, loser) = (self.program.unit_of(winner), self.program.unit_of(loser));
        let batch = |image| self.images.arrival(image).map(|arrival| arrival.batch);
        if batch(winner.image) != batch(loser.image) {
            Fault::LateCategory
        } else if !loser.is_category() {
            Fault::CategoryOverClass
        } else if winner.image == loser.image {
            Fault::LastCategory
        } else {
            Fault::ImageOrder
        }
    }

    /// Whether the implementation is the getter of a property in a class extension.
    pub(super) fn is_extension_getter(&self, imp: ImpId) -> bool {
        let name = self.program.selectors[self.program.imps[imp].selector].name;
        self.program.imps[imp].silent
            && self.program.unit_of(imp).source.extension.properties.contains(name)
    }

    /// `None` if the answer was right.
    pub(super) fn blame_answer(&self, message: &Message) -> Option<Fault> {
        let is_silent = |imp: ImpId| self.program.imps[imp].silent;
        match (message.due, message.answer) {
            (None, Answer::Unrecognized) => None,
            (Some(due), Answer::Ran(imp, _)) if imp == due.winner => None,
            (Some(due), Answer::Silent) if is_silent(due.winner) => None,
            (Some(due), Answer::Ran(imp, Some(found))) if found.id == due.id => {
                Some(self.blame_clash(message, due, imp))
            }
            (Some(due), Answer::Silent) if is_silent(due.oldest) => {
                Some(self.blame_clash(message, due, due.oldest))
            }
            (_, Answer::Silent) if message.names_category_property => Some(Fault::CategoryStorage),
            (_, Answer::Silent) if message.early => Some(self.blame_early_silence(message)),
            (_, Answer::Silent) => Some(Fault::StepMissing),
            (_, Answer::Unrecognized) => Some(self.blame_lookup(message, None)),
            (_, Answer::Ran(_, Some(found))) => Some(self.blame_lookup(message, Some(found))),
            // Its image has not been opened.
            (_, Answer::Ran(_, None)) => Some(Fault::CategoryMethods),
        }
    }

    fn blame_clash(&self, message: &Message, due: Contest, loser: ImpId) -> Fault {
        match (message.sender, message.target.sign, message.target.selector) {
            (Sender::Runtime, ..) => Fault::InitializeWinner,
            (_, Sign::Class, LOAD) => Fault::LoadMessage,
            _ => self.clash(due.winner, loser),
        }
    }

    /// Without the early category, a silent method of a superclass may be the one to answer.
    fn blame_early_silence(&self, message: &Message) -> Fault {
        let selector = message.target.selector;
        if selector == INITIALIZE || self.program.selectors[selector].is_property {
            Fault::AttachBeforeLoad
        } else {
            Fault::StepMissing
        }
    }

    /// Lookup ended at `found`, or at nothing, rather than where it should.
    fn blame_lookup(&self, message: &Message, found: Option<Contest>) -> Fault {
        let Message { due, target, .. } = *message;
        match due.and_then(|it| it.doubt).or(found.and_then(|it| it.doubt)) {
            Some(Doubt::RootFallback) => return Fault::RootFallback,
            Some(Doubt::EarlyCategory) => return Fault::AttachBeforeLoad,
            None => {}
        }
        let misplaced = |found: Contest| {
            due.is_some_and(|due| due.exchanged) || found.seat.selector != target.selector
        };
        if found.is_some_and(|found| found.exchanged && misplaced(found)) {
            return Fault::Exchange;
        }
        let Some(due) = due else { return Fault::NearestClass };

        let overshot =
            found.is_none_or(|found| self.program.is_kind_of(due.seat.class, found.seat.class));
        let only_categories = self.program.unit_of(due.oldest).is_category();
        if overshot && message.early {
            Fault::AttachBeforeLoad
        } else if message.sender == Sender::Runtime {
            Fault::InitializeInherited
        } else if overshot && due.seat.sign != target.sign {
            Fault::RootFallback
        } else if (target.sign, target.selector) == (Sign::Class, LOAD) {
            Fault::LoadMessage
        } else if overshot && only_categories {
            Fault::CategoryMethods
        } else if overshot && self.is_extension_getter(due.oldest) {
            Fault::Extension
        } else {
            Fault::NearestClass
        }
    }

    fn blame_skip(&self, skipped: &Skipped) -> Fault {
        let message = &self.messages[skipped.message];
        let first_line = |class| self.initializations.first_line(class);
        let came_late = first_line(skipped.class).is_some_and(|line| line > message.line);
        let subclass_ran = message.target.class != skipped.class
            && first_line(message.target.class).is_some_and(|line| line < message.line);
        if self.program.imps[skipped.due.oldest].silent {
            Fault::InitializeWinner
        } else if skipped.early {
            Fault::AttachBeforeLoad
        } else if message.sender == Sender::Super {
            Fault::InitializeSuper
        } else if (message.target.sign, message.target.selector) == (Sign::Class, LOAD) {
            Fault::LoadMessage
        } else if came_late && message.reentrant {
            Fault::InitializeReentrant
        } else if !came_late && !skipped.own_skipped {
            Fault::InitializeInherited
        } else if subclass_ran {
            Fault::InitializeSuperclassFirst
        } else {
            Fault::InitializeFirst
        }
    }

    fn right_answer(&self, message: &Message) -> String {
        let sent = MethodRef {
            sign: message.target.sign,
            class: self.program.classes[message.target.class].name.clone(),
            selector: self.program.selectors[message.target.selector].name.clone(),
        };
        match message.due {
            Some(due) if self.program.imps[due.winner].silent => {
                format!(
                    "{sent} should reach {}, which prints nothing",
                    self.program.label(due.winner)
                )
            }
            Some(due) => format!("{sent} should reach {}", self.program.label(due.winner)),
            None => format!("{sent} should be unrecognized"),
        }
    }
}
