//! Writing a suite into a folder that may hold the user's own files.
//!
//! A manifest there lists what was written, with checksums, and what the scripts build. Only those
//! files are ever replaced or removed, and one that has been edited is the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use super::suite::Suite;
use super::{File, SCRIPT};

const MANIFEST: &str = ".emitted";
const HEADING: &str = "# `objc-conform emit` replaces these files, unless they have been edited.\n";

/// In the place of a checksum, for a file that a script makes.
const BUILT: &str = "built";

/// Each file's checksum, by its path in the folder.
type Manifest = BTreeMap<String, String>;

impl Suite<'_> {
    /// Writes all of it, or leaves the folder as it was.
    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        let (mut files, old) = (self.files(), read_manifest(folder)?);
        let mut new: Manifest = self.outputs().map(|name| (name, BUILT.into())).collect();
        new.extend(files.iter().map(|file| (file.name.clone(), checksum(file.text.as_bytes()))));

        let exists = |name: &String| folder.join(name).symlink_metadata().is_ok();
        let is_ours = |name: &String| match old.get(name) {
            Some(sum) if sum == BUILT => new.get(name).is_none_or(|sum| sum == BUILT),
            sum => checksum_of(&folder.join(name))
                .is_some_and(|found| [sum, new.get(name)].contains(&Some(&found))),
        };
        let foreign = new.keys().filter(|name| exists(name) && !is_ours(name)).join(", ");
        if !foreign.is_empty() {
            bail!(
                "{} has files that `emit` did not write, or that have been edited: {foreign}",
                folder.display()
            );
        }
        let stale = old.iter().filter(|&(name, _)| !new.contains_key(name) && exists(name));
        let (built, written): (Vec<_>, Vec<_>) = stale.partition(|&(_, sum)| sum == BUILT);
        let removed = written.into_iter().map(|(name, _)| name).filter(|it| is_ours(it));
        let removed = removed.collect_vec();
        // Nothing shows that an old output is still what the script made, so it stays.
        new.extend(built.into_iter().map(|(name, sum)| (name.clone(), sum.clone())));

        let lines = new.iter().map(|(name, sum)| format!("{sum} {name}\n"));
        files.push(File::new(MANIFEST, format!("{HEADING}{}", lines.format(""))));
        replace(folder, &files, &removed)
            .with_context(|| format!("cannot write {}", folder.display()))?;
        // A program that has gone takes its folder along, unless something else is in there.
        removed.iter().for_each(|name| _ = folder.join(name).parent().map(fs::remove_dir));
        Ok(())
    }
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

/// `None` for a link, a folder or the like, since no such thing is ever written.
fn checksum_of(file: &Path) -> Option<String> {
    file.symlink_metadata().ok().filter(|it| it.is_file())?;
    fs::read(file).ok().map(|bytes| checksum(&bytes))
}

fn read_manifest(folder: &Path) -> Result<Manifest> {
    let path = folder.join(MANIFEST);
    let text = match fs::read_to_string(&path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Manifest::new());
        }
        text => text.with_context(|| format!("cannot read {}", path.display()))?,
    };
    let entry = |line: &str| {
        let (sum, name) = line.split_once(' ')?;
        let is_inside = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        is_inside.then(|| (name.into(), sum.into()))
    };
    let entries = text.strip_prefix(HEADING).and_then(|rest| rest.lines().map(entry).collect());
    entries.with_context(|| format!("{} is not as `emit` wrote it", path.display()))
}

/// Writes the files and removes the `stale` ones. If any of that fails, it is all undone.
pub(super) fn replace(folder: &Path, files: &[File], stale: &[&String]) -> io::Result<()> {
    let (mut set_aside, mut written, mut new_folders) = (Vec::new(), Vec::new(), BTreeSet::new());
    let mut attempt = || {
        let names = files.iter().map(|file| &file.name).chain(stale.iter().copied());
        for path in names.map(|name| folder.join(name)).filter(|path| path.exists()) {
            let old = NamedTempFile::new_in(path.parent().unwrap_or(folder))?.into_temp_path();
            fs::rename(&path, &old)?;
            set_aside.push((old, path));
        }
        files.iter().try_for_each(|File { name, text }| {
            let (path, mode) =
                (folder.join(name), if name.ends_with(SCRIPT) { 0o777 } else { 0o666 });
            let parent = path.parent().unwrap_or(folder);
            new_folders.extend(parent.ancestors().take_while(|it| !it.exists()).map(PathBuf::from));
            fs::create_dir_all(parent)?;
            let mut file =
                fs::File::options().write(true).create_new(true).mode(mode).open(&path)?;
            written.push(path);
            file.write_all(text.as_bytes())
        })
    };
    attempt().inspect_err(|_| {
        written.iter().for_each(|path| _ = fs::remove_file(path));
        set_aside.into_iter().for_each(|(old, path)| _ = old.persist(path));
        new_folders.iter().rev().for_each(|path| _ = fs::remove_dir(path));
    })
}
