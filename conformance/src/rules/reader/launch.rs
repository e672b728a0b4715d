//! Reading a launch or a `dlopen`: its `+load`s and its constructors.

use std::mem::replace;
use std::rc::Rc;

use super::images::Callee;
use super::{Frame, Read, Reader};
use crate::rules::observations::{Call, Loaded, NEVER, Open, Start};
use crate::scenario::program::{ClassId, ImageId};
use crate::scenario::{List, Sign};
use crate::trace::Event;

impl<'a> Reader<'a> {
    pub(super) fn open(&mut self, image: ImageId, frame: Frame) -> Read {
        let (open, began) = (self.seen.opens.len(), self.now());
        let (main_step, inside_load) = (self.seen.main_steps_begun, self.running_load);
        self.seen.opens.push(Open { main_step, inside_load, began, returned: NEVER });
        let loaders_list = self.images.open(image, &mut self.seen, &self.names);
        self.changes += loaders_list.len();
        self.load_units(&loaders_list, open);

        loop {
            self.read_resumed(frame)?;
            let Some(event) = self.peek(frame.depth)? else { break };
            let entered = self.names.entered(event);
            let load = entered.filter(|it| it.is_load()).map(|it| Callee::Load(it.unit));
            let callee = load.or(self.names.constructed(event).map(Callee::Constructor));
            match callee {
                Some(callee) if self.is_call_of_this_open(callee, event, frame) => {
                    self.call(callee, entered.and_then(|it| it.receiver), Some(open))?;
                }
                None if frame.later.is_empty() && !matches!(event, Event::Step(_)) => {
                    self.unexpected(event)?
                }
                _ => break,
            }
        }
        self.images.close(&mut self.seen, &self.names);
        self.note_silence(|it| it.images.has_uncalled(open, &it.seen));
        self.seen.opens[open].returned = self.now();
        Ok(())
    }

    fn is_call_of_this_open(&mut self, callee: Callee, event: &'a Event, frame: Frame) -> bool {
        // With a `+load` on the stack, a `+load` line is more likely a later step's message.
        let may_be_scheduled =
            matches!(callee, Callee::Constructor(_)) || self.running_load.is_none();
        let is_scheduled =
            may_be_scheduled && self.images.is_calling(callee, &mut self.seen, &self.names);
        if !self.fits_a_later_step(event, frame) {
            return true;
        }
        // In another order than objc4's, this `dlopen` may call it, or a later step may print it.
        let is_ambiguous = self.images.is_uncalled(callee);
        let departs = is_ambiguous && self.choices.among(2, self.next) == 1;
        is_scheduled != departs
    }

    fn load_units(&mut self, loaders_list: &[ImageId], batch: usize) {
        let (program, names) = (self.program, &self.names);
        let units = loaders_list.iter().enumerate().flat_map(|(place_in_loaders_list, &image)| {
            program.images[image].units.iter().map(move |&link_position| {
                let source = program.units[link_position].source;
                let has_namesake = names.shared.contains(&names.first_namesake[link_position]);
                Loaded { source, link_position, image, batch, place_in_loaders_list, has_namesake }
            })
        });
        units.clone().filter(|unit| !unit.is_category()).for_each(|unit| self.methods.load(unit));
        for unit in units.filter(Loaded::is_category) {
            self.methods.load(unit);
            for list in List::ALL.into_iter().filter(|&it| !unit.source.declared(it).is_empty()) {
                let class = program.units[unit.link_position].class;
                Rc::make_mut(self.declarers.entry((class, list)).or_default()).push(unit);
            }
        }
    }

    /// Reads a `+load` that the runtime called, or a constructor.
    pub(super) fn call(
        &mut self,
        callee: Callee,
        receiver: Option<ClassId>,
        called_by: Option<usize>,
    ) -> Read {
        let choose = |candidates| self.choices.among(candidates, self.next);
        let scheduled = self.images.take(callee, &mut self.seen, &self.names, choose);
        let (line, moment, main_step) = (self.next, self.now(), self.seen.main_steps_begun);
        let (calls, named) = match callee {
            Callee::Load(unit) => (&mut self.seen.loads, unit),
            Callee::Constructor(unit) => (&mut self.seen.constructors, unit),
        };
        let compiled = &self.program.units[scheduled.map_or(named, |(unit, _)| unit)];
        match scheduled {
            Some((unit, start)) => {
                let (image, is_category) = (compiled.image, compiled.is_category());
                let Start { open, round, .. } = self.seen.starts[start];
                calls.by_unit[unit] = Some(calls.first.len());
                calls.first.push(Call {
                    unit,
                    image,
                    is_category,
                    is_constructor: matches!(callee, Callee::Constructor(_)),
                    line,
                    moment,
                    main_step,
                    receiver,
                    start,
                    started_inside_load: self.seen.opens[open].inside_load.is_some(),
                    round,
                    called_by,
                    reopened: self.images.reopened[image],
                    opened_inside_load: self.images.opened_inside_load[image],
                });
            }
            None => calls.extra_lines.push(line),
        }

        let (Callee::Load(_), Some(load)) = (callee, compiled.load) else {
            let steps =
                compiled.constructor.as_deref().filter(|_| callee == Callee::Constructor(named));
            return self.body(steps.unwrap_or_default(), Frame::default());
        };
        let outer = replace(&mut self.running_load, calls.first.len().checked_sub(1));
        let outcome = self.enter(load, (Sign::Class, receiver), Frame::default());
        self.running_load = outer;
        outcome
    }
}
