//! How one program fared on one subject.

use std::cmp::Ordering;

use super::rule_set::RuleSet;
use crate::rules::{self, Judgement, Reading, Rule, Violation};
use crate::scenario::{Scenario, ScenarioError, Sign};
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
    step_starts: Vec<usize>,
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
        let violations = self.judgements.iter().flat_map(|it| &it.violations);
        violations.filter(|it| it.lines.is_empty()).count()
    }

    /// The lines that call a `+load` or a constructor, with their numbers.
    pub(super) fn calls(&self) -> impl Iterator<Item = (usize, &Event)> {
        let events = self.run.trace.lines.iter().map(|line| &line.event);
        events.enumerate().filter(|(_, event)| match event {
            Event::Enter { implementation: it, receiver: None } => {
                it.sign == Sign::Class && it.selector == "load"
            }
            _ => matches!(event, Event::Constructor(_)),
        })
    }

    /// Whether this trace follows the program further than another does, or less far.
    pub(super) fn compare_reach(&self, other: &Outcome) -> Ordering {
        if self.is_whole || other.is_whole {
            return self.is_whole.cmp(&other.is_whole);
        }
        let (own, others) = (self.last_step(), other.last_step());
        // A fix may add or remove lines on the way to a crash that stays where it was.
        let is_same_place =
            own.last() == others.last() && !own.starts_with(others) && !others.starts_with(own);
        let within_step =
            if is_same_place { Ordering::Equal } else { own.len().cmp(&others.len()) };
        self.step_starts.len().cmp(&other.step_starts.len()).then(within_step)
    }

    /// How many lines of this trace lie within the reach of a shorter one.
    pub(super) fn lines_within(&self, shorter: &Outcome) -> usize {
        let step = shorter.step_starts.len() - 1;
        let end = self.step_starts.get(step + 1).copied().unwrap_or(self.run.trace.lines.len());
        end.min(self.step_starts[step] + shorter.last_step().len())
    }

    /// What the rules would know if the run had stopped after this many lines.
    pub(super) fn cut(&self, scenario: &Scenario, lines: usize) -> Result<Outcome, ScenarioError> {
        let trace = Trace { lines: self.run.trace.lines.iter().take(lines).cloned().collect() };
        let cut = Outcome::of(scenario, Run::new(trace, Ending::TimedOut))?;
        let [broken, exercised] =
            [cut.broken, cut.exercised].map(|it| it - RuleSet::RUNS_TO_COMPLETION);
        Ok(Outcome { broken, exercised, ..cut })
    }

    fn last_step(&self) -> &[Line] {
        &self.run.trace.lines[self.step_starts[self.step_starts.len() - 1]..]
    }
}
