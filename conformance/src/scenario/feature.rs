//! The steps that need an API which a runtime may lack.

use super::{List, Step};

/// A kind of step that an implementation may have no API for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// The `exchange` step.
    Exchange,
    /// The `implementations` step.
    Implementations,
    /// A step that asks for this list.
    List(List),
}

impl Feature {
    pub(crate) const ALL: [Feature; 5] = [
        Feature::Exchange,
        Feature::Implementations,
        Feature::List(List::Properties),
        Feature::List(List::Protocols),
        Feature::List(List::Ivars),
    ];

    /// The first word of its steps.
    pub fn keyword(self) -> &'static str {
        match self {
            Feature::Exchange => "exchange",
            Feature::Implementations => "implementations",
            Feature::List(list) => list.keyword(),
        }
    }
}

impl Step {
    /// Whether it needs one of these features.
    pub fn needs_any(&self, features: &[Feature]) -> bool {
        match self {
            Step::Exchange(..) => features.contains(&Feature::Exchange),
            Step::Implementations(_) => features.contains(&Feature::Implementations),
            Step::List(list, _) => features.contains(&Feature::List(*list)),
            _ => false,
        }
    }
}
