//! The three ways in which a file says where its pointers lead.

use anyhow::{Context, Result, bail};
use object::macho::{DyldInfoCommand, LinkeditDataCommand};
use object::read::macho::Fixup;
use object::{LittleEndian as LE, Object, ObjectSection, ObjectSegment, ObjectSymbol};
use object::{RelocationKind, RelocationTarget};

use super::File;
use super::memory::{Memory, Pointer};

/// A pointer's top byte is a tag, and no part of the address.
const ADDRESS_BITS: u64 = u64::MAX >> 8;

pub(super) fn apply<'a>(file: &File<'a>, memory: &mut Memory<'a>) -> Result<()> {
    for command in file.macho_load_commands()? {
        let command = command?;
        if let Some(info) = command.dyld_info()? {
            bind_opcodes(file, info, memory)?;
        }
        if let Some(chains) = command.dyld_chained_fixups()? {
            chained(file, chains, memory)?;
        }
    }
    relocations(file, memory)
}

/// Rebased pointers already hold their addresses, so only binds matter.
fn bind_opcodes<'a>(
    file: &File<'a>,
    info: &DyldInfoCommand<LE>,
    memory: &mut Memory<'a>,
) -> Result<()> {
    for bind in info.binds(LE, file.data(), 8)? {
        let bind = bind?;
        let (start, _) = segment(memory, bind.segment_index.into())?;
        memory.fix(start.wrapping_add(bind.segment_offset), Pointer::Symbol(bind.symbol))?;
    }
    Ok(())
}

fn chained<'a>(
    file: &File<'a>,
    command: &LinkeditDataCommand<LE>,
    memory: &mut Memory<'a>,
) -> Result<()> {
    let chains = command.chained_fixups(LE, file.data())?;
    let text = file.segments().find(|it| matches!(it.file_range(), (0, 1..)));
    let base = text.context("no segment holds its header")?.address();
    let mut imports = Vec::new();
    for import in chains.imports(LE)? {
        let name = import?.name;
        memory.spend(name)?;
        imports.push(name);
    }
    for starts in chains.segments(LE)? {
        let starts = starts?;
        let (start, data) = segment(memory, starts.index())?;
        // Empty pages cost time too.
        (0..starts.header().page_count.get(LE) / 64).try_for_each(|_| memory.spend(b""))?;
        for fixup in starts.fixups(LE, base, data) {
            let (offset, fixup) = fixup?;
            let pointer = match fixup {
                Fixup::Rebase(it) => {
                    Pointer::Address(base.wrapping_add(it.target_offset) & ADDRESS_BITS)
                }
                Fixup::Bind(it) => Pointer::Symbol(
                    imports.get(it.ordinal as usize).context("a bind has no symbol")?,
                ),
                _ => bail!("its fixups are a kernel's"),
            };
            memory.fix(start.wrapping_add(offset), pointer)?;
        }
    }
    Ok(())
}

/// In an object file. One that names a section needs nothing, since it holds its address.
fn relocations<'a>(file: &File<'a>, memory: &mut Memory<'a>) -> Result<()> {
    for section in file.sections().filter(|it| it.segment_name_bytes() != Ok(Some(b"__DWARF"))) {
        section.macho_relocations()?;
        for (offset, relocation) in section.relocations() {
            memory.spend(b"")?;
            let (RelocationKind::Absolute, RelocationTarget::Symbol(index)) =
                (relocation.kind(), relocation.target())
            else {
                continue;
            };
            let (address, symbol) =
                (section.address().wrapping_add(offset), file.symbol_by_index(index)?);
            let pointer = match (symbol.section_index(), relocation.subtractor(), relocation.size())
            {
                (None, ..) => Pointer::Symbol(symbol.name_bytes()?),
                (_, None, 64) => {
                    Pointer::Address(symbol.address().wrapping_add(memory.u64(address)?))
                }
                (_, Some(origin), 32) => {
                    let distance =
                        symbol.address().wrapping_sub(file.symbol_by_index(origin)?.address());
                    Pointer::Address(memory.relative(address)?.wrapping_add(distance))
                }
                _ => continue,
            };
            memory.fix(address, pointer)?;
        }
    }
    Ok(())
}

fn segment<'a>(memory: &Memory<'a>, index: u32) -> Result<(u64, &'a [u8])> {
    memory.segments.get(index as usize).copied().context("a fixup is in no segment")
}
