//! The scenarios that ship inside the binary.

use include_dir::{Dir, include_dir};

use super::Scenario;

static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

/// Every bundled scenario, by a name such as `tour/load-inherited`, in order of name.
/// Each `expect` was recorded from Apple's runtime.
pub fn bundled() -> Vec<(String, Scenario)> {
    let read = |file: &include_dir::File| {
        let text = file.contents_utf8().expect("bundled scenarios are text");
        let name = file.path().with_extension("").display().to_string();
        (name, text.parse().expect("bundled scenarios are valid"))
    };
    let mut scenarios: Vec<(String, Scenario)> =
        SCENARIOS.dirs().flat_map(Dir::files).map(read).collect();
    scenarios.sort_by(|(first, _), (second, _)| first.cmp(second));
    scenarios
}
