//! The functions that dyld calls after an image's `+load`s: C++ constructors and their like.

use anyhow::Result;
use object::read::macho::{LoadCommandVariant, Section};
use object::{LittleEndian as LE, Object, ObjectSection, macho};

use super::memory::{Memory, Pointer};
use super::raw::{File, header_address};
use super::symbols::Symbols;

/// An address that no symbol has.
const IN_ANOTHER_FILE: u64 = u64::MAX;

/// In dyld's order (`forEachInitializer`): the `-init` function, then pointers, then offsets.
pub(super) fn read(file: &File, memory: &Memory, symbols: &Symbols) -> Result<Vec<u64>> {
    let entries = |kind, size| {
        let sections = file.sections().filter(move |it| it.macho_section().flags(LE).typ() == kind);
        sections.flat_map(move |section| {
            (0..section.size() / size)
                .map(move |index| section.address().wrapping_add(index * size))
        })
    };
    let mut addresses = Vec::new();
    for command in file.macho_load_commands()? {
        if let LoadCommandVariant::Routines64(routines) = command?.variant()? {
            addresses.push(routines.init_address.get(LE));
        }
    }
    for entry in entries(macho::S_MOD_INIT_FUNC_POINTERS, 8) {
        memory.spend(b"")?;
        addresses.push(match memory.pointer(entry)? {
            Pointer::Null => continue,
            Pointer::Address(address) => address,
            Pointer::Symbol { .. } => symbols.follow(entry, memory).unwrap_or(IN_ANOTHER_FILE),
        });
    }
    for entry in entries(macho::S_INIT_FUNC_OFFSETS, 4) {
        memory.spend(b"")?;
        addresses.push(header_address(file)?.wrapping_add(memory.u32(entry)?.into()));
    }
    Ok(addresses)
}
