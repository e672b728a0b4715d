//! What a person should look at when it changes. Review with `cargo insta review`.

mod messages;
mod reports;
mod traces;

use std::path::Path;

use anstream::adapter::strip_str;

/// Compares with the snapshot in `snapshots/FOLDER/NAME.snap`.
fn snapshot(folder: &str, name: &str, text: &str) {
    insta::with_settings!({
        snapshot_path => Path::new("..").join(folder),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, {
        insta::assert_snapshot!(name, text);
    });
}

/// A command line, all that it prints, and its exit status. `@` stands for `folder`.
fn transcript(line: &str, folder: &Path) -> String {
    let folder = format!("{}/", folder.display());
    let words =
        shell_words::split(line).unwrap().into_iter().map(|word| word.replace('@', &folder));
    let (mut out, mut err) = (Vec::new(), Vec::new());
    let status = objc_conform::cli::run(
        ["objc-conform".into()].into_iter().chain(words),
        &mut out,
        &mut err,
    );
    let printed = String::from_utf8([err, out].concat()).unwrap().replace(&folder, "");
    format!("$ objc-conform {}\n{}(exit {status})\n", line.replace('@', ""), strip_str(&printed))
}
