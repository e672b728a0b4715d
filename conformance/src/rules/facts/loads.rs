//! The runtime's calls of `+load`, and the turn that each was queued for.

use std::collections::VecDeque;
use std::mem::replace;

use rustc_hash::FxHashMap;

use super::labels::{Label, Labels};
use crate::scenario::program::{ClassId, ImageId, Program, UnitId};

pub(in crate::rules) struct Loads {
    /// In the order of the trace.
    pub(in crate::rules) calls: Vec<LoadCall>,
    /// Lines where the runtime called a `+load` again, or one that was not loaded.
    pub(in crate::rules) surplus: Vec<usize>,
    first_calls: Vec<Option<usize>>,
    /// For each label, how many units that bear it are loaded and not yet called.
    awaited: Vec<usize>,
    queued: FxHashMap<Label, VecDeque<(UnitId, Turn)>>,
    scheduled: Vec<bool>,
    entered: Vec<bool>,
    /// The walk that starts images: each image on its path, and which of its links is next.
    path: Vec<(ImageId, usize)>,
    /// The turn of the `+load` on the stack.
    running: Option<Turn>,
    window: Window,
    last_round: usize,
    next_rank: usize,
}

/// A launch or `dlopen` outside any `+load`, during which the `+load`s that it brings are due.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Window {
    batch: usize,
    /// The part of the path that belongs to outer windows.
    path_base: usize,
}

/// The first call of one unit's `+load`.
pub(in crate::rules) struct LoadCall {
    pub(in crate::rules) unit: UnitId,
    pub(in crate::rules) line: usize,
    pub(in crate::rules) receiver: Option<ClassId>,
    pub(in crate::rules) turn: Turn,
    /// How many steps `main` had begun, counting the gap before a step as part of it.
    pub(in crate::rules) phase: usize,
    /// It was called by the outermost launch or `dlopen`, while that was under way.
    pub(in crate::rules) in_window: bool,
}

/// Where a `+load` stands in the queue.
#[derive(Clone, Copy, Default)]
pub(in crate::rules) struct Turn {
    /// The image whose start queued it.
    pub(in crate::rules) starter: ImageId,
    /// A `dlopen` inside a `+load` started that image.
    pub(in crate::rules) deferred: bool,
    /// The pass of the outer loop that takes it.
    pub(in crate::rules) round: usize,
    pub(in crate::rules) is_category: bool,
    /// The order of queueing.
    pub(in crate::rules) rank: usize,
    window: Window,
}

impl Loads {
    pub(super) fn new(program: &Program) -> Loads {
        Loads {
            calls: Vec::new(),
            surplus: Vec::new(),
            first_calls: vec![None; program.units.len()],
            awaited: vec![0; program.imps.len()],
            queued: FxHashMap::default(),
            scheduled: vec![false; program.classes.len()],
            entered: vec![false; program.images.len()],
            path: Vec::new(),
            running: None,
            window: Window::default(),
            last_round: 0,
            next_rank: 0,
        }
    }

    pub(in crate::rules) fn first_call(&self, unit: UnitId) -> Option<&LoadCall> {
        self.first_calls[unit].map(|index| &self.calls[index])
    }

    pub(super) fn await_call(&mut self, label: Label) {
        self.awaited[label] += 1;
    }

    pub(super) fn awaits(&self, label: Label) -> bool {
        self.awaited[label] > 0
    }

    pub(super) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Sets the `+load` on the stack, and returns the one before.
    pub(super) fn set_running(&mut self, turn: Option<Turn>) -> Option<Turn> {
        replace(&mut self.running, turn)
    }

    /// Starts an image from inside a `+load`, which only queues.
    pub(super) fn start_deferred(&mut self, program: &Program, labels: &Labels, image: ImageId) {
        let base = self.path.len();
        self.enter(image);
        while self.start_next(program, labels, base, self.running) {}
    }

