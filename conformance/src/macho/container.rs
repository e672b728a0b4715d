//! Fat files and static archives: finding the thin files inside.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use object::read::archive::ArchiveFile;
use object::read::macho::{FatArch, MachOFatFile};
use object::{FileKind, macho};

use super::{File, text};
use crate::scenario::Name;

/// The architectures that can be read, in order of preference.
pub(crate) const ARCHITECTURES: [&str; 4] = ["arm64", "arm64e", "x86_64", "x86_64h"];

const ONLY_32_BIT: &str = "it is 32-bit only, and only 64-bit Mach-O can be read";

pub(crate) enum Contents<'a> {
    Thin(&'a [u8]),
    /// Each member's name and bytes.
    Archive(Vec<(Name, &'a [u8])>),
}

/// Takes a fat file's slice for `arch`, or with `None`, the most preferred.
pub(crate) fn open<'a>(data: &'a [u8], arch: Option<&str>) -> Result<Contents<'a>> {
    let slice = match FileKind::parse(data) {
        Ok(FileKind::MachOFat32) => slice::<macho::FatArch32>(data, arch)?,
        Ok(FileKind::MachOFat64) => slice::<macho::FatArch64>(data, arch)?,
        _ => data,
    };
    ensure!(
        !slice.starts_with(&object::archive::THIN_MAGIC),
        "it is a thin archive, which only names its members; give those instead"
    );
    if !slice.starts_with(&object::archive::MAGIC) {
        return Ok(Contents::Thin(slice));
    }
    let members = ArchiveFile::parse(slice).and_then(|archive| {
        archive
            .members()
            .map(|member| member.and_then(|it| Ok((text(it.name()), it.data(slice)?))))
            .collect()
    });
    Ok(Contents::Archive(members.context("the archive is truncated or corrupt")?))
}

/// Whether the bytes begin as a thin Mach-O file does.
pub(crate) fn is_thin(data: &[u8]) -> bool {
    matches!(FileKind::parse(data), Ok(FileKind::MachO32 | FileKind::MachO64))
}

/// Whether the bytes begin as anything that [`open`] is for.
pub(crate) fn is_binary(data: &[u8]) -> bool {
    let kind = FileKind::parse(data);
    is_thin(data)
        || matches!(kind, Ok(FileKind::MachOFat32 | FileKind::MachOFat64 | FileKind::Archive))
}

fn slice<'a, Fat: FatArch>(data: &'a [u8], wanted: Option<&str>) -> Result<&'a [u8]> {
    let fat =
        MachOFatFile::<Fat>::parse(data).context("it is truncated, or is no fat Mach-O file")?;
    let slices = fat
        .arches()
        .iter()
        .filter_map(|it| Some((architecture(it.cputype(), it.cpusubtype())?, it)));
    let slices = slices
        .sorted_by_key(|(name, _)| ARCHITECTURES.iter().position(|it| it == name))
        .collect_vec();
    if slices.is_empty() {
        let is_32_bit =
            |it: &Fat| it.architecture().address_size().is_some_and(|size| size.bytes() == 4);
        ensure!(!fat.arches().iter().any(is_32_bit), ONLY_32_BIT);
        bail!("it is no Mach-O file for arm64 or x86_64");
    }
    let Some((_, chosen)) = slices.iter().find(|(name, _)| wanted.is_none_or(|it| it == *name))
    else {
        let present = slices.iter().map(|(name, _)| name).unique().join(", ");
        bail!("it has no {} slice, only {present}", wanted.unwrap_or_default());
    };
    chosen.data(data).context("it is truncated")
}

pub(super) fn architecture(
    cpu: macho::CpuType,
    subtype: macho::CpuSubtype,
) -> Option<&'static str> {
    match (cpu, subtype.id()) {
        (macho::CPU_TYPE_ARM64, macho::CPU_SUBTYPE_ARM64E) => Some("arm64e"),
        (macho::CPU_TYPE_ARM64, _) => Some("arm64"),
        (macho::CPU_TYPE_X86_64, macho::CPU_SUBTYPE_X86_64_H) => Some("x86_64h"),
        (macho::CPU_TYPE_X86_64, _) => Some("x86_64"),
        _ => None,
    }
}

pub(super) fn parse_thin(data: &[u8]) -> Result<File<'_>> {
    match FileKind::parse(data) {
        Ok(FileKind::MachO32) => bail!(ONLY_32_BIT),
        _ if data.starts_with(&macho::MH_MAGIC_64.to_le_bytes()) => {
            File::parse(data).context("it is truncated or corrupt")
        }
        _ => bail!("it is not a Mach-O file"),
    }
}
