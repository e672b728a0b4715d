//! Running totals. Their size does not grow with the number of random cases.

use super::{Counterexample, Mismatch, Options, Origin, Pace};
use crate::rules::{self, RULES, Rule, Verdict};
use crate::scenario::Scenario;
use crate::subject::SubjectError;
use crate::trace::{Ending, Run};

/// Fewer time-outs than this are never a reason to give up.
const TOLERATED_TIME_OUTS: u64 = 4;

#[derive(Default)]
pub(super) struct Tally {
    /// In the order of [`RULES`], or empty before the first run.
    rules: Vec<RuleTally>,
    runs: u64,
    time_outs: u64,
    pub(super) unfinished: u64,
    pub(super) named: Vec<Origin>,
    pub(super) trimmed: Vec<Origin>,
    pub(super) refused: Vec<(Origin, String)>,
    pub(super) mismatches: Vec<Mismatch>,
    pub(super) pace: Pace,
}

#[derive(Default)]
pub(super) struct RuleTally {
    pub(super) exercised: u64,
    pub(super) violations: u64,
    pub(super) broken_in: Vec<Origin>,
    /// The cheapest place to start shrinking. Of equals, the first.
    pub(super) smallest: Option<Box<Counterexample>>,
}

impl Tally {
    pub(super) fn add(
        &mut self,
        options: &Options,
        origin: &Origin,
        scenario: &Scenario,
        run: &Run,
    ) -> Result<(), SubjectError> {
        self.runs += 1;
        self.rules.resize_with(RULES.len(), RuleTally::default);
        for ((rule, verdict), tally) in
            rules::judge(scenario, run)?.into_iter().zip(&mut self.rules)
        {
            // Shrinking may have led it to faults that the baseline's own search never met.
            let is_for_another = matches!(origin, Origin::Baseline(id) if *id != rule.id);
            if options.selects(rule) && !is_for_another {
                tally.add(verdict, origin, scenario, run);
            }
        }
        if matches!(origin, Origin::Baseline(_)) {
            return Ok(());
        }
        self.unfinished += u64::from(run.ending != Ending::Completed);
        self.time_outs += u64::from(run.ending == Ending::TimedOut);
        if !matches!(origin, Origin::Random(_)) {
            self.named.push(origin.clone());
        }
        if let Some(expected) = scenario.expect.as_ref().filter(|_| options.compares_expect()) {
            let observed = run.trace.to_string();
            if observed != *expected {
                let (origin, expected) = (origin.clone(), expected.clone());
                self.mismatches.push(Mismatch { origin, expected, observed });
            }
        }
        Ok(())
    }

    /// Adds the totals of later scenarios.
    pub(super) fn merge(mut self, later: Tally) -> Tally {
        self.rules.resize_with(RULES.len(), RuleTally::default);
        self.rules.iter_mut().zip(later.rules).for_each(|(rule, later)| rule.merge(later));
        self.runs += later.runs;
        self.unfinished += later.unfinished;
        self.time_outs += later.time_outs;
        self.named.extend(later.named);
        self.trimmed.extend(later.trimmed);
        self.refused.extend(later.refused);
        self.mismatches.extend(later.mismatches);
        let Pace { programs, orders, .. } = &mut self.pace;
        for (total, (count, time)) in [(programs, later.pace.programs), (orders, later.pace.orders)]
        {
            *total = (total.0 + count, total.1 + time);
        }
        self
    }

    pub(super) fn mostly_hangs(&self) -> bool {
        self.time_outs > TOLERATED_TIME_OUTS.max(self.runs / 2)
    }

    pub(super) fn take(&mut self, rule: &Rule) -> RuleTally {
        let tally = RULES.iter().zip(&mut self.rules).find(|(candidate, _)| *candidate == rule);
        tally.map(|(_, tally)| std::mem::take(tally)).unwrap_or_default()
    }
}

impl RuleTally {
    fn add(&mut self, verdict: Verdict, origin: &Origin, scenario: &Scenario, run: &Run) {
        self.exercised += u64::from(verdict != Verdict::NotExercised);
        let Verdict::Broken(violation) = verdict else { return };
        self.violations += 1;
        if matches!(origin, Origin::Bundled(_) | Origin::Given(_)) {
            self.broken_in.push(origin.clone());
        }
        if self.is_smaller(scenario) {
            let (scenario, run, origin) = (scenario.bare(), run.clone(), origin.clone());
            self.smallest = Some(Box::new(Counterexample { scenario, run, violation, origin }));
        }
    }

    fn merge(&mut self, later: RuleTally) {
        self.exercised += later.exercised;
        self.violations += later.violations;
        self.broken_in.extend(later.broken_in);
        if later.smallest.as_ref().is_some_and(|found| self.is_smaller(&found.scenario)) {
            self.smallest = later.smallest;
        }
    }

    fn is_smaller(&self, scenario: &Scenario) -> bool {
        self.smallest.as_ref().is_none_or(|found| size(scenario) < size(&found.scenario))
    }
}

fn size(scenario: &Scenario) -> (usize, usize) {
    let methods: usize = scenario.units.iter().map(|unit| unit.methods.len()).sum();
    (scenario.units.len(), methods + scenario.steps().count())
}
