//! The few terms that every rule is written in.

use std::fmt;

pub(super) use itertools::Itertools;

pub(super) use super::observations::*;
pub(super) use super::rule::Level::{Documented, Objc4};
pub(super) use super::rule::Rule;
pub(super) use super::sources;
pub(super) use super::verdict::{Judgement, reject, require};
pub(super) use super::winner::{attach_order, winner};
pub(super) use crate::scenario::{Feature, Sign};
pub(super) use crate::trace::Event;

/// The messages for which Apple's documentation says which class answers. The other lookups are
/// *open*: the selector comes from a category that is still loading, a category has lost to one on
/// a superclass, or it is not settled which method an earlier swizzle took.
pub(super) fn documented_lookups<'s, 'a>(
    seen: &'s Observations<'a>,
) -> impl Iterator<Item = &'s Message<'a>> {
    let is_left_open = |message: &Message, nearest: &MethodList| {
        let has_lost = message.answered_in().is_some() && !message.is_answered_in(nearest);
        let is_loading = |unit| seen.is_category_still_loading(&unit, message.moment);
        nearest.first_implementer.is_some_and(is_loading)
            || nearest.swizzles_met != SwizzlesMet::default()
            || (nearest.has_category_above_too && has_lost)
    };
    seen.messages.iter().filter(move |it| !it.nearest.is_some_and(|list| is_left_open(it, list)))
}

/// Whether objc4 gives this very answer.
pub(super) fn is_winners_answer(message: &Message) -> bool {
    message.nearest.map_or(message.is_unrecognized(), |list| message.is_answered_by(winner(list)))
}

impl Judgement {
    /// Requires that the message's answer `is_right`, and else says what ran, and what objc4 runs.
    pub fn require_answer(&mut self, seen: &Observations, message: &Message, is_right: bool) {
        let wrong = fmt::from_fn(|f| {
            let sent = seen.program.spell(message.target);
            match message.sender {
                Sender::Super => {
                    write!(f, "[super {}], looked up from {},", sent.selector, sent.class)?
                }
                _ => write!(f, "the message {sent}")?,
            }
            match (message.answer, seen.run.trace.lines.get(message.line).map(|it| &it.event)) {
                (Answer::Unrecognized, _) => write!(f, " was unrecognized"),
                (Answer::Method(method, _), _) => write!(f, " ran {method}"),
                (Answer::Stray, Some(Event::Enter { implementation, .. })) => {
                    write!(f, " ran {implementation}")
                }
                _ => write!(f, " left no line"),
            }
        });
        let line = [message.line];
        match message.nearest {
            Some(it) => require!(self, is_right, line, "{wrong}, and should run {}", winner(it)),
            None => require!(self, is_right, line, "{wrong}, and should be unrecognized"),
        }
    }

    /// Requires that the class's `+initialize` had begun when its first message was handled.
    pub fn require_initialized(&mut self, seen: &Observations, class: &Uninitialized) {
        let (method, name) = (winner(class.initialize), seen.class_name(class.id));
        let message = &seen.messages[class.message];
        let is_first = seen.uses[class.id].initialize_began < message.moment;
        require!(self, is_first, [message.line], "{method} should have run for {name} first");
    }

    /// Requires that a function had been called before another call.
    pub fn require_call_before(&mut self, seen: &Observations, first: Function, second: &Call) {
        let (lines, event) = ([second.line, first.line()], seen.event(second.line));
        require!(self, first.line() < second.line, lines, "{first} should come before {event}");
    }

    /// Requires that a function was called during the launch, or the step of `main`, that loaded it.
    pub fn require_call_in_the_step_that_loads(&mut self, seen: &Observations, it: Function) {
        let (step, line) = (it.loaded_by.main_step, it.call.map(|call| call.line));
        if seen.has_ended(step) {
            let is_in_time = it.call.is_some_and(|call| call.main_step == step);
            require!(self, is_in_time, line, "{it} should be over before `main` goes on");
        }
    }

    /// Requires that one call came before another.
    pub fn require_order(&mut self, seen: &Observations, first: &Call, second: &Call) {
        let (lines, [a, b]) =
            ([second.line, first.line], [first, second].map(|it| seen.event(it.line)));
        require!(self, first.line < second.line, lines, "{a} should come before {b}");
    }
}
