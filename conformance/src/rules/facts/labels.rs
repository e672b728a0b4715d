//! From the names in a trace to the program's implementations.

use rustc_hash::FxHashMap;

use crate::scenario::Sign;
use crate::scenario::program::{ImpId, Program};
use crate::trace::Implementation;

/// Two categories may share a name, so one label may stand for several implementations.
/// The first of them stands for the label.
pub(super) type Label = ImpId;

pub(super) struct Labels<'a> {
    by_name: FxHashMap<(Sign, &'a str, Option<&'a str>, &'a str), Label>,
    of_imp: Vec<Label>,
    /// For a shared label, the implementations after the first.
    namesakes: FxHashMap<Label, Vec<ImpId>>,
}

impl<'a> Labels<'a> {
    pub(super) fn new(program: &'a Program) -> Labels<'a> {
        let mut by_name =
            FxHashMap::with_capacity_and_hasher(program.imps.len(), Default::default());
        let labels = program.imps.iter().enumerate().map(|(id, imp)| {
            if imp.silent {
                return id;
            }
            let source = program.units[imp.unit].source;
            let selector = program.selectors[imp.selector].name.as_str();
            *by_name
                .entry((imp.sign, source.class.as_str(), source.category.as_deref(), selector))
                .or_insert(id)
        });
        let of_imp: Vec<Label> = labels.collect();
        let mut namesakes = FxHashMap::<Label, Vec<ImpId>>::default();
        for (imp, &label) in of_imp.iter().enumerate().filter(|&(imp, &label)| imp != label) {
            namesakes.entry(label).or_default().push(imp);
        }
        Labels { by_name, of_imp, namesakes }
    }

    pub(super) fn find(&self, name: &'a Implementation) -> Option<Label> {
        self.by_name
            .get(&(name.sign, &name.class, name.category.as_deref(), &name.selector))
            .copied()
    }

    pub(super) fn of(&self, imp: ImpId) -> Label {
        self.of_imp[imp]
    }

    /// The implementations that bear the label.
    pub(super) fn bearers(&self, label: Label) -> impl Iterator<Item = ImpId> {
        std::iter::once(label).chain(self.namesakes.get(&label).into_iter().flatten().copied())
    }
}
