//! The command line's options that adjust a toolchain.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use shlex::Shlex;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Toolchains")]
pub(crate) struct ToolArgs {
    /// The compiler
    #[arg(long, value_name = "COMMAND", value_parser = parse_command)]
    pub(crate) cc: Option<String>,
    /// More flags for the compiler. May be repeated
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, value_parser = parse_flags)]
    pub(crate) cflags: Vec<String>,
    /// What links: a compiler driver for ELF, and the linker itself for Mach-O
    #[arg(long, value_name = "COMMAND", value_parser = parse_command)]
    pub(crate) ld: Option<String>,
    /// More flags for that. May be repeated
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, value_parser = parse_flags)]
    pub(crate) ldflags: Vec<String>,
    /// A header that adapts the programs to another runtime
    #[arg(long, value_name = "FILE.h")]
    pub(crate) shim: Option<PathBuf>,
    /// Put before each built program, as for an emulator
    #[arg(long, value_name = "COMMAND", value_parser = parse_command)]
    pub(crate) runner: Option<String>,
}

pub(crate) fn parse_flags(text: &str) -> Result<String> {
    shlex::split(text).context("a quote is not closed").map(|_| text.into())
}

pub(crate) fn parse_command(text: &str) -> Result<String> {
    ensure!(shlex::split(text).is_none_or(|words| !words.is_empty()), "the command is empty");
    parse_flags(text)
}

/// The words of commands or of flags, split as a shell would split them. No shell runs them.
pub(crate) fn split(texts: &[impl AsRef<str>]) -> Vec<String> {
    texts.iter().flat_map(|text| Shlex::new(text.as_ref())).collect()
}

impl ToolArgs {
    /// The options again, as they were given. `prefix` goes before each one's name.
    pub(crate) fn words(&self, prefix: &str) -> Vec<String> {
        let shim = self.shim.as_ref().map(|path| path.display().to_string());
        let options = [
            ("cc", self.cc.as_slice()),
            ("cflags", &self.cflags),
            ("ld", self.ld.as_slice()),
            ("ldflags", &self.ldflags),
            ("runner", self.runner.as_slice()),
            ("shim", shim.as_slice()),
        ];
        let given = options.iter().flat_map(|(name, all)| all.iter().map(move |it| (name, it)));
        given.flat_map(|(name, value)| [format!("{prefix}{name}"), value.clone()]).collect()
    }
}
