use objc_model::{Image, ImageError, NonLazy, Runtime};

use crate::{category, class, image};

/// Maps `bad` together with a good image, which must leave no mark either.
fn refusal(bad: Image) -> ImageError {
    let mut runtime = Runtime::new();
    runtime.map_images(&[image(vec![class("Root", None, &[])], vec![])]).unwrap();
    let before = format!("{runtime:?}");
    let good = image(
        vec![class("Good", Some("Root"), &[("+load", 1)])],
        vec![category("Root", &[("-m", 2)])],
    );
    let error = runtime.map_images(&[good, bad]).unwrap_err();
    assert_eq!(format!("{runtime:?}"), before);
    error
}

#[test]
fn a_duplicate_class_is_refused() {
    for name in ["Root", "Good"] {
        let error = refusal(image(vec![class(name, None, &[])], vec![]));
        assert_eq!(error, ImageError::DuplicateClass(name.into()));
    }
}

#[test]
fn an_unknown_superclass_is_refused() {
    let error = refusal(image(vec![class("A", Some("Nobody"), &[])], vec![]));
    assert_eq!(
        error,
        ImageError::UnknownSuperclass { class: "A".into(), superclass: "Nobody".into() }
    );
}

#[test]
fn a_cycle_of_superclasses_is_refused() {
    let classes =
        vec![class("A", Some("B"), &[]), class("B", Some("C"), &[]), class("C", Some("B"), &[])];
    assert_eq!(refusal(image(classes, vec![])), ImageError::CyclicSuperclass("B".into()));
}

#[test]
fn a_category_on_an_unknown_class_is_refused() {
    let error = refusal(image(vec![], vec![category("Nobody", &[])]));
    assert_eq!(error, ImageError::UnknownClass { class: "Nobody".into(), category: "X".into() });
}

#[test]
fn a_non_lazy_entry_past_its_list_is_refused() {
    for (classes, categories) in [(vec![1], vec![]), (vec![], vec![1])] {
        let bad = image(vec![class("A", None, &[])], vec![category("A", &[])]);
        let error = refusal(Image { non_lazy: Some(NonLazy { classes, categories }), ..bad });
        assert_eq!(error, ImageError::NonLazyOutOfRange(1));
    }
}

#[test]
fn a_category_on_an_unknown_class_is_refused_after_one_on_a_known_class() {
    let categories = vec![category("A", &[]), category("Missing", &[])];
    let refused = Runtime::new().map_images(&[image(vec![class("A", None, &[])], categories)]);
    assert!(matches!(refused, Err(ImageError::UnknownClass { class, .. }) if class == "Missing"));
}
