use objc_model::{Image, ImageError, Initialization, NonLazy, Receiver, Runtime};

use crate::{Recorder, category, class, image};

fn four_loads() -> Image<'static> {
    image(
        vec![class("A", None, &[("+load", 1)]), class("B", None, &[("+load", 2)])],
        vec![category("A", &[("+load", 3)]), category("B", &[("+load", 4)])],
    )
}

#[test]
fn the_linkers_non_lazy_lists_decide_what_loads() {
    let non_lazy = Some(NonLazy { classes: vec![1, 0], categories: vec![1] });
    let (mut runtime, mut host) = (Runtime::new(), Recorder::default());
    let ids = runtime.map_images(&[Image { non_lazy, ..four_loads() }]).unwrap();
    runtime.start_image(&mut host, ids[0]).unwrap();
    assert_eq!(host.calls, [2, 1, 4]);
}

#[test]
fn a_failing_load_loses_and_repeats_none_of_the_others() {
    for failing in 1..=4 {
        let mut runtime = Runtime::new();
        let mut host = Recorder { fails_on: Some(failing), ..Recorder::default() };
        let ids = runtime.map_images(&[four_loads()]).unwrap();
        assert_eq!(runtime.start_image(&mut host, ids[0]), Err(failing));
        assert_eq!(runtime.start_image(&mut host, ids[0]), Ok(()));
        assert_eq!(host.calls, [1, 2, 3, 4]);
    }
}

#[test]
fn a_root_class_needs_no_initialize_and_forwards_its_super() {
    let (mut runtime, mut host) = (Runtime::new(), Recorder::default());
    runtime.map_images(&[image(vec![class("A", None, &[("-m", 1)])], vec![])]).unwrap();
    let (class, sel) = (runtime.class("A").unwrap(), runtime.selector("m"));
    assert_eq!(runtime.initialization(class), Initialization::Uninitialized);
    runtime.send(&mut host, Receiver::Instance(class), sel).unwrap();
    assert_eq!(runtime.initialization(class), Initialization::Initialized);
    runtime.send_super(&mut host, Receiver::Instance(class), class, sel).unwrap();
    assert_eq!((host.calls, host.forwarded), (vec![1], 1));
}

#[test]
fn a_root_metaclass_inherits_from_its_class() {
    let mut runtime = Runtime::new();
    runtime
        .map_images(&[image(vec![class("B", Some("A"), &[]), class("A", None, &[])], vec![])])
        .unwrap();
    let [a, b] = ["A", "B"].map(|name| runtime.class(name).unwrap());
    assert_eq!(runtime.superclass(b.metaclass()), Some(a.metaclass()));
    assert_eq!(runtime.superclass(a.metaclass()), Some(a));
    assert_eq!(runtime.superclass(a), None);
    assert_eq!(a.metaclass().metaclass().non_meta(), a);
    assert_eq!(runtime.class_name(b.metaclass()), "B");
}

#[test]
fn a_class_and_its_metaclass_lead_to_each_other_and_share_a_name() {
    let mut runtime = Runtime::new();
    let classes = vec![class("A", None, &[]), class("B", Some("A"), &[])];
    runtime.map_images(&[image(classes, vec![])]).unwrap();
    let (class, metaclass) = runtime.class("B").map(|it| (it, it.metaclass())).unwrap();
    assert_eq!((metaclass.metaclass(), metaclass.non_meta()), (metaclass, class));
    assert_eq!([class, metaclass].map(|it| runtime.class_name(it)), ["B", "B"]);
}

#[test]
fn an_extensions_ivars_come_after_the_classs() {
    let mut definition = class("A", None, &[]);
    (definition.ivars, definition.extension.ivars) = (vec!["_a", "_b"], vec!["_c"]);
    let mut runtime = Runtime::new();
    runtime.map_images(&[image(vec![definition], vec![])]).unwrap();
    assert!(runtime.ivars(runtime.class("A").unwrap()).eq(["_a", "_b", "_c"]));
}

#[test]
fn an_exchange_swaps_the_winners_of_two_classes_and_nothing_that_they_hide() {
    let classes = vec![class("A", None, &[("-m", 1)]), class("B", None, &[])];
    let categories = vec![category("A", &[("-m", 2)]), category("B", &[("-m", 3)])];
    let mut runtime = Runtime::new();
    runtime.map_images(&[image(classes, categories)]).unwrap();
    let ([a, b], sel) = (["A", "B"].map(|it| runtime.class(it).unwrap()), runtime.selector("m"));
    assert!(runtime.exchange((a, sel), (b, sel)));
    assert!(runtime.implementations(a, sel).map(|imp| imp.0).eq([3, 1]));
    assert!(runtime.implementations(b, sel).map(|imp| imp.0).eq([2]));
}

#[test]
fn a_guest_gets_back_what_its_handles_stand_for_and_nothing_else() {
    let mut runtime = Runtime::new();
    runtime.map_images(&[image(vec![class("A", None, &[("-m", 1)])], vec![])]).unwrap();
    let (class, sels) = (runtime.class("A").unwrap(), ["m", "n"].map(|it| runtime.selector(it)));
    let classes = (0..9).filter_map(|it| Some((it, runtime.class_from_handle(it)?)));
    assert!(classes.eq([class, class.metaclass()].map(|it| (it.handle(), it))));
    let selectors = (0..9).filter_map(|it| Some((it, runtime.selector_from_handle(it)?)));
    assert!(selectors.eq(sels.map(|it| (it.handle(), it))));
    assert!(class.handle() != 0 && sels[0].handle() != 0);
}

#[test]
fn a_class_cannot_be_made_twice() {
    let mut runtime = Runtime::new();
    runtime.map_images(&[image(vec![class("A", None, &[])], vec![])]).unwrap();
    let a = runtime.class("A").unwrap();
    let made = runtime.create_class("B", a).unwrap();
    assert_eq!((runtime.class("B"), runtime.superclass(made)), (Some(made), Some(a)));
    assert_eq!(runtime.create_class("B", a), Err(ImageError::DuplicateClass("B".into())));
}
