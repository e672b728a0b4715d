//! The command line, as far as it needs no Objective-C toolchain.

#[path = "../common/mod.rs"]
mod common;

mod baselines;
mod commands;
mod exec;
mod input;
mod limits;
