//! `explain`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use super::console::{Console, Outcome};
use super::files;
use crate::explain::explain;
use crate::macho::container::ARCHITECTURES;
use crate::report::printable;

/// Say who wins, and in what order +load runs, in Mach-O files. It runs nothing
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  objc-conform explain My.app
  objc-conform explain --arch x86_64 libVendor.a Person+Extras.o
  objc-conform explain --deny --accept clashes.txt My.app")]
pub(super) struct Explain {
    /// Executables, dylibs, bundles, object files, static archives, or .app or .framework folders
    #[arg(required = true, value_name = "BINARY")]
    paths: Vec<PathBuf>,
    /// The slice to read [default: the first of these that a file has]
    #[arg(long, value_parser = ARCHITECTURES)]
    arch: Option<String>,
    /// Exit 1 if there is a clash that is not accepted
    #[arg(long)]
    deny: bool,
    /// Accepted clashes, one to a line: `-[Class selector]`, or with the `(Category)` that must win
    #[arg(long, value_name = "FILE")]
    accept: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Explain {
    pub(super) fn run(self, console: &mut Console) -> Result<Outcome> {
        let accepted = self.accept.as_deref().map(read_accepted).transpose()?.unwrap_or_default();
        let mut explanation = explain(&self.paths, self.arch.as_deref())
            .map_err(|error| anyhow!(printable(&format!("{error:#}"))))?;
        let mut unused = accepted.clone();
        for clash in &mut explanation.collisions {
            let names = [clash.name(), clash.winner.clone()].map(|name| printable(&name));
            clash.accepted = names.iter().any(|name| accepted.contains(name));
            unused.retain(|line| !names.contains(line));
        }
        if self.json {
            console.print_json(&explanation)?;
        } else {
            console.print(&explanation)?;
        }
        for line in unused {
            console.note(format_args!(
                "{line} is accepted, but is neither a clash here nor the winner of one"
            ));
        }
        let denied = explanation.collisions.iter().filter(|clash| self.deny && !clash.accepted);
        let denied = denied
            .inspect(|clash| console.note(format_args!("denied: {}", printable(&clash.name()))));
        Ok(Outcome::well_if(denied.count() == 0))
    }
}

fn read_accepted(path: &Path) -> Result<Vec<String>> {
    let text = files::read(path)?;
    let lines = text
        .trim_start_matches('\u{feff}')
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default().trim());
    let methods = lines.zip(1..).filter(|(line, _)| !line.is_empty()).map(|(line, number)| {
        let is_method = (line.starts_with("+[") || line.starts_with("-[")) && line.ends_with(']');
        ensure!(
            is_method,
            "{}:{number}: expected `-[Class selector]`, found {line:?}",
            path.display()
        );
        Ok(printable(&line.split_whitespace().collect::<Vec<_>>().join(" ")))
    });
    methods.collect()
}
