//! A scenario as Objective-C files, with the commands that build them.

pub(crate) mod build;
mod code;
pub(crate) mod names;
pub(crate) mod presets;
mod script;
mod sources;
pub(crate) mod tools;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{fs, io};

use self::build::{Action, ImageFiles};
use self::sources::Source;
use self::tools::Tools;
use crate::scenario::program::Program;

pub(crate) const SCRIPT: &str = "build.sh";

/// The files of one program, for one toolchain.
pub(crate) struct Project {
    sources: Vec<Source>,
    /// Each comes after those whose outputs it reads.
    pub(crate) actions: Vec<Action>,
    pub(crate) image_files: ImageFiles,
}

impl Project {
    pub(crate) fn new(program: &Program, tools: &Tools) -> Project {
        let image_files = ImageFiles::new(program, tools.format());
        let sources = sources::Sources::new(program, tools, &image_files);
        let actions = build::plan(program, tools, &image_files, &sources);
        Project { sources: sources.files, actions, image_files }
    }

    /// Whether a project has been written into this folder.
    pub(crate) fn is_in(folder: &Path) -> bool {
        fs::read_to_string(folder.join(SCRIPT)).is_ok_and(|text| text.starts_with(script::HEADING))
    }

    /// Every file that is written or built.
    pub(crate) fn file_names(&self) -> impl Iterator<Item = &str> {
        let sources = self.sources.iter().map(|source| source.name.as_str());
        let outputs = self.actions.iter().map(|action| action.output.as_str());
        [SCRIPT, script::EXPECTED, script::OBSERVED].into_iter().chain(sources).chain(outputs)
    }

    /// Writes what the actions read.
    pub(crate) fn write_sources(&self, folder: &Path) -> io::Result<()> {
        self.sources
            .iter()
            .try_for_each(|source| fs::write(folder.join(&source.name), &source.text))
    }

    /// Writes the script that builds and runs the program, and the trace that it must print.
    pub(crate) fn write_script(
        &self,
        folder: &Path,
        tools: &Tools,
        expected: &str,
    ) -> io::Result<()> {
        fs::write(folder.join(script::EXPECTED), expected)?;
        fs::write(folder.join(SCRIPT), script::script(self, tools))?;
        fs::set_permissions(folder.join(SCRIPT), fs::Permissions::from_mode(0o755))
    }
}

/// Stands for a file's content, within one run.
fn digest(content: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish()
}
