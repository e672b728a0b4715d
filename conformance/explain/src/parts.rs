//! The files of one process, taken apart into the binaries that they hold.

use std::rc::Rc;

use itertools::Itertools;

use super::explanation::{FileSummary, ProcessReport};
use super::inputs::{File, Likeness, Slice};
use super::linking::{Displaced, Plan};
use crate::macho::Binary;

/// A thin file, or a member of an archive.
pub(crate) struct Part {
    /// `Kit.dylib`, or `libKit.a(Person.o)`. Files that share a name go by their paths.
    pub(crate) title: String,
    /// An index into [`ProcessReport::files`].
    pub(crate) file: usize,
    pub(crate) is_member: bool,
    /// Any other loads only if something links it.
    pub(crate) is_opened: bool,
    /// For each library that it names, the file that this is, if it is in sight.
    pub(crate) libraries: Vec<Option<usize>>,
    pub(crate) binary: Rc<Binary>,
}

/// Also begins the report, with what each file tells by itself.
pub(crate) fn gather(plan: &Plan, files: &[File]) -> (Vec<Part>, ProcessReport) {
    let guesses = plan.guesses.iter().unique().cloned().collect();
    let mut report = ProcessReport { guesses, ..ProcessReport::default() };
    let notes = &mut report.unseen.notes;
    notes.extend(plan.displaced.iter().map(|Displaced { file, by, likeness }| {
        let likeness = match likeness {
            Likeness::Copy => "is a copy of",
            Likeness::SameInstallName => "has the install name of",
            Likeness::SameMembers => "has the name and the members of",
        };
        format!(
            "{} {likeness} {}, which takes its place here.",
            files[*file].shown, files[*by].shown
        )
    }));
    let name_counts = plan.files.keys().counts_by(|&id| &files[id].name);
    let mut parts = Vec::new();
    for (index, (&id, usage)) in plan.files.iter().enumerate() {
        let file = &files[id];
        let slice = file.slice(&plan.target).expect("a plan has only files for its target");
        let title = if name_counts[&file.name] > 1 { &file.shown } else { &file.name };
        let index_of = |id: &Option<usize>| plan.files.keys().position(|&it| Some(it) == *id);
        for (member, binary) in &slice.binaries {
            let title = member.as_ref().map_or(title.clone(), |it| format!("{title}({it})"));
            notes.extend(binary.overlooked_sections().map(|why| format!("{title}: {why}.")));
            parts.push(Part {
                title,
                file: index,
                is_member: member.is_some(),
                is_opened: usage.is_opened,
                libraries: usage.libraries.iter().map(index_of).collect(),
                binary: binary.clone(),
            });
        }
        if slice.binaries.iter().any(|(_, binary)| binary.stub_categories > 0) {
            notes.push(format!(
                "{} has categories on Swift classes that are laid out at run time. The own methods of those classes are not read.",
                file.shown
            ));
        }
        report.files.push(summary(file, slice));
    }
    report.title = title(plan, files, &report.files);
    (parts, report)
}

fn summary(file: &File, slice: &Slice) -> FileSummary {
    let total = |count: fn(&Binary) -> usize| slice.binaries.iter().map(|it| count(&it.1)).sum();
    let is_archive = slice.binaries[0].0.is_some();
    FileSummary {
        path: file.shown.clone(),
        kind: if is_archive { "static archive" } else { slice.header().kind.noun() },
        architecture: slice.header().architecture,
        platform: file.platform.clone(),
        classes: total(|it| it.listed_classes),
        categories: total(|it| it.listed_categories),
        non_lazy_classes: total(|it| it.non_lazy.classes.len()),
        non_lazy_categories: total(|it| it.non_lazy.categories.len()),
    }
}

/// `My.app/My, for arm64`
fn title(plan: &Plan, files: &[File], summaries: &[FileSummary]) -> String {
    let what = match (plan.program, summaries) {
        (Some(program), _) => files[program].shown.clone(),
        (None, [only]) => only.path.clone(),
        (None, all) => format!("{} and {} more", all[0].path, all.len() - 1),
    };
    let platform = summaries.iter().find_map(|it| it.platform.as_deref());
    let target = [plan.target.architecture].into_iter().chain(platform).join(" ");
    let opened = if plan.opens_all { ", with its other libraries opened" } else { "" };
    format!("{what}, for {target}{opened}")
}
