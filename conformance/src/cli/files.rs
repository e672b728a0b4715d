//! The files that a command line names.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use atomic_write_file::AtomicWriteFile;
use encoding_rs_io::DecodeReaderBytesBuilder;
use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use super::console::FileError;
use crate::name::nearest;
use crate::scenario::{self, Feature, Scenario, ScenarioError};
use crate::subject::cleanup::uninterrupted;
use crate::subject::{Reference, SubjectError};

pub(super) const MAX_BYTES: u64 = 32 << 20;

/// Reads a file, or standard input for `-`.
pub(super) fn read(path: &Path) -> Result<String> {
    let read = || {
        let source: Box<dyn Read> =
            if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        let text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        text.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MAX_BYTES, "it passes the limit of 32 MiB");
        String::from_utf8(bytes).map_err(|error| {
            let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            anyhow!("line {} is not UTF-8", good.split(|&byte| byte == b'\n').count())
        })
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Writes a file, and makes its folder if need be. If that fails, the old file stays as it was.
pub(super) fn write(path: &Path, text: &str) -> Result<()> {
    let write = || {
        if let Some(mut stream) = standard_stream(path) {
            return stream.write_all(text.as_bytes());
        }
        // A device or a pipe cannot be replaced, and has nothing to lose.
        if path.metadata().is_ok_and(|it| !it.is_file()) {
            return fs::write(path, text);
        }
        let path = real_path(path)?;
        uninterrupted(|| {
            path.parent().map(fs::create_dir_all).transpose()?;
            let mut file = AtomicWriteFile::open(&path)?;
            file.write_all(text.as_bytes()).and_then(|()| file.commit())
        })
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub(super) fn has_text(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

/// Standard output or standard error, if it leads to this file. Others may be writing there too.
pub(super) fn standard_stream(path: &Path) -> Option<File> {
    let id = |file: io::Result<fs::Metadata>| file.ok().map(|it| (it.dev(), it.ino()));
    let streams = [io::stdout().as_fd(), io::stderr().as_fd()].map(|it| it.try_clone_to_owned());
    let wanted = id(path.metadata())?;
    streams.into_iter().flatten().map(File::from).find(|it| id(it.metadata()) == Some(wanted))
}

/// Where a file is behind any links, or where it will be.
pub(super) fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| std::path::absolute(path))
}

/// Reads a scenario from a file, from `-`, or from `bundled:NAME`.
pub(super) fn scenario(path: &Path) -> Result<Scenario> {
    if let Some(name) = bundled_name(path) {
        return bundled(name);
    }
    let text = read(path)?;
    let render = |error: &ScenarioError| error.render(&path.to_string_lossy(), &text);
    let mistake = |error| FileError { rendered: render(&error), error };
    let scenario: Scenario = text.parse().map_err(mistake)?;
    // Only a run shows a race or forwarding, and only here is the text at hand to point into.
    let has_arguments =
        scenario.units.iter().flat_map(|it| &it.methods).any(|it| it.selector.ends_with(':'));
    if (has_arguments || scenario.needs_any(&[Feature::Threads]))
        && let Err(SubjectError::Race(error) | SubjectError::Invalid(error)) =
            Reference.trace(&scenario)
    {
        return Err(mistake(error.locate(&text)).into());
    }
    Ok(scenario)
}

/// `NAME`, if the path is `bundled:NAME`.
pub(super) fn bundled_name(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix("bundled:")
}

fn bundled(name: &str) -> Result<Scenario> {
    scenario::bundled::bundled_as(name).with_context(|| {
        let all = scenario::bundled(Feature::OPTIONAL);
        let hint = match nearest(name, all.iter().map(|(name, _)| name.as_str())) {
            Some(meant) => format!("did you mean `bundled:{meant}`?"),
            None => "`objc-conform scenarios` lists them".into(),
        };
        format!("no bundled scenario is named `{name}`; {hint}")
    })
}

/// The scenario at this path, or, for a folder, those in and below it, in order of name.
pub(super) fn scenarios(path: &Path) -> Vec<(PathBuf, Result<Scenario>)> {
    if !path.is_dir() {
        return vec![(path.into(), scenario(path))];
    }
    // Editors and file managers leave hidden files with the same extension.
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let is_scenario = |path: &Path| {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) && !path.is_dir()
    };
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let read = entries.filter_entry(is_shown).filter_map(|entry| match entry {
        Ok(it) => is_scenario(it.path()).then(|| (it.path().into(), scenario(it.path()))),
        Err(error) => Some((error.path().unwrap_or(path).into(), Err(anyhow!("{error}")))),
    });
    let none = |_| (path.into(), Err(anyhow!("there is no .toml file in {}", path.display())));
    read.pad_using(1, none).collect()
}
