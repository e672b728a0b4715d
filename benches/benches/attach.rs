//! What it costs to attach categories and then use them. Throughput is in categories.

use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BatchSize, BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput};
use objc_conform_benches::{Shape, ShiftingClass, Workload, shift_and_use};
use objc_model::{Image, Runtime};

const COUNTS: [usize; 6] = [1, 10, 100, 1_000, 10_000, 100_000];

type Group<'a> = BenchmarkGroup<'a, WallTime>;

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group
}

fn attach(group: &mut Group, id: BenchmarkId, shape: Shape) {
    attach_as(group, id, shape, |plugin| vec![plugin]);
}

fn attach_as(group: &mut Group, id: BenchmarkId, shape: Shape, split: fn(Image) -> Vec<Image>) {
    let workload = Workload::new(shape);
    let images = split(workload.plugin());
    group.throughput(Throughput::Elements(shape.categories as u64)).bench_function(id, |bencher| {
        bencher.iter_batched_ref(
            || workload.launch(),
            |it| workload.attach_and_use(it, &images),
            BatchSize::PerIteration,
        );
    });
}

fn by_number_of_categories(criterion: &mut Criterion) {
    let group = &mut group(criterion, "categories");
    for count in COUNTS {
        let shape = Shape::on_one_class(count);
        attach(group, BenchmarkId::new("one class", count), shape);
        attach(group, BenchmarkId::new("spread", count), Shape::spread(count));
        attach(group, BenchmarkId::new("clashing", count), Shape { clashing: true, ..shape });
        attach_as(group, BenchmarkId::new("an image each", count), shape, |plugin| {
            plugin
                .categories
                .into_iter()
                .map(|it| Image { categories: vec![it], ..Image::default() })
                .collect()
        });

        let workload = Workload::new(shape);
        group.bench_function(BenchmarkId::new("selector registration alone", count), |bencher| {
            let register = |runtime: &mut Runtime| {
                workload.selectors().map(|name| runtime.selector(name)).last()
            };
            bencher.iter_batched_ref(Runtime::new, register, BatchSize::PerIteration);
        });
        // It is quadratic: 100,000 would take half a minute each time.
        if count <= 10_000 {
            let plugin = workload.plugin();
            group.bench_function(BenchmarkId::new("array shifting", count), |bencher| {
                bencher.iter_batched_ref(
                    ShiftingClass::default,
                    |it| shift_and_use(it, &plugin),
                    BatchSize::PerIteration,
                );
            });
        }
    }
}

fn by_methods_per_category(criterion: &mut Criterion) {
    let group = &mut group(criterion, "methods per category");
    for methods in [1, 10, 100, 1_000] {
        attach(
            group,
            BenchmarkId::from_parameter(methods),
            Shape { methods, ..Shape::on_one_class(100) },
        );
    }
}

fn by_what_else_there_is(criterion: &mut Criterion) {
    let (group, one) = (&mut group(criterion, "one category"), Shape::on_one_class(1));
    attach(group, BenchmarkId::from_parameter("cold class"), Shape { warm: false, ..one });
    attach(group, BenchmarkId::new("warm subclasses", 1_000), Shape { subclasses: 1_000, ..one });
    for unrelated in [0, 100, 10_000] {
        attach(
            group,
            BenchmarkId::new("warm unrelated classes", unrelated),
            Shape { classes: 1 + unrelated, ..one },
        );
    }
}

fn main() {
    let brief = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
    let criterion = &mut brief.measurement_time(Duration::from_secs(1)).configure_from_args();
    by_number_of_categories(criterion);
    by_methods_per_category(criterion);
    by_what_else_there_is(criterion);
    criterion.final_summary();
}
