//! Explaining real binaries. They are given to the runtime, which decides every winner and order.

mod inputs;
mod mapping;
mod process;
mod verdicts;

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use self::mapping::Aliases;
use self::process::Process;

/// It serializes as `explain --json` prints it.
#[derive(Default, Serialize)]
pub(crate) struct Explanation {
    pub(crate) files: Vec<FileSummary>,
    pub(crate) load_order: Vec<String>,
    pub(crate) collisions: Vec<Collision>,
    pub(crate) replaced_initializers: Vec<Hiding>,
    pub(crate) hidden_inherited: Vec<Hiding>,
    /// Archive members that a linker drops without `-ObjC`.
    pub(crate) category_only_members: Vec<String>,
    pub(crate) unseen: Unseen,
    /// Where the order is not known.
    pub(crate) guesses: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct FileSummary {
    pub(crate) path: String,
    pub(crate) kind: &'static str,
    pub(crate) architecture: &'static str,
    pub(crate) classes: usize,
    pub(crate) categories: usize,
    pub(crate) non_lazy_classes: usize,
    pub(crate) non_lazy_categories: usize,
}

/// A selector that one class has more than once.
#[derive(Serialize)]
pub(crate) struct Collision {
    pub(crate) class: String,
    /// `-run`
    pub(crate) method: String,
    pub(crate) winner: String,
    pub(crate) shadowed: Vec<String>,
    /// The file of the winner, then of each that it hides.
    pub(crate) files: Vec<String>,
    /// A linker has put two of them into one list.
    pub(crate) merged: bool,
    pub(crate) accepted: bool,
}

/// A category's method, and one that no longer runs for its class.
#[derive(Serialize)]
pub(crate) struct Hiding {
    pub(crate) class: String,
    pub(crate) winner: String,
    pub(crate) hidden: String,
}

#[derive(Default, Serialize)]
pub(crate) struct Unseen {
    pub(crate) system_libraries: Vec<String>,
    pub(crate) missing_libraries: Vec<String>,
    /// Categories extend them, but no file defines them.
    pub(crate) classes: Vec<String>,
    /// Classes that are defined twice, and files that were passed over.
    pub(crate) notes: Vec<String>,
}

impl Collision {
    /// `-[Person run]`
    pub(crate) fn name(&self) -> String {
        let (sign, selector) = self.method.split_at(1);
        format!("{sign}[{} {selector}]", self.class)
    }
}

/// Reads files and folders, and runs nothing.
pub(crate) fn explain(paths: &[PathBuf], arch: Option<&str>) -> Result<Explanation> {
    let mut explanation = Explanation::default();
    let parts = inputs::read(paths, arch, &mut explanation)?;
    let process = Process::arrange(&parts, &mut explanation);
    let aliases = Aliases::new(&parts, &mut explanation.unseen);
    let mapped = mapping::map(&parts, &process, &aliases, &mut explanation.unseen)?;
    verdicts::decide(&parts, mapped, &process.start_order, &mut explanation);
    Ok(explanation)
}
