//! What the reader gives that no report of `explain` shows.

use std::process::Command;

use super::Binary;

const CLASS_PROPERTIES: &str = "
    __attribute__((objc_root_class)) @interface A
    @property(class) int shared;
    @property int own;
    @end
    @implementation A @dynamic shared, own; @end
    @interface A (X) @property(class) int extra; @end
    @implementation A (X) @dynamic extra; @end";

fn compile(source: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.m"), source).unwrap();
    let mut clang = Command::new("clang-19");
    clang.args(["-target", "arm64-apple-macos13", "-c", "a.m"]).current_dir(&folder);
    assert!(clang.status().unwrap().success());
    std::fs::read(folder.path().join("a.o")).unwrap()
}

#[test]
#[ignore = "needs clang"]
fn class_properties_are_read() {
    let binary = Binary::read(&compile(CLASS_PROPERTIES)).unwrap();
    assert_eq!(binary.classes[0].members.class_properties, ["shared"]);
    assert_eq!(binary.classes[0].members.properties, ["own"]);
    assert_eq!(binary.categories[0].members.class_properties, ["extra"]);
}

#[test]
#[ignore = "needs clang"]
fn a_category_has_class_properties_only_if_its_image_says_so() {
    use object::{Object, ObjectSection};
    let mut bytes = compile(CLASS_PROPERTIES);
    let file = super::raw::File::parse(&bytes).unwrap();
    let (info, _) = file.section_by_name("__objc_imageinfo").unwrap().file_range().unwrap();
    bytes[info as usize..][..8].fill(0);
    let binary = Binary::read(&bytes).unwrap();
    assert_eq!(binary.classes[0].members.class_properties, ["shared"]);
    assert!(binary.categories[0].members.class_properties.is_empty());
}
