//! The structures that a compiler leaves for objc4, and the lists of them.

use anyhow::{Context, Result, bail, ensure};
use objc_model::NonLazy;
use object::{Object, ObjectSection, ObjectSymbol};
use rustc_hash::FxHashMap;

use super::memory::{Memory, Pointer};
use super::{Binary, Category, Class, File, Header, Members, Method, text};
use crate::scenario::Name;

// Offsets of fields, named as in objc4.
mod class_t {
    pub(super) const ISA: u64 = 0;
    pub(super) const SUPERCLASS: u64 = 8;
    pub(super) const BITS: u64 = 32;
    /// The low bits mark Swift classes.
    pub(super) const DATA_MASK: u64 = !7;
}

mod class_ro_t {
    pub(super) const NAME: u64 = 24;
    pub(super) const METHODS: u64 = 32;
    pub(super) const PROTOCOLS: u64 = 40;
    pub(super) const IVARS: u64 = 48;
    pub(super) const PROPERTIES: u64 = 64;
}

mod category_t {
    pub(super) const NAME: u64 = 0;
    pub(super) const CLASS: u64 = 8;
    pub(super) const INSTANCE_METHODS: u64 = 16;
    pub(super) const CLASS_METHODS: u64 = 24;
    pub(super) const PROTOCOLS: u64 = 32;
    pub(super) const PROPERTIES: u64 = 40;
}

mod list_t {
    pub(super) const COUNT: u64 = 4;
    pub(super) const FIRST: u64 = 8;
    pub(super) const ENTRY_SIZE_MASK: u32 = 0xfffc;
    pub(super) const RELATIVE_METHODS: u32 = 1 << 31;
}

const METHOD_IMP: u64 = 16;
const RELATIVE_METHOD_IMP: u64 = 8;
const IVAR_NAME: u64 = 8;
const PROTOCOL_NAME: u64 = 8;
const POINTER: u64 = 8;

/// No real address is this high, and adding a field's offset to a lower one cannot overflow.
const ADDRESS_LIMIT: u64 = 1 << 62;

struct Reader<'a> {
    file: &'a File<'a>,
    memory: &'a Memory<'a>,
    /// Its classes' symbols. Under a flat namespace it binds even to its own by name.
    own_classes: FxHashMap<&'a [u8], u64>,
}

pub(super) fn read(file: &File, memory: &Memory, header: Header) -> Result<Binary> {
    let mut reader = Reader { file, memory, own_classes: FxHashMap::default() };
    let (mut method_symbols, mut exports_symbols) = (FxHashMap::<u64, Vec<Name>>::default(), false);
    for symbol in file.symbols().filter(|symbol| symbol.section_index().is_some()) {
        let name = symbol.name_bytes()?;
        memory.spend(name)?;
        exports_symbols |= symbol.is_global() && !symbol.is_weak();
        if name.starts_with(b"+[") || name.starts_with(b"-[") {
            method_symbols.entry(symbol.address()).or_default().push(text(name));
        } else if name.starts_with(b"_OBJC_") {
            reader.own_classes.insert(name, symbol.address());
        }
    }
    let (classes, categories) =
        (reader.section("__objc_classlist")?, reader.section("__objc_catlist")?);
    Ok(Binary {
        header,
        classes: classes.iter().map(|&it| reader.class(it)).collect::<Result<_>>()?,
        categories: categories.iter().map(|&it| reader.category(it)).collect::<Result<_>>()?,
        non_lazy: NonLazy {
            classes: positions(&reader.section("__objc_nlclslist")?, &classes)?,
            categories: positions(&reader.section("__objc_nlcatlist")?, &categories)?,
        },
        stub_categories: reader.section("__objc_catlist2")?.len(),
        method_symbols,
        exports_symbols,
    })
}

fn positions(non_lazy: &[u64], all: &[u64]) -> Result<Vec<usize>> {
    let positions: FxHashMap<u64, usize> = all.iter().copied().zip(0..).collect();
    let found = non_lazy.iter().map(|address| positions.get(address).copied());
    found.collect::<Option<_>>().context("a non-lazy list has an entry that the full list lacks")
}

