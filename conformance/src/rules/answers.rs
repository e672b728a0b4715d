//! The few terms in which the rules speak of messages.

use super::observations::{Answer, Message, MethodList, Observations, SwizzlesMet, Uninitialized};
use super::verdict::{Judgement, require};
use super::winner::winner;

/// The messages for which Apple's documentation says which class answers. It does not say when
/// during a launch a category attaches, nor that the root's instance methods answer classes. And
/// it lets a category lose to a category on a superclass.
pub(super) fn documented_lookups<'s, 'a>(
    seen: &'s Observations<'a>,
) -> impl Iterator<Item = &'s Message<'a>> {
    let is_left_open = |message: &Message, nearest: &MethodList| {
        let is_rival = |list: &MethodList| list.sign == nearest.sign && list.has_category;
        let has_lost =
            !message.is_answered_in(nearest) && message.answered_in().is_some_and(is_rival);
        let is_loading = |unit| seen.is_category_still_loading(&unit, message.moment);
        nearest.first_implementer.is_some_and(is_loading)
            || nearest.sign != message.target.sign
            || nearest.swizzles_met != SwizzlesMet::default()
            || (nearest.has_category && has_lost)
    };
    seen.messages.iter().filter(move |it| !it.nearest.is_some_and(|list| is_left_open(it, list)))
}

/// Whether objc4 gives this very answer.
pub(super) fn is_winners_answer(message: &Message) -> bool {
    match message.nearest {
        Some(list) => message.is_answered_by(winner(list)),
        None => matches!(message.answer, Answer::Unrecognized),
    }
}

impl Judgement {
    /// Requires that the message's answer `is_right`, and else says what objc4 answers.
    pub(super) fn require_answer(
        &mut self,
        seen: &Observations,
        message: &Message,
        is_right: bool,
    ) {
        let (sent, line) = (|| seen.spell(message.target), [message.line]);
        match message.nearest {
            Some(it) => require!(self, is_right, line, "{} should reach {}", sent(), winner(it)),
            None => require!(self, is_right, line, "{} should be unrecognized", sent()),
        }
    }

    /// Requires that the class's `+initialize` had begun when the message was handled.
    pub(super) fn require_initialized(
        &mut self,
        seen: &Observations,
        class: &Uninitialized,
        message: &Message,
    ) {
        let (method, name) = (winner(class.initialize), seen.class_name(class.id));
        let is_first = seen.uses[class.id].initialize_began < message.moment;
        require!(self, is_first, [message.line], "{method} should have run for {name} first");
    }
}
