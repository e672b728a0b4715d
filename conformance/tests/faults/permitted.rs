//! Departures from objc4 that Apple permits. Each is the specification's model, with one switch on.

use objc_conform::scenario::Feature;

use crate::Fault;
use crate::model::{self, Choices};

macro_rules! switched {
    ($($switch:ident: $breaks:expr,)+) => {
        pub const FAULTS: &[Fault] = &[$(Fault {
            name: stringify!($switch),
            breaks: &$breaks,
            features: Feature::OPT_IN,
            run: |it| model::run(it, Choices { $switch: true, ..Choices::default() }),
        }),+];
    };
}

switched! {
    shuffles_loads: ["load-category-link-order", "load-link-order"],
    shuffles_libraries: ["load-link-order", "constructors-link-order"],
    shuffles_constructors: ["constructors-link-order"],
    shuffles_categories: ["image-attach-order", "last-category-wins"],
    categories_load_among_classes: ["load-classes-before-categories"],
    attaches_late: ["categories-attach-before-load", "swizzling-finds-what-messages-do", "image-attach-order"],
    nested_dlopen_loads_at_once: ["load-reentrant-deferred"],
    class_beats_categories: ["category-beats-class", "late-category-wins", "shadowed-methods-remain", "last-category-wins"],
    late_category_loses: ["initialize-last-category", "late-category-wins"],
    farther_category_wins: ["nearest-category-wins"],
    lists_only_the_winner: ["shadowed-methods-remain"],
    lists_oldest_first: ["members-newest-first"],
    extension_adopts_nothing: ["extension-adopts-protocols", "members-newest-first"],
    swizzling_stops_at_the_root_metaclass: ["swizzling-finds-what-messages-do"],
    replace_changes_inherited: ["replace-overrides-inherited", "shadowed-methods-remain"],
    replace_changes_hidden: ["replace-keeps-hidden-methods", "shadowed-methods-remain"],
    super_initializes_nothing: ["super-initializes-superclass"],
    subclass_opens_early: ["initialize-blocks-subclasses"],
    has_one_lock: ["initialize-blocks-nothing-else"],
    throw_keeps_lock: ["initialize-throw-completes", "initialize-blocks-nothing-else"],
}
