//! Names that a runtime might take for one another, or for `+load` or `+initialize`.

use itertools::{Itertools, iproduct};
use smol_str::format_smolstr;

use super::directed::{SIGNS, load, send};
use super::rng::Rng;
use crate::scenario::{Method, Name, ROOT, Scenario, Sign, Unit};

/// Each could pass for a special method, by its sign, its beginning or a colon.
const IMPOSTORS: [(Sign, &str); 8] = [
    (Sign::Instance, "load"),
    (Sign::Instance, "initialize"),
    (Sign::Class, "loadAll"),
    (Sign::Class, "initializeAll"),
    (Sign::Class, "load:"),
    (Sign::Class, "initialize:"),
    (Sign::Class, "loa"),
    (Sign::Class, "initial"),
];
const SELECTORS: [&str; 6] = ["run", "run:", "run::", "runAway", "ruN", "ru"];
const CLASSES: [&str; 4] = ["Person", "PersonA", "PERSON", "Perso"];

/// The impostors are on classes, on categories and on the root, in turn.
pub(super) fn scenario(rng: &mut Rng, number: u64) -> Scenario {
    let (mut units, mut main) = (Vec::new(), Vec::new());
    // One class has only the impostor, and the next has the real methods beside it.
    for ((sign, selector), has_real) in iproduct!(IMPOSTORS, [false, true]) {
        let (class, impostor) =
            (format_smolstr!("Host{}", main.len()), Method::new(sign, selector));
        let real =
            [load(), Method::new(Sign::Class, "initialize")].into_iter().filter(|_| has_real);
        let mut methods = real.chain((number % 3 < 2).then(|| impostor.clone())).collect_vec();
        rng.shuffle(&mut methods);
        if number % 3 == 1 {
            units.push(Unit::class(class.clone()));
            units.push(Unit { methods, ..Unit::category(class.clone(), "Part") });
        } else {
            units.push(Unit { methods, ..Unit::class(class.clone()) });
        }
        if number % 3 == 2 && !has_real {
            units.push(Unit { methods: vec![impostor], ..Unit::category(ROOT, class.clone()) });
        }
        main.push(send(sign, &class, selector));
    }

    // Each class has some of the selectors, and a category that is named as a class is.
    for class in CLASSES.map(Name::new_static) {
        let all = iproduct!(SIGNS, SELECTORS).map(|(sign, selector)| Method::new(sign, selector));
        let (own, added) =
            all.clone().filter(|_| rng.chance(50)).partition(|it| it.selector.len() % 2 == 0);
        units.push(Unit { methods: own, ..Unit::class(class.clone()) });
        units.push(Unit {
            methods: [added, vec![load()]].concat(),
            ..Unit::category(class.clone(), CLASSES[0])
        });
        main.extend(all.map(|it| send(it.sign, &class, it.selector)));
    }
    units.iter_mut().enumerate().for_each(|(index, unit)| unit.same_file = index % 8 > 0);
    Scenario::new(units, main)
}
