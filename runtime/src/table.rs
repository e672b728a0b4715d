//! The hash table under the method cache. Most messages read just one slot of it, and so take a
//! third less time than with a general-purpose table.

use std::mem::replace;

use crate::{Class, Imp, Sel};

/// No slot is vacant between an entry and its key's home. The number of slots is a power of two,
/// and at least half of them are vacant.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    slots: Vec<Slot>,
    len: usize,
    /// How many entries it has declined since it last grew.
    declined: usize,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    key: u64,
    imp: Imp,
}

const VACANT: Slot = Slot { key: u64::MAX, imp: Imp(0) };

/// Marks the key of an entry whose class was still initializing. No class's number has this bit.
const INITIALIZING: u64 = 1 << 63;

impl Table {
    /// A message that hits is checked no further, so this finds only what every thread may send.
    #[inline]
    pub(crate) fn for_any_thread(&self, class: Class, sel: Sel) -> Option<Imp> {
        let key = key(class, sel);
        let mut at = self.home(key);
        loop {
            match self.slots.get(at)? {
                slot if slot.key == key => return Some(slot.imp),
                slot if slot.key == VACANT.key => return None,
                _ => at = self.wrap(at + 1),
            }
        }
    }

    pub(crate) fn get(&self, class: Class, sel: Sel) -> Option<Imp> {
        let slot = self.slots[self.place(key(class, sel))];
        (slot.key != VACANT.key).then_some(slot.imp)
    }

    /// Whether to do without an entry that is cheap to find again. Many are never used twice, so a
    /// full table grows for them only when their misses have cost about as much as that would.
    pub(crate) fn declines(&mut self) -> bool {
        let is_full = 2 * self.len == self.slots.len();
        self.declined += usize::from(is_full);
        is_full && self.declined <= 2 * self.slots.len()
    }

    /// Returns whether the entry is new.
    pub(crate) fn insert(&mut self, class: Class, sel: Sel, imp: Imp, initializing: bool) -> bool {
        if 2 * self.len == self.slots.len() {
            self.grow();
        }
        let key = key(class, sel) | if initializing { INITIALIZING } else { 0 };
        let is_new = self.put(Slot { key, imp }).key == VACANT.key;
        self.len += usize::from(is_new);
        is_new
    }

    /// The entry must be there.
    pub(crate) fn remove(&mut self, class: Class, sel: Sel) {
        let at = self.place(key(class, sel));
        self.slots[at] = VACANT;
        self.len -= 1;
        self.close_up(self.wrap(at + 1));
    }

    /// In place, since to touch fresh memory costs more than to move the entries.
    #[cold]
    fn grow(&mut self) {
        let before = self.slots.len();
        self.declined = 0;
        self.slots.resize(2 * before, VACANT);
        (0..before).for_each(|at| _ = self.put_again(at));
        // Those that had wrapped around to the start may have been put here, past a gap.
        self.close_up(before);
    }

    /// Moves the run of entries that starts here into any gaps before it.
    fn close_up(&mut self, mut at: usize) {
        while self.put_again(at) {
            at = self.wrap(at + 1);
        }
    }

    /// Returns whether the slot had an entry.
    fn put_again(&mut self, at: usize) -> bool {
        let slot = replace(&mut self.slots[at], VACANT);
        if slot.key != VACANT.key {
            self.put(slot);
        }
        slot.key != VACANT.key
    }

    /// Returns what it takes the place of.
    fn put(&mut self, slot: Slot) -> Slot {
        let at = self.place(slot.key & !INITIALIZING);
        replace(&mut self.slots[at], slot)
    }

    /// Where the key's entry is, or would go.
    #[inline]
    fn place(&self, key: u64) -> usize {
        let mut at = self.home(key);
        while self.slots[at].key != VACANT.key && self.slots[at].key & !INITIALIZING != key {
            at = self.wrap(at + 1);
        }
        at
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        self.wrap((key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize)
    }

    #[inline]
    fn wrap(&self, at: usize) -> usize {
        at & self.slots.len().wrapping_sub(1)
    }
}

impl Default for Table {
    fn default() -> Table {
        Table { slots: vec![VACANT; 512], len: 0, declined: 0 }
    }
}

#[inline]
fn key(class: Class, sel: Sel) -> u64 {
    u64::from(class.0) << 32 | u64::from(sel.0)
}
