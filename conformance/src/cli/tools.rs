//! The options that adjust a toolchain.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::files;
use crate::emit::presets::Preset;
use crate::emit::tools::{Overrides, Tools};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Toolchains")]
pub(super) struct ToolArgs {
    /// The compiler
    #[arg(long, value_name = "COMMAND", value_parser = ShellWords::parse_command)]
    pub(super) cc: Option<ShellWords>,
    /// More flags for the compiler. May be repeated
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, value_parser = ShellWords::parse)]
    pub(super) cflags: Vec<ShellWords>,
    /// What links: a compiler driver for ELF, and the linker itself for Mach-O
    #[arg(long, value_name = "COMMAND", value_parser = ShellWords::parse_command)]
    pub(super) ld: Option<ShellWords>,
    /// More flags for that. May be repeated
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, value_parser = ShellWords::parse)]
    pub(super) ldflags: Vec<ShellWords>,
    /// A header that adapts the programs to another runtime
    #[arg(long, value_name = "FILE.h")]
    pub(super) shim: Option<PathBuf>,
    /// Put before each built program, as for an emulator
    #[arg(long, value_name = "COMMAND", value_parser = ShellWords::parse_command)]
    pub(super) runner: Option<ShellWords>,
}

/// A command line, split as a shell would split it. No shell runs it.
#[derive(Clone)]
pub(super) struct ShellWords {
    pub(super) text: String,
    pub(super) words: Vec<String>,
}

impl ShellWords {
    pub(super) fn parse(text: &str) -> Result<ShellWords> {
        Ok(ShellWords {
            text: text.into(),
            words: shlex::split(text).context("a quote is not closed")?,
        })
    }

    pub(super) fn parse_command(text: &str) -> Result<ShellWords> {
        Some(ShellWords::parse(text)?)
            .filter(|it| !it.words.is_empty())
            .context("the command is empty")
    }
}

impl ToolArgs {
    pub(super) fn apply(&self, preset: &'static Preset) -> Result<Tools> {
        let split = |given: &[ShellWords]| given.iter().flat_map(|it| it.words.clone()).collect();
        let shim =
            self.shim.as_ref().map(|path| files::read(path).map(|text| (path.clone(), text)));
        let overrides = Overrides {
            cc: split(self.cc.as_slice()),
            cflags: split(&self.cflags),
            ld: split(self.ld.as_slice()),
            ldflags: split(&self.ldflags),
            runner: split(self.runner.as_slice()),
            shim: shim.transpose()?,
        };
        Tools::new(preset, overrides)
    }

    /// The options again, as they were given.
    pub(super) fn words(&self) -> Vec<String> {
        let options = [
            ("--cc", self.cc.as_slice()),
            ("--cflags", &self.cflags),
            ("--ld", self.ld.as_slice()),
            ("--ldflags", &self.ldflags),
            ("--runner", self.runner.as_slice()),
        ];
        let given = options
            .into_iter()
            .flat_map(|(flag, all)| all.iter().map(move |it| (flag, it.text.clone())));
        let shim = self.shim.as_ref().map(|path| ("--shim", path.display().to_string()));
        given.chain(shim).flat_map(|(flag, value)| [flag.into(), value]).collect()
    }
}
