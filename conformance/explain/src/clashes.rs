//! Asking the runtime who wins where a class has a selector more than once.

use itertools::Itertools;
use objc_model::{Class, Sel};

use super::explanation::{Collision, Hiding, ProcessReport};
use super::mapping::Mapped;
use super::methods::{Method, Origin};

pub(crate) fn find(mapped: &Mapped, report: &mut ProcessReport) {
    let runtime = &mapped.runtime;
    let keys = mapped.methods.iter().map(|method| method.list.key).sorted().dedup();
    for class in keys.filter_map(|key| runtime.class(key)) {
        for side in [class.metaclass(), class] {
            let selectors = runtime.methods(side).map(|(sel, _)| sel).unique();
            for sel in selectors.sorted_by_key(|&sel| runtime.selector_name(sel)) {
                judge(mapped, side, sel, report);
            }
        }
    }
}

fn judge(mapped: &Mapped, class: Class, sel: Sel, report: &mut ProcessReport) {
    let Mapped { runtime, methods, .. } = mapped;
    let rivals = runtime.implementations(class, sel).map(|imp| &methods[imp.0]).collect_vec();
    let Some((winner, hidden)) = rivals.split_first() else { return };
    if winner.entry.is_class_method("load") {
        return;
    }
    let hiding = |hidden: &Method| Hiding {
        class: winner.class(),
        winner: winner.to_string(),
        hidden: hidden.to_string(),
    };
    if rivals.iter().all(|rival| rival.is_from_category()) {
        let inherited = runtime.superclass(class).and_then(|above| runtime.lookup(above, sel));
        report.hidden_inherited.extend(inherited.map(|imp| hiding(&methods[imp.0])));
    } else if winner.entry.is_class_method("initialize") {
        let own = hidden.iter().rfind(|it| it.origin == Origin::Class);
        report.replaced_initializers.extend(own.map(|own| hiding(own)));
    }
    if !hidden.is_empty() {
        report.collisions.push(Collision {
            class: winner.class(),
            method: format!("{}{}", winner.entry.sign, winner.entry.selector),
            winner: winner.to_string(),
            shadowed: hidden.iter().map(ToString::to_string).collect(),
            files: rivals.iter().map(|rival| rival.file()).collect(),
            merged: !rivals.iter().map(|rival| rival.list.id()).all_unique(),
            accepted: false,
            names: winner.names(),
        });
    }
}
