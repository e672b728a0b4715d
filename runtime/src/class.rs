//! Classes and metaclasses.

use std::ops::{Index, IndexMut};

use crate::cache::Cache;
use crate::methods::MethodTable;
use crate::{Imp, Sel};

/// A class or a metaclass.
// The class numbered `n` is `2n`, and its metaclass `2n + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Class(u32);

impl Class {
    /// The metaclass, which holds the class methods. A metaclass gives itself.
    pub fn metaclass(self) -> Class {
        Class(self.0 | 1)
    }

    /// The class that a metaclass describes. A class gives itself.
    pub fn non_meta(self) -> Class {
        Class(self.0 & !1)
    }

    pub(crate) fn numbered(number: u32) -> Class {
        Class(number * 2)
    }

    pub(crate) fn number(self) -> u32 {
        self.0 / 2
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ClassData {
    pub(crate) superclass: Option<Class>,
    pub(crate) cache: Cache,
    pub(crate) methods: MethodTable,
    /// Stored backwards, like the methods.
    pub(crate) properties: Vec<Box<str>>,
    /// Stored backwards, like the methods.
    pub(crate) protocols: Vec<Box<str>>,
    pub(crate) ivars: Vec<Box<str>>,
    pub(crate) load: Option<Imp>,
    pub(crate) load_scheduled: bool,
    /// Set before `+initialize` is sent, so that its own messages go through.
    pub(crate) initialize_sent: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Classes(Vec<ClassData>);

impl Classes {
    /// Adds the next class and its metaclass.
    pub(crate) fn push_pair(&mut self, superclass: Option<Class>) {
        let class = Class(self.0.len() as u32);
        // A root metaclass inherits from its class, whose instance methods thus answer classes.
        let super_metaclass = superclass.map_or(class, Class::metaclass);
        for superclass in [superclass, Some(super_metaclass)] {
            self.0.push(ClassData { superclass, ..ClassData::default() });
        }
    }

    /// The class, then its superclasses.
    pub(crate) fn ancestry(&self, class: Class) -> impl Iterator<Item = Class> {
        std::iter::successors(Some(class), |&class| self[class].superclass)
    }

    /// The nearest class that has the selector, and what it runs for it.
    pub(crate) fn find(&self, class: Class, sel: Sel) -> Option<(Class, Imp)> {
        self.ancestry(class).find_map(|owner| Some((owner, self[owner].methods.winner(sel)?)))
    }
}

impl Index<Class> for Classes {
    type Output = ClassData;

    #[inline]
    fn index(&self, class: Class) -> &ClassData {
        &self.0[class.0 as usize]
    }
}

impl IndexMut<Class> for Classes {
    fn index_mut(&mut self, class: Class) -> &mut ClassData {
        &mut self.0[class.0 as usize]
    }
}
