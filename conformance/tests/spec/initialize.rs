//! `+initialize`.

rules! {
    each_class_is_initialized_at_most_once: "initialize-once",
    class_is_initialized_before_its_first_message: "initialize-before-first-message",
    unmessaged_class_is_not_initialized: "initialize-lazy",
    superclass_is_initialized_before_subclass: "initialize-superclass-first",
    inherited_body_runs_again_for_each_subclass: "initialize-inherited",
    only_the_winning_category_initializes: "initialize-last-category",
    messages_from_initialize_go_through: "initialize-reentrant",
    super_initializes_only_the_superclass: "super-initializes-superclass",
}
