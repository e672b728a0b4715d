//! The rules: predicates over a scenario and a trace.
//!
//! They never call a runtime, so they and the [reference](crate::subject::Reference) are two
//! independent statements of the semantics, each a check on the other. One pass over the trace
//! records observations, and each rule then looks at those by itself.
//!
//! ```
//! use objc_conform::rules::judge;
//! use objc_conform::trace::Trace;
//!
//! let scenario = "[[unit]]\nclass = 'A'\nmethods = ['+load']".parse()?;
//! let twice: Trace = "+[A load]\n+[A load]".parse()?;
//! let verdicts = judge(&scenario, &twice.into())?;
//! let broken = verdicts.iter().filter(|(_, verdict)| verdict.violation().is_some());
//! assert!(broken.map(|(rule, _)| rule.id).eq(["load-once"]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clashes;
mod constructors;
mod initialize;
mod load;
mod load_order;
mod lookup;
mod members;
mod observations;
mod program;
mod reader;
mod reading;
mod rule;
mod sources;
mod swizzling;
mod terms;
mod threads;
mod verdict;
mod winner;

pub(crate) use self::reading::Reading;
pub use self::rule::{Level, Rule};
pub use self::sources::Source;
pub(crate) use self::verdict::Judgement;
pub use self::verdict::{Verdict, Violation};
use crate::scenario::program::Program;
use crate::scenario::{Scenario, ScenarioError};
use crate::trace::Run;

/// Every rule, topic by topic. Where one line breaks several, the report names a later one
/// before an earlier, so a rule goes after those that it refines.
pub static RULES: &[Rule] = &[
    program::RUNS_TO_COMPLETION,
    program::TRACE_FOLLOWS_PROGRAM,
    lookup::CATEGORY_ADDS_METHODS,
    members::CATEGORY_ADDS_MEMBERS,
    members::CATEGORY_ADDS_NO_STORAGE,
    members::EXTENSION_IS_PART_OF_CLASS,
    members::EXTENSION_ADOPTS_PROTOCOLS,
    lookup::NEAREST_CLASS_ANSWERS,
    lookup::NEAREST_CATEGORY_WINS,
    swizzling::EXCHANGE_SWAPS_IMPLEMENTATIONS,
    clashes::CATEGORY_BEATS_CLASS,
    clashes::LAST_CATEGORY_WINS,
    clashes::SHADOWED_METHODS_REMAIN,
    members::MEMBERS_NEWEST_FIRST,
    clashes::LATE_CATEGORY_WINS,
    clashes::IMAGE_ATTACH_ORDER,
    lookup::ROOT_INSTANCE_METHODS_ANSWER_CLASSES,
    load::LOAD_ONCE,
    load::LOAD_BEFORE_MAIN,
    load::LOAD_SUPERCLASS_FIRST,
    load::LOAD_CLASS_BEFORE_CATEGORY,
    load::LOAD_DEPENDENCIES_FIRST,
    load_order::LOAD_LINK_ORDER,
    load_order::LOAD_CLASSES_BEFORE_CATEGORIES,
    load_order::LOAD_CATEGORY_LINK_ORDER,
    load::CATEGORIES_ATTACH_BEFORE_LOAD,
    load_order::LOAD_REENTRANT_DEFERRED,
    load::LOAD_MESSAGE_IS_ORDINARY,
    initialize::INITIALIZE_ONCE,
    initialize::INITIALIZE_BEFORE_FIRST_MESSAGE,
    initialize::INITIALIZE_LAZY,
    initialize::INITIALIZE_SUPERCLASS_FIRST,
    initialize::INITIALIZE_INHERITED,
    initialize::INITIALIZE_LAST_CATEGORY,
    initialize::INITIALIZE_REENTRANT,
    initialize::SUPER_INITIALIZES_SUPERCLASS,
    threads::INITIALIZE_BLOCKS_OTHER_THREADS,
    threads::INITIALIZE_RELEASES_THREADS,
    threads::INITIALIZE_BLOCKS_SUBCLASSES,
    threads::INITIALIZE_BLOCKS_NOTHING_ELSE,
    threads::INITIALIZE_THROW_COMPLETES,
    constructors::CONSTRUCTORS_RUN_ONCE,
    constructors::CONSTRUCTORS_AFTER_LOADS,
    constructors::CONSTRUCTORS_LINK_ORDER,
    swizzling::ADD_OVERRIDES_INHERITED,
    swizzling::ADD_KEEPS_OWN_METHOD,
    swizzling::REPLACE_CHANGES_OWN_METHOD,
    swizzling::REPLACE_KEEPS_HIDDEN_METHODS,
    swizzling::REPLACE_OVERRIDES_INHERITED,
    swizzling::SWIZZLING_FINDS_WHAT_MESSAGES_DO,
];

