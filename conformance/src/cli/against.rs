//! The options that choose a second build to compare with.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::console::Console;
use super::subject::{On, SubjectArgs};
use super::tools::{ShellWords, ToolArgs};
use crate::subject::Subject;

#[derive(clap::Args)]
#[command(next_help_heading = "Comparing two builds")]
pub(super) struct AgainstArgs {
    /// Fail only on what this build gets right. Takes what --on takes
    #[arg(long, value_name = "SUBJECT", value_parser = On::parse, conflicts_with_all = ["baseline", "save_baseline"])]
    pub(super) against: Option<On>,
    /// Its compiler [default: --cc]
    #[arg(long, value_name = "COMMAND", requires = "against", value_parser = ShellWords::parse_command)]
    against_cc: Option<ShellWords>,
    /// Its flags for the compiler [default: --cflags]
    #[arg(long, value_name = "FLAGS", requires = "against", allow_hyphen_values = true, value_parser = ShellWords::parse)]
    against_cflags: Vec<ShellWords>,
    /// What links it [default: --ld]
    #[arg(long, value_name = "COMMAND", requires = "against", value_parser = ShellWords::parse_command)]
    against_ld: Option<ShellWords>,
    /// Its flags for that [default: --ldflags]
    #[arg(long, value_name = "FLAGS", requires = "against", allow_hyphen_values = true, value_parser = ShellWords::parse)]
    against_ldflags: Vec<ShellWords>,
    /// Its shim [default: --shim]
    #[arg(long, value_name = "FILE.h", requires = "against")]
    against_shim: Option<PathBuf>,
    /// Its runner [default: --runner]
    #[arg(long, value_name = "COMMAND", requires = "against", value_parser = ShellWords::parse_command)]
    against_runner: Option<ShellWords>,
}

impl AgainstArgs {
    /// Starts the other build, if there is one.
    pub(super) fn start(
        &self,
        main: &SubjectArgs,
        console: &mut Console,
    ) -> Result<Option<Box<dyn Subject>>> {
        let Some(on) = &self.against else { return Ok(None) };
        ensure!(!main.is_reference(), "the reference cannot regress; name the new build with --on");
        if let Some(flag) = self.own_tools().words().first().filter(|_| !on.is_toolchain()) {
            let flag = flag.replace("--", "--against-");
            bail!("{flag} is only for toolchains; choose one with --against");
        }
        main.start_as(on, &self.tools(&main.tools), console).map(Some).context("--against")
    }

    /// The options that were given for this build alone.
    fn own_tools(&self) -> ToolArgs {
        ToolArgs {
            cc: self.against_cc.clone(),
            cflags: self.against_cflags.clone(),
            ld: self.against_ld.clone(),
            ldflags: self.against_ldflags.clone(),
            shim: self.against_shim.clone(),
            runner: self.against_runner.clone(),
        }
    }

    fn tools(&self, main: &ToolArgs) -> ToolArgs {
        let (own, main) = (self.own_tools(), main.clone());
        let flags = |own: Vec<ShellWords>, main| if own.is_empty() { main } else { own };
        ToolArgs {
            cc: own.cc.or(main.cc),
            cflags: flags(own.cflags, main.cflags),
            ld: own.ld.or(main.ld),
            ldflags: flags(own.ldflags, main.ldflags),
            shim: own.shim.or(main.shim),
            runner: own.runner.or(main.runner),
        }
    }

    /// The options again, for a command that replays a regression.
    pub(super) fn words(&self) -> Vec<String> {
        let against = self.against.iter().flat_map(|it| ["--against".into(), it.name()]);
        let tools = self.own_tools().words();
        let tools =
            tools.chunks(2).flat_map(|pair| [pair[0].replace("--", "--against-"), pair[1].clone()]);
        against.chain(tools).collect()
    }
}
