//! The command line, as far as it needs no Objective-C toolchain.

#[path = "../common/mod.rs"]
mod common;

mod against;
mod baselines;
mod commands;
mod exec;
mod hand_written;
mod incomplete;
mod input;
mod limits;
mod long_searches;
mod released;
mod saving;
