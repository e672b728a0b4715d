//! The report of `explain`.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{BOLD, NOTE, paragraph, printable};
use crate::explain::{Collision, Explanation, FileSummary, Hiding, Unseen};

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        section(f, "Files", self.files.iter().map(file))?;
        let width = self.load_order.len().to_string().len();
        let loads =
            self.load_order.iter().zip(1..).map(|(load, place)| format!("{place:width$}. {load}"));
        section(f, "\n+load runs in this order", loads.pad_using(1, |_| "(none)".into()))?;
        let clashes = self.collisions.iter().flat_map(|it| collision(it, self.files.len() > 1));
        section(f, "\nClashes", clashes.pad_using(1, |_| "(none)".into()))?;
        let hidings = |all: &[Hiding], verb| {
            all.iter().map(|it| format!("{} {verb} {}", it.winner, it.hidden)).collect_vec()
        };
        section(
            f,
            "\nA category replaces the class's own +initialize",
            hidings(&self.replaced_initializers, "replaces"),
        )?;
        section(
            f,
            "\nA category hides an inherited method",
            hidings(&self.hidden_inherited, "hides"),
        )?;
        section(
            f,
            "\nMembers with only categories, which are dropped without -ObjC",
            self.category_only_members.clone(),
        )?;
        notes(f, "Not seen", unseen(&self.unseen))?;
        notes(f, "Guessed", self.guesses.clone())
    }
}

fn file(file: &FileSummary) -> String {
    let FileSummary { path, kind, architecture, classes, categories, .. } = file;
    format!(
        "{path}: {architecture} {kind}; classes: {classes} ({} non-lazy), categories: {categories} ({} non-lazy)",
        file.non_lazy_classes, file.non_lazy_categories
    )
}

fn collision(clash: &Collision, has_other_files: bool) -> Vec<String> {
    let remarks =
        [(clash.merged, " (merged into one list by the linker)"), (clash.accepted, " (accepted)")];
    let remarks = remarks.iter().filter(|(applies, _)| *applies).map(|(_, remark)| remark).join("");
    let shows_files = has_other_files || !clash.files.iter().all_equal();
    let methods =
        [("wins ", &clash.winner)].into_iter().chain(clash.shadowed.iter().map(|it| ("hides", it)));
    let lines = methods.zip(&clash.files).map(|((role, method), file)| {
        if shows_files {
            format!("  {role} {method}  in {file}")
        } else {
            format!("  {role} {method}")
        }
    });
    [clash.name() + &remarks].into_iter().chain(lines).collect()
}

fn unseen(unseen: &Unseen) -> Vec<String> {
    let Unseen { system_libraries, missing_libraries, classes, notes } = unseen;
    let system = system_libraries.iter().filter_map(|path| path.rsplit('/').next()).join(", ");
    let lists = [
        ("System libraries, with their classes, categories and +loads", system),
        ("Libraries that are linked, but were not given", missing_libraries.join(", ")),
        ("The own methods of outside classes that categories extend", classes.join(", ")),
    ];
    let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
    lists.map(|(what, names)| format!("{what}: {names}.")).chain(notes.iter().cloned()).collect()
}

/// Nothing, if there are no lines.
fn section(f: &mut Formatter, title: &str, lines: impl IntoIterator<Item = String>) -> fmt::Result {
    for (index, line) in lines.into_iter().enumerate() {
        if index == 0 {
            writeln!(f, "{BOLD}{title}{BOLD:#}")?;
        }
        writeln!(f, "  {}", printable(&line))?;
    }
    Ok(())
}

fn notes(f: &mut Formatter, title: &str, notes: Vec<String>) -> fmt::Result {
    if !notes.is_empty() {
        writeln!(f, "\n{NOTE}{title}{NOTE:#}")?;
    }
    notes.iter().try_for_each(|note| writeln!(f, "{}", paragraph(&printable(note))))
}
