//! How one program fared on one subject.

use super::rule_set::RuleSet;
use crate::rules::{self, Judgement, Reading, Rule, Violation};
use crate::scenario::{Scenario, ScenarioError};
use crate::trace::{Ending, Event, Line, Run, Trace};

/// A run, and what today's rules make of it.
#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub(crate) run: Run,
    /// The trace follows the program to its end. A crash, a silence or a wrong step of `main`
    /// stops it short, and what lies past that place has not been judged.
    pub(crate) is_whole: bool,
    pub(crate) broken: RuleSet,
    pub(crate) exercised: RuleSet,
    judgements: Vec<Judgement>,
    /// The first line of the launch, and of each step of `main` that the trace follows.
    pub(super) step_starts: Vec<usize>,
}

/// Where a violation is, in terms that hold for any trace of the program.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Place<'a> {
    /// In the launch, or in a step of `main`.
    Step(usize),
    /// A line that never came has no place in the trace, so it is known by what is said of it.
    Missing(&'a str),
}

impl Outcome {
    pub(crate) fn of(scenario: &Scenario, run: Run) -> Result<Outcome, ScenarioError> {
        let Reading { judgements, is_whole } = rules::read(scenario, &run)?;
        let printed = run.trace.lines.iter().enumerate().filter_map(|(index, line)| match line {
            Line { depth: 0, event: Event::Step(step) } => Some((index, step)),
            _ => None,
        });
        let followed = printed.zip(&scenario.main).take_while(|((_, step), due)| step == due);
        Ok(Outcome {
            step_starts: [0].into_iter().chain(followed.map(|((index, _), _)| index)).collect(),
            broken: RuleSet::matching(|rule| !judgements[rule.index()].violations.is_empty()),
            exercised: RuleSet::matching(|rule| judgements[rule.index()].is_exercised),
            run,
            is_whole,
            judgements,
        })
    }

    pub(crate) fn judgement(&self, rule: &Rule) -> &Judgement {
        &self.judgements[rule.index()]
    }

    pub(super) fn place_of<'a>(&self, violation: &'a Violation) -> Place<'a> {
        match violation.first_line() {
            Some(line) => Place::Step(self.step_starts.partition_point(|&start| start <= line)),
            None => Place::Missing(&violation.detail),
        }
    }

    /// How many violations are about a line that never came.
    pub(super) fn missing_calls(&self) -> usize {
        self.violations().filter(|it| it.lines.is_empty()).count()
    }

    /// Whether some rule, other than that on crashes, finds fault with this line.
    pub(super) fn accuses(&self, line: usize) -> bool {
        self.violations().any(|it| it.lines.contains(&line))
    }

    fn violations(&self) -> impl Iterator<Item = &Violation> {
        let rules = (self.broken - RuleSet::RUNS_TO_COMPLETION).rules();
        rules.flat_map(|rule| &self.judgement(rule).violations)
    }

    /// The lines that call a `+load` or a constructor, with their numbers.
    pub(super) fn calls(&self) -> impl Iterator<Item = (usize, &Event)> {
        let events = self.run.trace.lines.iter().map(|line| &line.event);
        events.enumerate().filter(|(_, event)| event.is_startup_call())
    }

    /// What the rules would know if the run had been stopped after this many lines.
    pub(super) fn cut(&self, scenario: &Scenario, lines: usize) -> Result<Outcome, ScenarioError> {
        if self.is_whole && lines > self.run.trace.lines.len() {
            return Ok(self.clone());
        }
        let trace = Trace { lines: self.run.trace.lines.iter().take(lines).cloned().collect() };
        let cut = Outcome::of(scenario, Run::new(trace, Ending::TimedOut))?;
        let [broken, exercised] =
            [cut.broken, cut.exercised].map(|it| it - RuleSet::RUNS_TO_COMPLETION);
        Ok(Outcome { broken, exercised, ..cut })
    }
}
