//! Working the opt-in features into a program that is otherwise complete.

use itertools::Itertools;

use super::dice::Dice;
use super::layout::Layout;
use super::plan::Plan;
use super::steps::write_constructor;
use super::vocabulary::CLASS_PROPERTIES;
use crate::scenario::{Feature, List, MethodRef, Name, Step};

/// Chances in percent. As in a [`Plan`], each feature is off in some programs and common in others.
pub(super) struct Mix {
    /// That a body starts a thread.
    threads: u32,
    /// That a body throws.
    throws: u32,
    /// That a unit has a constructor.
    constructors: u32,
    /// That an `exchange` becomes an `add` or a `replace`.
    adds: u32,
    /// That a unit declares a class property, and that `main` lists some.
    class_properties: u32,
    /// That `main` asks whether a class conforms.
    conforms: u32,
}

impl Mix {
    /// Also gives the plan what the features need to show. With no features it throws no dice.
    pub(super) fn draw(dice: &mut Dice, features: &[Feature], plan: &mut Plan) -> Option<Mix> {
        features.iter().find(|it| Feature::OPT_IN.contains(it))?;
        let mut chance = |feature, choices: &[u32]| {
            let chance = dice.one_of(choices);
            if features.contains(&feature) { chance } else { 0 }
        };
        let mix = Mix {
            threads: chance(Feature::Threads, &[0, 0, 0, 40, 70]),
            throws: chance(Feature::Exceptions, &[0, 0, 0, 15, 40]),
            constructors: chance(Feature::Constructors, &[0, 0, 0, 30, 70]),
            adds: chance(Feature::Add, &[0, 0, 60, 100]),
            class_properties: chance(Feature::List(List::ClassProperties), &[0, 0, 0, 0, 50]),
            conforms: chance(Feature::Conforms, &[0, 0, 30]),
        };
        if mix.threads + mix.throws > 0 {
            plan.initialize = plan.initialize.max(25);
        }
        if mix.adds == 100 {
            (plan.exchange, plan.listing) = (30, plan.listing.max(25));
        }
        Some(mix)
    }

    pub(super) fn apply(
        &self,
        dice: &mut Dice,
        plan: &Plan,
        layout: &mut Layout,
        main: &mut Vec<Step>,
    ) {
        for index in 0..layout.units.len() {
            if dice.chance(self.constructors) {
                layout.units[index].unit.constructor =
                    Some(write_constructor(dice, plan, layout, index));
            }
            while dice.chance(self.class_properties) {
                let names = &mut layout.units[index].unit.class_properties;
                let name = Name::new_static(dice.one_of(CLASS_PROPERTIES));
                names.extend((!names.contains(&name)).then_some(name));
            }
        }
        let selectors = layout.selectors.iter().map(|it| it.name.clone()).collect_vec();
        for placed in layout.units.iter_mut().filter(|placed| !placed.has_namesake) {
            for method in &mut placed.unit.methods {
                let (is_load, body) = (method.selector == "load", &mut method.body);
                self.add_and_replace(dice, body);
                if method.selector == "initialize" && dice.chance(self.threads) {
                    let selector = selectors[dice.below(selectors.len())].clone();
                    body.insert(dice.between(0..=body.len()), Step::ThreadSelf(selector));
                }
                self.echo_on_threads(dice, body, is_load);
                if !is_load && dice.chance(self.throws) {
                    body.insert(dice.between(body.len() / 2..=body.len()), Step::Throw);
                }
            }
            if let Some(body) = &mut placed.unit.constructor {
                self.add_and_replace(dice, body);
                self.echo_on_threads(dice, body, true);
            }
        }
        self.add_and_replace(dice, main);
        self.ask(dice, layout, main);
    }

    /// These stay within a tier of selectors as the exchange did, so the program still ends.
    fn add_and_replace(&self, dice: &mut Dice, steps: &mut [Step]) {
        for step in steps {
            if let Step::Exchange(to, from) = step
                && dice.chance(self.adds)
            {
                *step = dice.one_of(&[Step::Add, Step::Replace])(to.clone(), from.clone());
            }
        }
    }

    /// A thread repeats a message that the body has just sent. Its receiver has then had
    /// `+initialize`, so no two threads can race to send that, whichever methods win. Where the
    /// body catches exceptions, the first message may have been lost, and so proves nothing.
    fn echo_on_threads(&self, dice: &mut Dice, body: &mut Vec<Step>, catches: bool) {
        if catches && self.throws > 0 {
            return;
        }
        for index in (0..body.len()).rev() {
            let echo = match &body[index] {
                Step::Send(message) => Step::Thread(message.clone()),
                Step::SendSelf(selector) => Step::ThreadSelf(selector.clone()),
                _ => continue,
            };
            if dice.chance(self.threads) {
                body.insert(index + 1, echo);
            }
        }
    }

    /// Follows some of `main`'s steps with a question about a class that they name.
    fn ask(&self, dice: &mut Dice, layout: &Layout, main: &mut Vec<Step>) {
        let protocols = layout.units.iter().flat_map(|placed| placed.unit.all_protocols());
        for index in (0..main.len()).rev() {
            let Step::Send(MethodRef { class, .. }) = main[index].clone() else { continue };
            if dice.chance(self.class_properties) {
                main.insert(index, Step::List(List::ClassProperties, class));
            } else if dice.chance(self.conforms)
                && let Some(protocol) = dice.pick(protocols.clone())
            {
                main.insert(index, Step::Conforms(class, protocol.clone()));
            }
        }
    }
}
