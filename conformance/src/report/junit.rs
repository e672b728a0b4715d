//! `check --junit`: a test case for each rule, for a CI page to list.

use std::fmt;

use anstream::adapter::strip_str;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::comparison::save_again;
use super::failure::{self, Replay};
use crate::search::conclusion::Conclusion;
use crate::search::{Report, RuleResult, Status};

/// It has a failure or an error exactly when the check has not passed.
pub(crate) fn check(report: &Report, replay: &Replay) -> anyhow::Result<String> {
    let mut suite = TestSuite::new(&report.subject);
    let mut add = |class: &str, name: &str, status| {
        suite.add_test_case(case(class, name, status));
    };
    for result in &report.rules {
        add(&result.rule.level.to_string(), result.rule.id, status(result, report, replay));
    }
    // To get less far is a regression, whichever rules are checked.
    for found in report
        .findings
        .iter()
        .filter(|it| !report.rules.iter().any(|result| result.rule == it.rule))
    {
        let status = not_passed(NonSuccessKind::Failure, &found.violation.detail, "");
        add(&found.rule.level.to_string(), found.rule.id, status);
    }
    for mismatch in &report.mismatches {
        let status = not_passed(NonSuccessKind::Failure, "The trace differs.", &mismatch.diff());
        add("expect", &mismatch.origin.to_string(), status);
    }
    for (origin, why) in &report.refused {
        add("scenario", &origin.to_string(), not_passed(NonSuccessKind::Error, why, ""));
    }
    match report.conclusion() {
        Conclusion::Incomplete(why) => {
            add("check", "complete", not_passed(NonSuccessKind::Error, &why, ""))
        }
        Conclusion::Improved => {
            add("check", "baseline", not_passed(NonSuccessKind::Failure, &save_again(report), ""))
        }
        Conclusion::Passed | Conclusion::Failed => {}
    }
    xml(suite)
}

/// For a check that an error ended before it had any result.
pub(crate) fn not_run(error: &anyhow::Error) -> anyhow::Result<String> {
    let status = not_passed(NonSuccessKind::Error, &format!("{error:#}"), "");
    let mut suite = TestSuite::new("objc-conform");
    suite.add_test_case(case("check", "complete", status));
    xml(suite)
}

fn case(class: &str, name: &str, status: TestCaseStatus) -> TestCase {
    TestCase::new(name, status).set_classname(class).clone()
}

fn xml(suite: TestSuite) -> anyhow::Result<String> {
    Ok(quick_junit::Report::new("objc-conform").add_test_suite(suite).to_string()?)
}

fn status(result: &RuleResult, report: &Report, replay: &Replay) -> TestCaseStatus {
    let Some(example) = result.counterexample.as_ref().filter(|_| !report.is_known(result)) else {
        if result.status == Status::Held {
            return TestCaseStatus::success();
        }
        let remark = if report.is_known(result) { ", as before" } else { "" };
        return TestCaseStatus::skipped().set_message(format!("{}{remark}", result.status)).clone();
    };
    let mut shown: Vec<_> = report.findings.iter().filter(|it| it.rule == result.rule).collect();
    shown.extend(shown.is_empty().then_some(example));
    let text = fmt::from_fn(|f| {
        shown.iter().try_for_each(|it| failure::in_full(f, it, report, Some(replay)))
    });
    let text = strip_str(&text.to_string()).to_string();
    not_passed(NonSuccessKind::Failure, &example.violation.detail, &text)
}

fn not_passed(kind: NonSuccessKind, message: &str, text: &str) -> TestCaseStatus {
    TestCaseStatus::non_success(kind).set_message(message).set_description(text).clone()
}
