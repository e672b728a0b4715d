//! Method caches, and emptying only those that a change can reach.

use crate::class::Classes;
use crate::{Class, Imp, Sel};

const SLOTS: usize = 32;

type Slot = (Option<Sel>, Imp);

/// Direct-mapped: selectors are numbered densely, and a miss costs only a probe per superclass.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cache {
    slots: Option<Box<[Slot; SLOTS]>>,
    /// Subclasses at or below which something was cached. A flush visits no others.
    warm_subclasses: Vec<Class>,
    /// Whether the superclass has this class among its `warm_subclasses`.
    enlisted: bool,
}

impl Cache {
    #[inline]
    pub(crate) fn get(&self, sel: Sel) -> Option<Imp> {
        let (cached, imp) = self.slots.as_ref()?[sel.0 as usize % SLOTS];
        (cached == Some(sel)).then_some(imp)
    }
}

impl Classes {
    pub(crate) fn fill_cache(&mut self, mut class: Class, sel: Sel, imp: Imp) {
        let slots =
            self[class].cache.slots.get_or_insert_with(|| Box::new([(None, Imp(0)); SLOTS]));
        slots[sel.0 as usize % SLOTS] = (Some(sel), imp);
        while let (false, Some(superclass)) = (self[class].cache.enlisted, self[class].superclass) {
            self[class].cache.enlisted = true;
            self[superclass].cache.warm_subclasses.push(class);
            class = superclass;
        }
    }

    /// Empties the caches of the class and its descendants (`flushCaches`).
    pub(crate) fn flush_caches(&mut self, class: Class) {
        self[class].cache.slots = None;
        let mut stale = std::mem::take(&mut self[class].cache.warm_subclasses);
        while let Some(subclass) = stale.pop() {
            stale.extend(std::mem::take(&mut self[subclass].cache).warm_subclasses);
        }
    }
}
