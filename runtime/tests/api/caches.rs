use objc_model::{Imp, Receiver, Runtime};

use crate::{Recorder, class, image};

#[test]
fn messages_that_share_a_slot_get_their_own_answers() {
    let names: Vec<String> = (0..2_000).map(|n| format!("-m{n}")).collect();
    let methods = |first| names.iter().map(String::as_str).zip(first..).collect::<Vec<_>>();
    let classes = vec![class("A", None, &methods(0)), class("B", None, &methods(2_000))];
    let (mut runtime, mut host) = (Runtime::new(), Recorder::default());
    // Their numbers are then far past the number of slots.
    (0..300_000).for_each(|n| _ = runtime.selector(&format!("unused{n}")));
    runtime.map_images(&[image(classes, vec![])]).unwrap();
    for class in ["A", "B", "A", "B"].map(|name| runtime.class(name).unwrap()) {
        for name in &names {
            let sel = runtime.selector(&name[1..]);
            runtime.send(&mut host, Receiver::Instance(class), sel).unwrap();
        }
    }
    assert!(host.calls.into_iter().eq((0..4_000).chain(0..4_000)));
}

#[test]
fn no_number_of_changes_brings_an_old_answer_back() {
    let (mut runtime, mut host) = (Runtime::new(), Recorder::default());
    runtime.map_images(&[image(vec![class("A", None, &[])], vec![])]).unwrap();
    let (class, sel) = (runtime.class("A").unwrap(), runtime.selector("m"));
    for imp in 0..1_000 {
        runtime.replace_method(class, sel, Imp(imp));
        runtime.send(&mut host, Receiver::Instance(class), sel).unwrap();
    }
    assert!(host.calls.into_iter().eq(0..1_000));
}
