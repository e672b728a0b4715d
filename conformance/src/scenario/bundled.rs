//! The scenarios that ship inside the binary.

use include_dir::{Dir, include_dir};

use super::{Feature, Scenario};

static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

/// The bundled scenarios that need no opt-in feature, and those that show one of these, which may
/// need others as well. They are in order of their names, such as `tour/load-inherited`. Each
/// `expect` was recorded from Apple's runtime.
pub fn bundled(features: &[Feature]) -> Vec<(String, Scenario)> {
    let (mut scenarios, mut folders) = (Vec::new(), vec![&SCENARIOS]);
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        scenarios.extend(folder.files().map(read));
    }
    let made = [Feature::RuntimeClasses];
    scenarios.retain(|(_, it)| match it.needs_any(&made) {
        true => features.contains(&made[0]),
        false => it.needs_any(features) || !it.needs_any(Feature::OPT_IN),
    });
    scenarios.sort_by(|(first, _), (second, _)| first.cmp(second));
    scenarios
}

/// The one of this name, without reading the others.
#[cfg(feature = "cli")]
pub(crate) fn bundled_as(name: &str) -> Option<Scenario> {
    let (its_name, scenario) = read(SCENARIOS.get_file(format!("{name}.toml"))?);
    (its_name == name).then_some(scenario)
}

fn read(file: &include_dir::File) -> (String, Scenario) {
    let text = file.contents_utf8().expect("bundled scenarios are text");
    let name = file.path().with_extension("").display().to_string();
    (name, text.parse().expect("bundled scenarios are valid"))
}
