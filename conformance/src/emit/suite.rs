//! Any number of scenarios as one folder, in which each is a program and a test.

use itertools::Itertools;

use super::names::Stems;
use super::tools::Tools;
use super::{File, Project, cmake};
use crate::scenario::program::Program;
use crate::scenario::{Scenario, ScenarioError};

/// A scenario that is to be emitted.
pub(crate) struct Case {
    /// Any text. The test and its folder are named after it.
    pub(crate) name: String,
    pub(crate) scenario: Scenario,
    /// The trace that it must print.
    pub(crate) expected: String,
    /// Its test passes for as long as the program does not print that trace.
    pub(crate) is_known_failure: bool,
}

/// Where the programs' own files go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// There is one program, and it lies beside the support library.
    Flat,
    /// Each has a folder, and they share the support library's sources.
    Folders,
}

/// What is written into a folder, and what its scripts will build there.
pub(crate) struct Suite {
    pub(super) files: Vec<File>,
    pub(super) outputs: Vec<String>,
}

pub(super) struct Test {
    /// Fit for a folder and for a CMake target.
    pub(super) name: String,
    pub(super) project: Project,
    pub(super) is_known_failure: bool,
    layout: Layout,
}

impl Test {
    /// The path of one of its files, from the suite's folder.
    pub(super) fn place(&self, file: &str) -> String {
        match self.layout {
            Layout::Folders if !self.project.is_support(file) => format!("{}/{file}", self.name),
            _ => file.into(),
        }
    }
}

impl Suite {
    pub(crate) fn new(
        cases: &[Case],
        layout: Layout,
        tools: &Tools,
    ) -> Result<Suite, ScenarioError> {
        let (mut files, mut outputs, mut tests) = (Vec::new(), Vec::new(), Vec::new());
        let (mut names, support) = (Stems::default(), (layout == Layout::Folders).then_some(".."));
        for &Case { ref name, ref scenario, ref expected, is_known_failure } in cases {
            let project = Project::new(&Program::resolve(scenario)?, tools);
            let name = names.claim_with(&plain(name), '_');
            let test = Test { name, project, is_known_failure, layout };
            let own = test.project.files(tools, expected, support).into_iter();
            files.extend(own.map(|file| File { name: test.place(&file.name), ..file }));
            outputs.extend(test.project.outputs().map(|name| test.place(name)));
            tests.push(test);
        }
        // A linker's programs are read, and never run.
        if !tools.preset.is_linker {
            files.extend(cmake::files(&tests, tools));
        }
        let files = files.into_iter().unique_by(|file| file.name.clone()).collect();
        Ok(Suite { files, outputs })
    }
}

/// Its ASCII letters and digits, with a hyphen for each run of other characters.
fn plain(name: &str) -> String {
    let words = name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    words.pad_using(1, |_| "scenario").join("-")
}
