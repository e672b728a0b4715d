//! `check --json`. It has no timings, so one seed always gives the same text.

use serde_json::{Value, json};

use super::failure;
use crate::search::{Report, RuleResult};

pub(crate) fn check(report: &Report) -> Value {
    let mismatches = report.mismatches.iter().map(|mismatch| {
        json!({"scenario": mismatch.origin.to_string(), "diff": failure::diff(mismatch)})
    });
    let errors = report
        .refused
        .iter()
        .map(|(origin, error)| json!({"scenario": origin.to_string(), "error": error}));
    json!({
        "subject": report.subject,
        "version": report.version,
        "seed": report.seed,
        "cases": report.cases,
        "scenarios": report.named.len(),
        "level": report.level.to_string(),
        "passed": report.passed(),
        "unfinished_runs": report.unfinished,
        "stopped_early": report.gave_up,
        "rules": Value::from_iter(report.rules.iter().map(rule)),
        "mismatches": Value::from_iter(mismatches),
        "errors": Value::from_iter(errors),
        "trimmed_scenarios": texts(&report.trimmed),
        "baseline_differences": report.surprises.as_deref().map(texts),
    })
}

fn rule(result: &RuleResult) -> Value {
    let found = result.counterexample.as_ref();
    json!({
        "id": result.rule.id,
        "level": result.rule.level.to_string(),
        "status": result.status,
        "exercised": result.exercised,
        "violations": result.violations,
        "counterexample": found.map(|found| found.scenario.to_string()),
        "trace": found.map(|found| found.run.trace.to_string()),
        "fault": found.map(|found| &found.violation.detail),
        "stderr": found.map(|found| &found.run.stderr),
        "broken_by": texts(&result.broken_in),
        "in_baseline": result.known,
    })
}

fn texts(items: &[impl ToString]) -> Value {
    items.iter().map(ToString::to_string).collect()
}
