//! The list of rules.

use std::fmt::{self, Formatter};

use itertools::Itertools;
use serde_json::{Value, json};

use super::{BOLD, paragraph};
use crate::rules::{NOT_COVERED, RULES, Rule};

pub(crate) fn text(f: &mut Formatter) -> fmt::Result {
    for Rule { id, level, statement, source, .. } in RULES {
        writeln!(
            f,
            "{BOLD}{id}{BOLD:#} ({level})\n{}\n  Source: {source}\n",
            paragraph(statement)
        )?;
    }
    writeln!(f, "{BOLD}Not covered by any rule{BOLD:#}")?;
    NOT_COVERED.iter().try_for_each(|topic| writeln!(f, "  {topic}"))
}

pub(crate) fn markdown(f: &mut Formatter) -> fmt::Result {
    for (family, rules) in &RULES.iter().chunk_by(|rule| rule.family) {
        writeln!(f, "## {family}\n\n| Id | Level | Statement | Source |\n|---|---|---|---|")?;
        for Rule { id, level, statement, source, .. } in rules {
            writeln!(f, "| `{id}` | {level} | {statement} | {source} |")?;
        }
        writeln!(f)?;
    }
    writeln!(f, "## Not covered by any rule\n")?;
    NOT_COVERED.iter().try_for_each(|topic| writeln!(f, "- {topic}"))
}

pub(crate) fn json() -> Value {
    let rules = RULES.iter().map(|Rule { id, level, statement, source, .. }| {
        json!({"id": id, "level": level.to_string(), "statement": statement, "source": source})
    });
    json!({"rules": Value::from_iter(rules), "not_covered": NOT_COVERED})
}