    /// Begins a walk that advances only as far as the trace shows, since a `+load` may start
    /// images that the walk has yet to reach. Returns the new window and the outer one.
    pub(super) fn open_window(&mut self, image: ImageId, batch: usize) -> (Window, Window) {
        let window = Window { batch, path_base: self.path.len() };
        self.enter(image);
        (window, replace(&mut self.window, window))
    }

    pub(super) fn close_window(&mut self, program: &Program, labels: &Labels, outer: Window) {
        while self.start_next(program, labels, self.window.path_base, None) {}
        self.window = outer;
    }

    /// Records a call from `window`, or from nowhere that `+load`s are due. Returns which of the
    /// label's units it was, unless it was surplus.
    pub(super) fn record(
        &mut self,
        program: &Program,
        labels: &Labels,
        label: Label,
        sighting: Sighting,
    ) -> Option<(UnitId, Turn)> {
        let Sighting { line, receiver, phase, window } = sighting;
        let Some((unit, turn)) = self.dequeue(program, labels, label) else {
            self.surplus.push(line);
            return None;
        };
        self.awaited[label] -= 1;
        self.first_calls[unit] = Some(self.calls.len());
        self.calls.push(LoadCall {
            unit,
            line,
            receiver,
            turn,
            phase,
            in_window: window == Some(turn.window),
        });
        Some((unit, turn))
    }

    fn dequeue(
        &mut self,
        program: &Program,
        labels: &Labels,
        label: Label,
    ) -> Option<(UnitId, Turn)> {
        loop {
            let next = self.queued.get_mut(&label).and_then(VecDeque::pop_front);
            if next.is_some()
                || !self.awaits(label)
                || !self.start_next(program, labels, self.window.path_base, None)
            {
                return next;
            }
        }
    }

    fn enter(&mut self, image: ImageId) {
        if !replace(&mut self.entered[image], true) {
            self.path.push((image, 0));
        }
    }

    /// Walks on to the next image whose links have all started, and queues its `+load`s.
    fn start_next(
        &mut self,
        program: &Program,
        labels: &Labels,
        base: usize,
        opener: Option<Turn>,
    ) -> bool {
        while let Some((image, index)) = self.path[base..].last_mut() {
            let (image, link) = (*image, program.images[*image].links.get(*index));
            *index += 1;
            if let Some(&link) = link {
                self.enter(link);
            } else {
                self.path.pop();
                self.queue_image(program, labels, image, opener);
                return true;
            }
        }
        false
    }

    fn queue_image(
        &mut self,
        program: &Program,
        labels: &Labels,
        image: ImageId,
        opener: Option<Turn>,
    ) {
        // A round takes classes until none is left, and then only the categories queued so far.
        let round =
            opener.map_or(self.last_round + 1, |turn| turn.round + usize::from(turn.is_category));
        self.last_round = self.last_round.max(round);
        let turn = Turn {
            starter: image,
            deferred: opener.is_some(),
            round,
            window: self.window,
            ..Turn::default()
        };

        for &unit in &program.images[image].units {
            let compiled = &program.units[unit];
            if compiled.is_category() {
                self.queue(program, labels, unit, Turn { is_category: true, ..turn });
            } else if compiled.load.is_some() {
                let ancestry = program.ancestry(compiled.class);
                let chain: Vec<ClassId> = ancestry
                    .take_while(|&class| !replace(&mut self.scheduled[class], true))
                    .collect();
                for class in chain.into_iter().rev() {
                    self.queue(program, labels, program.classes[class].unit, turn);
                }
            }
        }
    }

    fn queue(&mut self, program: &Program, labels: &Labels, unit: UnitId, turn: Turn) {
        if let Some(load) = program.units[unit].load {
            self.next_rank += 1;
            self.queued
                .entry(labels.of(load))
                .or_default()
                .push_back((unit, Turn { rank: self.next_rank, ..turn }));
        }
    }
}

/// Where in the trace a `+load` was called.
pub(super) struct Sighting {
    pub(super) line: usize,
    pub(super) receiver: Option<ClassId>,
    pub(super) phase: usize,
    pub(super) window: Option<Window>,
}
