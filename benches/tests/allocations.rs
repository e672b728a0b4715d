//! The costs that can be counted, and so tested.

use allocation_counter::measure;
use objc_conform_benches::{Counter, INHERITED, Shape, Workload};
use objc_model::Receiver;

fn bytes_to_attach(shape: Shape) -> u64 {
    let workload = Workload::new(shape);
    let (mut process, images) = (workload.launch(), [workload.plugin()]);
    measure(|| workload.attach_and_use(&mut process, &images)).bytes_total
}

#[test]
fn a_cached_send_allocates_nothing() {
    let (mut process, mut host) =
        (Workload::new(Shape::on_one_class(1)).launch(), Counter::default());
    let (receiver, sel) =
        (Receiver::Instance(process.classes[0]), process.runtime.selector(INHERITED));
    let heap = measure(|| process.runtime.send(&mut host, receiver, sel).unwrap());
    assert_eq!((host.calls, heap.count_total), (1, 0));
}

#[test]
fn memory_is_linear_in_the_number_of_categories() {
    let [few, many] =
        [100, 10_000].map(|count| bytes_to_attach(Shape::on_one_class(count)) / count as u64);
    assert!(many < 2 * few, "bytes per category: {few}, then {many}");
}

#[test]
fn unrelated_classes_add_nothing_to_an_attach() {
    let [alone, among_many] =
        [1, 5_000].map(|classes| bytes_to_attach(Shape { classes, ..Shape::on_one_class(1) }));
    assert_eq!(alone, among_many);
}
