//! The cases that `check` runs and that proptest draws, by number.

use std::num::NonZeroU64;
use std::sync::LazyLock;

use super::random::{reorder, shaped};
use super::rng::Rng;
use super::shape::Shape;
use super::{changes, lookalikes, sizes};
use crate::scenario::{Feature, Scenario};

/// Cases come in groups. Every other group is one random scenario in several link orders. The groups
/// between them go through a table of the places where features meet, round after round.
#[derive(Clone, Debug)]
pub struct Series {
    pub(crate) seed: u64,
    /// The size of a group.
    pub(crate) orders: NonZeroU64,
    /// The opt-in features that cases may use.
    pub(crate) features: Vec<Feature>,
    /// Whether units may share a source file.
    pub(crate) shares_files: bool,
}

/// A place where features meet, and where chance would seldom lead.
#[derive(Clone, Copy)]
enum Combination {
    Change(changes::Combination),
    Size(sizes::Combination),
    Names(lookalikes::Place),
}

/// It is shuffled, so that a short run has some of each kind. Each seed begins at a place of its own.
static TABLE: LazyLock<Vec<Combination>> = LazyLock::new(|| {
    let mut all = Vec::from_iter(changes::combinations().into_iter().map(Combination::Change));
    all.extend(sizes::combinations().into_iter().map(Combination::Size));
    all.extend(lookalikes::PLACES.map(Combination::Names));
    Rng::new(0, 0).shuffle(&mut all);
    all
});

impl Series {
    /// How many cases a toolchain runs by default. They go through all of the table.
    pub const TOOLCHAIN_CASES: u64 = 344;

    /// The cases that `check` gives by default to a subject with these opt-in features.
    pub fn new(seed: u64, features: &[Feature]) -> Series {
        Series { seed, orders: NonZeroU64::MIN, features: features.into(), shares_files: false }
    }

    /// The same for a subject that compiles and links.
    pub fn for_a_toolchain(seed: u64, features: &[Feature]) -> Series {
        let orders = const { NonZeroU64::new(2).unwrap() };
        Series { orders, shares_files: true, ..Series::new(seed, features) }
    }

    /// The case of this number. It is the same on every run of one release.
    pub fn case(&self, number: u64) -> Scenario {
        let (group, place) = (number / self.orders, number % self.orders);
        let rng = &mut Rng::new(!self.seed, number);
        let mut scenario = match group % 2 {
            0 => self.random(rng, group / 2, place),
            _ => self.enumerated(rng, group / 2 * self.orders.get() + place),
        };
        scenario.remove_features(&Feature::missing(&[], &self.features));
        scenario.units.iter_mut().for_each(|unit| unit.same_file &= self.shares_files);
        scenario
    }

    fn random(&self, rng: &mut Rng, program: u64, link_order: u64) -> Scenario {
        let mut scenario = shaped(self.seed, program, &Shape::default().features(&self.features));
        if link_order > 0 {
            reorder(rng, &mut scenario.units);
        }
        // In one scenario of four, several implementations share a file.
        let chance = rng.one_of(&[0, 0, 0, 0, 0, 0, 60, 100]);
        scenario.units.iter_mut().for_each(|unit| unit.same_file = rng.chance(chance));
        scenario
    }

    /// The first round has each combination at full size. Later ones have parts of it, in any link order.
    fn enumerated(&self, rng: &mut Rng, number: u64) -> Scenario {
        let (all, start) = (&*TABLE, Rng::new(self.seed, u64::MAX).below(TABLE.len()));
        let is_full_size = number < all.len() as u64;
        let mut scenario = match all[(start + (number % all.len() as u64) as usize) % all.len()] {
            Combination::Change(it) => it.scenario(rng, is_full_size),
            Combination::Size(it) => it.scenario(rng, is_full_size),
            Combination::Names(it) => lookalikes::scenario(rng, it),
        };
        if !is_full_size && rng.chance(25) {
            reorder(rng, &mut scenario.units);
        }
        scenario
    }
}
