//! Reading the classes and categories out of 64-bit Mach-O files.
//!
//! Any byte may be wrong, so every read is checked, and is paid for out of a budget in proportion
//! to the file.

pub(crate) mod container;
mod fixups;
mod header;
mod memory;
mod metadata;

use anyhow::{Context, Result};
use objc_model::{ClassDef, Image, Imp, NonLazy};
use rustc_hash::FxHashMap;

pub(crate) use self::header::{Header, Kind};
use self::memory::Memory;
use crate::scenario::{Name, Sign};

type File<'a> = object::read::macho::MachOFile64<'a, object::LittleEndian>;

/// One thin image or object file. Its lists are in the file's order.
pub(crate) struct Binary {
    pub(crate) header: Header,
    pub(crate) classes: Vec<Class>,
    pub(crate) categories: Vec<Category>,
    pub(crate) non_lazy: NonLazy,
    /// Categories on Swift classes that are laid out at run time. They are not read.
    pub(crate) stub_categories: usize,
    /// The symbols of methods, by address. Folded code has several, and a stripped file has none.
    pub(crate) method_symbols: FxHashMap<u64, Vec<Name>>,
    /// Whether it defines a symbol that would make a linker take it from an archive.
    pub(crate) exports_symbols: bool,
}

pub(crate) struct Class {
    pub(crate) name: Name,
    pub(crate) superclass: Option<Name>,
    members: Members,
    ivars: Vec<Name>,
}

pub(crate) struct Category {
    pub(crate) class: Name,
    name: Name,
    members: Members,
}

struct Members {
    instance_methods: Vec<Method>,
    class_methods: Vec<Method>,
    properties: Vec<Name>,
    protocols: Vec<Name>,
}

struct Method {
    selector: Name,
    address: u64,
}

/// A method, and the list that it is in.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub(crate) sign: Sign,
    pub(crate) class: &'a Name,
    pub(crate) category: Option<&'a Name>,
    pub(crate) selector: &'a Name,
    pub(crate) address: u64,
}

/// How a file's names and methods become the runtime's.
pub(crate) trait Binding<'a> {
    fn class(&self, name: &'a str) -> &'a str;

    /// A selector, or the name of a property, protocol or ivar.
    fn member(&self, name: &'a str) -> &'a str;

    fn imp(&mut self, entry: Entry<'a>) -> Imp;
}

impl Binary {
    pub(crate) fn read(data: &[u8]) -> Result<Binary> {
        let file = container::parse_thin(data)?;
        let header = Header::read(&file)?;
        let read = Memory::new(&file).and_then(|memory| metadata::read(&file, &memory, header));
        read.context("it is truncated or corrupt")
    }

    /// What the runtime would be given.
    pub(crate) fn image<'a>(&'a self, binding: &mut impl Binding<'a>) -> Image<'a> {
        let classes = self.classes.iter().map(|class| ClassDef {
            name: binding.class(&class.name),
            superclass: class.superclass.as_ref().map(|name| binding.class(name)),
            ivars: bind_names(&class.ivars, binding),
            members: class.members.bind(&class.name, None, binding),
            ..ClassDef::default()
        });
        let classes = classes.collect();
        let categories = self.categories.iter().map(|category| objc_model::Category {
            class: binding.class(&category.class),
            name: &category.name,
            members: category.members.bind(&category.class, Some(&category.name), binding),
        });
        Image { classes, categories: categories.collect(), non_lazy: Some(self.non_lazy.clone()) }
    }
}

impl Members {
    fn bind<'a>(
        &'a self,
        class: &'a Name,
        category: Option<&'a Name>,
        binding: &mut impl Binding<'a>,
    ) -> objc_model::Members<'a> {
        let mut bind_methods = |sign, methods: &'a [Method]| {
            let bound = methods.iter().map(|Method { selector, address }| {
                let entry = Entry { sign, class, category, selector, address: *address };
                (binding.member(selector), binding.imp(entry))
            });
            bound.collect()
        };
        objc_model::Members {
            instance_methods: bind_methods(Sign::Instance, &self.instance_methods),
            class_methods: bind_methods(Sign::Class, &self.class_methods),
            properties: bind_names(&self.properties, binding),
            protocols: bind_names(&self.protocols, binding),
        }
    }
}

fn bind_names<'a>(names: &'a [Name], binding: &impl Binding<'a>) -> Vec<&'a str> {
    names.iter().map(|name| binding.member(name)).collect()
}

fn text(bytes: &[u8]) -> Name {
    String::from_utf8_lossy(bytes).into()
}
