//! Reading one message: the `+initialize`s ahead of it, then its answer.

use super::walk::{CutShort, Entry, Frame, Walker};
use super::{Answer, Contest, Cue, Message, Sender, Skipped};
use crate::scenario::Sign;
use crate::scenario::program::{ClassId, INITIALIZE, ImpId, LOAD, Op, Target};
use crate::trace::Event;

/// How many steps ahead to look for a line's owner. Any step beyond may own any line.
const LOOKAHEAD: usize = 16;

#[derive(Clone, Copy)]
struct Send {
    sender: Sender,
    target: Target,
    receiver: (Sign, ClassId),
}

impl Send {
    fn of(op: Op, frame: Frame) -> Option<Send> {
        Some(match op {
            Op::Send(target) => {
                Send { sender: Sender::Program, target, receiver: (target.sign, target.class) }
            }
            Op::SendSuper(target) => Send { sender: Sender::Super, target, receiver: frame.this? },
            Op::SendSelf(selector) => {
                let (sign, class) = frame.this?;
                Send {
                    sender: Sender::Program,
                    target: Target { sign, class, selector },
                    receiver: (sign, class),
                }
            }
            _ => return None,
        })
    }
}

impl Frame<'_> {
    /// The class of the receiver, if the step is a message.
    pub(super) fn receiver_of(self, op: Op) -> Option<ClassId> {
        Send::of(op, self).map(|send| send.receiver.1)
    }
}

fn initialize_of(class: ClassId) -> Target {
    Target { sign: Sign::Class, class, selector: INITIALIZE }
}

impl<'a> Walker<'a> {
    pub(super) fn send(&mut self, op: Op, frame: Frame<'a>) -> Result<(), CutShort> {
        let send = Send::of(op, frame).expect("only bodies name `self` and `super`");
        let chain = self.facts.initializations.want(self.program, send.target);
        for &class in &chain {
            if !self.lookup(initialize_of(class)).is_some_and(|due| self.is_silent(due.winner)) {
                break;
            }
            self.facts.initializations.note_silent(class);
        }

        let start = self.next;
        let event = self.read_up_to_answer(send, frame)?;
        let due = self.lookup(send.target);
        let entry = event.and_then(|event| self.entry(event));
        let answer = match (event, entry) {
            (_, Some(entry)) => self.ran(entry, due),
            (Some(_), None) => Answer::Unrecognized,
            (None, None) => Answer::Silent,
        };
        if event.is_none() && send.target.selector == INITIALIZE && self.next > start {
            // The lines of the runtime's `+initialize` and of this explicit one are alike.
            // One of them is missing, and it is seldom the explicit one.
            self.note_missing_initialize(send, frame);
            return Ok(());
        }

        let line = if event.is_some() { self.next } else { frame.parent };
        self.record(line, send.sender, send.target, due, answer);
        self.note_skipped(&chain, send);
        let Some(event) = event else { return Ok(()) };
        if !self.names_receiver(event, entry, send) {
            self.derail(line, || {
                format!("`{event}` is not an answer to the message that was sent")
            });
        }
        match (answer, entry) {
            (Answer::Ran(imp, _), Some(entry)) => self.enter(imp, send.receiver.0, entry.receiver),
            _ => {
                self.next += 1;
                Ok(())
            }
        }
    }

