//! The members of static archives that a linker leaves out without `-ObjC`. It takes a member only
//! for a symbol that it needs, and neither a category nor a `+load` has one.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::explanation::ProcessReport;
use super::parts::Part;
use super::process::Process;
use crate::macho::{Binary, Home};

/// Code that refers to one of these refers to its class too.
const IMPLIED_PREFIXES: [&str; 2] = ["_OBJC_METACLASS_$_", "_OBJC_IVAR_$_"];

pub(crate) fn list(process: &Process, report: &mut ProcessReport) {
    let parts = process.parts().collect_vec();
    let is_main = |part: &&Part| part.binary.symbols.linkable.iter().any(|it| it == "_main");
    // With no app in sight, a member that works only when it is called is taken to be called.
    let has_app = parts.iter().filter(|part| !part.is_member()).any(is_main);
    let is_used =
        |part: &&Part| !part.is_member() || !(has_app || has_load_or_category(part.binary));
    let mut is_kept = parts.iter().map(is_used).collect_vec();

    let definitions =
        parts.iter().enumerate().filter(|(_, part)| part.is_member()).flat_map(|(index, part)| {
            part.binary.symbols.linkable.iter().map(move |symbol| (symbol, index))
        });
    let mut definers: FxHashMap<_, _> = definitions.into_group_map().into_iter().collect();
    let mut unvisited = is_kept.iter().positions(|&it| it).collect_vec();
    while let Some(index) = unvisited.pop() {
        let symbols = &parts[index].binary.symbols;
        // A linked file that defines a member's symbol has taken the member already.
        let taken = symbols.linkable.iter().filter(|_| !parts[index].is_object());
        let needed = symbols.undefined.iter().chain(taken);
        let members = needed.filter_map(|symbol| definers.remove(symbol)).flatten();
        unvisited.extend(members.filter(|&it| !std::mem::replace(&mut is_kept[it], true)));
    }

    let dropped = parts.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept).map(|(part, _)| part);
    for Part { title, binary, .. } in dropped.filter(|part| has_load_or_category(part.binary)) {
        report.dropped_members.push(title.clone());
        let is_implied = |symbol: &str| IMPLIED_PREFIXES.iter().any(|it| symbol.starts_with(it));
        for symbol in binary.symbols.linkable.iter().filter(|it| !is_implied(it)) {
            report.dropped_unless_used.entry(title.clone()).or_default().push(symbol.to_string());
        }
    }
}

/// Whether it has a `+load`, or a category on another file's class.
fn has_load_or_category(binary: &Binary) -> bool {
    !binary.non_lazy.classes.is_empty()
        || !binary.non_lazy.categories.is_empty()
        || binary.categories.iter().any(|it| matches!(it.class.home, Home::Imported { .. }))
}
