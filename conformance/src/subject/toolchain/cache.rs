//! Object files and images, kept from run to run under the digests of all that made them.
//!
//! It takes no lock. An entry appears whole, by renaming, and one that has gone is built again.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use itertools::Itertools;

use crate::emit::digest::{Digest, digest};
use crate::subject::cleanup::uninterrupted;

/// Room for the default search on every preset, several times over.
pub(crate) const USUAL_LIMIT_MIB: u32 = 1024;

/// The only files that are ever removed, whatever else the folder holds.
const EXTENSION: &str = "built";

/// A file takes whole blocks of the disk.
const BLOCK: u64 = 4096;

/// The folder is trimmed each time that one part in this many of its limit has been stored.
const TRIMS_PER_LIMIT: u64 = 10;

pub(crate) struct Cache {
    folder: PathBuf,
    most_bytes: u64,
    /// How much more may be stored before the next trim. A run that stores nothing makes none.
    allowance: AtomicU64,
}

pub(crate) struct Entry {
    path: PathBuf,
    pub(crate) bytes: u64,
    last_used: SystemTime,
}

impl Cache {
    /// Fails unless the folder can be made and written to.
    pub(crate) fn open(folder: PathBuf, most_bytes: u64) -> io::Result<Cache> {
        // What it holds gets run, so no other user may write there.
        uninterrupted(|| DirBuilder::new().recursive(true).mode(0o700).create(&folder))?;
        tempfile::tempfile_in(&folder)?;
        Ok(Cache { folder, most_bytes, allowance: AtomicU64::new(0) })
    }

    /// One that goes with this scratch folder.
    pub(crate) fn for_this_run(scratch: &Path) -> io::Result<Cache> {
        Cache::open(scratch.join("cache"), u64::from(USUAL_LIMIT_MIB) << 20)
    }

    fn path(&self, key: Digest) -> PathBuf {
        self.folder.join(format!("{key:032x}.{EXTENSION}"))
    }

    /// An entry's content, if there is a sound one.
    pub(super) fn read(&self, key: Digest) -> Option<Vec<u8>> {
        let (mut entry, mut bytes) = (File::open(self.path(key)).ok()?, Vec::new());
        entry.read_to_end(&mut bytes).ok()?;
        let sum = bytes.split_off(bytes.len().checked_sub(size_of::<Digest>())?);
        let _ = entry.set_modified(SystemTime::now());
        (sum == checksum(key, &bytes)).then_some(bytes)
    }

    /// A full disk only costs time later, so a failure is not reported.
    pub(super) fn write(&self, key: Digest, mut bytes: Vec<u8>) {
        bytes.extend(checksum(key, &bytes));
        if self.make_room((bytes.len() as u64).next_multiple_of(BLOCK)) {
            // With this name, even a draft that a killed run left behind is trimmed in its turn.
            let suffix = format!(".{EXTENSION}");
            let draft = tempfile::Builder::new().suffix(&suffix).tempfile_in(&self.folder);
            let _ = draft.and_then(|mut draft| {
                draft.write_all(&bytes)?;
                Ok(draft.into_temp_path().persist(self.path(key))?)
            });
        }
    }

    /// Copies an entry out, and returns whether there was a sound one. It makes no hard link,
    /// because macOS remembers a program's signature by its inode.
    pub(super) fn restore(&self, key: Digest, output: &Path) -> bool {
        let mut options = OpenOptions::new();
        options.write(true).create(true).truncate(true).mode(0o755);
        let copy = |bytes: Vec<u8>| options.open(output).and_then(|mut it| it.write_all(&bytes));
        self.read(key).is_some_and(|bytes| copy(bytes).is_ok())
    }

    pub(super) fn store(&self, key: Digest, output: &Path) {
        let _ = fs::read(output).map(|bytes| self.write(key, bytes));
    }

    /// Removes what was used longest ago. Returns `false` for an entry too large to keep.
    fn make_room(&self, bytes: u64) -> bool {
        let spend = |allowance: u64| allowance.checked_sub(bytes);
        if self.allowance.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend).is_ok() {
            return true;
        }
        let allowance = self.most_bytes / TRIMS_PER_LIMIT;
        // A second allowance is left free for a run beside this one.
        let Some(room) = (self.most_bytes - 2 * allowance).checked_sub(bytes) else { return false };
        self.allowance.store(allowance, Ordering::Relaxed);
        let entries = entries(&self.folder).unwrap_or_default().into_iter();
        let mut total = 0;
        for entry in entries.sorted_by_key(|entry| entry.last_used).rev() {
            total += entry.bytes;
            if total > room {
                let _ = entry.remove();
            }
        }
        true
    }
}

/// A crash of the machine can leave a renamed file short or empty.
fn checksum(key: Digest, content: &[u8]) -> [u8; size_of::<Digest>()] {
    digest((key, content)).to_le_bytes()
}

/// What a cache's folder holds. One that has not been made yet holds nothing.
pub(crate) fn entries(folder: &Path) -> io::Result<Vec<Entry>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing?,
    };
    let entry = |file: fs::DirEntry| {
        let path = Some(file.path()).filter(|it| it.extension() == Some(EXTENSION.as_ref()))?;
        let data = file.metadata().ok()?;
        let bytes = data.len().next_multiple_of(BLOCK);
        Some(Entry { path, bytes, last_used: data.modified().ok()? })
    };
    Ok(listing.flatten().filter_map(entry).collect())
}

impl Entry {
    /// Another run may have removed it first.
    pub(crate) fn remove(&self) -> io::Result<()> {
        match fs::remove_file(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }
}
