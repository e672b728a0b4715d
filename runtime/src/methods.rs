//! One class's methods.

use rustc_hash::FxHashMap;

/// A registered selector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sel(pub(crate) u32);

/// A method body, as the embedder knows it: an address, say, or an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Imp(pub usize);

/// objc4 shifts an array to put the newest list first, and searches it from the front. This table
/// has the same order, but is stored backwards and indexed, so that neither cost grows with it.
#[derive(Clone, Debug, Default)]
pub(crate) struct MethodTable {
    entries: Vec<Entry>,
    winners: FxHashMap<Sel, u32>,
}

#[derive(Clone, Debug)]
struct Entry {
    sel: Sel,
    imp: Imp,
    /// The next older entry for the same selector.
    hides: Option<u32>,
}

impl MethodTable {
    /// Puts a list in front of those already here (`attachLists`).
    pub(crate) fn prepend(&mut self, list: impl DoubleEndedIterator<Item = (Sel, Imp)>) {
        let (length, _) = list.size_hint();
        self.entries.reserve(length);
        self.winners.reserve(length);
        for (sel, imp) in list.rev() {
            let hides = self.winners.insert(sel, self.entries.len() as u32);
            self.entries.push(Entry { sel, imp, hides });
        }
    }

    /// Every entry, newest list first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Sel, Imp)> {
        self.entries.iter().rev().map(|entry| (entry.sel, entry.imp))
    }

    /// The implementations of one selector, winner first.
    pub(crate) fn implementations(&self, sel: Sel) -> impl Iterator<Item = Imp> {
        let entry = |index: u32| &self.entries[index as usize];
        let winner = self.winners.get(&sel).copied().map(entry);
        std::iter::successors(winner, move |newer| newer.hides.map(entry)).map(|entry| entry.imp)
    }

    pub(crate) fn winner(&self, sel: Sel) -> Option<Imp> {
        self.winners.get(&sel).map(|&index| self.entries[index as usize].imp)
    }

    /// Makes the winning entry, which must exist, run something else.
    pub(crate) fn set_winner(&mut self, sel: Sel, imp: Imp) {
        self.entries[self.winners[&sel] as usize].imp = imp;
    }
}
