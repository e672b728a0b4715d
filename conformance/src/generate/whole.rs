//! A random scenario, from its plan to its link order.

use super::layout::Layout;
use super::opt_in::FeatureChances;
use super::rng::Rng;
use super::shape::Shape;
use super::{order, passes, steps};
use crate::scenario::{Feature, Scenario};

/// Scenario number `case` of a seed, in this shape. It is the same on every run of one release.
pub fn shaped(seed: u64, case: u64, shape: &Shape) -> Scenario {
    let (mut scenario, rng) = (first_draw(seed, case, shape), &mut Rng::new(seed ^ 2, !case));
    passes::send_to_super_in_load(rng, &mut scenario);
    if rng.chance(15) {
        order::deepest_first(rng, &mut scenario.units);
    }
    if shape.features.contains(&Feature::RuntimeClasses) && rng.chance(35) {
        passes::observe_classes(rng, &mut scenario);
    }
    scenario
}

/// Baselines of format 2 find their programs by drawing them again, so this must stay as it is.
/// Whatever else a program needs, a later pass gives it.
pub(crate) fn first_draw(seed: u64, case: u64, shape: &Shape) -> Scenario {
    let rng = &mut Rng::new(seed, case);
    let mut plan = shape.plan(rng);
    let mix = FeatureChances::draw(rng, &shape.features, &mut plan);
    let mut layout = Layout::draw(rng, &plan);
    steps::write_bodies(rng, &plan, &mut layout);
    let mut main = steps::write_main(rng, &plan, &layout);
    if let Some(mix) = mix {
        mix.apply(rng, &plan, &mut layout, &mut main);
    }
    let links = layout.links();
    let mut units: Vec<_> = layout.units.into_iter().map(|placed| placed.unit).collect();
    order::arrange(rng, &mut units);
    Scenario { main, links, units, ..Scenario::default() }
}

/// Links the program in another order, which the seed and the number choose.
pub(crate) fn relink(scenario: &mut Scenario, seed: u64, number: u64) {
    order::arrange(&mut Rng::new(!seed, number), &mut scenario.units);
}
