//! Rules against implementations, as Markdown, from saved `check --json` results.

use std::fmt::{self, Formatter};

use itertools::Itertools;
use serde::Deserialize;

use crate::rules::{Level, RULES, Rule};
use crate::search::Status;

/// One implementation's saved result.
#[derive(Deserialize)]
pub(crate) struct Column {
    #[serde(skip)]
    pub(crate) title: String,
    subject: String,
    version: Option<String>,
    seed: u64,
    cases: u64,
    rules: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    id: String,
    status: Status,
}

impl Column {
    fn status(&self, rule: &Rule) -> Option<Status> {
        self.rules.iter().find(|cell| cell.id == rule.id).map(|cell| cell.status)
    }

    fn count(&self, status: Status, levels: &[Level]) -> usize {
        RULES
            .iter()
            .filter(|rule| levels.contains(&rule.level) && self.status(rule) == Some(status))
            .count()
    }
}

/// A row for each implementation.
pub(crate) fn summary(f: &mut Formatter, columns: &[Column]) -> fmt::Result {
    use Level::{Documented, Objc4};
    writeln!(
        f,
        "| Implementation | Held | Documented rules broken | Differs from objc4 | Unsupported |"
    )?;
    writeln!(f, "|---|--:|--:|--:|--:|")?;
    for column in columns {
        let counts = [
            column.count(Status::Held, &[Documented, Objc4]),
            column.count(Status::Broken, &[Documented]),
            column.count(Status::Broken, &[Objc4]),
            column.count(Status::Unsupported, &[Documented, Objc4]),
        ];
        writeln!(f, "| {} | {} |", escaped(&column.title), counts.iter().format(" | "))?;
    }
    Ok(())
}

/// A row for each rule, then what each column was measured on.
pub(crate) fn matrix(f: &mut Formatter, columns: &[Column]) -> fmt::Result {
    writeln!(
        f,
        "| Rule | {} |",
        columns.iter().map(|column| escaped(&column.title)).format(" | ")
    )?;
    writeln!(f, "|---|{}", ":-:|".repeat(columns.len()))?;
    for rule in RULES {
        let cells = columns.iter().map(|column| match (column.status(rule), rule.level) {
            (Some(Status::Held), _) => "✓",
            (Some(Status::Broken), Level::Documented) => "**broken**",
            (Some(Status::Broken), Level::Objc4) => "differs",
            (Some(Status::Unsupported), _) => "no API",
            (Some(Status::Unexercised) | None, _) => "not tried",
        });
        writeln!(f, "| `{}` | {} |", rule.id, cells.format(" | "))?;
    }
    writeln!(f, "\n| Column | Built with | Random cases | Seed |\n|---|---|--:|--:|")?;
    for Column { title, subject, version, seed, cases, .. } in columns {
        let tools = escaped(version.as_ref().unwrap_or(subject));
        writeln!(f, "| {} | {tools} | {cases} | {seed} |", escaped(title))?;
    }
    Ok(())
}

fn escaped(cell: &str) -> String {
    cell.replace('|', "\\|").replace('\n', " ")
}
