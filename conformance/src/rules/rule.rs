//! What a rule is made of.

use super::observations::Observations;
use super::sources::Source;
use super::verdict::Judgement;
use crate::scenario::Feature;

/// One invariant.
#[derive(Debug)]
pub struct Rule {
    /// Its stable name, such as `load-once`.
    pub id: &'static str,
    /// Who promises it.
    pub level: Level,
    /// What it says.
    pub statement: &'static str,
    /// Where that is stated or implemented.
    pub source: Source,
    /// The steps that an implementation must support for it to be checked in full.
    pub needs: &'static [Feature],
    pub(super) check: fn(&Observations, &mut Judgement),
}

/// Who promises a rule. Checking at one level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Level {
    /// Apple's documentation. Breaking it is a bug.
    Documented,
    /// Only the behaviour of Apple's runtime. Breaking it is a difference.
    #[display("objc4")]
    Objc4,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Rule) -> bool {
        self.id == other.id
    }
}
