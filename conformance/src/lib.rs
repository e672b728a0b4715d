//! A property-based conformance suite for Objective-C categories, `+load` and `+initialize`.
//!
//! Data goes one way: [`generate`] makes a [`scenario`], a [`subject`] runs it and prints a
//! [`trace`], and the [`rules`] judge that. [`check`] does all of this many times, and shrinks
//! what fails.
//!
//! ```
//! use objc_conform::subject::Reference;
//! use objc_conform::{Options, check};
//!
//! let report = check(&Reference, &Options::default())?;
//! assert!(report.passed(), "{report}");
//! # Ok::<(), objc_conform::subject::SubjectError>(())
//! ```
//!
//! The default feature `cli` builds the command line. A runtime's own tests can leave it out, with
//! its dependencies: `default-features = false`.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod emit;
pub mod generate;
mod name;
mod report;
pub mod rules;
pub mod scenario;
mod search;
mod stack;
mod step;
pub mod subject;
pub mod trace;

pub use search::{
    Counterexample, Options, Origin, Report, RuleResult, Status, check, check_against,
};