impl Reader<'_> {
    /// What the pointers in the sections of this name lead to.
    fn section(&self, name: &str) -> Result<Vec<u64>> {
        let mut targets = Vec::new();
        for section in self.file.sections().filter(|section| section.name() == Ok(name)) {
            let (first, count) = (checked(section.address())?, section.size() / POINTER);
            targets.extend(self.each(first, count, POINTER, |entry| self.follow(entry))?);
        }
        targets.retain(|&target| target != 0);
        Ok(targets)
    }

    fn follow(&self, field: u64) -> Result<u64> {
        if let Pointer::Symbol(name) = self.memory.pointer(field)?
            && let Some(&own) = self.own_classes.get(name)
        {
            return checked(own);
        }
        checked(self.memory.local(field)?)
    }

    fn read_only(&self, class: u64) -> Result<u64> {
        Ok(self.follow(class + class_t::BITS)? & class_t::DATA_MASK)
    }

    fn class(&self, class: u64) -> Result<Class> {
        let (data, meta) =
            (self.read_only(class)?, self.read_only(self.follow(class + class_t::ISA)?)?);
        // The padding of a bit field has no name.
        let ivars = self.list(data + class_ro_t::IVARS, |ivar, _| {
            (self.follow(ivar + IVAR_NAME)? != 0)
                .then(|| self.memory.name(ivar + IVAR_NAME))
                .transpose()
        });
        Ok(Class {
            name: self.memory.name(data + class_ro_t::NAME)?,
            superclass: self.class_name(class + class_t::SUPERCLASS)?,
            members: Members {
                instance_methods: self.methods(data + class_ro_t::METHODS)?,
                class_methods: self.methods(meta + class_ro_t::METHODS)?,
                properties: self.properties(data + class_ro_t::PROPERTIES)?,
                protocols: self.protocols(data + class_ro_t::PROTOCOLS)?,
            },
            ivars: ivars?.into_iter().flatten().collect(),
        })
    }

    fn category(&self, category: u64) -> Result<Category> {
        Ok(Category {
            class: self
                .class_name(category + category_t::CLASS)?
                .context("a category has no class")?,
            name: self.memory.name(category + category_t::NAME)?,
            members: Members {
                instance_methods: self.methods(category + category_t::INSTANCE_METHODS)?,
                class_methods: self.methods(category + category_t::CLASS_METHODS)?,
                properties: self.properties(category + category_t::PROPERTIES)?,
                protocols: self.protocols(category + category_t::PROTOCOLS)?,
            },
        })
    }

    /// Of the class that the field points to, in this image or another.
    fn class_name(&self, field: u64) -> Result<Option<Name>> {
        self.name_of(
            field,
            b"_OBJC_CLASS_$_",
            |class| Ok(self.read_only(class)? + class_ro_t::NAME),
        )
    }

    /// What is imported is named by its symbol, and anything else by a field of its own.
    fn name_of(
        &self,
        field: u64,
        prefix: &[u8],
        name_field: impl Fn(u64) -> Result<u64>,
    ) -> Result<Option<Name>> {
        Ok(match self.memory.pointer(field)? {
            Pointer::Address(0) => None,
            Pointer::Address(target) => Some(self.memory.name(name_field(checked(target)?)?)?),
            Pointer::Symbol(symbol) => {
                self.memory.spend(symbol)?;
                Some(text(symbol.strip_prefix(prefix).unwrap_or(symbol)))
            }
        })
    }

    fn methods(&self, field: u64) -> Result<Vec<Method>> {
        let memory = self.memory;
        self.list(field, |method, flags| {
            let (name, address) = if flags & list_t::RELATIVE_METHODS != 0 {
                (memory.relative(method)?, memory.relative(method + RELATIVE_METHOD_IMP).ok())
            } else {
                (method, memory.local(method + METHOD_IMP).ok())
            };
            // The code may be in another file.
            Ok(Method { selector: memory.name(name)?, address: address.unwrap_or_default() })
        })
    }

    fn properties(&self, field: u64) -> Result<Vec<Name>> {
        self.list(field, |property, _| self.memory.name(property))
    }

    fn protocols(&self, field: u64) -> Result<Vec<Name>> {
        let list @ 1.. = self.follow(field)? else { return Ok(Vec::new()) };
        self.each(list + POINTER, self.memory.u64(list)?, POINTER, |entry| {
            let name =
                self.name_of(entry, b"__OBJC_PROTOCOL_$_", |protocol| Ok(protocol + PROTOCOL_NAME));
            name?.context("a protocol is null")
        })
    }

    /// Reads the list that the field points to. `read` is given each entry, and the list's flags.
    fn list<T>(&self, field: u64, read: impl Fn(u64, u32) -> Result<T>) -> Result<Vec<T>> {
        let list @ 1.. = self.follow(field)? else { return Ok(Vec::new()) };
        let (flags, count) = (self.memory.u32(list)?, self.memory.u32(list + list_t::COUNT)?);
        let size = flags & list_t::ENTRY_SIZE_MASK;
        ensure!(size > 0 || count == 0, "a list's entries have no size");
        self.each(list + list_t::FIRST, count.into(), size.into(), |entry| read(entry, flags))
    }

    fn each<T>(
        &self,
        first: u64,
        count: u64,
        size: u64,
        read: impl Fn(u64) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..count)
            .map(|index| self.memory.spend(b"").and_then(|()| read(first + index * size)))
            .collect()
    }
}

fn checked(address: u64) -> Result<u64> {
    if address >= ADDRESS_LIMIT {
        bail!("{address:#x} is outside it");
    }
    Ok(address)
}
