//! Introspection. None of it sends `+initialize`.

use rustc_hash::FxHashMap;

use crate::{Class, Imp, Initialization, Runtime, Sel};

impl Runtime {
    /// The mapped class with this name (`objc_getClass`).
    pub fn class(&self, name: &str) -> Option<Class> {
        self.class_names.find(name).map(Class::numbered)
    }

    /// The name that a class and its metaclass share.
    pub fn class_name(&self, class: Class) -> &str {
        self.class_names.get(class.number())
    }

    /// The selector's name.
    pub fn selector_name(&self, sel: Sel) -> &str {
        self.selectors.get(sel.0)
    }

    /// The superclass. A root class has none, and is its metaclass's.
    pub fn superclass(&self, class: Class) -> Option<Class> {
        self.classes[class].superclass
    }

    /// How far the class's `+initialize` has come.
    pub fn initialization(&self, class: Class) -> Initialization {
        self.classes[class.non_meta()].initialization
    }

    /// What lookup from this class finds, with no help from a cache.
    pub fn lookup(&self, class: Class, sel: Sel) -> Option<Imp> {
        self.find(class, sel).map(|(_, imp)| imp)
    }

    /// The nearest class that has the selector, and what it runs for it.
    pub(crate) fn find(&self, class: Class, sel: Sel) -> Option<(Class, Imp)> {
        self.classes.ancestry(class).find_map(|it| Some((it, self.methods.winner(it, sel)?)))
    }

    /// The class's own methods, hidden ones too: newest category first, the class's last.
    pub fn methods(&self, class: Class) -> impl Iterator<Item = (Sel, Imp)> {
        let mut unlisted = FxHashMap::default();
        self.classes[class].methods.selectors().rev().filter_map(move |sel| {
            let imps = unlisted.entry(sel).or_insert_with(|| self.implementations(class, sel));
            Some((sel, imps.next()?))
        })
    }

    /// What the class's own entries for the selector run, winner first.
    pub fn implementations(&self, class: Class, sel: Sel) -> impl Iterator<Item = Imp> {
        self.methods.winner(class, sel).into_iter().chain(self.classes[class].methods.hidden(sel))
    }

    /// The class's own properties: newest category first, then the extension's and the class's.
    /// A metaclass has the class properties.
    pub fn properties(&self, class: Class) -> impl Iterator<Item = &str> {
        self.classes[class].properties.iter().rev().map(AsRef::as_ref)
    }

    /// The class's own protocols, ordered like its properties. Its metaclass has the same.
    pub fn protocols(&self, class: Class) -> impl Iterator<Item = &str> {
        self.classes[class.non_meta()].protocols.iter().rev().map(|&it| self.protocols.get(it))
    }

    /// Whether the class or a superclass adopts the protocol (`+conformsToProtocol:`).
    pub fn conforms(&self, class: Class, protocol: &str) -> bool {
        let Some(protocol) = self.protocols.find(protocol) else { return false };
        self.classes.ancestry(class.non_meta()).any(|it| self.adoptions.contains(&(it, protocol)))
    }

    /// The class's own instance variables, then its extension's.
    pub fn ivars(&self, class: Class) -> impl Iterator<Item = &str> {
        self.classes[class].ivars.iter().map(AsRef::as_ref)
    }
}
