//! Which methods each class has, as images arrive and steps swizzle them.

use std::ops::Range;

use bumpalo::Bump;
use index_vec::{IndexVec, index_vec};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::families::Families;
use crate::rules::observations::Swizzle::{AddRefusedFor, Added, ExchangedWith, ReplacedWith};
use crate::rules::observations::{
    Changes, Entry, Loaded, Method, MethodList, Observations, Swizzle, SwizzlesMet,
};
use crate::rules::winner::{attach_order, winner};
use crate::scenario::Sign;
use crate::scenario::program::{Op, Program, ROOT_CLASS, SelId, Target};

pub(super) struct Methods<'a> {
    program: &'a Program<'a>,
    /// Holds the lists as they were at each message.
    arena: &'a Bump,
    own: FxHashMap<Target, Own<'a>>,
    /// What lookups found, each with its selector's version then. Without these, a long chain would
    /// be climbed once for each of its classes.
    found: FxHashMap<Target, (usize, Option<&'a MethodList<'a>>)>,
    versions: IndexVec<SelId, usize>,
    pub changes: IndexVec<SelId, Changes>,
    /// The lists that have each kind of [`SwizzlesMet`].
    met_open_lookup: Families,
    met_inherited_method: Families,
    /// A `replace` of an inherited method surely answers for its class, and leaves the subclasses'
    /// own methods alone. It is later changes to the selector that show which class it went to. So
    /// this has a version and a side, and the places of the classes that are settled until then.
    just_replaced: FxHashMap<(SelId, usize, Sign), Range<usize>>,
}

/// One class's methods for one selector. The list knows nothing of superclasses yet.
struct Own<'a> {
    list: MethodList<'a>,
    entries: SmallVec<[Entry<'a>; 1]>,
    was_replaced: bool,
}

