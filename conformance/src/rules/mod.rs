//! The rules: predicates over a scenario and a trace.
//!
//! They never call a runtime, so they and the [reference](crate::subject::Reference) are two
//! independent statements of the semantics, each a check on the other.
//!
//! ```
//! use objc_conform::rules::judge;
//! use objc_conform::trace::Trace;
//!
//! let scenario = "[[unit]]\nclass = 'A'\nmethods = ['+load']".parse()?;
//! let twice: Trace = "+[A load]\n+[A load]".parse()?;
//! let verdicts = judge(&scenario, &twice.into())?;
//! let broken = verdicts.iter().filter(|(_, verdict)| verdict.violation().is_some());
//! assert!(broken.map(|(rule, _)| rule.id).eq(["load-once"]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blame;
mod facts;
mod initialize;
mod load;
mod members;
mod methods;
mod program;
mod table;
mod verdict;

use std::fmt;

use self::facts::Facts;
pub use self::table::RULES;
pub use self::verdict::{Verdict, Violation};
use crate::scenario::program::Program;
use crate::scenario::{Feature, Scenario, ScenarioError, nearest};
use crate::trace::Run;

/// What a runtime does that no rule covers.
pub static NOT_COVERED: &[&str] = &[
    "Threads: locking, and waiting for another thread's `+initialize`.",
    "Exceptions thrown from `+load` or `+initialize`.",
    "Unloading images, and weakly linked classes.",
    "C and C++ static initializers, and their order against `+load`.",
    "Classes and methods made at run time, method resolution, and forwarding.",
    "Class properties, setters, associated objects and direct methods.",
    "Swift classes, and the shared cache's pre-attached categories.",
];

/// One invariant.
#[derive(Debug)]
pub struct Rule {
    /// Its stable name, such as `load-once`.
    pub id: &'static str,
    /// What it is about.
    pub family: Family,
    /// Who promises it.
    pub level: Level,
    /// What it says.
    pub statement: &'static str,
    /// Where that is stated or implemented.
    pub source: &'static str,
    /// The steps that an implementation must support for it to be checked in full.
    pub needs: &'static [Feature],
    judge: fn(&Facts) -> Verdict,
}

/// Who promises a rule. Checking at one level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Apple's documentation. Breaking it is a bug.
    Documented,
    /// Only the behaviour of Apple's runtime. Breaking it is a difference.
    Objc4,
}

/// What a rule is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// Any program.
    Program,
    /// Categories, extensions and lookup.
    Categories,
    /// `+load`.
    Load,
    /// `+initialize`.
    Initialize,
}

/// The rule with this id.
pub fn find(id: &str) -> Option<&'static Rule> {
    RULES.iter().find(|rule| rule.id == id)
}

/// Like [`find`], with an error that suggests the id that was meant.
pub(crate) fn named(id: &str) -> anyhow::Result<&'static Rule> {
    find(id).ok_or_else(|| match nearest(id, RULES.iter().map(|rule| rule.id)) {
        Some(meant) => anyhow::anyhow!("unknown rule `{id}`; did you mean `{meant}`?"),
        None => anyhow::anyhow!("unknown rule `{id}`; `objc-conform rules` lists them"),
    })
}

/// Every rule's verdict on a run, in the order of [`RULES`]. Fails if the scenario is invalid.
pub fn judge(
    scenario: &Scenario,
    run: &Run,
) -> Result<Vec<(&'static Rule, Verdict)>, ScenarioError> {
    let program = Program::resolve(scenario)?;
    let facts = Facts::derive(&program, run);
    Ok(RULES.iter().map(|rule| (rule, (rule.judge)(&facts))).collect())
}

impl Rule {
    /// Its verdict on a run. Fails if the scenario is invalid.
    pub fn judge(&self, scenario: &Scenario, run: &Run) -> Result<Verdict, ScenarioError> {
        Ok((self.judge)(&Facts::derive(&Program::resolve(scenario)?, run)))
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Rule) -> bool {
        self.id == other.id
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Level::Documented => "documented",
            Level::Objc4 => "objc4",
        })
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Family::Program => "Any program",
            Family::Categories => "Categories",
            Family::Load => "+load",
            Family::Initialize => "+initialize",
        })
    }
}
