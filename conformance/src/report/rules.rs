//! The list of rules.

use std::fmt::{self, Formatter};

use include_dir::{Dir, include_dir};
use serde_json::{Value, json};

use super::{BOLD, paragraph};
use crate::rules::{NOT_COVERED, RULES, Rule};

/// Each rule's example from the specification, whose tests keep these files up to date.
static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/rule-examples");

/// The manual's headings, each with the first rule under it.
const TOPICS: [(&str, &str); 7] = [
    ("Any program", "runs-to-completion"),
    ("Categories", "category-adds-methods"),
    ("+load", "load-once"),
    ("+initialize", "initialize-once"),
    ("Threads and exceptions", "initialize-blocks-other-threads"),
    ("Constructors", "constructors-run-once"),
    ("Added methods", "add-overrides-inherited"),
];

/// A small scenario that exercises the rule, with the trace that keeps it as its `expect`.
fn example(rule: &Rule) -> Option<&'static str> {
    EXAMPLES.get_file(format!("{}.toml", rule.id))?.contents_utf8()
}

fn statement(f: &mut Formatter, Rule { id, level, statement, source, .. }: &Rule) -> fmt::Result {
    writeln!(f, "{BOLD}{id}{BOLD:#} ({level})\n{}", paragraph(statement))?;
    writeln!(f, "  Source: {}\n  {}\n", source.title, source.link)
}

pub(crate) fn with_example(f: &mut Formatter, rule: &Rule) -> fmt::Result {
    statement(f, rule)?;
    writeln!(f, "  {BOLD}Example{BOLD:#}, whose `expect` keeps the rule:")?;
    write!(f, "{}", textwrap::indent(example(rule).unwrap_or_default(), "    "))
}

pub(crate) fn text(f: &mut Formatter) -> fmt::Result {
    RULES.iter().try_for_each(|rule| statement(f, rule))?;
    writeln!(f, "{BOLD}Not covered by any rule{BOLD:#}")?;
    NOT_COVERED.iter().try_for_each(|topic| writeln!(f, "  {topic}"))
}

pub(crate) fn markdown(f: &mut Formatter) -> fmt::Result {
    for Rule { id, level, statement, source, .. } in RULES {
        if let Some((topic, _)) = TOPICS.iter().find(|(_, first)| first == id) {
            writeln!(f, "\n## {topic}\n\n| Id | Level | Statement | Source |\n|---|---|---|---|")?;
        }
        writeln!(f, "| `{id}` | {level} | {statement} | [{}]({}) |", source.title, source.link)?;
    }
    writeln!(f, "\n## Not covered by any rule\n")?;
    NOT_COVERED.iter().try_for_each(|topic| writeln!(f, "- {topic}"))
}

/// One rule, or all of them.
pub(crate) fn json(only: Option<&Rule>) -> Value {
    let rules = RULES.iter().filter(|rule| only.is_none_or(|it| it == *rule)).map(|rule| {
        let Rule { id, level, statement, source, .. } = rule;
        json!({"id": id, "level": level.to_string(), "statement": statement, "source": source.title, "link": source.link, "example": example(rule)})
    });
    json!({"rules": Value::from_iter(rules), "not_covered": NOT_COVERED})
}
