//! What a file's header and load commands say.

use anyhow::{Context, Result, bail, ensure};
use object::read::macho::{LoadCommandVariant, MachHeader};
use object::{LittleEndian as LE, macho};

use super::{File, container, text};
use crate::scenario::Name;

pub(crate) struct Header {
    pub(crate) kind: Kind,
    pub(crate) architecture: &'static str,
    /// What others link it by.
    pub(crate) install_name: Option<Name>,
    /// The install names of the libraries that start before it, in order.
    pub(crate) links: Vec<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Executable,
    Dylib,
    Bundle,
    Object,
}

impl Header {
    pub(super) fn read(file: &File) -> Result<Header> {
        let raw = file.macho_header();
        let architecture = container::architecture(raw.cputype(LE), raw.cpusubtype(LE));
        let kind = match raw.filetype(LE) {
            macho::MH_EXECUTE => Kind::Executable,
            macho::MH_DYLIB => Kind::Dylib,
            macho::MH_BUNDLE => Kind::Bundle,
            macho::MH_OBJECT => Kind::Object,
            macho::MH_DSYM => bail!("it holds only debug information"),
            _ => bail!("it is no executable, library, bundle or object file"),
        };
        let architecture = architecture.context("it is for neither arm64 nor x86_64")?;
        let mut header = Header { kind, architecture, install_name: None, links: Vec::new() };
        let is_encrypted = header.read_commands(file).context("it is truncated or corrupt")?;
        ensure!(
            !is_encrypted,
            "it is encrypted, as the App Store ships it; use the build that was uploaded"
        );
        Ok(header)
    }

    /// Returns whether the file is encrypted.
    fn read_commands(&mut self, file: &File) -> Result<bool> {
        let mut is_encrypted = false;
        for command in file.macho_load_commands()? {
            let command = command?;
            match command.variant()? {
                LoadCommandVariant::IdDylib(id) => {
                    self.install_name = Some(text(command.string(LE, id.dylib.name)?));
                }
                // An upward link is to a library that links this one, and starts later.
                LoadCommandVariant::Dylib(link) if command.cmd() != macho::LC_LOAD_UPWARD_DYLIB => {
                    self.links.push(text(command.string(LE, link.dylib.name)?));
                }
                LoadCommandVariant::EncryptionInfo64(info) => {
                    is_encrypted |= info.cryptid.get(LE) != 0
                }
                LoadCommandVariant::Symtab(table) => {
                    let end = u64::from(table.stroff.get(LE)) + u64::from(table.strsize.get(LE));
                    ensure!(end <= file.data().len() as u64, "its symbols run past its end");
                }
                _ => {}
            }
        }
        Ok(is_encrypted)
    }
}

impl Kind {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Kind::Executable => "executable",
            Kind::Dylib => "dylib",
            Kind::Bundle => "bundle",
            Kind::Object => "object file",
        }
    }
}
