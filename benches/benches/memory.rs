//! Heap bytes per attached method, with selector names, indexes and spare capacity.

use objc_conform_benches::{Shape, Workload};

fn bytes_per_method(shape: Shape) -> i64 {
    let workload = Workload::new(shape);
    let (mut process, images) = (workload.launch(), [workload.plugin()]);
    let heap = allocation_counter::measure(|| workload.attach_and_use(&mut process, &images));
    heap.bytes_current / (shape.categories * shape.methods) as i64
}

fn main() {
    println!("Bytes per attached method\ncategories  one class  clashing  spread");
    for count in [10, 100, 1_000, 10_000, 100_000] {
        let shape = Shape::on_one_class(count);
        let [distinct, clashing, spread] =
            [shape, Shape { clashing: true, ..shape }, Shape::spread(count)].map(bytes_per_method);
        println!("{count:10}  {distinct:9}  {clashing:8}  {spread:6}");
    }
}
