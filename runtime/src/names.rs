//! Interned names, numbered from zero.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// All names share one string, so registering one seldom allocates.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    text: String,
    ends: Vec<u32>,
    table: HashTable<Slot>,
}

/// Keeps its hash, so that growing the table reads no text.
#[derive(Clone, Copy, Debug)]
struct Slot {
    hash: u32,
    id: u32,
}

impl Names {
    pub(crate) fn reserve<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        let (count, bytes) =
            names.fold((0, 0), |(count, bytes), name| (count + 1, bytes + name.len()));
        self.text.reserve(bytes);
        self.ends.reserve(count);
        self.table.reserve(count, |slot| widen(slot.hash));
    }

    pub(crate) fn intern(&mut self, name: &str) -> u32 {
        let hash = hash(name);
        self.find_hashed(name, hash).unwrap_or_else(|| {
            let id = self.ends.len() as u32;
            self.text.push_str(name);
            self.ends.push(self.text.len().try_into().expect("names fit in 4 GiB"));
            self.table.insert_unique(widen(hash), Slot { hash, id }, |slot| widen(slot.hash));
            id
        })
    }

    pub(crate) fn find(&self, name: &str) -> Option<u32> {
        self.find_hashed(name, hash(name))
    }

    pub(crate) fn get(&self, id: u32) -> &str {
        let id = id as usize;
        let start = id.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.text[start as usize..self.ends[id] as usize]
    }

    fn find_hashed(&self, name: &str, hash: u32) -> Option<u32> {
        let same = |slot: &Slot| slot.hash == hash && self.get(slot.id) == name;
        self.table.find(widen(hash), same).map(|slot| slot.id)
    }
}

fn hash(name: &str) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

/// The table reads both ends of a 64-bit hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) * 0x1_0000_0001
}
