//! Rules for which method answers.

use itertools::Itertools;

use super::blame::Fault;
use super::facts::{Contest, Facts, Message, Sender};
use super::verdict::{Check, Verdict, require};
use crate::scenario::Sign;
use crate::scenario::program::LOAD;
use crate::trace::Event;

pub(super) fn category_adds_methods(facts: &Facts) -> Verdict {
    let only_categories = |due: Contest| facts.program.unit_of(due.oldest).is_category();
    Verdict::of(facts.answers(Fault::CategoryMethods, |it| {
        is_ordinary(it) && it.due.is_none_or(only_categories)
    }))
}

pub(super) fn nearest_class_answers(facts: &Facts) -> Verdict {
    Verdict::of(facts.answers(Fault::NearestClass, |it| is_ordinary(it) && it.due.is_some()))
}

pub(super) fn exchange_swaps_implementations(facts: &Facts) -> Verdict {
    Verdict::of(facts.answers(Fault::Exchange, |it| it.due.is_some_and(|due| due.exchanged)))
}

pub(super) fn category_beats_class(facts: &Facts) -> Verdict {
    clashes(facts, Fault::CategoryOverClass)
}

pub(super) fn last_category_wins(facts: &Facts) -> Verdict {
    clashes(facts, Fault::LastCategory)
}

pub(super) fn late_category_wins(facts: &Facts) -> Verdict {
    clashes(facts, Fault::LateCategory)
}

pub(super) fn image_attach_order(facts: &Facts) -> Verdict {
    clashes(facts, Fault::ImageOrder)
}

pub(super) fn root_instance_methods_answer_classes(facts: &Facts) -> Verdict {
    Verdict::of(facts.answers(Fault::RootFallback, |it| {
        it.due.is_some_and(|due| due.seat.sign != it.target.sign)
    }))
}

pub(super) fn shadowed_methods_remain(facts: &Facts) -> Verdict {
    Verdict::of(facts.method_listings.iter().filter_map(|listing| -> Option<Check> {
        let entries = || listing.entries.iter().map(|&imp| facts.program.label(imp));
        let listed = facts.lines()[listing.lines.clone()].iter().map(|line| line.event.clone());
        let same = listed
            .eq(entries().map(|implementation| Event::Enter { implementation, receiver: None }));
        let lines = listing.step_line..listing.lines.end;
        (!same || listing.entries.len() > 1)
            .then(|| require!(same, lines, "the list should be [{}]", entries().format(", ")))
    }))
}

/// The messages whose winner hides another implementation by the rule behind `fault`.
fn clashes(facts: &Facts, fault: Fault) -> Verdict {
    let decides = |due: Contest| {
        due.runner_up.is_some_and(|runner_up| {
            [runner_up, due.oldest].iter().any(|&loser| facts.clash(due.winner, loser) == fault)
        })
    };
    Verdict::of(facts.answers(fault, |it| is_ordinary(it) && it.due.is_some_and(decides)))
}

/// `+load` and the runtime's `+initialize` have rules of their own.
fn is_ordinary(message: &Message) -> bool {
    message.sender != Sender::Runtime
        && (message.target.sign, message.target.selector) != (Sign::Class, LOAD)
}
