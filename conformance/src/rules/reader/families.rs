//! Marks that a class passes on to all its subclasses, found without climbing.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::scenario::Sign;
use crate::scenario::program::{ClassId, Program, ROOT_CLASS, SelId, Target};

/// The highest marked classes of each selector and side, by their places among the classes top down.
#[derive(Default)]
pub(super) struct Families(BTreeMap<(SelId, Sign, usize), ClassId>);

impl Families {
    pub fn mark(&mut self, program: &Program, it: Target) {
        if self.head(program, it).is_none() {
            let Range { start, end } = program.classes[it.class].family;
            self.0.extract_if(key(it, start)..key(it, end), |_, _| true).for_each(drop);
            self.0.insert(key(it, start), it.class);
        }
    }

    /// The places of an unmarked class's family, up to the first subclass that is marked.
    pub fn unmarked(&self, program: &Program, it: Target) -> Range<usize> {
        let Range { start, end } = program.classes[it.class].family;
        start..self.0.range(key(it, start + 1)..key(it, end)).next().map_or(end, |(key, _)| key.2)
    }

    /// The highest marked place on the way up from this one.
    pub fn head(&self, program: &Program, start: Target) -> Option<Target> {
        let on_side = |it: Target| {
            let place = program.classes[it.class].family.start;
            let (_, &class) = self.0.range(key(it, 0)..=key(it, place)).next_back()?;
            program.is_kind_of(it.class, class).then_some(Target { class, ..it })
        };
        on_side(Target { sign: Sign::Instance, class: ROOT_CLASS, ..start }).or(on_side(start))
    }
}

fn key(target: Target, place: usize) -> (SelId, Sign, usize) {
    (target.selector, target.sign, place)
}
