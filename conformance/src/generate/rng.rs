//! The generators' random numbers.

use std::ops::RangeInclusive;

pub(super) struct Rng(fastrand::Rng);

impl Rng {
    pub(super) fn new(seed: u64, case: u64) -> Rng {
        // Scrambled first, so that neighbouring seeds share no cases.
        let stream = fastrand::Rng::with_seed(seed).u64(..);
        Rng(fastrand::Rng::with_seed(stream ^ case).fork())
    }

    /// True this many times in a hundred.
    pub(super) fn chance(&mut self, percent: u32) -> bool {
        self.0.u32(..100) < percent
    }

    pub(super) fn between(&mut self, range: RangeInclusive<usize>) -> usize {
        self.0.u64(*range.start() as u64..=*range.end() as u64) as usize
    }

    pub(super) fn below(&mut self, count: usize) -> usize {
        self.between(0..=count - 1)
    }

    /// One of the choices, of which there must be some.
    pub(super) fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One of the choices, in proportion to its weight.
    pub(super) fn weighted<T: Copy>(&mut self, choices: &[(usize, T)]) -> T {
        let mut roll = self.below(choices.iter().map(|(weight, _)| weight).sum());
        let chosen = choices
            .iter()
            .find(|(weight, _)| roll.checked_sub(*weight).map(|rest| roll = rest).is_none());
        chosen.expect("the roll is below the total").1
    }

    /// One of the candidates, if there are any.
    pub(super) fn pick<T>(&mut self, mut candidates: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = candidates.clone().count();
        candidates.nth(self.below(count.max(1)))
    }

    pub(super) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
    }
}
