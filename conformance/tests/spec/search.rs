//! What `check` promises about its own work.

use std::sync::atomic::{AtomicUsize, Ordering};

use objc_conform::scenario::{Feature, Scenario};
use objc_conform::subject::{Reference, Subject, SubjectError};
use objc_conform::trace::Run;
use objc_conform::{Options, Report, Status, check, rules};

/// Links in reverse, and counts its runs.
#[derive(Default)]
struct Backwards {
    runs: AtomicUsize,
    lacks: Vec<Feature>,
}

impl Subject for Backwards {
    fn name(&self) -> &str {
        "backwards"
    }

    fn run(&self, scenario: &Scenario) -> Result<Run, SubjectError> {
        assert!(!scenario.steps().any(|step| step.needs_any(&self.lacks)));
        self.runs.fetch_add(1, Ordering::Relaxed);
        let mut scenario = scenario.clone();
        scenario.units.reverse();
        Reference.run(&scenario)
    }

    fn lacks(&self) -> &[Feature] {
        &self.lacks
    }
}

fn search(subject: &Backwards, adjust: impl FnOnce(&mut Options)) -> Report {
    let mut options = Options::default();
    (options.bundled, options.cases) = (false, 200);
    adjust(&mut options);
    check(subject, &options).unwrap()
}

#[test]
fn report_is_the_same_whatever_the_number_of_jobs() {
    let [one, seven] = [1, 7].map(|jobs| search(&Backwards::default(), |it| it.jobs = jobs));
    assert!(!one.passed());
    assert_eq!(one.to_string(), seven.to_string());
}

#[test]
fn shrinking_stays_within_its_runs_for_each_rule() {
    let subject = Backwards::default();
    let report = search(&subject, |options| options.shrink_runs = 3);
    let shrinking = subject.runs.into_inner() - 200;
    assert!((1..=3 * report.broken().count()).contains(&shrinking), "{shrinking}");
}

#[test]
fn each_counterexample_breaks_its_own_rule_and_only_on_the_subject() {
    let subject = Backwards::default();
    let report = search(&subject, |_| {});
    assert!(report.broken().count() > 1);
    for result in report.broken() {
        let scenario = &result.counterexample.as_ref().unwrap().scenario;
        let verdict = |run: Run| result.rule.judge(scenario, &run).unwrap();
        assert!(verdict(subject.run(scenario).unwrap()).violation().is_some());
        assert!(verdict(Reference.run(scenario).unwrap()).violation().is_none());
    }
}

#[test]
fn recursing_for_ever_where_the_reference_ends_breaks_a_rule_and_not_the_search() {
    let report = search(&Backwards::default(), |options| {
        (options.bundled, options.cases) = (true, 0);
        options.rules.extend(rules::find("runs-to-completion"));
    });
    assert_eq!(report.rules[0].status, Status::Broken);
    assert!(report.to_string().contains("1,000 levels of nesting"), "{report}");
}

#[test]
fn what_a_subject_lacks_is_unsupported_and_not_held() {
    let subject = Backwards { lacks: vec![Feature::Exchange], ..Backwards::default() };
    let report = search(&subject, |options| {
        options.bundled = true;
        options.rules.extend(rules::find("exchange-swaps-implementations"));
    });
    assert_eq!(report.rules[0].status, Status::Unsupported);
}
