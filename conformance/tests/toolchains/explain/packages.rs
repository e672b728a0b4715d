//! Bundles, zip files and xcframeworks, as Xcode and package managers leave them.

use std::fs;

use rstest::rstest;
use serde_json::json;

use super::{build, clashes, each, explain, patch, position, zip};
use crate::common::Sandbox;

/// Its executable is not named after it, and a helper program is.
const APP: &str = "class A NSObject +load -run; category A X -run
    dylib My.app/Frameworks/Kit.framework/Kit A.o
    program My.app/Real A+X.o My.app/Frameworks/Kit.framework/Kit; program My.app/My
    plist My.app/Info.plist \"$(entry CFBundleExecutable Real)\"
    program My.app/PlugIns/Share.appex/Share A.o
    plist My.app/Frameworks/Resources.framework/Info.plist \"$(entry CFBundleExecutable Resources)\"";

const XCFRAMEWORK: &str = r#"library() {
        class $4 NSObject +load; dylib Kit.xcframework/$1/Kit.framework/Kit $4.o
        mkdir -p Kit.xcframework/$1/dSYMs/Kit.dSYM; cp $4.o Kit.xcframework/$1/dSYMs/Kit.dSYM/Kit
        echo "<dict>$(entry LibraryIdentifier $1)$(entry LibraryPath Kit.framework)"
        echo "$(entry SupportedPlatform $2)${3:+$(entry SupportedPlatformVariant $3)}</dict>"
    }
    plist Kit.xcframework/Info.plist "<key>AvailableLibraries</key><array>
        $(library ios-arm64-simulator ios simulator Simulator)
        $(library macos-arm64 macos '' Mac) $(library ios-arm64 ios '' Phone)</array>""#;

#[rstest]
#[case::app("My.app", "My.app")]
#[case::payload("Payload/", "Payload/My.app")]
#[case::ipa("My.ipa", "My.ipa/Payload/My.app")]
#[case::zipped_ipa("Outer.zip", "Outer.zip/My.ipa/Payload/My.app")]
#[case::zipped_export("Export.zip", "Export.zip/My/Payload/My.app")]
#[case::unzipped_export("My", "My/Payload/My.app")]
#[case::xcarchive("My.xcarchive", "My.xcarchive/Products/Applications/My.app")]
#[ignore = "needs clang and lld"]
fn an_app_is_found_in_its_wrapping(#[case] given: &str, #[case] app: &str) {
    let sandbox = build(&format!(
        "{APP}
        mkdir -p Payload SwiftSupport __MACOSX/Payload/My.app My.xcarchive/Products/Applications
        cp -R My.app Payload; cp -R My.app My.xcarchive/Products/Applications
        dylib SwiftSupport/Other.dylib A.o; echo attributes > __MACOSX/Payload/My.app/._Real
        mkdir -p My.xcarchive/dSYMs/My.app.dSYM; cp A.o My.xcarchive/dSYMs/My.app.dSYM/Real
        mkdir My; cp -R Payload SwiftSupport __MACOSX My"
    ));
    zip(&sandbox, "My.ipa", &["Payload", "SwiftSupport", "__MACOSX"]);
    zip(&sandbox, "Outer.zip", &["My.ipa"]);
    zip(&sandbox, "Export.zip", &["My"]);
    let explanation = explain(&sandbox, given);
    let paths = [format!("{app}/Real"), format!("{app}/Frameworks/Kit.framework/Kit")];
    assert_eq!(each(&explanation["files"], "path"), json!(paths));
    assert_eq!(clashes(&explanation), json!([["-[A(X) run]", "-[A run]"]]));
    assert_eq!(explanation["unreadable"], json!([]));
    assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);
}

#[test]
#[ignore = "needs clang and lld"]
fn a_binary_plist_names_the_executable_too() {
    let sandbox = build(APP);
    let info = sandbox.path("My.app/Info.plist");
    plist::Value::from_file(&info).unwrap().to_file_binary(&info).unwrap();
    assert_eq!(explain(&sandbox, "My.app")["files"][0]["path"], "My.app/Real");
}

#[test]
#[ignore = "needs clang and lld"]
fn a_damaged_plist_is_told() {
    let sandbox = build(&format!("{APP}\necho '<plist><dict><key>' > My.app/Info.plist"));
    sandbox.run("objc-conform explain My.app").exits(0).prints("its Info.plist cannot be read");
}

#[test]
fn a_plist_that_repeats_one_value_without_end_is_refused() {
    const DEPTH: u8 = 60;
    // Each array holds the next one twice, and the last is empty.
    let arrays = (1..=DEPTH).flat_map(|next| [0xa2, next, next]).chain([0xa0]);
    let offsets = (0..=DEPTH).map(|index| 8 + 3 * index);
    let trailer = [0x0101, u64::from(DEPTH) + 1, 0, 9 + 3 * u64::from(DEPTH)].map(u64::to_be_bytes);
    let plist = b"bplist00".iter().copied().chain(arrays).chain(offsets).chain(trailer.concat());
    let sandbox = Sandbox::new();
    sandbox.write("A.xcframework/Info.plist", Vec::from_iter(plist));
    sandbox.run("objc-conform explain A.xcframework").exits(2).says("limit of 16 MiB");
}

