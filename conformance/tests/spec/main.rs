//! The specification: a property for each rule, family by family, then what holds of them all.
//!
//! Cases are seeded. `PROPTEST_CASES` deepens them, and `PROPTEST_RNG_SEED` changes them.

#[macro_use]
mod property;

mod categories;
mod initialize;
mod load;
mod program;

mod formats;
mod generator;
mod laws;
mod recorded;
mod rule_table;
mod search;