/// What a runtime does that no rule covers. objc4's own tests assert most of it.
pub static NOT_COVERED: &[&str] = &[
    "Two threads that race to initialize one class, deadlocks, and priority donation.",
    "Other threads that run steps of their own, and `fork` during `+initialize`.",
    "Root classes other than the stand-in, such as a second one.",
    "What sends `+initialize` other than a message: `class_getMethodImplementation`, weak \
        references, `object_setClass`, and method resolution.",
    "The autorelease pool around `+load`, and exceptions that escape from it or a constructor.",
    "Callbacks on loading an image, and on initializing a class.",
    "Unloading images, registering one twice, weakly linked classes, aliases, two classes of one \
        name, and mixed ABIs.",
    "Constructors with priorities, constant strings, and C++ static initializers and ivars.",
    "The sizes of instances, the offsets of ivars, a metaclass's class, and the list of all classes.",
    "Giving a class methods or ivars before it is registered, a category on a class that is made at \
        run time, making a root class, disposing of a class, `class_setSuperclass` and \
        `method_setImplementation`.",
    "Method resolution, forwarding, one selector with two types, and callers that cache lookups.",
    "More than 65,000 selectors, leaks, and running out of memory.",
    "What `+alloc`, `class_addMethod` and `class_replaceMethod` return, the bulk forms of the last two, \
        null arguments, and asking for a method that does not exist.",
    "A runtime's own marks for compatible `retain` methods, the calls that ARC makes, and objc4's fast \
        paths, which need the real NSObject.",
    "Setters, property attributes, associated objects, direct methods, zombies, protocols as objects, \
        and protocols that adopt others.",
    "Swift classes, `__objc_catlist2`, and the shared cache's pre-attached categories.",
];

/// The rule with this id.
pub fn find(id: &str) -> Option<&'static Rule> {
    RULES.iter().find(|rule| rule.id == id)
}

/// Every rule's verdict on a run, in the order of [`RULES`]. Fails if the scenario is invalid.
pub fn judge(
    scenario: &Scenario,
    run: &Run,
) -> Result<Vec<(&'static Rule, Verdict)>, ScenarioError> {
    let judgements = read(&Program::resolve(scenario)?, run).judgements;
    Ok(RULES.iter().zip(judgements.iter().map(Judgement::verdict)).collect())
}

pub(crate) fn read(program: &Program, run: &Run) -> Reading {
    reading::read(RULES, program, run)
}

impl Rule {
    /// Its place in [`RULES`].
    pub(crate) fn index(&self) -> usize {
        RULES.element_offset(self).expect("every rule is in `RULES`")
    }

    /// Its verdict on a run. Fails if the scenario is invalid.
    pub fn judge(&self, scenario: &Scenario, run: &Run) -> Result<Verdict, ScenarioError> {
        let program = Program::resolve(scenario)?;
        let with_all = || read(&program, run).judgements.swap_remove(self.index());
        Ok(reading::read_alone(self, &program, run).unwrap_or_else(with_all).verdict())
    }
}
