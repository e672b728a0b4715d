//! `+load`.

rules! {
    each_load_is_called_exactly_once: "load-once",
    loads_are_over_before_main_goes_on: "load-before-main",
    superclass_loads_before_subclass: "load-superclass-first",
    class_loads_before_its_categories: "load-class-before-category",
    linked_images_load_first: "load-dependencies-first",
    classes_load_in_link_order: "load-link-order",
    all_classes_of_an_image_load_before_its_categories: "load-classes-before-categories",
    categories_load_in_compile_order: "load-category-link-order",
    categories_are_attached_before_any_load: "categories-attach-before-load",
    dlopen_inside_load_only_queues_loads: "load-reentrant-deferred",
    explicit_load_is_an_ordinary_message: "load-message-is-ordinary",
}
