//! The findings that a run can be made to fail on, and the list of those that are known.

use anyhow::{Result, bail};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::explanation::Explanation;
use super::swift::demangled;

/// What `--deny-on` can name.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum FindingKind {
    /// A class has a selector more than once
    #[value(alias = "clash", alias = "collisions")]
    Clashes,
    /// Two files define a class, or a category with a +load
    #[value(alias = "duplicate-class")]
    DuplicateClasses,
    /// A member of an archive is dropped without -ObjC
    #[value(alias = "dropped-member")]
    DroppedMembers,
    /// A category replaces a well-known method of a system class
    #[value(alias = "system-override")]
    SystemOverrides,
    /// A category on a Swift class has a +load, at which objc4 aborts
    #[value(alias = "abort")]
    Aborts,
}

/// One that is not accepted.
pub struct Finding {
    /// Its kind.
    pub kind: FindingKind,
    /// The line that would accept it.
    pub line: String,
}

/// One finding to a line: `-[Class selector]`, `class Name`, `category Class(Name)` or
/// `lib.a(member.o)`.
#[derive(Default)]
pub struct AcceptList {
    lines: Vec<String>,
}

impl AcceptList {
    /// An error begins with its line's number.
    pub fn parse(text: &str) -> Result<AcceptList> {
        let mut lines = Vec::new();
        for (line, number) in text.lines().zip(1..) {
            let line = line.split('#').next().unwrap_or_default().split_whitespace().join(" ");
            let is_class = line.strip_prefix("class ").is_some_and(|name| !name.contains(' '));
            let is_category_or_member = line.contains('(') && line.ends_with(')');
            if method_parts(&line).is_some() || is_class || is_category_or_member {
                lines.push(line);
            } else if !line.is_empty() {
                bail!(
                    "{number}: expected `-[Class selector]`, `class Name`, `category Class(Name)` or `lib.a(member.o)`, found {line:?}"
                );
            }
        }
        Ok(AcceptList { lines })
    }

    /// Marks what it accepts, and returns the rest. `printable` is how the report shows a name,
    /// since lines are copied from there.
    pub fn apply(
        &self,
        explanation: &mut Explanation,
        printable: fn(&str) -> String,
    ) -> Vec<Finding> {
        let key = |line: &str| printable(&without_spacing(&demangled(line)));
        let listed: FxHashSet<String> = self.lines.iter().map(|line| key(line)).collect();
        let (mut matched, mut findings) = (FxHashSet::default(), Vec::new());
        let mut accepts = |kind, names: &[String]| {
            let keys = names.iter().map(|name| key(name)).filter(|key| listed.contains(key));
            let keys = keys.collect_vec();
            let is_accepted = !keys.is_empty();
            matched.extend(keys);
            findings.extend((!is_accepted).then(|| Finding { kind, line: demangled(&names[0]) }));
            is_accepted
        };
        for report in [&mut explanation.first].into_iter().chain(&mut explanation.other_processes) {
            for abort in &mut report.aborts {
                abort.accepted = accepts(FindingKind::Aborts, &abort.names);
            }
            for clash in &mut report.collisions {
                clash.accepted = accepts(FindingKind::Clashes, &clash.names);
            }
            for duplicate in &mut report.duplicate_classes {
                duplicate.accepted = accepts(FindingKind::DuplicateClasses, &[duplicate.name()]);
            }
            for member in &report.dropped_members {
                if accepts(FindingKind::DroppedMembers, std::slice::from_ref(member)) {
                    report.accepted_members.push(member.clone());
                }
            }
            for method in &mut report.system_overrides {
                method.accepted = accepts(FindingKind::SystemOverrides, &method.names);
            }
        }
        let unmatched = self.lines.iter().filter(|line| !matched.contains(&key(line)));
        explanation.unmatched_accepts = unmatched.cloned().collect();
        findings
    }
}

/// The sign of a method, and what is between its brackets.
fn method_parts(line: &str) -> Option<(&str, &str)> {
    let (sign, rest) = line.split_at_checked(1).filter(|(sign, _)| ["+", "-"].contains(sign))?;
    Some((sign, rest.trim().strip_prefix('[')?.strip_suffix(']')?.trim()))
}

/// Keeps the one space that means something, which parts a class from its selector.
fn without_spacing(line: &str) -> String {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let method = method_parts(line).filter(|(_, inside)| !inside.contains('('));
    match method.and_then(|(sign, inside)| Some((sign, inside.split_once(' ')?))) {
        Some((sign, (class, selector))) => format!("{sign}[{class} {}]", squeezed(selector)),
        None => squeezed(line),
    }
}
