//! From the names in a trace to the program's implementations and units.

use std::cell::Cell;
use std::ptr;

use index_vec::IndexVec;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::scenario::Sign;
use crate::scenario::program::{
    ClassId, Compiled, INITIALIZE, ImpId, LOAD, Program, SelId, UnitId,
};
use crate::trace::Event;

/// Two categories may share a name, and a trace cannot tell them apart. The first unit of each
/// name stands for all that have it.
pub(super) struct Names<'a> {
    program: &'a Program<'a>,
    units: FxHashMap<(&'a str, Option<&'a str>), UnitId>,
    pub first_namesake: IndexVec<UnitId, UnitId>,
    /// The first units of the names that several have.
    pub shared: FxHashSet<UnitId>,
    imps: FxHashMap<(UnitId, Sign, SelId), ImpId>,
    /// The reader asks about one line several times in a row.
    last: Cell<Option<(&'a Event, Option<Entered>)>>,
}

/// A line that enters one of the program's methods.
#[derive(Clone, Copy)]
pub(super) struct Entered {
    /// The first unit, and the first implementation, of that name.
    pub unit: UnitId,
    pub imp: ImpId,
    pub sign: Sign,
    pub selector: SelId,
    /// `None` if the line names no class of the program, or spells out the method's own.
    pub receiver: Option<ClassId>,
}

impl<'a> Names<'a> {
    pub fn new(program: &'a Program<'a>) -> Names<'a> {
        let mut units = FxHashMap::with_capacity_and_hasher(program.units.len(), FxBuildHasher);
        let namesakes = program.units.iter_enumerated().map(|(id, Compiled { source, .. })| {
            *units.entry((source.class.as_str(), source.category.as_deref())).or_insert(id)
        });
        let namesakes: IndexVec<UnitId, UnitId> = namesakes.collect();
        let printing = program.imps.iter_enumerated().rev().filter(|(_, imp)| !imp.silent);
        let mut imps = FxHashMap::with_capacity_and_hasher(program.imps.len(), FxBuildHasher);
        imps.extend(printing.map(|(id, imp)| ((namesakes[imp.unit], imp.sign, imp.selector), id)));
        let later = namesakes.iter_enumerated().filter(|(unit, first)| unit != *first);
        let shared = later.map(|(_, &first)| first).collect();
        Names { program, units, first_namesake: namesakes, shared, imps, last: Cell::new(None) }
    }

    /// Whether the line could be this implementation's.
    pub fn could_be(&self, entered: Entered, imp: ImpId) -> bool {
        let imp = &self.program.imps[imp];
        (self.first_namesake[imp.unit], imp.sign, imp.selector)
            == (entered.unit, entered.sign, entered.selector)
    }

    pub fn entered(&self, event: &'a Event) -> Option<Entered> {
        let known = self.last.get().filter(|last| ptr::eq(last.0, event));
        let entered = known.map_or_else(|| self.look_up(event), |last| last.1);
        self.last.set(Some((event, entered)));
        entered
    }

    fn look_up(&self, event: &Event) -> Option<Entered> {
        let Event::Enter { implementation, receiver } = event else { return None };
        let unit = *self.units.get(&(&implementation.class, implementation.category.as_deref()))?;
        let (sign, selector) =
            (implementation.sign, self.program.selector_named(&implementation.selector)?);
        let own_class = self.program.units[unit].class;
        let receiver = match receiver {
            Some(name) => self.program.class_named(name).filter(|&class| class != own_class),
            None => Some(own_class),
        };
        let imp = *self.imps.get(&(unit, sign, selector))?;
        Some(Entered { unit, imp, sign, selector, receiver })
    }

    /// The first unit of the name on a `constructor` line.
    pub fn constructed(&self, event: &'a Event) -> Option<UnitId> {
        let Event::Constructor(name) = event else { return None };
        self.units.get(&(&name.class, name.category.as_deref())).copied()
    }
}

impl Entered {
    pub fn is_load(self) -> bool {
        (self.sign, self.selector) == (Sign::Class, LOAD)
    }

    /// The class that it initializes, if it is a `+initialize`.
    pub fn initialized(self) -> Option<ClassId> {
        self.receiver.filter(|_| (self.sign, self.selector) == (Sign::Class, INITIALIZE))
    }

    /// Whether the runtime may have called it unasked.
    pub fn is_load_or_initialize(self) -> bool {
        self.is_load() || self.initialized().is_some()
    }
}
