//! Which implementations compete for which selector, as images arrive and exchanges happen.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::scenario::Sign;
use crate::scenario::program::{ClassId, ImpId, Program, ROOT_CLASS, SelId, Target, UnitId};

/// The implementations that have a claim to one selector of one class.
///
/// The documentation lets any of them win, so an exchange moves the whole contest, whichever
/// of them the runtime chose.
#[derive(Clone, Copy)]
pub(in crate::rules) struct Contest {
    pub(in crate::rules) id: usize,
    /// The class and selector that it now answers for.
    pub(in crate::rules) seat: Target,
    /// The newest, which objc4 chooses.
    pub(in crate::rules) winner: ImpId,
    /// The one that the winner displaced.
    pub(in crate::rules) runner_up: Option<ImpId>,
    /// The class's own, if it has one. Only this one can be silent.
    pub(in crate::rules) oldest: ImpId,
    pub(in crate::rules) exchanged: bool,
    pub(in crate::rules) doubt: Option<Doubt>,
}

/// Why a runtime that keeps the documented rules may have exchanged something else, or nothing.
#[derive(Clone, Copy)]
pub(in crate::rules) enum Doubt {
    RootFallback,
    EarlyCategory,
}

struct Seat {
    contest: usize,
    /// What each entry runs, oldest first.
    entries: Vec<ImpId>,
}

pub(in crate::rules) struct Tables {
    seats: FxHashMap<Target, Seat>,
    contests: Vec<Contest>,
    contest_of: Vec<Option<usize>>,
    /// Where lookups have stopped since the last attach. It keeps a long chain from being
    /// climbed once for each class.
    stops: FxHashMap<Target, Option<Target>>,
    declarers: Vec<Vec<UnitId>>,
    category_properties: FxHashSet<(ClassId, SelId)>,
}

impl Tables {
    pub(super) fn new(program: &Program) -> Tables {
        Tables {
            seats: FxHashMap::with_capacity_and_hasher(program.imps.len(), Default::default()),
            contests: Vec::with_capacity(program.imps.len()),
            contest_of: vec![None; program.imps.len()],
            stops: FxHashMap::default(),
            declarers: vec![Vec::new(); program.classes.len()],
            category_properties: FxHashSet::default(),
        }
    }

    /// The class's categories that declare properties or protocols, in the order they attached.
    pub(in crate::rules) fn declarers(&self, class: ClassId) -> &[UnitId] {
        &self.declarers[class]
    }

    pub(super) fn add(&mut self, program: &Program, unit: UnitId) {
        if !self.stops.is_empty() {
            self.stops = FxHashMap::default();
        }
        let compiled = &program.units[unit];
        let class = compiled.class;
        for imp in compiled.imps.clone() {
            let seat = Target {
                sign: program.imps[imp].sign,
                class,
                selector: program.imps[imp].selector,
            };
            let entry = self.seats.entry(seat).or_insert_with(|| {
                let id = self.contests.len();
                self.contests.push(Contest {
                    id,
                    seat,
                    winner: imp,
                    runner_up: None,
                    oldest: imp,
                    exchanged: false,
                    doubt: None,
                });
                Seat { contest: id, entries: Vec::new() }
            });
            let contest = &mut self.contests[entry.contest];
            (contest.winner, contest.runner_up) = (imp, entry.entries.last().copied());
            entry.entries.push(imp);
            self.contest_of[imp] = Some(contest.id);
        }
        if compiled.is_category() && !compiled.source.members.is_empty() {
            self.declarers[class].push(unit);
            let properties = compiled.source.members.properties.iter();
            self.category_properties
                .extend(properties.filter_map(|name| Some((class, program.selector_named(name)?))));
        }
    }

    /// The contest of the nearest class that has the selector.
    pub(super) fn lookup(&mut self, program: &Program, target: Target) -> Option<Contest> {
        let chain = program.ancestry(target.class).map(|class| Target { class, ..target });
        let root_instance = Target { sign: Sign::Instance, class: ROOT_CLASS, ..target };
        let mut chain = chain.chain([root_instance]);
        let stop = chain.find_map(|here| match self.seats.contains_key(&here) {
            true => Some(Some(here)),
            false => self.stops.get(&here).copied(),
        });
        let stop = stop.flatten();
        if stop != Some(target) {
            self.stops.insert(target, stop);
        }
        stop.map(|seat| self.contests[self.seats[&seat].contest])
    }

    pub(super) fn contest_of(&self, imp: ImpId) -> Option<Contest> {
        self.contest_of[imp].map(|id| self.contests[id])
    }

    pub(super) fn exchange(&mut self, first: Contest, second: Contest, doubt: Option<Doubt>) {
        let doubt = doubt.or(first.doubt).or(second.doubt);
        for (moved, displaced) in [(first, second), (second, first)] {
            self.contests[moved.id] =
                Contest { seat: displaced.seat, exchanged: true, doubt, ..moved };
            self.seats.entry(displaced.seat).and_modify(|seat| {
                seat.contest = moved.id;
                seat.entries.pop();
                seat.entries.push(moved.winner);
            });
        }
    }

    /// What the class's own entries for the selector run, newest first.
    pub(super) fn entries(&self, seat: Target) -> impl Iterator<Item = ImpId> {
        self.seats.get(&seat).into_iter().flat_map(|seat| seat.entries.iter().rev().copied())
    }

    pub(super) fn is_category_property(&self, program: &Program, target: Target) -> bool {
        let declares = |class| self.category_properties.contains(&(class, target.selector));
        target.sign == Sign::Instance
            && program.selectors[target.selector].is_property
            && program.ancestry(target.class).any(declares)
    }
}
