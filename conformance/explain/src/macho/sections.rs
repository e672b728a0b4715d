//! The sections through which objc4 finds a file's classes and categories.

use itertools::Itertools;
use object::read::macho::{MachHeader, MachOSection64};
use object::{LittleEndian as LE, Object, ObjectSection, macho};

use super::raw::{File, text};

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

pub(super) type Section<'a> = MachOSection64<'a, 'a, LE>;

/// The sections that count, and what to say of any that do not.
///
/// dyld searches the segments whose names begin with `__DATA`, and keeps the last section of each
/// name. Without the image info, objc4 is not told of the image. A linker takes them all.
pub(super) fn locate<'a>(file: &'a File) -> (Vec<Section<'a>>, Option<String>) {
    let is_object = file.macho_header().filetype(LE) == macho::MH_OBJECT;
    let segment = |it: &Section| text(it.segment_name_bytes().ok().flatten().unwrap_or_default());
    let searched = |name: &str| {
        let named = file.sections().filter(|it| it.name() == Ok(name));
        named.filter(|it| segment(it).starts_with("__DATA")).last().map(|it| it.index())
    };
    let (located, has_info) = (LOCATED.map(searched), searched(IMAGE_INFO).is_some());
    let (found, overlooked): (Vec<_>, Vec<_>) = file
        .sections()
        .filter(|it| it.size() > 0 && it.name().is_ok_and(|name| LOCATED.contains(&name)))
        .partition(|it| is_object || (has_info && located.contains(&Some(it.index()))));
    let names = overlooked.iter().map(|it| format!("{},{}", segment(it), it.name().unwrap_or("")));
    let complaint = format!(
        "objc4 reads only one section of each name, in a __DATA segment of an image that has __objc_imageinfo, so it overlooks {}",
        names.format(" ")
    );
    (found, (!overlooked.is_empty()).then_some(complaint))
}