    /// Reads the runtime's own calls, and stops at the line that answers the message, if any does.
    fn read_up_to_answer(
        &mut self,
        send: Send,
        frame: Frame<'a>,
    ) -> Result<Option<&'a Event>, CutShort> {
        while let Some(event) = self.peek(frame.depth)? {
            let entry = self.entry(event);
            let initialized = entry.and_then(|entry| Some((entry, entry.initialized()?)));
            if let Some((entry, class)) = initialized
                && self.facts.initializations.is_pending(class)
                && self.program.is_kind_of(send.target.class, class)
            {
                self.runtime_initialize(entry, class, Some(Cue::Message(send.sender)))?;
                continue;
            }
            if !self.could_answer(event, entry, send)
                && !self.is_overdue_call(entry, send)
                && self.suits_later_step(event, entry, frame)
            {
                break;
            }
            match (initialized, entry) {
                (Some((entry, class)), _) if send.target.selector != INITIALIZE => {
                    let for_super = send.sender == Sender::Super
                        && self.program.is_kind_of(send.receiver.1, class);
                    self.runtime_initialize(entry, class, for_super.then_some(Cue::SuperReceiver))?;
                }
                (_, Some(entry)) if entry.is_load() && send.target.selector != LOAD => {
                    self.runtime_load(entry, None)?
                }
                (_, None) if !matches!(event, Event::Unrecognized(_)) => break,
                _ => return Ok(Some(event)),
            }
        }
        Ok(None)
    }

    pub(super) fn runtime_initialize(
        &mut self,
        entry: Entry,
        class: ClassId,
        cue: Option<Cue>,
    ) -> Result<(), CutShort> {
        let due = self.lookup(initialize_of(class));
        let answer = self.ran(entry, due);
        self.record(self.next, Sender::Runtime, initialize_of(class), due, answer);
        self.facts.initializations.record(class, self.next, cue);

        let Answer::Ran(imp, _) = answer else { unreachable!("an entry ran") };
        self.facts.initializations.running.push(class);
        self.enter(imp, Sign::Class, Some(class))?;
        self.facts.initializations.running.pop();
        Ok(())
    }

    /// Whether the line has a fair claim to be this message's answer, right or wrong.
    fn could_answer(&mut self, event: &Event, entry: Option<Entry>, send: Send) -> bool {
        let due = self.lookup(send.target);
        let same_receiver = self.names_receiver(event, entry, send);
        match (due, entry) {
            // Where the answer may be silent, a line is taken only if it names a visible rival.
            (Some(due), _) if self.is_silent(due.oldest) => {
                same_receiver && entry.is_some_and(|entry| matches!(self.ran(entry, Some(due)), Answer::Ran(_, Some(it)) if it.id == due.id))
            }
            (Some(due), Some(entry)) if entry.label == self.labels.of(due.winner) => same_receiver,
            (_, Some(entry)) => same_receiver && self.may_answer_selector(entry, send),
            (_, None) => same_receiver,
        }
    }

    /// Whether the line is a call that the runtime makes late, ahead of a visible answer.
    fn is_overdue_call(&mut self, entry: Option<Entry>, send: Send) -> bool {
        let Some(entry) = entry else { return false };
        let initializes_receiver = |class| self.program.is_kind_of(send.receiver.1, class);
        let is_owed = (entry.is_load() && self.facts.loads.awaits(entry.label))
            || entry.initialized().is_some_and(initializes_receiver);
        is_owed && !self.lookup(send.target).is_some_and(|due| self.is_silent(due.oldest))
    }

    fn suits_later_step(&self, event: &Event, entry: Option<Entry>, frame: Frame) -> bool {
        let suits = |&op: &Op| match (Send::of(op, frame), entry) {
            (Some(send), Some(entry)) => {
                let initializes = |class| self.program.is_kind_of(send.target.class, class);
                self.may_answer_selector(entry, send)
                    || entry.initialized().is_some_and(initializes)
            }
            (Some(send), None) => self.names_receiver(event, None, send),
            (None, Some(entry)) => matches!(op, Op::Exchange(..)) || entry.is_load(),
            (None, None) => false,
        };
        frame.later.len() > LOOKAHEAD || frame.later.iter().any(suits)
    }

    fn may_answer_selector(&self, entry: Entry, send: Send) -> bool {
        let exchanged =
            |imp| self.facts.tables.contest_of(imp).is_some_and(|contest| contest.exchanged);
        entry.selector == send.target.selector || self.labels.bearers(entry.label).any(exchanged)
    }

    /// Whether the line has the message's receiver, and for `unrecognized` its selector too.
    fn names_receiver(&self, event: &Event, entry: Option<Entry>, send: Send) -> bool {
        let (sign, class) = send.receiver;
        match event {
            Event::Unrecognized(message) => {
                message.sign == sign
                    && message.class == *self.program.classes[class].name
                    && message.selector == *self.program.selectors[send.target.selector].name
            }
            _ => entry.is_some_and(|entry| entry.receiver == Some(class)),
        }
    }

    /// Of the implementations that bear the line's label, takes the one with the best claim.
    fn ran(&self, entry: Entry, due: Option<Contest>) -> Answer {
        let contest_of = |imp| self.facts.tables.contest_of(imp);
        let claimant = due.and_then(|due| {
            let competes = |&imp: &ImpId| contest_of(imp).is_some_and(|it| it.id == due.id);
            let winner = Some(due.winner).filter(|&imp| self.labels.of(imp) == entry.label);
            winner.or_else(|| self.labels.bearers(entry.label).find(competes))
        });
        let imp = claimant.unwrap_or(entry.label);
        Answer::Ran(imp, contest_of(imp))
    }

    fn record(
        &mut self,
        line: usize,
        sender: Sender,
        target: Target,
        due: Option<Contest>,
        answer: Answer,
    ) {
        let running = &self.facts.initializations.running;
        self.facts.messages.push(Message {
            line,
            sender,
            target,
            due,
            answer,
            early: due.is_some_and(|due| self.facts.is_early(due.oldest)),
            reentrant: running.iter().any(|&class| self.program.is_kind_of(target.class, class)),
            names_category_property: self.facts.tables.is_category_property(self.program, target),
        });
    }

    /// Takes the last `+initialize` read as the answer to an explicit one.
    fn note_missing_initialize(&mut self, send: Send, frame: Frame) {
        let Some(due) = self.lookup(send.target) else { return };
        self.record(
            frame.parent,
            send.sender,
            send.target,
            Some(due),
            Answer::Ran(due.winner, Some(due)),
        );
        self.skip(&[(send.target.class, due)], send);
    }

    fn note_skipped(&mut self, chain: &[ClassId], send: Send) {
        let mut skipped = Vec::new();
        for &class in chain {
            if self.facts.initializations.is_pending(class) {
                skipped.extend(self.lookup(initialize_of(class)).map(|due| (class, due)));
            }
        }
        self.skip(&skipped, send);
    }

    fn skip(&mut self, skipped: &[(ClassId, Contest)], send: Send) {
        let message = self.facts.messages.len() - 1;
        let own_skipped = skipped.iter().any(|(class, due)| due.seat.class == *class);
        for &(class, due) in skipped {
            let early = self.facts.is_early(due.oldest);
            self.facts
                .initializations
                .note_skipped(Skipped { class, message, due, early, own_skipped }, send.sender);
        }
    }

    fn lookup(&mut self, target: Target) -> Option<Contest> {
        self.facts.tables.lookup(self.program, target)
    }

    fn is_silent(&self, imp: ImpId) -> bool {
        self.program.imps[imp].silent
    }
}
