//! A corrupt binary gives an answer or an error: no panic, no hang and no huge allocation.

use std::{fs, io};

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use rstest::rstest;

use crate::explain::{PROGRAM, built};

/// Random bytes, and the values that counts, offsets and pointers are most hurt by.
fn damage() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        prop::collection::vec(any::<u8>(), 1..3),
        prop::sample::select(vec![0, 1, 8, i32::MAX as u32, 1 << 31, u32::MAX])
            .prop_map(|it| it.to_le_bytes().into()),
        prop::sample::select(vec![0, 1 << 62, u64::MAX - 7, u64::MAX])
            .prop_map(|it| it.to_le_bytes().into()),
    ]
}

#[rstest]
#[case::chained("-fixup_chains -objc_relative_method_lists", "cp out/App whole")]
#[case::opcodes("-no_fixup_chains -no_objc_relative_method_lists", "cp out/App whole")]
#[case::fat("-fixup_chains", "llvm-lipo-19 -create out/Kit.dylib -output whole")]
#[case::archive("-fixup_chains", "llvm-ar-19 rc whole out/Person*.o out/Student.o")]
#[ignore = "needs clang, lld and llvm-19"]
fn is_survived(#[case] flags: &str, #[case] make: &str) {
    let sandbox = built(PROGRAM, &format!("--ldflags '{flags}'"));
    sandbox.run(make).exits(0);
    let whole = fs::read(sandbox.path("whole")).unwrap();
    // Most of a small binary is padding.
    let used = whole
        .chunks(8)
        .positions(|word| word != [0; 8])
        .flat_map(|word| word * 8..word * 8 + 8)
        .collect_vec();
    let command = ["objc-conform".into(), "explain".into(), sandbox.path("corrupt")];

    let usual = ProptestConfig::default();
    let config = ProptestConfig {
        cases: usual.cases * 20,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..usual
    };
    proptest!(config, |(edits in prop::collection::vec((any::<Index>(), damage()), 1..6))| {
        let mut bytes = whole.clone();
        for (at, damage) in edits {
            let aligned = at.get(&used) / damage.len() * damage.len();
            bytes.iter_mut().skip(aligned).zip(damage).for_each(|(byte, new)| *byte = new);
        }
        sandbox.write("corrupt", bytes);
        let mut status = 1;
        let heap = allocation_counter::measure(|| status = objc_conform::cli::run(&command, &mut io::sink(), &mut io::sink()));
        prop_assert!(status == 0 || status == 2);
        prop_assert!(heap.bytes_max < 16 << 20, "{} bytes", heap.bytes_max);
    });
}
