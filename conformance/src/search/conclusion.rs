//! What a report comes to. A pass means that all that was asked for ran, and was judged.

use super::Search;
use super::compare::Before;
use super::report::{ComparedWith, Report, Status};
use super::rule_set::RuleSet;
use super::run::Trial;
use crate::report::count;
use crate::trace::{Ending, Run};

/// Fewer new time-outs than this are never a reason to give up.
const TOLERATED_TIME_OUTS: u64 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Conclusion {
    Passed,
    /// Nothing is worse, but a baseline would excuse the return of a fault that has been mended.
    Improved,
    Failed,
    /// The job was not done, for this reason.
    Incomplete(String),
}

/// What was asked for, what ran, and what could be judged. The numbers are of programs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    /// Under a time limit, no number of random cases is asked for.
    asked: u64,
    /// The options named the rules, so each of them must be judged in full.
    names_its_rules: bool,
    ran: u64,
    pub(crate) crashed: u64,
    /// Those with lines to print. A program with none cannot show that a build works at all.
    had_to_print: u64,
    /// Of those, the ones that printed something and came to their end.
    worked: u64,
    /// The same on the other build, or in the baseline.
    worked_before: u64,
    new_time_outs: u64,
    /// Those that gave some rule more to decide than whether they crash.
    judged: u64,
    /// Those that stopped short, which no checked rule holds against them and no past excuses.
    unjudged: u64,
    pub(crate) was_interrupted: bool,
    pub(crate) has_unsaved_file: bool,
}

impl Tally {
    pub(super) fn new(search: &Search) -> Tally {
        let asked = search.programs().unwrap_or(search.cases.len() as u64);
        Tally { asked, names_its_rules: !search.options.rules.is_empty(), ..Tally::default() }
    }

    pub(super) fn count(&mut self, Trial { case, outcome, change }: &Trial) {
        let (is_new, is_worse) =
            (matches!(case.before, Before::Nothing), !change.faults.is_empty());
        let has_expect = case.scenario.expect.is_some();
        self.ran += 1;
        self.crashed += u64::from(!outcome.run.is_complete());
        if !(outcome.is_whole && outcome.run.trace.lines.is_empty()) {
            let works = |run: &Run| run.is_complete() && !run.trace.lines.is_empty();
            self.had_to_print += 1;
            self.worked += u64::from(works(&outcome.run));
            self.worked_before += u64::from(!matches!(&case.before, Before::Run(it) if !works(it)));
        }
        self.new_time_outs +=
            u64::from(outcome.run.ending == Ending::TimedOut && (is_new || is_worse));
        self.judged += u64::from(outcome.exercised != RuleSet::RUNS_TO_COMPLETION || has_expect);
        self.unjudged += u64::from(!outcome.is_whole && is_new && !is_worse);
    }

    pub(crate) fn mostly_hangs(&self) -> bool {
        self.new_time_outs > TOLERATED_TIME_OUTS.max(self.ran / 2)
    }
}

impl Report {
    /// Whether every scenario ran and was judged, and none broke a rule or its `expect`. Each rule
    /// that the options name must also have had something to decide.
    pub fn passed(&self) -> bool {
        self.conclusion() == Conclusion::Passed
    }

    pub(crate) fn conclusion(&self) -> Conclusion {
        let Tally { was_interrupted, has_unsaved_file, .. } = &self.tally;
        let is_worse = !self.regressed.is_empty() || !self.mismatches.is_empty();
        // A failure stands even if the rest of the run says nothing.
        let can_fail = is_worse && !was_interrupted && self.refused.is_empty();
        if let Some(why) = self.why_incomplete().filter(|_| !can_fail || *has_unsaved_file) {
            Conclusion::Incomplete(why)
        } else if *has_unsaved_file {
            Conclusion::Incomplete("A file could not be written.".into())
        } else if is_worse {
            Conclusion::Failed
        } else if self.compared_with == Some(ComparedWith::Baseline) && self.mended() > 0 {
            Conclusion::Improved
        } else {
            Conclusion::Passed
        }
    }

    /// How many programs broke a rule before, and now keep them all.
    pub(crate) fn mended(&self) -> usize {
        self.changes.iter().filter(|(_, change)| change.is_mended).count()
    }

    /// Why the run says less of the subject than was asked, if it does.
    pub(crate) fn why_incomplete(&self) -> Option<String> {
        let tally = &self.tally;
        let mut named = self.rules.iter().filter(|_| tally.names_its_rules);
        let unchecked = named.find(|it| !matches!(it.status, Status::Held | Status::Broken));
        Some(if tally.was_interrupted {
            "The search was interrupted.".into()
        } else if !self.refused.is_empty() {
            format!("{} could not be checked.", count(self.refused.len(), "scenario"))
        } else if tally.ran < tally.asked {
            format!("Only {} of {} ran.", tally.ran, count(tally.asked, "program"))
        } else if self.rules.is_empty() {
            "No rule was selected.".into()
        } else if tally.had_to_print > 0 && tally.worked == 0 {
            "No run came to its end with a trace.".into()
        } else if tally.had_to_print > 0 && tally.worked_before == 0 {
            "No run of the other build came to its end with a trace.".into()
        } else if tally.judged == 0 {
            "No program gave the rules anything to decide.".into()
        } else if let Some(it) = unchecked.filter(|it| it.status == Status::Unsupported) {
            format!("{} needs a feature that is not supported.", it.rule.id)
        } else if let Some(it) = unchecked {
            format!("No run gave {} anything to decide.", it.rule.id)
        } else if tally.unjudged > 0 {
            format!(
                "{} of {} crashed or stopped short, and so could not be judged to the end. Check \
                without --rule to see why.",
                tally.unjudged,
                count(tally.ran, "program")
            )
        } else {
            return None;
        })
    }
}
