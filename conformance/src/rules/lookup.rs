//! Rules for which class answers a message.
//!
//! A message's `nearest` is the methods of the first class, or metaclass, that has its selector on
//! the way up. The `documented_lookups` are the messages for which Apple says which class answers.

use super::answers::documented_lookups;
use super::observations::Answer;
use super::rule::Level::{Documented, Objc4};
use super::{Rule, sources};

pub(super) const CATEGORY_ADDS_METHODS: Rule = Rule {
    id: "category-adds-methods",
    level: Documented,
    statement: "Once a category has loaded, at launch or later, its instance and class methods \
        answer for its class and subclasses unless another implementation hides them. A selector \
        that nothing implements is unrecognized.",
    source: sources::CUSTOMIZING,
    needs: &[],
    check: |seen, verdict| {
        for message in documented_lookups(seen) {
            let Some(nearest) = message.nearest else {
                verdict.require_answer(
                    seen,
                    message,
                    matches!(message.answer, Answer::Unrecognized),
                );
                continue;
            };
            let is_only_in_categories =
                nearest.first_implementer.is_some_and(|unit| unit.is_category());
            if is_only_in_categories && !message.is_foreign_after_swizzling() {
                verdict.require_answer(seen, message, message.is_answered_in(nearest));
            }
        }
    },
};

pub(super) const NEAREST_CLASS_ANSWERS: Rule = Rule {
    id: "nearest-class-answers",
    level: Documented,
    statement: "Lookup climbs from the receiver's class, or for `super` from the superclass of \
        the method's class, and stops at the first class that has the selector. Only a clash \
        between its category and a superclass's is left open.",
    source: sources::MESSAGING,
    needs: &[],
    check: |seen, verdict| {
        // That clash is no documented lookup. A method that swizzling leaked has rules of its own.
        for message in documented_lookups(seen).filter(|it| !it.is_foreign_after_swizzling()) {
            if let Some(nearest) = message.nearest {
                verdict.require_answer(seen, message, message.is_answered_in(nearest));
            }
        }
    },
};

pub(super) const NEAREST_CATEGORY_WINS: Rule = Rule {
    id: "nearest-category-wins",
    level: Objc4,
    statement: "Where categories on a class and on its superclass have one selector, lookup finds \
        the nearer class's, for a message and for swizzling alike.",
    source: sources::LOOK_UP_IMP,
    needs: &[],
    check: |seen, verdict| {
        for (message, nearest) in seen.implemented_messages() {
            let is_clash = nearest.has_category && nearest.has_category_above;
            if (is_clash && !message.is_foreign_after_swizzling())
                || nearest.swizzles_met.category_clash
            {
                verdict.require_answer(seen, message, message.is_answered_in(nearest));
            }
        }
    },
};

pub(super) const ROOT_INSTANCE_METHODS_ANSWER_CLASSES: Rule = Rule {
    id: "root-instance-methods-answer-classes",
    level: Objc4,
    statement: "Where no class method has a selector, lookup falls to the root class's instance \
        methods, for a message and for swizzling alike.",
    source: sources::LOOK_UP_IMP,
    needs: &[],
    check: |seen, verdict| {
        for (message, nearest) in seen.implemented_messages() {
            // Only the root's instance methods lie above the class methods.
            let falls_to_root = nearest.sign != message.target.sign;
            if falls_to_root || nearest.swizzles_met.root_fallback {
                verdict.require_answer(seen, message, message.is_answered_in(nearest));
            }
        }
    },
};
