//! Which images are open, and since when.

use std::mem::replace;

use crate::scenario::program::{ImageId, Program};

pub(in crate::rules) struct Images {
    arrivals: Vec<Option<Arrival>>,
    /// For each batch, whether the launch or `dlopen` that brought it is still under way.
    loading: Vec<bool>,
    links_listed: Vec<bool>,
    reopened: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
pub(in crate::rules) struct Arrival {
    /// Images that load together share a batch. Later ones have higher numbers.
    pub(in crate::rules) batch: usize,
    /// How many steps `main` had begun.
    pub(in crate::rules) phase: usize,
}

impl Images {
    pub(super) fn new(program: &Program) -> Images {
        let count = program.images.len();
        Images {
            arrivals: vec![None; count],
            loading: Vec::new(),
            links_listed: vec![false; count],
            reopened: vec![None; count],
        }
    }

    pub(in crate::rules) fn arrival(&self, image: ImageId) -> Option<Arrival> {
        self.arrivals[image]
    }

    pub(in crate::rules) fn has_arrived(&self, image: ImageId) -> bool {
        self.arrivals[image].is_some()
    }

    /// Whether, before this line, a `dlopen` inside a `+load` opened or linked the image.
    pub(in crate::rules) fn was_opened_inside_load(&self, image: ImageId, line: usize) -> bool {
        self.reopened[image].is_some_and(|since| since <= line)
    }

    pub(super) fn is_loading(&self, image: ImageId) -> bool {
        self.arrivals[image].is_none_or(|arrival| self.loading[arrival.batch])
    }

    /// Opens a batch. Returns its number and the loader's list: the image, its direct links, then
    /// the links of each in turn.
    pub(super) fn open(
        &mut self,
        program: &Program,
        image: ImageId,
        phase: usize,
    ) -> (usize, Vec<ImageId>) {
        let arrival = Arrival { batch: self.loading.len(), phase };
        self.loading.push(true);
        let mut list = Vec::new();
        self.list(&[image], arrival, &mut list, program);
        (arrival.batch, list)
    }

    pub(super) fn finish_loading(&mut self, batch: usize) {
        self.loading[batch] = false;
    }

    pub(super) fn note_opened_inside_load(
        &mut self,
        program: &Program,
        image: ImageId,
        line: usize,
    ) {
        let mut unvisited = vec![image];
        while let Some(image) = unvisited.pop() {
            if self.reopened[image].is_none() {
                self.reopened[image] = Some(line);
                unvisited.extend(&program.images[image].links);
            }
        }
    }

    fn list(
        &mut self,
        siblings: &[ImageId],
        arrival: Arrival,
        list: &mut Vec<ImageId>,
        program: &Program,
    ) {
        for &image in siblings {
            if self.arrivals[image].is_none() {
                self.arrivals[image] = Some(arrival);
                list.push(image);
            }
        }
        for &image in siblings {
            if !replace(&mut self.links_listed[image], true) {
                crate::stack::with_room(|| {
                    self.list(&program.images[image].links, arrival, list, program)
                });
            }
        }
    }
}
