//! Rules for which class answers a message.
//!
//! A message's `nearest` is the methods of the first class, or metaclass, that has its selector on
//! the way up, among the units that had loaded. The `documented_lookups` are the messages for which
//! Apple says which class answers. An answer is *leaked* if it is a swizzled method that none of the
//! receiver's classes has under that name. The rules on swizzling judge those.

use super::terms::*;

pub(super) const CATEGORY_ADDS_METHODS: Rule = Rule {
    id: "category-adds-methods",
    level: Documented,
    statement: "Once a category has loaded, the instance and class methods that it adds answer for \
        its class and subclasses. A selector that nothing loaded implements is unrecognized. Open \
        lookups and leaked answers are exempt.",
    source: sources::CUSTOMIZING,
    needs: &[],
    check: |seen, verdict| {
        for message in documented_lookups(seen).filter(|it| !it.is_leaked_by_swizzling()) {
            // A category *adds* a selector that its class did not have. A rival's method may answer.
            let is_added =
                |it: &MethodList| it.first_implementer.is_some_and(|it| it.is_category());
            match message.nearest {
                None => verdict.require_answer(seen, message, message.is_unrecognized()),
                Some(nearest) if is_added(nearest) => {
                    verdict.require_answer(seen, message, message.is_answered_in(nearest));
                }
                Some(_) => {}
            }
        }
    },
};

pub(super) const NEAREST_CLASS_ANSWERS: Rule = Rule {
    id: "nearest-class-answers",
    level: Documented,
    statement: "Lookup climbs from the receiver's class, or for `super` from the superclass of the \
        method's class, and stops at the first class that has the selector. Open lookups and leaked \
        answers are exempt.",
    source: sources::MESSAGING,
    needs: &[],
    check: |seen, verdict| {
        for message in documented_lookups(seen).filter(|it| !it.is_leaked_by_swizzling()) {
            if let Some(nearest) = message.nearest {
                verdict.require_answer(seen, message, message.is_answered_in(nearest));
            }
        }
    },
};

pub(super) const NEAREST_CATEGORY_WINS: Rule = Rule {
    id: "nearest-category-wins",
    level: Objc4,
    statement: "Where categories on a class and on its superclass have one selector, the nearer \
        class's answers. Leaked answers are exempt.",
    source: sources::LOOK_UP_IMP,
    needs: &[],
    check: |seen, verdict| {
        for (message, nearest) in seen.implemented_messages() {
            if nearest.has_category_above_too && !message.is_leaked_by_swizzling() {
                verdict.require_answer(seen, message, message.is_answered_in(nearest));
            }
        }
    },
};

pub(super) const ROOT_INSTANCE_METHODS_ANSWER_CLASSES: Rule = Rule {
    id: "root-instance-methods-answer-classes",
    level: Documented,
    statement: "Where no class method has a selector, the root class's instance method answers a \
        message to a class. Open lookups are exempt.",
    source: sources::ROOT_CATEGORIES,
    needs: &[],
    check: |seen, verdict| {
        for message in documented_lookups(seen) {
            // Only the root's instance methods lie above the class methods.
            if let Some(in_root) = message.nearest.filter(|it| it.sign != message.target.sign) {
                verdict.require_answer(seen, message, message.is_answered_in(in_root));
            }
        }
    },
};
