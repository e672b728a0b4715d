//! `check --json`. It has no timings, so one seed always gives the same text.

use serde_json::{Value, json};

use super::comparison::programs;
use super::failure::Replay;
use crate::search::compare::Change;
use crate::search::conclusion::Conclusion;
use crate::search::report::ComparedWith;
use crate::search::rule_set::RuleSet;
use crate::search::{Counterexample, Report, RuleResult};

pub(crate) fn check(report: &Report, replay: &Replay) -> Value {
    let compared = report.compared_with.as_ref();
    let has_baseline = compared == Some(&ComparedWith::Baseline);
    let findings = Value::from_iter(report.findings.iter().map(|it| finding(it, replay)));
    let inconclusive =
        if let Conclusion::Incomplete(why) = report.conclusion() { Some(why) } else { None };
    let mismatches = report.mismatches.iter();
    let mismatches =
        mismatches.map(|it| json!({"scenario": it.origin.to_string(), "diff": it.diff()}));
    let errors = report.refused.iter();
    let errors = errors.map(|(origin, why)| json!({"scenario": origin.to_string(), "error": why}));
    let differences =
        report.changes.iter().filter_map(|(origin, change)| match change.faults.first() {
            Some((rule, _)) => Some(format!("{origin} has regressed on {}", rule.id)),
            None => change.is_mended.then(|| format!("{origin} now keeps every rule")),
        });
    json!({
        "subject": report.subject,
        "version": report.version,
        "seed": report.seed,
        "cases": report.cases,
        "scenarios": report.named.len(),
        "level": report.level.to_string(),
        "passed": report.passed(),
        "unfinished_runs": report.tally.crashed,
        "stopped_early": report.tally.mostly_hangs(),
        "rules": Value::from_iter(report.rules.iter().map(|it| rule(it, has_baseline && report.is_known(it)))),
        "mismatches": Value::from_iter(mismatches),
        "errors": Value::from_iter(errors),
        "trimmed_scenarios": texts(&report.trimmed),
        "baseline_differences": has_baseline.then(|| Value::from_iter(differences)),
        "orders": report.orders,
        "features": Value::from_iter(report.features.iter().map(|it| it.keyword())),
        "interrupted": report.tally.was_interrupted,
        "inconclusive": inconclusive,
        "findings": findings,
        "against": if let Some(ComparedWith::Build(name)) = compared { Some(name) } else { None },
        "regressions": compared.map(|_| &findings),
        "regressed": compared.map(|_| by_rule(report, Change::regressed)),
        "improved": compared.map(|_| by_rule(report, |change| change.improved)),
        "not_compared": compared.map(|_| report.newer.len() + report.refused.len()),
    })
}

fn rule(result: &RuleResult, in_baseline: bool) -> Value {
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
        "in_baseline": in_baseline,
        "follows_from": result.follows_from.map(|rule| rule.id),
    })
}

fn finding(found: &Counterexample, replay: &Replay) -> Value {
    json!({
        "rule": found.rule.id,
        "level": found.rule.level.to_string(),
        "also_breaks": Value::from_iter(found.also_breaks.iter().map(|it| it.id)),
        "origin": found.origin.to_string(),
        "shrunk": found.is_shrunk,
        "repeated": found.repeated,
        "scenario": found.scenario.to_string(),
        "trace": found.run.trace.to_string(),
        "trace_before": found.before.as_ref().map(|it| it.trace.to_string()),
        "fault": found.violation.detail,
        "stderr": found.run.stderr,
        "replay": replay.of(found),
    })
}

/// An object with the programs of each rule.
fn by_rule(report: &Report, rules: fn(&Change) -> RuleSet) -> Value {
    programs(report, rules).map(|(rule, programs)| (rule.id, texts(&programs))).collect()
}

fn texts(items: &[impl ToString]) -> Value {
    items.iter().map(ToString::to_string).collect()
}
