//! The runtime's `+initialize` messages: those that it sent, and those that it did not.

use super::{Contest, Sender};
use crate::scenario::program::{ClassId, Program, Target};

pub(in crate::rules) struct Initializations {
    /// In the order of the trace.
    pub(in crate::rules) calls: Vec<InitializeCall>,
    pub(in crate::rules) skipped: Vec<Skipped>,
    states: Vec<State>,
    /// A message has called for the class to be initialized.
    wanted: Vec<bool>,
    first_lines: Vec<Option<usize>>,
    /// The classes whose `+initialize` is on the stack.
    pub(super) running: Vec<ClassId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Pending,
    /// It was skipped, and that is on record.
    Overdue,
    /// It went to the root's method, which prints nothing.
    SentSilently,
    Sent,
}

pub(in crate::rules) struct InitializeCall {
    pub(in crate::rules) class: ClassId,
    pub(in crate::rules) line: usize,
    pub(in crate::rules) cue: Cue,
}

/// What brought a `+initialize` about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::rules) enum Cue {
    /// The message that it comes ahead of, from this sender.
    Message(Sender),
    /// An earlier message, which it should have come ahead of.
    Overdue,
    /// An outer message, while a superclass's `+initialize` has not returned.
    Premature,
    /// A `super` message, whose receiver it is.
    SuperReceiver,
    /// Nothing.
    Unprovoked,
    /// Nothing, and the class has had one, which printed nothing.
    AfterSilent,
    /// Nothing, and the class has had one.
    Repeated,
}

/// A message was handled while a class in its chain had not been sent `+initialize`.
pub(in crate::rules) struct Skipped {
    pub(in crate::rules) class: ClassId,
    /// The message, in [`Facts::messages`](super::Facts::messages).
    pub(in crate::rules) message: usize,
    /// The `+initialize` that should have run.
    pub(in crate::rules) due: Contest,
    /// As [`Message::early`](super::Message::early).
    pub(in crate::rules) early: bool,
    /// The message also skipped a class that has a `+initialize` of its own.
    pub(in crate::rules) own_skipped: bool,
}

impl Initializations {
    pub(super) fn new(program: &Program) -> Initializations {
        let count = program.classes.len();
        Initializations {
            calls: Vec::new(),
            skipped: Vec::new(),
            states: vec![State::Pending; count],
            wanted: vec![false; count],
            first_lines: vec![None; count],
            running: Vec::new(),
        }
    }

    /// The line of the first `+initialize` that the runtime sent the class.
    pub(in crate::rules) fn first_line(&self, class: ClassId) -> Option<usize> {
        self.first_lines[class]
    }

    pub(in crate::rules) fn was_sent_silently(&self, class: ClassId) -> bool {
        self.states[class] == State::SentSilently
    }

    /// Whether any message went to the class or a subclass.
    pub(in crate::rules) fn was_wanted(&self, class: ClassId) -> bool {
        self.wanted[class]
    }

    /// The classes that a message must initialize, from the top down.
    pub(super) fn want(&mut self, program: &Program, target: Target) -> Vec<ClassId> {
        let mut chain: Vec<ClassId> =
            program.ancestry(target.class).take_while(|&class| self.is_pending(class)).collect();
        chain.reverse();
        for &class in &chain {
            self.wanted[class] = true;
        }
        chain
    }

    pub(super) fn is_pending(&self, class: ClassId) -> bool {
        self.states[class] == State::Pending
    }

    pub(super) fn note_silent(&mut self, class: ClassId) {
        self.states[class] = State::SentSilently;
    }

    pub(super) fn note_skipped(&mut self, skipped: Skipped, sender: Sender) {
        // Only objc4 promises that `super` initializes, so the next message must still do it.
        if sender != Sender::Super {
            self.states[skipped.class] = State::Overdue;
        }
        self.skipped.push(skipped);
    }

    /// `cue` is the message in progress, if that can explain the call.
    pub(super) fn record(&mut self, class: ClassId, line: usize, cue: Option<Cue>) {
        let cue = match std::mem::replace(&mut self.states[class], State::Sent) {
            State::Sent => Cue::Repeated,
            State::SentSilently => Cue::AfterSilent,
            State::Overdue => Cue::Overdue,
            State::Pending => {
                cue.unwrap_or(if self.wanted[class] { Cue::Premature } else { Cue::Unprovoked })
            }
        };
        self.first_lines[class].get_or_insert(line);
        self.calls.push(InitializeCall { class, line, cue });
    }
}
