//! Rules for `+initialize`.

use super::blame::Fault;
use super::facts::{Cue, Facts, Message, Sender};
use super::verdict::{Check, Verdict, require};
use crate::scenario::Sign;

pub(super) fn once(facts: &Facts) -> Verdict {
    Verdict::of(
        forbid(facts, Cue::Repeated, "has had its +initialize").chain(held_by(facts, |_| true)),
    )
}

pub(super) fn before_first_message(facts: &Facts) -> Verdict {
    Verdict::of(
        facts
            .skips(Fault::InitializeFirst)
            .chain(held_by(facts, |cue| cue == Cue::Message(Sender::Program))),
    )
}

pub(super) fn lazy(facts: &Facts) -> Verdict {
    let program = facts.program;
    let left_alone = program.units.iter().filter(|unit| {
        facts.images.has_arrived(unit.image)
            && !facts.initializations.was_wanted(unit.class)
            && unit.source.implements(Sign::Class, "initialize")
            && program.classes[unit.class].superclass.is_some()
    });
    let unprovoked =
        forbid(facts, Cue::Unprovoked, "has not been messaged, and nor has a subclass");
    Verdict::of(unprovoked.chain(left_alone.filter(|_| facts.complete).map(|_| Ok(()))))
}

pub(super) fn superclass_first(facts: &Facts) -> Verdict {
    let first_line = |class| facts.initializations.first_line(class);
    let pairs = facts.program.classes.iter().enumerate().filter_map(|(id, class)| {
        let superclass =
            class.superclass.filter(|&it| !facts.initializations.was_sent_silently(it))?;
        let (above, own) = (first_line(superclass)?, first_line(id)?);
        let superclass = facts.program.classes[superclass].name;
        Some(require!(
            above < own,
            [own, above],
            "{superclass} should be initialized before {}",
            class.name
        ))
    });
    Verdict::of(pairs.chain(facts.skips(Fault::InitializeSuperclassFirst)))
}

pub(super) fn inherited(facts: &Facts) -> Verdict {
    let inherits = |it: &Message| {
        it.sender == Sender::Runtime && it.due.is_some_and(|due| due.seat.class != it.target.class)
    };
    Verdict::of(
        facts
            .answers(Fault::InitializeInherited, inherits)
            .chain(facts.skips(Fault::InitializeInherited)),
    )
}

pub(super) fn last_category(facts: &Facts) -> Verdict {
    let clashes = |it: &Message| {
        it.sender == Sender::Runtime && it.due.is_some_and(|due| due.runner_up.is_some())
    };
    let too_late = forbid(facts, Cue::AfterSilent, "was initialized before this method arrived");
    Verdict::of(
        facts
            .answers(Fault::InitializeWinner, clashes)
            .chain(facts.skips(Fault::InitializeWinner))
            .chain(too_late),
    )
}

pub(super) fn reentrant(facts: &Facts) -> Verdict {
    let premature = forbid(
        facts,
        Cue::Premature,
        "should wait for its superclass's +initialize to return, or for a message",
    );
    let messages =
        facts.messages.iter().filter(|it| it.reentrant && it.sender != Sender::Runtime).map(|it| {
            require!(
                facts.blame_answer(it) != Some(Fault::StepMissing),
                [it.line],
                "a message from here did not go through"
            )
        });
    Verdict::of(premature.chain(messages).chain(facts.skips(Fault::InitializeReentrant)))
}

pub(super) fn super_initializes_superclass(facts: &Facts) -> Verdict {
    let receivers = forbid(facts, Cue::SuperReceiver, "is only the receiver of a `super` message");
    let superclasses = held_by(facts, |cue| cue == Cue::Message(Sender::Super));
    Verdict::of(receivers.chain(facts.skips(Fault::InitializeSuper)).chain(superclasses))
}

/// A violation for each `+initialize` that had this cue.
fn forbid(facts: &Facts, cue: Cue, why: &str) -> impl Iterator<Item = Check> {
    let calls = facts.initializations.calls.iter().filter(move |call| call.cue == cue);
    calls.map(move |call| {
        require!(false, [call.line], "{} {why}", facts.program.classes[call.class].name)
    })
}

/// A pass for each `+initialize` whose cue shows the rule at work.
fn held_by(facts: &Facts, shows: fn(Cue) -> bool) -> impl Iterator<Item = Check> {
    facts.initializations.calls.iter().filter(move |call| shows(call.cue)).map(|_| Ok(()))
}