impl<'a> Methods<'a> {
    pub fn new(program: &'a Program<'a>, arena: &'a Bump) -> Methods<'a> {
        Methods {
            program,
            arena,
            own: FxHashMap::with_capacity_and_hasher(program.imps.len(), FxBuildHasher),
            found: FxHashMap::with_capacity_and_hasher(program.step_count, FxBuildHasher),
            versions: index_vec![0; program.selectors.len()],
            met_open_lookup: Families::default(),
            met_inherited_method: Families::default(),
            just_replaced: FxHashMap::default(),
            changes: index_vec![Changes::default(); program.selectors.len()],
        }
    }

    /// The class's own entries for the selector, and whether `replace` has changed one.
    pub fn entries(&self, target: Target) -> (Vec<Entry<'a>>, bool) {
        self.own
            .get(&target)
            .map(|own| (own.entries.to_vec(), own.was_replaced))
            .unwrap_or_default()
    }

    /// A class must come before its categories.
    pub fn load(&mut self, unit: Loaded<'a>) {
        let (program, compiled) = (self.program, &self.program.units[unit.link_position]);
        for imp in compiled.imps() {
            let (sign, selector) = (program.imps[imp].sign, program.imps[imp].selector);
            let target = Target { sign, class: compiled.class, selector };
            let earlier = self.own.get(&target).map(|own| (own.list.newest, own.list.oldest()));
            let method = Method { program, imp, unit, earlier, winner_memo: Default::default() };
            let own = self.set(target, self.arena.alloc(method), None);
            own.list.first_implementer =
                own.list.first_implementer.or(own.entries.is_empty().then_some(unit));
            own.list.has_category |= unit.is_category();
            own.entries.push(Entry { unit: Some(unit), runs: imp });
        }
    }

    /// The list of the first class that has the selector, on the way up.
    pub fn nearest(&mut self, start: Target) -> Option<&'a MethodList<'a>> {
        let version = self.versions[start.selector];
        let known = |it| self.found.get(&it).filter(|found| found.0 == version).map(|it| it.1);
        if let Some(list) = known(start) {
            return list;
        }
        let mut way = way_up(self.program, start);
        let list = way.find_map(|it| known(it).or_else(|| self.list(it).map(Some))).flatten();
        self.found.insert(start, (version, list));
        list
    }

    /// The class's own list as it is now, with what it shows of those above it.
    fn list(&self, at: Target) -> Option<&'a MethodList<'a>> {
        let (program, mut list) = (self.program, self.own.get(&at)?.list);
        let above = way_up(program, at).skip(1).filter(|it| it.sign == at.sign);
        list.has_category_above_too = list.has_category
            && above.filter_map(|it| self.own.get(&it)).any(|it| it.list.has_category);
        let settled = self.just_replaced.get(&(at.selector, self.versions[at.selector], at.sign));
        list.swizzles_met = SwizzlesMet {
            open_lookup: self.met_open_lookup.head(program, at).is_some(),
            inherited_method: self.met_inherited_method.head(program, at).is_some()
                && settled.is_none_or(|it| !it.contains(&program.classes[at.class].family.start)),
        };
        Some(self.arena.alloc(list))
    }

    /// The first list that passes a test: a selector's nearest one, or else one above that.
    pub fn first_from(
        &self,
        nearest: Option<&'a MethodList<'a>>,
        selector: SelId,
        test: impl Fn(&MethodList<'a>) -> bool,
    ) -> Option<&'a MethodList<'a>> {
        let mut above = way_up(self.program, place(nearest?, selector)).skip(1);
        let passes = |it: &Target| self.own.get(it).is_some_and(|own| test(&own.list));
        nearest.filter(|it| test(it)).or_else(|| self.list(above.find(passes)?))
    }

    /// Follows an `exchange`, `add` or `replace` of `to` with `from`.
    pub fn swizzle(&mut self, op: Op, [to, from]: [Target; 2], seen: &Observations, now: usize) {
        let is_exchange = matches!(op, Op::Exchange(..));
        let source = self.nearest(from);
        // Only an exchange looks past the class for the method that it changes.
        let is_own = |list: &&MethodList| (list.class, list.sign) == (to.class, to.sign);
        let (found, is_replace) = (self.nearest(to), matches!(op, Op::Replace(..)));
        let changed = found.filter(|list| is_exchange || is_own(list));
        // A runtime may take an inherited method for one that `replace` is to change.
        let inherited = found.filter(|_| is_replace && changed.is_none() && source.is_some());

        let mut met = SwizzlesMet::default();
        for list in source.into_iter().chain(changed.filter(|_| is_exchange)).chain(inherited) {
            met.open_lookup |= list.has_category_above_too || list.sign != to.sign;
        }
        for list in source.into_iter().chain(changed).chain(inherited) {
            met = met | list.swizzles_met;
            met.open_lookup |=
                list.methods().any(|it| seen.is_category_still_loading(&it.unit, now));
        }
        for target in [to].into_iter().chain(is_exchange.then_some(from)) {
            let changes = &mut self.changes[target.selector];
            match op {
                Op::Exchange(..) => changes.exchanged = true,
                Op::Add(..) if changed.is_some() => changes.add_refused = true,
                Op::Add(..) => changes.added = true,
                _ => changes.replaced = true,
            }
        }

        match (op, changed, source) {
            (Op::Exchange(..), Some(first), Some(second)) => {
                self.overwrite(place(first, to.selector), ExchangedWith(second));
                self.overwrite(place(second, from.selector), ExchangedWith(first));
            }
            (Op::Add(..), Some(it), Some(_)) => {
                _ = self.set(to, it.newest, Some(AddRefusedFor(it)))
            }
            (Op::Add(..), None, Some(source)) => self.overwrite(to, Added(source)),
            (Op::Replace(..), _, Some(source)) => self.overwrite(to, ReplacedWith(source)),
            _ => {}
        }

        let is_settled_replace = inherited.is_some() && met == SwizzlesMet::default();
        let settled =
            is_settled_replace.then(|| self.met_inherited_method.unmarked(self.program, to));
        met.inherited_method |= inherited.is_some();
        let sides = match is_exchange {
            true => [(changed, to), (source, from)],
            false => [(found.filter(|_| is_replace), to), (None, from)],
        };
        let starts = sides.into_iter().filter_map(|(it, side)| Some(place(it?, side.selector)));
        let kinds = [
            (met.open_lookup, &mut self.met_open_lookup),
            (met.inherited_method, &mut self.met_inherited_method),
        ];
        for (_, families) in kinds.into_iter().filter(|kind| kind.0) {
            // A runtime whose lookups went another way may have changed any list further up.
            let way = |it| way_up(self.program, families.head(self.program, it).unwrap_or(it));
            let has_list = |it: &Target| self.own.contains_key(it);
            let highest = starts.clone().filter_map(|it| way(it).filter(has_list).last());
            for target in Vec::from_iter(highest.chain([to].into_iter().filter(has_list))) {
                families.mark(self.program, target);
                self.versions[target.selector] += 1;
            }
        }
        if let Some(settled) = settled {
            self.just_replaced.insert((to.selector, self.versions[to.selector], to.sign), settled);
        }
    }

    /// Makes the class answer the selector with the methods of another list.
    fn overwrite(&mut self, target: Target, how: Swizzle<'a>) {
        let (ExchangedWith(with) | Added(with) | AddRefusedFor(with) | ReplacedWith(with)) = how;
        let (own, runs) = (self.set(target, with.newest, Some(how)), winner(with).imp);
        own.was_replaced |= matches!(how, ReplacedWith(_));
        match own.entries.iter_mut().max_by_key(|entry| entry.unit.as_ref().map(attach_order)) {
            Some(entry) => entry.runs = runs,
            None => own.entries.push(Entry { unit: None, runs }),
        }
    }

    fn set(
        &mut self,
        target: Target,
        newest: &'a Method<'a>,
        swizzle: Option<Swizzle<'a>>,
    ) -> &mut Own<'a> {
        self.versions[target.selector] += 1;
        let list = MethodList {
            class: target.class,
            sign: target.sign,
            newest,
            first_implementer: None,
            has_category: false,
            has_category_above_too: false,
            last_swizzle: None,
            swizzles_met: SwizzlesMet::default(),
        };
        let new = Own { list, entries: SmallVec::new(), was_replaced: false };
        let own = self.own.entry(target).or_insert(new);
        (own.list.newest, own.list.last_swizzle) = (newest, swizzle);
        own
    }
}

/// Where lookup goes. After the root's class methods come its instance methods.
fn way_up<'p>(program: &'p Program, start: Target) -> impl Iterator<Item = Target> + 'p {
    let classes = program.ancestry(start.class).map(move |class| Target { class, ..start });
    let root_instance = Target { sign: Sign::Instance, class: ROOT_CLASS, ..start };
    classes.chain((start.sign == Sign::Class).then_some(root_instance))
}

fn place(list: &MethodList, selector: SelId) -> Target {
    Target { sign: list.sign, class: list.class, selector }
}
