//! The table of rules. The tests, the reports and the docs are all made from it.

use super::Family::{Categories, Initialize, Load, Program};
use super::Level::{Documented, Objc4};
use super::{Rule, initialize, load, members, methods, program};
use crate::scenario::Feature::{Exchange, Implementations, List};
use crate::scenario::List::{Ivars, Properties, Protocols};

/// Every rule, family by family.
pub static RULES: &[Rule] = &[
    Rule {
        id: "runs-to-completion",
        family: Program,
        level: Documented,
        statement: "A valid scenario neither crashes nor hangs.",
        source: "any correct runtime",
        needs: &[],
        judge: program::runs_to_completion,
    },
    Rule {
        id: "trace-follows-program",
        family: Program,
        level: Documented,
        statement: "`main` and each entered body perform their own steps, in order, and nothing \
            else.",
        source: "the Objective-C language",
        needs: &[],
        judge: program::trace_follows_program,
    },
    Rule {
        id: "category-adds-methods",
        family: Categories,
        level: Documented,
        statement: "A category's instance and class methods answer for its class and subclasses \
            unless another implementation hides them, also when its image is opened \
            late. A selector that nobody implements is unrecognized.",
        source: "\"Programming with Objective-C\", on categories",
        needs: &[],
        judge: methods::category_adds_methods,
    },
    Rule {
        id: "category-adds-members",
        family: Categories,
        level: Documented,
        statement: "A category's properties and protocols appear in its class's lists.",
        source: "\"Programming with Objective-C\", on categories",
        needs: &[List(Properties), List(Protocols)],
        judge: members::category_adds_members,
    },
    Rule {
        id: "category-adds-no-storage",
        family: Categories,
        level: Documented,
        statement: "A category's property brings no ivar and no getter.",
        source: "\"Programming with Objective-C\", on categories",
        needs: &[List(Ivars)],
        judge: members::category_adds_no_storage,
    },
    Rule {
        id: "extension-is-part-of-class",
        family: Categories,
        level: Documented,
        statement: "An extension's properties, ivars and protocols are the class's own from the \
            start.",
        source: "\"Programming with Objective-C\", on class extensions",
        needs: &[List(Properties), List(Protocols), List(Ivars)],
        judge: members::extension_is_part_of_class,
    },
    Rule {
        id: "nearest-class-answers",
        family: Categories,
        level: Documented,
        statement: "Lookup climbs from the receiver's class (for `super`, from the \
            implementation's superclass) and stops at the first class that has the \
            selector (then see `root-instance-methods-answer-classes`).",
        source: "\"Programming with Objective-C\", on inheritance",
        needs: &[],
        judge: methods::nearest_class_answers,
    },
    Rule {
        id: "exchange-swaps-implementations",
        family: Categories,
        level: Documented,
        statement: "After an exchange each entry runs the other's implementation, for every \
            class that inherits it.",
        source: "runtime.h, `method_exchangeImplementations`",
        needs: &[Exchange],
        judge: methods::exchange_swaps_implementations,
    },
    Rule {
        id: "category-beats-class",
        family: Categories,
        level: Objc4,
        statement: "A category's method hides its class's, wherever the two were linked.",
        source: "objc4, `attachCategories`",
        needs: &[],
        judge: methods::category_beats_class,
    },
    Rule {
        id: "last-category-wins",
        family: Categories,
        level: Objc4,
        statement: "Among one image's categories on a class, the last compiled answers, however \
            many there are.",
        source: "objc4, `attachCategories`",
        needs: &[],
        judge: methods::last_category_wins,
    },
    Rule {
        id: "shadowed-methods-remain",
        family: Categories,
        level: Objc4,
        statement: "Hidden implementations stay in the list: newest category first, the class's \
            own last.",
        source: "objc4, `attachLists`",
        needs: &[Implementations],
        judge: methods::shadowed_methods_remain,
    },
    Rule {
        id: "members-newest-first",
        family: Categories,
        level: Objc4,
        statement: "Properties and protocols are listed newest category first, then the \
            extension's, then the class's, each as declared. Duplicates stay. Ivars: the \
            class's, then the extension's.",
        source: "objc4, `attachLists`",
        needs: &[List(Properties), List(Protocols), List(Ivars)],
        judge: members::members_newest_first,
    },
    Rule {
        id: "late-category-wins",
        family: Categories,
        level: Objc4,
        statement: "A category that `dlopen` brings hides all that was in its class, exchanged \
            entries too, at once, also for warm caches and subclasses that inherit it.",
        source: "objc4, `attachCategories`",
        needs: &[],
        judge: methods::late_category_wins,
    },
    Rule {
        id: "image-attach-order",
        family: Categories,
        level: Objc4,
        statement: "Images that load together attach in the reverse of the loader's list, so the \
            executable wins, and of its direct links the first. That list (dyld 4): the \
            image, its direct links in order, then recursively the links of each in \
            turn, skipping images already listed. dyld 2 differs where one library links \
            another.",
        source: "objc4, `map_images`, and dyld 4",
        needs: &[],
        judge: methods::image_attach_order,
    },
    Rule {
        id: "root-instance-methods-answer-classes",
        family: Categories,
        level: Objc4,
        statement: "A class message that no class method answers falls to the root class's \
            instance methods.",
        source: "objc4, `lookUpImpOrForward`",
        needs: &[],
        judge: methods::root_instance_methods_answer_classes,
    },
    Rule {
        id: "load-once",
        family: Load,
        level: Documented,
        statement: "The runtime calls each +load of a loaded class or category exactly once, \
            used or not, with `self` its class. No category hides one, and no subclass \
            inherits the call.",
        source: "NSObject, `+load`",
        needs: &[],
        judge: load::once,
    },
    Rule {
        id: "load-before-main",
        family: Load,
        level: Documented,
        statement: "An image's +loads are over before `main` starts, or, if it is opened later, \
            before the step of `main` that opened it ends.",
        source: "NSObject, `+load`",
        needs: &[],
        judge: load::before_main,
    },
    Rule {
        id: "load-superclass-first",
        family: Load,
        level: Documented,
        statement: "A class's +load comes after those of its superclasses.",
        source: "NSObject, `+load`",
        needs: &[],
        judge: load::superclass_first,
    },
    Rule {
        id: "load-class-before-category",
        family: Load,
        level: Documented,
        statement: "A category's +load comes after its class's.",
        source: "NSObject, `+load`",
        needs: &[],
        judge: load::class_before_category,
    },
    Rule {
        id: "load-dependencies-first",
        family: Load,
        level: Documented,
        statement: "An image's +loads come after those of the images it links \
            (`load-reentrant-deferred` is the exception).",
        source: "NSObject, `+load`",
        needs: &[],
        judge: load::dependencies_first,
    },
    Rule {
        id: "load-link-order",
        family: Load,
        level: Objc4,
        statement: "Images start depth first in link order. Within one, classes that have a \
            +load go in compile order, each preceded by its ancestors not yet loaded.",
        source: "objc4, `schedule_class_load`",
        needs: &[],
        judge: load::link_order,
    },
    Rule {
        id: "load-classes-before-categories",
        family: Load,
        level: Objc4,
        statement: "Within an image every class's +load precedes every category's.",
        source: "objc4, `call_load_methods`",
        needs: &[],
        judge: load::classes_before_categories,
    },
    Rule {
        id: "load-category-link-order",
        family: Load,
        level: Objc4,
        statement: "Categories' +loads go in compile order and ignore the hierarchy.",
        source: "objc4, `prepare_load_methods`",
        needs: &[],
        judge: load::category_link_order,
    },
    Rule {
        id: "categories-attach-before-load",
        family: Load,
        level: Objc4,
        statement: "All classes and categories of all images that load together are in place \
            before the first of their +loads.",
        source: "objc4, `load_images`",
        needs: &[],
        judge: load::categories_attach_before,
    },
    Rule {
        id: "load-reentrant-deferred",
        family: Load,
        level: Objc4,
        statement: "A `dlopen` with any +load on the stack attaches at once, and only queues the \
            +loads of the images that it starts, also those loaded earlier and still \
            waiting. The outer loop repeats: classes until none is left, then the \
            categories queued so far.",
        source: "objc4, `call_load_methods`",
        needs: &[],
        judge: load::reentrant_deferred,
    },
    Rule {
        id: "load-message-is-ordinary",
        family: Load,
        level: Objc4,
        statement: "An explicit `+[Class load]` or `[super load]` is a message: inherited, won \
            by a category, and it initializes.",
        source: "objc4, `lookUpImpOrForward`",
        needs: &[],
        judge: load::message_is_ordinary,
    },
    Rule {
        id: "initialize-once",
        family: Initialize,
        level: Documented,
        statement: "The runtime sends each class +initialize at most once.",
        source: "NSObject, `+initialize`",
        needs: &[],
        judge: initialize::once,
    },
    Rule {
        id: "initialize-before-first-message",
        family: Initialize,
        level: Documented,
        statement: "It is sent before the first message to the class or an instance is handled, \
            recognized or not (for `super`, see `super-initializes-superclass`).",
        source: "NSObject, `+initialize`",
        needs: &[],
        judge: initialize::before_first_message,
    },
    Rule {
        id: "initialize-lazy",
        family: Initialize,
        level: Documented,
        statement: "It is not sent to a class until that class or a subclass is messaged. The \
            runtime's +load call, attaching, exchanging and listing send nothing.",
        source: "NSObject, `+initialize`",
        needs: &[],
        judge: initialize::lazy,
    },
    Rule {
        id: "initialize-superclass-first",
        family: Initialize,
        level: Documented,
        statement: "A superclass's starts before its subclass's.",
        source: "NSObject, `+initialize`",
        needs: &[],
        judge: initialize::superclass_first,
    },
    Rule {
        id: "initialize-inherited",
        family: Initialize,
        level: Documented,
        statement: "A class without its own runs the inherited body again, with `self` that \
            class.",
        source: "NSObject, `+initialize`",
        needs: &[],
        judge: initialize::inherited,
    },
    Rule {
        id: "initialize-last-category",
        family: Initialize,
        level: Objc4,
        statement: "Only the winning category's runs. One that arrives after its class was \
            initialized does not run for that class.",
        source: "objc4, `callInitialize`",
        needs: &[],
        judge: initialize::last_category,
    },
    Rule {
        id: "initialize-reentrant",
        family: Initialize,
        level: Objc4,
        statement: "Messages sent from +initialize go through, so a subclass's can start and end \
            inside its superclass's.",
        source: "objc4, `initializeNonMetaClass`",
        needs: &[],
        judge: initialize::reentrant,
    },
    Rule {
        id: "super-initializes-superclass",
        family: Initialize,
        level: Objc4,
        statement: "`[super x]` initializes the superclass, not the receiver's class.",
        source: "objc4, `lookUpImpOrForward`",
        needs: &[],
        judge: initialize::super_initializes_superclass,
    },
];
