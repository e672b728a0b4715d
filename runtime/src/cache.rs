//! Filling and flushing the method cache. objc4 has one in each class, and this is one for all of
//! them, so that a class's first message allocates nothing.

use std::mem::replace;

use crate::{Class, Imp, Initialization, Runtime, Sel};

/// A long climb leaves its answer at every so many classes, to spare the next one most of the way.
const STRIDE: usize = 32;

impl Runtime {
    /// The superclasses' entries are read too. Without them, initializing a chain of classes would
    /// climb all of it once for each.
    pub(crate) fn look_up_and_cache(&mut self, start: Class, sel: Sel) -> Option<Imp> {
        let answer = |class| self.methods.winner(class, sel).or_else(|| self.cache.get(class, sel));
        let (height, imp) = self
            .classes
            .ancestry(start)
            .enumerate()
            .find_map(|(at, it)| Some((at, answer(it)?)))?;
        if height == 0 && self.cache.declines() {
            return Some(imp);
        }
        let mut class = start;
        self.remember(class, sel, imp);
        for climbed in 1..=height {
            let above = self.classes[class].superclass.expect("the lookup went further");
            if !replace(&mut self.classes[class].cached.is_heir, true) {
                self.classes[above].cached.heirs.push(class);
            }
            class = above;
            if climbed % STRIDE == 0 {
                self.remember(class, sel, imp);
            }
        }
        Some(imp)
    }

    #[inline]
    fn remember(&mut self, class: Class, sel: Sel, imp: Imp) {
        let is_initializing = self.initialization(class) != Initialization::Initialized;
        if self.cache.insert(class, sel, imp, is_initializing) {
            self.classes[class].cached.selectors.push(sel);
        }
    }

    /// Forgets the answers for the class and its heirs (`flushCaches`). That undoes only what
    /// lookups have done since the last time, so it costs no more than they did.
    pub(crate) fn flush(&mut self, class: Class) {
        let (mut next, mut heirs) = (Some(class), Vec::new());
        while let Some(class) = next {
            let cached = &mut self.classes[class].cached;
            cached.selectors.drain(..).for_each(|sel| self.cache.remove(class, sel));
            heirs.append(&mut cached.heirs);
            next = heirs.pop().inspect(|&heir| self.classes[heir].cached.is_heir = false);
        }
    }
}
