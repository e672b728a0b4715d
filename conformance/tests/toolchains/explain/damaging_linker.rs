//! A linked file is read as dyld and objc4 would read it, so a linker that damages it fails.

use rstest::rstest;

use crate::common::{Output, Sandbox};

const LOADS: &str = "bundled:faults/class-and-category-load";

fn check(scenario: &str, damage: &str, flags: &str) -> Output {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/toolchains/explain/damage.sh");
    Sandbox::new().run(&format!(
        "objc-conform check --on lld --ld \"sh '{script}' {damage}\" --ldflags {flags} \
            {scenario} --shrink-runs 0 --json"
    ))
}

#[rstest]
#[case("foreign-segment", "-fixup_chains", "__FOO,__objc_classlist")]
#[case("foreign-categories", "-fixup_chains", "overlooks __FOO,__objc_catlist")]
#[case("foreign-image-info", "-fixup_chains", "__FOO,__objc_imageinfo")]
#[case("no-image-info", "-fixup_chains", "__DATA_CONST,__objc_classlist")]
#[case("two-category-lists", "-fixup_chains", "overlooks __DATA_CONST,__objc_catlist")]
#[case("no-rebases", "-no_fixup_chains", "has no fixup")]
#[case("no-binds", "-no_fixup_chains", "has no superclass")]
#[case("no-chains", "-fixup_chains", "has no fixup")]
#[ignore = "needs clang and lld"]
fn damage_is_a_verdict(#[case] damage: &str, #[case] flags: &str, #[case] fault: &str) {
    assert_eq!(check(LOADS, damage, flags).exits(1).prints(fault).broken(), ["runs-to-completion"]);
}

#[rstest]
#[ignore = "needs clang and lld"]
fn any_data_segment_will_do(#[values("-fixup_chains", "-no_fixup_chains")] flags: &str) {
    check(LOADS, "other-data-segment", flags).exits(0);
}

#[rstest]
#[case(LOADS, "no-method-symbol", "+[A(X) load] has no symbol")]
#[case(
    "bundled:extensions/recorded/constructor-01",
    "no-constructor-symbol",
    "a constructor has no symbol"
)]
#[ignore = "needs clang and lld"]
fn what_is_stripped_is_named(#[case] scenario: &str, #[case] damage: &str, #[case] error: &str) {
    check(scenario, damage, "-fixup_chains").exits(2).says(error);
}
