//! Random scenarios, valid and terminating by construction.
//!
//! ```
//! use objc_conform::subject::Reference;
//! use proptest::prelude::*;
//!
//! proptest!(|(scenario in objc_conform::generate::scenarios())| {
//!     prop_assert!(Reference.trace(&scenario).is_ok());
//! });
//! ```

mod dice;
mod layout;
mod order;
mod plan;
mod steps;
mod strategy;
mod vocabulary;

use std::num::NonZeroU64;

use self::dice::Dice;
use self::layout::Layout;
use self::plan::Plan;
pub use self::strategy::scenarios;
use crate::scenario::Scenario;

/// Scenario number `case` of a seed. It is the same on every run of one release.
pub fn scenario(seed: u64, case: u64) -> Scenario {
    let dice = &mut Dice::new(seed, case);
    let plan = Plan::draw(dice);
    let mut layout = Layout::draw(dice, &plan);
    steps::write_bodies(dice, &plan, &mut layout);
    let main = steps::write_main(dice, &plan, &layout);
    let links = layout.links();
    let mut units: Vec<_> = layout.units.into_iter().map(|placed| placed.unit).collect();
    order::arrange(dice, &mut units);
    Scenario { main, links, units, ..Scenario::default() }
}

/// Case `number` of a search that links each program in this many orders, one after another.
pub(crate) fn case(seed: u64, number: u64, orders: NonZeroU64) -> Scenario {
    let mut scenario = scenario(seed, number / orders);
    if number % orders > 0 {
        order::arrange(&mut Dice::new(!seed, number), &mut scenario.units);
    }
    scenario
}