#[test]
fn a_zip_file_that_is_too_large_or_leads_outside_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("Payload/a", "text").write("Payload/b", "text");
    zip(&sandbox, "large.ipa", &["Payload"]);
    zip(&sandbox, "outside.ipa", &["Payload/a"]);
    patch(&sandbox, "large.ipa", |bytes| {
        const UNPACKED_SIZE: usize = 24;
        let first = position(bytes, b"PK\x01\x02");
        let second = first + 4 + position(&bytes[first + 4..], b"PK\x01\x02");
        for entry in [first, second] {
            bytes[entry + UNPACKED_SIZE..][..4].copy_from_slice(&(3u32 << 30).to_le_bytes());
        }
    });
    patch(&sandbox, "outside.ipa", |bytes| {
        for _ in ["local header", "central directory"] {
            let name = position(bytes, b"Payload/a");
            bytes[name..][..9].copy_from_slice(b"../escape");
        }
    });
    sandbox.run("objc-conform explain large.ipa").exits(2).says("limit of 4 GiB");
    sandbox.run("objc-conform explain outside.ipa").exits(2).says("leads out of it");
    sandbox
        .write("text.ipa", "text")
        .run("objc-conform explain text.ipa")
        .exits(2)
        .says("no zip file");
}

#[rstest]
#[case::default("Kit.xcframework", "ios", "Phone")]
#[case::by_platform("Kit.xcframework --platform ios-simulator", "ios-simulator", "Simulator")]
#[case::by_folder_name("Kit.xcframework --platform macos-arm64", "macos", "Mac")]
#[case::zipped("Kit.zip", "ios", "Phone")]
#[ignore = "needs clang and lld"]
fn one_platform_of_an_xcframework_comes_first(
    #[case] arguments: &str,
    #[case] platform: &str,
    #[case] class: &str,
) {
    let sandbox = build(XCFRAMEWORK);
    zip(&sandbox, "Kit.zip", &["Kit.xcframework"]);
    let explanation = explain(&sandbox, arguments);
    assert_eq!(each(&explanation["files"], "platform"), json!([platform]));
    assert_eq!(explanation["load_order"], json!([format!("+[{class} load]")]));
    sandbox
        .run(&format!("objc-conform explain {arguments}"))
        .prints(&format!("dylib for {platform};"));
}

#[test]
#[ignore = "needs clang and lld"]
fn the_other_platforms_are_denied_too_unless_one_is_chosen() {
    let sandbox = build(&format!(
        "{XCFRAMEWORK}; category Mac X -run; category Mac Y -run
        dylib Kit.xcframework/macos-arm64/Kit.framework/Kit Mac.o Mac+X.o Mac+Y.o"
    ));
    let deny = "objc-conform explain Kit.xcframework --deny";
    sandbox.run(deny).exits(1).says("denied: -[Mac run]").prints("Kit, for arm64 macos");
    sandbox.run(&format!("{deny} --platform ios")).exits(0).prints("only for ios");
}

#[test]
#[ignore = "needs clang and lld"]
fn a_platform_that_is_missing_is_told_with_the_others() {
    let output = build(XCFRAMEWORK).run("objc-conform explain Kit.xcframework --platform tvos");
    output.exits(2).says("no library for tvos; --platform chooses among ios, ios-simulator, macos");
}

#[rstest]
#[case::links("ln -s A Versions/Current; ln -s Versions/Current/Kit Kit")]
#[case::copies("cp -R Versions/A Versions/Current; cp Versions/A/Kit Kit")]
#[case::copies_signed_apart("cp -R Versions/A Versions/Current; (cat Versions/A/Kit; echo) > Kit")]
#[case::links_as_text("printf A > Versions/Current; printf Versions/Current/Kit > Kit")]
#[case::no_links("true")]
#[ignore = "needs clang and lld"]
fn a_framework_is_read_once(
    #[case] arrange: &str,
    #[values("Kit.framework", "Vendor")] given: &str,
) {
    let sandbox = build(&format!(
        "category NSString X +load -run; dylib Kit.framework/Versions/A/Kit NSString+X.o
        (cd Kit.framework; {arrange}); mkdir Vendor; cp -RP Kit.framework Vendor"
    ));
    let explanation = explain(&sandbox, &format!("{given} --deny"));
    assert_eq!(explanation["load_order"], json!(["+[NSString(X) load]"]));
    assert_eq!(explanation["files"].as_array().unwrap().len(), 1);
}

#[test]
#[ignore = "needs clang and lld"]
fn a_dylib_under_two_names_is_read_once() {
    let sandbox = build(
        "class A NSObject +load; dylib lib/libA.1.dylib A.o; cp lib/libA.1.dylib lib/libA.dylib",
    );
    assert_eq!(explain(&sandbox, "lib")["load_order"], json!(["+[A load]"]));
    sandbox.run("objc-conform explain lib").prints("lib/libA.dylib is a copy of lib/libA.1.dylib");
}

#[test]
#[ignore = "needs clang, lld and llvm-19"]
fn an_apps_libraries_are_read_in_its_architecture() {
    let sandbox = build(
        "class A NSObject +load; dylib arm/Kit A.o; dylib My.app/ArmOnly A.o
        ARCH=x86_64; class A NSObject +load; dylib intel/Kit A.o; program My.app/My intel/Kit
        llvm-lipo-19 -create arm/Kit intel/Kit -output My.app/Kit",
    );
    let explanation = explain(&sandbox, "My.app --deny");
    assert_eq!(each(&explanation["files"], "architecture"), json!(["x86_64", "x86_64"]));
    assert_eq!(explanation["load_order"], json!(["+[A load]"]));
}

#[test]
#[ignore = "needs clang and lld"]
fn the_apps_of_several_zip_files_keep_their_order() {
    let sandbox = build("class A NSObject; dylib My.app/Kit A.o; mkdir given");
    let zips = Vec::from_iter(('a'..='l').map(|it| format!("given/{it}.zip")));
    zips.iter().for_each(|it| zip(&sandbox, it, &["My.app"]));
    let others = zips[1..].iter().map(|it| format!("{it}/My.app/Kit, for arm64"));
    let explanation = explain(&sandbox, "given");
    assert_eq!(each(&explanation["other_processes"], "process"), json!(Vec::from_iter(others)));
}
