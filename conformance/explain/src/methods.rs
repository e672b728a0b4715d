//! Which category each method was written in. A linker may merge categories into their class, or
//! into the first of them, and then only symbols tell.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::explanation::MethodNames;
use super::parts::Part;
use crate::Name;
use crate::macho::{Binary, Entry, Kind};

/// What lld puts between the names of the categories that it merges.
const MERGED_NAME_SEPARATOR: char = '|';

pub(crate) struct Method<'a> {
    pub(crate) file: &'a str,
    /// The key of its class.
    pub(crate) key: &'a str,
    /// The name of its class.
    pub(crate) class: &'a str,
    pub(crate) entry: Entry<'a>,
    /// The same for all the methods that one class or category of one file lists.
    pub(crate) list: usize,
    pub(crate) origin: Origin,
    /// The origin is only the list's, and a linker may have merged others into that.
    pub(crate) may_be_merged: bool,
    /// It is in a category whose class is weakly linked.
    pub(crate) extends_weakly: bool,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Origin {
    Class,
    Category(Name),
    /// The list is a merged one, and no symbol tells.
    Unknown,
}

/// The origins of the methods that one class or category lists.
pub(crate) fn origins(list: &[Entry]) -> Vec<Origin> {
    let by_symbol = list.iter().map(origin_by_symbol).collect_vec();
    let counts = list.iter().counts_by(|entry| (entry.sign, entry.selector));
    let listed = |entry: &Entry| entry.category.cloned().map_or(Origin::Class, Origin::Category);
    let is_merged = counts.len() < list.len()
        || list
            .iter()
            .zip(&by_symbol)
            .any(|(entry, it)| it.as_ref().is_some_and(|it| *it != listed(entry)));
    let origin = |(entry, by_symbol): (&Entry, Option<Origin>)| {
        let is_unknown = match entry.category {
            Some(name) => is_merged && !name.contains(MERGED_NAME_SEPARATOR),
            None => counts[&(entry.sign, entry.selector)] > 1,
        };
        by_symbol.unwrap_or_else(|| if is_unknown { Origin::Unknown } else { listed(entry) })
    };
    list.iter().zip(by_symbol).map(origin).collect()
}

/// A symbol reads `-[Class selector]` or `-[Class(Category) selector]`.
fn origin_by_symbol(Entry { sign, class, selector, symbols, .. }: &Entry) -> Option<Origin> {
    let (start, end) = (format!("{sign}[{class}"), format!(" {selector}]"));
    let origin = |symbol: &Name| match symbol.strip_prefix(&start)?.strip_suffix(&end)? {
        "" => Some(Origin::Class),
        rest => Some(Origin::Category(rest.strip_prefix('(')?.strip_suffix(')')?.into())),
    };
    // Identical code may be folded, and then its symbols tell nothing.
    symbols.iter().filter_map(origin).exactly_one().ok()
}

/// Whether the file is stripped, and shows no sign that its linker left categories alone.
pub(crate) fn may_hide_merging(part: &Part) -> bool {
    let Binary { header, categories, listed_categories, non_lazy, method_symbols, .. } =
        &*part.binary;
    let lazy = (0..*listed_categories).filter(|index| !non_lazy.categories.contains(index));
    header.kind != Kind::Object
        && method_symbols.is_empty()
        && lazy.map(|index| &categories[index].class.name).all_unique()
}

/// Says which files cannot show where their methods came from.
pub(crate) fn caveats(methods: &[Method]) -> Vec<String> {
    let files = |is_in_doubt: fn(&Method) -> bool| {
        let names =
            methods.iter().filter(|it| is_in_doubt(it)).map(|it| it.file).unique().join(", ");
        Some(names).filter(|names| !names.is_empty())
    };
    let unknown = files(|it| it.origin == Origin::Unknown).map(|files| {
        format!("(?) stands for a category, or the class itself, where a merged list has no symbols to show which: {files}.")
    });
    let stripped = files(|it| it.may_be_merged).map(|files| {
        format!("In a stripped file, a method may be from a category that the linker merged into the class or category that is named: {files}.")
    });
    unknown.into_iter().chain(stripped).collect()
}

impl Method<'_> {
    pub(crate) fn is_class_method(&self, selector: &str) -> bool {
        self.entry.sign == '+' && self.entry.selector == selector
    }

    /// Whether it is surely not the class's own.
    pub(crate) fn is_from_category(&self) -> bool {
        self.entry.category.is_some() || matches!(self.origin, Origin::Category(_))
    }

    pub(crate) fn names(&self) -> MethodNames {
        let listed = self.entry.category.filter(|_| self.origin == Origin::Unknown);
        [self.name_in(None), self.to_string(), self.name_in(listed.map(Name::as_str))]
    }

    fn name_in(&self, category: Option<&str>) -> String {
        let Entry { sign, selector, .. } = self.entry;
        let category = category.map(|name| format!("({name})")).unwrap_or_default();
        format!("{sign}[{}{category} {selector}]", self.class)
    }
}

impl Display for Method<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.name_in(match &self.origin {
            Origin::Class => None,
            Origin::Category(name) => Some(name),
            Origin::Unknown => Some("?"),
        }))
    }
}
