//! What is read from a file.

use objc_model::NonLazy;
use rustc_hash::FxHashMap;

use super::header::Header;
use crate::Name;

/// One thin image or object file. Its lists are in the file's order.
pub struct Binary {
    pub(crate) header: Header,
    /// Those of `__objc_classlist`, then any that only the non-lazy list has.
    pub(crate) classes: Vec<Class>,
    /// How many are in `__objc_classlist`. The runtime knows the others by no name.
    pub(crate) listed_classes: usize,
    /// Those of `__objc_catlist`, then of `__objc_catlist2`, then any that only the non-lazy list
    /// has.
    pub(crate) categories: Vec<Category>,
    /// How many are in `__objc_catlist`.
    pub(crate) listed_categories: usize,
    /// How many are in `__objc_catlist2`. They extend Swift classes that are laid out at run time.
    pub(crate) stub_categories: usize,
    pub(crate) non_lazy: NonLazy,
    /// Those that objc4 would not find, each as `SEGMENT,section`.
    pub(super) overlooked_sections: Vec<Name>,
    /// The addresses of its static initializers, in the order that dyld calls them.
    pub(super) initializers: Vec<u64>,
    pub(super) initializer_symbols: FxHashMap<u64, Vec<Name>>,
    /// The symbols of methods, by address. Folded code has several, and a stripped file has none.
    pub(crate) method_symbols: FxHashMap<u64, Vec<Name>>,
    /// The addresses of its classes, by the symbols that other files can bind to.
    pub(crate) class_exports: FxHashMap<Name, u64>,
    /// The symbols for which a linker would take it from an archive.
    pub(crate) linkable_symbols: Vec<Name>,
    /// The symbols that it needs from other files.
    pub(crate) undefined_symbols: Vec<Name>,
}

pub(crate) struct Class {
    pub(crate) name: Name,
    pub(crate) address: u64,
    pub(crate) superclass: Option<ClassRef>,
    /// As objc4's `isSwiftStable` says.
    pub(crate) is_swift: bool,
    pub(crate) members: Members,
    pub(super) ivars: Vec<Name>,
}

pub(crate) struct Category {
    pub(crate) class: ClassRef,
    pub(crate) name: Name,
    pub(crate) members: Members,
}

/// A pointer to a class. Two classes may share a name, so the name alone does not say which.
pub(crate) struct ClassRef {
    pub(crate) name: Name,
    pub(crate) home: Home,
    /// The pointer is null where the class is missing.
    pub(crate) is_weak: bool,
    /// The class is a stub, or its symbol is Swift's. Otherwise only its definition tells.
    pub(crate) is_surely_swift: bool,
}

pub(crate) enum Home {
    /// At this address in the same file.
    Here(u64),
    Imported {
        symbol: Name,
        lookup: Lookup,
    },
}

/// Where the loader or the linker looks for a symbol.
#[derive(Clone, Copy)]
pub(crate) enum Lookup {
    /// In this one of [`Header::libraries`].
    Library(usize),
    /// In the libraries that the file itself re-exports.
    Reexports,
    Anywhere,
}

pub(crate) struct Members {
    pub(super) instance_methods: Vec<Method>,
    pub(super) class_methods: Vec<Method>,
    pub(super) properties: Vec<Name>,
    pub(crate) class_properties: Vec<Name>,
    pub(super) protocols: Vec<Name>,
}

pub(super) struct Method {
    pub(super) selector: Name,
    pub(super) address: u64,
}

impl Binary {
    /// Says which of its Objective-C sections objc4 would not find, if there are any.
    pub fn overlooked_sections(&self) -> Option<String> {
        let sections = Some(&self.overlooked_sections).filter(|it| !it.is_empty())?.join(" ");
        Some(format!(
            "objc4 reads only one section of each name, in a __DATA segment of an image that has __objc_imageinfo, so it overlooks {sections}"
        ))
    }

    /// The symbols of each static initializer, in the order that dyld calls them. Folded code has
    /// several, and a stripped file has none.
    pub fn initializers(&self) -> impl Iterator<Item = &[Name]> {
        self.initializers.iter().map(|address| &self.initializer_symbols[address][..])
    }

    /// The install names of the libraries that start before it, in order.
    pub fn links(&self) -> impl Iterator<Item = &str> {
        let ordinary = self.header.libraries.iter().filter(|it| !it.is_upward && !it.is_delayed);
        ordinary.map(|library| library.install_name.as_str())
    }
}

impl Members {
    /// For a category that is never attached, but whose `+load` is called.
    pub(super) fn keep_only_load(&mut self) {
        self.class_methods.retain(|method| method.selector == "load");
        self.instance_methods.clear();
        self.properties.clear();
        self.class_properties.clear();
        self.protocols.clear();
    }
}
