//! What a shim declares about its runtime.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use crate::name::nearest;
use crate::scenario::Feature;

/// The macros of a shim's that declare no feature.
const HOOKS: [&str; 3] =
    ["SHIM_ANNOUNCE_THREAD", "SHIM_INITIALIZE_IS_OPTIONAL", "SHIM_ROOT_METHODS"];

pub(crate) struct Declarations {
    pub(crate) lacks: Vec<Feature>,
    pub(crate) supports: Vec<Feature>,
}

impl Declarations {
    /// Reads the macros that a preprocessed shim leaves defined. A slip in one would switch rules
    /// off unseen, so it is refused.
    pub(crate) fn read(shim: &str) -> Result<Declarations> {
        let lacks = Feature::OPT_OUT.iter().map(|&it| (macro_name("LACKS", it), it)).collect_vec();
        let supports = Feature::OPTIONAL.iter().map(|&it| (macro_name("SUPPORTS", it), it));
        let supports = supports.collect_vec();
        let known = || lacks.iter().chain(&supports).map(|(name, _)| name.as_str());

        let defined = macros(shim);
        for (&name, &value) in defined.iter().filter(|(name, _)| !HOOKS.contains(name)) {
            if known().contains(name) {
                let advice = "define it with no value, or not at all";
                ensure!(
                    matches!(value, "" | "1"),
                    "the shim defines {name} as `{value}`; {advice}"
                );
            } else if let Some(meant) = meant_by(name, known().chain(HOOKS)) {
                bail!("the shim defines {name}, which means nothing; did you mean {meant}?");
            } else if name.starts_with("SHIM_LACK") || name.starts_with("SHIM_SUPPORT") {
                let known = known().join(", ");
                bail!("the shim defines {name}, which means nothing; it may define {known}");
            }
        }
        let declared = |all: &[(String, Feature)]| {
            let named = all.iter().filter(|(name, _)| defined.contains_key(name.as_str()));
            named.map(|&(_, feature)| feature).collect()
        };
        Ok(Declarations { lacks: declared(&lacks), supports: declared(&supports) })
    }
}

fn macro_name(verb: &str, feature: Feature) -> String {
    format!("SHIM_{verb}_{}", feature.keyword().to_uppercase().replace('-', "_"))
}

/// The names all begin alike, so only a very near one is likely to be meant.
fn meant_by<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    nearest(name, known).filter(|meant| strsim::osa_distance(&name.to_uppercase(), meant) <= 2)
}

/// Each macro that is defined at the end, with its value.
fn macros(text: &str) -> BTreeMap<&str, &str> {
    let mut defined = BTreeMap::new();
    for line in text.lines() {
        if let Some(rest) = line.strip_prefix("#define ") {
            let (name, value) = rest.split_at(rest.find([' ', '(']).unwrap_or(rest.len()));
            defined.insert(name, value.trim());
        } else if let Some(name) = line.strip_prefix("#undef ") {
            defined.remove(name.trim());
        }
    }
    defined
}
