//! Generating, running and judging default scenarios, on two threads.

use criterion::{Criterion, SamplingMode, Throughput};
use objc_conform::subject::Reference;
use objc_conform::{Options, check};

fn main() {
    let mut options = Options::default();
    (options.bundled, options.cases, options.jobs) = (false, 5_000, 2);
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    criterion
        .benchmark_group("suite")
        .sampling_mode(SamplingMode::Flat)
        .throughput(Throughput::Elements(options.cases))
        .bench_function("scenarios", |bencher| {
            bencher.iter(|| assert!(check(&Reference, &options).unwrap().passed()))
        });
    criterion.final_summary();
}
