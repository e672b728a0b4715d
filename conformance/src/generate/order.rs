//! Compile orders.

use super::dice::Dice;
use crate::scenario::Unit;

pub(super) fn arrange(dice: &mut Dice, units: &mut [Unit]) {
    match dice.weighted(&[(5, 0), (2, 1), (1, 2), (1, 3), (1, 4)]) {
        0 => dice.shuffle(units),
        // As people link: classes as they were, and then the categories.
        1 => {
            units.sort_by_key(Unit::is_category);
            let classes = units.partition_point(|unit| !unit.is_category());
            dice.shuffle(&mut units[classes..]);
        }
        2 => {
            dice.shuffle(units);
            units.sort_by_key(|unit| !unit.is_category());
        }
        3 => units.reverse(),
        _ => {
            dice.shuffle(units);
            units.sort_by(|a, b| (&a.class, a.is_category()).cmp(&(&b.class, b.is_category())));
        }
    }
}
