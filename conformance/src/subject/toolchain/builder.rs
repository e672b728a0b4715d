//! Carrying out a project's compiles and links, and keeping their outputs for later scenarios.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{fs, io};

use crate::emit::Project;
use crate::emit::build::{Action, Argument, Tool};
use crate::emit::tools::Tools;
use crate::subject::SubjectError;
use crate::subject::process::{self, Finished, Limits};
use crate::trace::{Ending, Run, Trace};

pub(super) const TOOL_LIMITS: Limits = Limits { time: Duration::from_secs(120), output: 1 << 20 };

/// About 50 MB of object files and libraries.
const MOST_CACHED: usize = 5_000;

/// Outputs by digest, as hard links in a folder. The oldest go first.
pub(super) struct Cache {
    folder: PathBuf,
    digests: Mutex<VecDeque<u64>>,
}

impl Cache {
    pub(super) fn new(folder: PathBuf) -> io::Result<Cache> {
        fs::create_dir(&folder)?;
        Ok(Cache { folder, digests: Mutex::default() })
    }

    fn path(&self, digest: u64) -> PathBuf {
        self.folder.join(format!("{digest:016x}"))
    }

    fn restore(&self, digest: u64, output: &Path) -> bool {
        fs::hard_link(self.path(digest), output).is_ok()
    }

    /// Another job may have stored the same output meanwhile.
    fn store(&self, digest: u64, output: &Path) {
        if fs::hard_link(output, self.path(digest)).is_ok() {
            let mut digests = self.digests.lock().unwrap_or_else(PoisonError::into_inner);
            digests.push_back(digest);
            if digests.len() > MOST_CACHED
                && let Some(oldest) = digests.pop_front()
            {
                let _ = fs::remove_file(self.path(oldest));
            }
        }
    }
}

/// Builds the project in `folder`. A linker that crashes is under test too, and gives a failed run.
pub(super) fn build(
    project: &Project,
    tools: &Tools,
    cache: Option<&Cache>,
    folder: &Path,
) -> Result<Option<Run>, SubjectError> {
    project.write_sources(folder)?;
    for action in &project.actions {
        let output = folder.join(&action.output);
        if cache.is_some_and(|cache| cache.restore(action.digest, &output)) {
            continue;
        }
        let finished =
            process::run(&mut command(action, tools, folder), String::new(), TOOL_LIMITS)?;
        if !finished.succeeded() {
            return failure(action, finished, folder).map(Some);
        }
        cache.inspect(|cache| cache.store(action.digest, &output));
    }
    Ok(None)
}

/// It runs where this program was started, so that relative paths in the user's flags hold.
fn command(action: &Action, tools: &Tools, folder: &Path) -> Command {
    let invocation = tools.invocation(action.tool);
    let mut command = process::command(&invocation.command);
    command.args(&invocation.leading);
    for argument in &action.arguments {
        match argument {
            Argument::Flag(flag) => command.arg(flag),
            Argument::File(name) => command.arg(folder.join(name)),
        };
    }
    command.arg("-o").arg(folder.join(&action.output)).args(&invocation.trailing);
    // Its own temporary files then go with the folder, even if it is killed.
    command.env("TMPDIR", folder);
    command
}

fn failure(action: &Action, finished: Finished, folder: &Path) -> Result<Run, SubjectError> {
    let words = (finished.stdout + &finished.stderr).replace(&format!("{}/", folder.display()), "");
    let how = finished.status.map_or("no end within the time limit".into(), process::describe);
    // A shell that wraps the linker reports a signal as a status above 128.
    let has_crashed =
        finished.status.and_then(|status| status.code()).is_none_or(|code| code > 128);
    if action.tool == Tool::Linker && has_crashed {
        let ending = Ending::Failed(format!("the linker crashed on {}, with {how}", action.output));
        return Ok(Run { stderr: words, ..Run::new(Trace::default(), ending) });
    }
    Err(SubjectError::Build(format!(
        "{} did not build ({how}):\n{}",
        action.output,
        words.trim_end()
    )))
}
