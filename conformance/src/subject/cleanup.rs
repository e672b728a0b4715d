//! Process groups and scratch folders, which must not outlive this program, even after Ctrl-C.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use rustix::process::{Pid, Signal, kill_process_group};

struct Live {
    groups: Vec<Pid>,
    folders: Vec<PathBuf>,
    /// A signal has come, so no further group may start.
    is_closed: bool,
}

static LIVE: Mutex<Live> =
    Mutex::new(Live { groups: Vec::new(), folders: Vec::new(), is_closed: false });

fn live() -> MutexGuard<'static, Live> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Cleans up and exits. The lock stays held, so no other thread starts or reports anything more.
pub(crate) fn abandon(status: i32) -> ! {
    let live = live();
    live.groups.iter().copied().for_each(kill);
    for folder in &live.folders {
        // Under another name, nothing that is still running can add to it.
        let doomed = folder.with_extension("gone");
        let _ = fs::rename(folder, &doomed).map(|()| remove(&doomed));
    }
    std::process::exit(status)
}

/// Does work that a signal must not cut short, or that would make a removed folder again. It may
/// start no process and make no [`Scratch`].
pub(crate) fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _live = live();
    work()
}

/// A process that has just been killed may still add a last file.
fn remove(folder: &Path) {
    let _ = (0..3).any(|_| fs::remove_dir_all(folder).is_ok());
}

/// Ends every group, and lets no other start.
pub(crate) fn end_all_groups() {
    let mut live = live();
    live.is_closed = true;
    live.groups.iter().copied().for_each(kill);
}

/// Ends a group. That fails only if it has already ended.
fn kill(group: Pid) {
    let _ = kill_process_group(group, Signal::KILL);
}

/// A child and all that it starts. Dropping it ends them.
pub(super) struct Group(Pid);

impl Group {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Group)> {
        let mut live = live();
        if live.is_closed {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let child = command.process_group(0).spawn()?;
        let leader = Pid::from_child(&child);
        live.groups.push(leader);
        Ok((child, Group(leader)))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        kill(self.0);
        live().groups.retain(|&group| group != self.0);
    }
}

/// A temporary folder. Dropping it removes it, unless it is kept.
pub(crate) struct Scratch {
    path: PathBuf,
    pub(crate) is_kept: bool,
}

impl Scratch {
    pub(crate) fn new(is_kept: bool) -> io::Result<Scratch> {
        let mut live = live();
        let path = tempfile::Builder::new().prefix("objc-conform-").tempdir()?.keep();
        live.folders.extend((!is_kept).then(|| path.clone()));
        Ok(Scratch { path, is_kept })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    /// The lock is held throughout, so that a signal cannot end the program halfway.
    fn drop(&mut self) {
        live().folders.extract_if(.., |folder| *folder == self.path).for_each(|it| remove(&it));
    }
}
