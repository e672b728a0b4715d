//! The libraries of an xcframework, one for each platform.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use plist::Value;

use super::disk::read_plist;

/// iOS devices.
pub(super) const DEFAULT_PLATFORM: &str = "ios";

pub(super) struct Library {
    /// `ios`, `ios-simulator`, `ios-maccatalyst`, `macos`, and so on.
    pub(super) platform: String,
    /// The name of its folder, such as `ios-arm64_x86_64-simulator`.
    identifier: String,
    /// A framework or a file, from the xcframework's folder.
    pub(super) path: PathBuf,
}

/// The library for the `wanted` platform comes first, and must be there.
pub(super) fn libraries(folder: &Path, wanted: Option<&str>) -> Result<Vec<Library>> {
    let info = read_plist(&folder.join("Info.plist"))?;
    let libraries = info.get("AvailableLibraries").and_then(Value::as_array);
    let mut libraries: Vec<Library> = libraries
        .filter(|all| !all.is_empty())
        .and_then(|all| all.iter().map(Library::read).collect())
        .context("its Info.plist has no valid list of AvailableLibraries")?;
    let name = wanted.unwrap_or(DEFAULT_PLATFORM);
    let is_wanted = |it: &Library| {
        [&it.platform, &it.identifier].iter().any(|it| it.eq_ignore_ascii_case(name))
    };
    libraries.sort_by_key(|it| (!is_wanted(it), it.platform.clone()));
    ensure!(
        wanted.is_none() || is_wanted(&libraries[0]),
        "it has no library for {name}; --platform chooses among {}",
        libraries.iter().map(|it| &it.platform).join(", ")
    );
    Ok(libraries)
}

impl Library {
    fn read(entry: &Value) -> Option<Library> {
        let field = |key| entry.as_dictionary()?.get(key)?.as_string();
        let identifier = field("LibraryIdentifier")?;
        let path = Path::new(identifier).join(field("LibraryPath")?);
        let platform =
            [field("SupportedPlatform")?].into_iter().chain(field("SupportedPlatformVariant"));
        let stays_inside =
            path.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
        let platform = platform.collect_vec().join("-");
        stays_inside.then(|| Library { platform, identifier: identifier.into(), path })
    }
}
