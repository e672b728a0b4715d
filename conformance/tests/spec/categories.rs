//! Categories, extensions and lookup.

rules! {
    category_methods_answer_for_class_and_subclasses: "category-adds-methods",
    category_properties_and_protocols_are_listed: "category-adds-members",
    category_property_has_no_ivar_and_no_getter: "category-adds-no-storage",
    extension_is_part_of_its_class: "extension-is-part-of-class",
    nearest_class_answers: "nearest-class-answers",
    exchange_swaps_implementations: "exchange-swaps-implementations",
    category_beats_its_class: "category-beats-class",
    last_compiled_category_wins: "last-category-wins",
    hidden_methods_stay_in_the_list: "shadowed-methods-remain",
    members_are_listed_newest_first: "members-newest-first",
    late_category_wins_at_once: "late-category-wins",
    images_attach_in_reverse_of_the_loaders_list: "image-attach-order",
    root_instance_methods_answer_classes: "root-instance-methods-answer-classes",
}
