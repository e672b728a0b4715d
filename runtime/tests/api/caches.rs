use objc_model::{Imp, Receiver, Runtime};

use crate::{Recorder, category, class, image};

const CLASSES: [&str; 4] = ["Root", "Base", "Leaf", "Other"];

/// `Leaf` inherits from `Base`, and `Other` is unrelated. All have cached `-m`.
fn warm_runtime() -> Runtime {
    let classes = vec![
        class("Root", None, &[("-m", 1)]),
        class("Base", Some("Root"), &[("-a", 2), ("-b", 3)]),
        class("Leaf", Some("Base"), &[]),
        class("Other", Some("Root"), &[]),
    ];
    let mut runtime = Runtime::new();
    runtime.map_images(&[image(classes, vec![])]).unwrap();
    let sel = runtime.selector("m");
    for name in CLASSES {
        let receiver = Receiver::Instance(runtime.class(name).unwrap());
        runtime.send(&mut Recorder::default(), receiver, sel).unwrap();
    }
    runtime
}

fn still_warm(runtime: &mut Runtime) -> Vec<&'static str> {
    let sel = runtime.selector("m");
    let warm = |name: &&str| runtime.cached(runtime.class(name).unwrap(), sel) == Some(Imp(1));
    CLASSES.into_iter().filter(warm).collect()
}

#[test]
fn attaching_leaves_unrelated_caches_warm() {
    let mut runtime = warm_runtime();
    runtime.map_images(&[image(vec![], vec![category("Base", &[("-m", 9)])])]).unwrap();
    assert_eq!(still_warm(&mut runtime), ["Root", "Other"]);
}

#[test]
fn attaching_class_methods_leaves_instance_caches_warm() {
    let mut runtime = warm_runtime();
    runtime.map_images(&[image(vec![], vec![category("Base", &[("+m", 9)])])]).unwrap();
    assert_eq!(still_warm(&mut runtime), CLASSES);
}

#[test]
fn an_exchange_empties_the_caches_below_its_methods() {
    let mut runtime = warm_runtime();
    let leaf = runtime.class("Leaf").unwrap();
    let [a, b, missing] = ["a", "b", "missing"].map(|name| runtime.selector(name));
    assert!(!runtime.exchange((leaf, a), (leaf, missing)));
    assert_eq!(still_warm(&mut runtime), CLASSES);
    assert!(runtime.exchange((leaf, a), (leaf, b)));
    assert_eq!(still_warm(&mut runtime), ["Root", "Other"]);
}

#[test]
fn selectors_that_share_a_slot_get_their_own_answers() {
    let names: Vec<String> = (0..200).map(|n| format!("-m{n}")).collect();
    let methods: Vec<_> = names.iter().map(String::as_str).zip(0..).collect();
    let mut runtime = Runtime::new();
    runtime.map_images(&[image(vec![class("A", None, &methods)], vec![])]).unwrap();
    let class = runtime.class("A").unwrap();
    let mut host = Recorder::default();
    for (name, imp) in methods {
        let sel = runtime.selector(&name[1..]);
        runtime.send(&mut host, Receiver::Instance(class), sel).unwrap();
        assert_eq!(host.calls.pop(), Some(imp));
        assert_eq!(runtime.cached(class, sel), Some(Imp(imp)));
    }
}
