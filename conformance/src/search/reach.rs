//! How far two runs of one program both go, where one of them stops short.
//!
//! Counting lines would not do, since mending a fault adds or removes some. So within a step of
//! `main` the two traces are aligned by what each line is about.

use std::cmp::Ordering;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outcome::Outcome;
use crate::scenario::{MethodRef, Name, Sign};
use crate::trace::{Event, Line};

/// A line's depth, what it is about, and how many such lines of its step came before it.
type Landmark = ((usize, Event), usize);

impl Outcome {
    /// Whether this trace follows the program further than another does, or less far.
    pub(super) fn compare_reach(&self, other: &Outcome) -> Ordering {
        if self.is_whole || other.is_whole {
            return self.is_whole.cmp(&other.is_whole);
        }
        let [own, others] = [self, other].map(|it| landmarks(it.lines_of(it.last_step())));
        let gets_to_end_of = |a: &[_], b: &[_]| b.last().is_none_or(|last| a.contains(last));
        let within_step = match (gets_to_end_of(&own, &others), gets_to_end_of(&others, &own)) {
            _ if own.last() == others.last() => Ordering::Equal,
            (true, false) => Ordering::Greater,
            (false, true) => Ordering::Less,
            _ => own.len().cmp(&others.len()),
        };
        self.last_step().cmp(&other.last_step()).then(within_step)
    }

    /// How many lines of this trace lie within the reach of a shorter one.
    pub(super) fn lines_within(&self, shorter: &Outcome) -> usize {
        let step = shorter.last_step();
        // What comes after a wrong step of `main` was never read.
        let read = shorter.lines_of(step).iter().enumerate().take_while(|(index, line)| {
            (*index == 0 && step > 0) || !matches!(line.event, Event::Step(_))
        });
        let (own, theirs) = (landmarks(self.lines_of(step)), landmarks(read.map(|it| it.1)));
        let [in_own, in_theirs] = [&own, &theirs].map(FxHashSet::from_iter);
        let past_shared = own.iter().rposition(|it| in_theirs.contains(it)).map_or(0, |it| it + 1);
        // The shorter trace may end in lines that have changed, or that are gone. If they begin with
        // a right answer, it takes the next step's line to show that this one is missing.
        let unshared = theirs.iter().rev().take_while(|it| !in_own.contains(it)).count();
        let first = shorter.step_starts[step] + theirs.len() - unshared;
        let is_answer = |line: &Line| !line.event.is_startup_call();
        let was_right =
            shorter.run.trace.lines.get(first).is_some_and(is_answer) && !shorter.accuses(first);
        self.step_starts[step] + (past_shared + unshared).min(own.len() + usize::from(was_right))
    }

    fn last_step(&self) -> usize {
        self.step_starts.len() - 1
    }

    fn lines_of(&self, step: usize) -> &[Line] {
        let lines = &self.run.trace.lines;
        &lines[self.step_starts[step]..*self.step_starts.get(step + 1).unwrap_or(&lines.len())]
    }
}

/// An answer is about its receiver's class and its selector, whichever method gave it.
fn landmarks<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Vec<Landmark> {
    let message = |class: &Name, selector: &Name| {
        Event::Unrecognized(MethodRef::new(Sign::Class, class.clone(), selector.clone()))
    };
    let mut counts = FxHashMap::default();
    let landmarks = lines.into_iter().map(|Line { depth, event }| {
        let topic = match event {
            Event::Enter { implementation: it, receiver } if !event.is_startup_call() => {
                message(receiver.as_ref().unwrap_or(&it.class), &it.selector)
            }
            Event::Unrecognized(it) => message(&it.class, &it.selector),
            _ => event.clone(),
        };
        let earlier = counts.entry((*depth, topic.clone())).and_modify(|it| *it += 1).or_insert(0);
        ((*depth, topic), *earlier)
    });
    landmarks.collect()
}
