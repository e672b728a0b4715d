//! Asking the runtime who wins, and in which order `+load` runs.

use std::convert::Infallible;

use itertools::Itertools;
use objc_model::{Class, Host, Imp, Receiver, Runtime, Sel};

use super::inputs::Part;
use super::mapping::Mapped;
use super::{Collision, Explanation, Hiding};
use crate::macho::Entry;
use crate::scenario::Sign;
use crate::trace::Implementation;

/// Notes each call, and runs nothing.
struct Recorder(Vec<Imp>);

impl Host for Recorder {
    type Error = Infallible;

    fn call(&mut self, _: &mut Runtime, imp: Imp, _: Receiver, _: Sel) -> Result<(), Infallible> {
        self.0.push(imp);
        Ok(())
    }

    fn forward(&mut self, _: &mut Runtime, _: Receiver, _: Sel) -> Result<(), Infallible> {
        Ok(())
    }
}

struct Judge<'a> {
    parts: &'a [Part],
    mapped: &'a Mapped<'a>,
    /// For each [`Imp`].
    labels: Vec<Implementation>,
}

pub(super) fn decide(
    parts: &[Part],
    mut mapped: Mapped,
    start_order: &[usize],
    explanation: &mut Explanation,
) {
    let mut loads = Recorder(Vec::new());
    for image in start_order {
        let Ok(()) = mapped.runtime.start_image(&mut loads, mapped.image_ids[image]);
    }
    let judge = Judge { parts, labels: labels(parts, &mapped.entries), mapped: &mapped };
    explanation.load_order = loads.0.into_iter().map(|imp| judge.label(imp)).collect();
    for class in mapped.classes.iter().filter_map(|name| mapped.runtime.class(name)) {
        for side in [class.metaclass(), class] {
            let selectors = mapped.runtime.methods(side).map(|(sel, _)| sel).unique();
            for sel in selectors.sorted_by_key(|&sel| mapped.runtime.selector_name(sel)) {
                judge.method(side, sel, explanation);
            }
        }
    }
}

/// A linker that merges lists leaves only symbols to say which category a method came from.
fn labels(parts: &[Part], entries: &[(usize, Entry)]) -> Vec<Implementation> {
    let symbols = parts.iter().enumerate().flat_map(|(part, it)| {
        let named = it
            .binary
            .method_symbols
            .iter()
            .flat_map(|(&address, all)| all.iter().map(move |it| (address, it)));
        named.filter_map(move |(address, symbol)| {
            let Implementation { sign, class, category, selector } = Implementation::parse(symbol)?;
            Some(((part, address, sign, class, selector), category))
        })
    });
    let categories = symbols.into_group_map();
    let label = |&(part, Entry { sign, class, category, selector, address }): &(usize, Entry)| {
        let category = match categories.get(&(part, address, sign, class.clone(), selector.clone()))
        {
            // Identical code may be folded, and then its symbols tell nothing.
            Some(all) if all.len() == 1 => all[0].clone(),
            _ => category.cloned(),
        };
        Implementation { sign, class: class.clone(), category, selector: selector.clone() }
    };
    entries.iter().map(label).collect()
}

impl Judge<'_> {
    fn method(&self, class: Class, sel: Sel, explanation: &mut Explanation) {
        let runtime = &self.mapped.runtime;
        let imps = runtime.implementations(class, sel).collect_vec();
        let Implementation { sign, class: name, selector, .. } = &self.labels[imps[0].0];
        if (*sign, selector.as_str()) == (Sign::Class, "load") {
            return;
        }
        let hiding = |hidden| Hiding {
            class: name.to_string(),
            winner: self.label(imps[0]),
            hidden: self.label(hidden),
        };
        let own = imps.iter().rposition(|imp| self.labels[imp.0].category.is_none());
        match own {
            None => {
                let inherited =
                    runtime.superclass(class).and_then(|above| runtime.lookup(above, sel));
                explanation.hidden_inherited.extend(inherited.map(hiding));
            }
            Some(own @ 1..) if (*sign, selector.as_str()) == (Sign::Class, "initialize") => {
                explanation.replaced_initializers.push(hiding(imps[own]));
            }
            Some(_) => {}
        }
        if imps.len() > 1 {
            let entries = imps.iter().map(|imp| self.mapped.entries[imp.0]);
            explanation.collisions.push(Collision {
                class: name.to_string(),
                method: format!("{sign}{selector}"),
                winner: self.label(imps[0]),
                shadowed: imps[1..].iter().map(|&imp| self.label(imp)).collect(),
                files: entries.clone().map(|(part, _)| self.parts[part].title.clone()).collect(),
                // Each list has a name of its own in memory, even where two are spelled alike.
                merged: !entries.map(|(_, entry)| std::ptr::from_ref(entry.class)).all_unique(),
                accepted: false,
            });
        }
    }

    fn label(&self, imp: Imp) -> String {
        self.labels[imp.0].to_string()
    }
}
