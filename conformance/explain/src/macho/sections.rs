//! The sections through which objc4 finds a file's classes and categories.

use object::read::macho::MachHeader;
use object::{LittleEndian as LE, Object, ObjectSection, macho};

use super::raw::{File, text};
use crate::Name;

pub(super) const IMAGE_INFO: &str = "__objc_imageinfo";

/// Those that dyld locates for objc4 (`parseSectionLocations`), and that a compiler writes.
const LOCATED: [&str; 11] = [
    IMAGE_INFO,
    "__objc_classlist",
    "__objc_nlclslist",
    "__objc_catlist",
    "__objc_catlist2",
    "__objc_nlcatlist",
    "__objc_protolist",
    "__objc_selrefs",
    "__objc_classrefs",
    "__objc_superrefs",
    "__objc_protorefs",
];

#[derive(Default)]
pub(super) struct Sections {
    /// The name, address and size of each that counts.
    found: Vec<(&'static str, u64, u64)>,
    /// Each that does not, as `SEGMENT,section`.
    pub(super) overlooked: Vec<Name>,
}

impl Sections {
    /// dyld searches the segments whose names begin with `__DATA`, and keeps the last section of
    /// each name. Without the image info, objc4 is not told of the image. A linker takes them all.
    pub(super) fn locate(file: &File) -> Sections {
        let is_object = file.macho_header().filetype(LE) == macho::MH_OBJECT;
        let searched = |name: &str| {
            let named = file.sections().filter(|it| it.name() == Ok(name));
            let in_data = named.filter(|it| {
                it.segment_name_bytes().ok().flatten().is_some_and(|it| it.starts_with(b"__DATA"))
            });
            in_data.last().map(|it| it.index())
        };
        let (located, has_info) = (LOCATED.map(searched), searched(IMAGE_INFO).is_some());
        let mut sections = Sections::default();
        for section in file.sections().filter(|it| it.size() > 0) {
            let Some(&name) = LOCATED.iter().find(|&&it| section.name() == Ok(it)) else {
                continue;
            };
            if is_object || (has_info && located.contains(&Some(section.index()))) {
                sections.found.push((name, section.address(), section.size()));
            } else {
                let segment = text(section.segment_name_bytes().ok().flatten().unwrap_or_default());
                sections.overlooked.push(format!("{segment},{name}").into());
            }
        }
        sections
    }

    /// The address and size of each section of this name.
    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = (u64, u64)> {
        self.found.iter().filter(move |it| it.0 == name).map(|&(_, address, size)| (address, size))
    }
}
