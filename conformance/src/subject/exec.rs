//! `exec:COMMAND`: a scenario on its standard input, a trace on its standard output.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::process::{self, Limits};
use super::{Reference, Subject, SubjectError};
use crate::scenario::{Feature, Scenario};
use crate::trace::{Ending, Run, Trace};

pub(crate) struct Exec {
    pub(crate) name: String,
    pub(crate) command: Vec<String>,
    pub(crate) timeout: Duration,
    pub(crate) lacks: Vec<Feature>,
    pub(crate) supports: Vec<Feature>,
    /// Some run is over, so the command is no longer new to the system.
    pub(crate) has_run: AtomicBool,
}

impl Subject for Exec {
    fn name(&self) -> &str {
        &self.name
    }

    fn run(&self, scenario: &Scenario) -> Result<Run, SubjectError> {
        let right = &Reference.trace(scenario)?;
        let limits = Limits { time: self.timeout, start_time: Duration::ZERO, right };
        // Without its `expect`, which would give the answer away.
        let input = || scenario.bare().to_string();
        let start = || process::trace(&mut process::command(&self.command), input(), limits);
        let (is_new, mut run) = (!self.has_run.load(Relaxed), start()?.0);
        // The first start of a new program can take seconds, as when macOS examines it.
        if is_new && run.ending == Ending::TimedOut && run.trace.lines.is_empty() {
            run = start()?.0;
        }
        self.has_run.store(true, Relaxed);
        tidy_indentation(&mut run.trace);
        Ok(run)
    }

    fn lacks(&self) -> &[Feature] {
        &self.lacks
    }

    fn supports(&self) -> &[Feature] {
        &self.supports
    }
}

/// Takes away a margin that all lines share, and reads a wider step than two spaces as one level.
/// A trace whose lines would still skip a level is left for the rules to judge.
fn tidy_indentation(trace: &mut Trace) {
    let depths = || trace.lines.iter().map(|line| line.depth);
    let Some(margin) = depths().next() else { return };
    let step = depths().find(|&depth| depth > margin).map_or(1, |depth| depth - margin);
    let is_regular = depths().zip(depths().skip(1)).all(|(above, depth)| {
        (margin..=above + step).contains(&depth) && (depth - margin).is_multiple_of(step)
    });
    if is_regular {
        trace.lines.iter_mut().for_each(|line| line.depth = (line.depth - margin) / step);
    }
}
