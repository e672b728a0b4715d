//! The outputs that the README and the docs show are what the commands print.
//!
//! In a `console` block, `$` begins a command, and a line of `...` stands for any lines. A region
//! from `<!-- output: COMMAND -->` to `<!-- end -->` holds exactly that command's output.
//! `UPDATE_DOCS=1` rewrites the outputs that have no `...`.

#[expect(dead_code, reason = "the manual needs only the sandbox")]
mod common;

use std::path::{Path, PathBuf};
use std::{env, fs};

use itertools::Itertools;
use rstest::rstest;

use self::common::Sandbox;

fn needs_toolchain(page: &str) -> bool {
    page.lines().any(|line| {
        line.starts_with("$ ")
            && ["--on gcc", "--on lld", "--on ld64"].iter().any(|it| line.contains(it))
    })
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"...", rest)) => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

/// The page, with what its commands print now.
fn refreshed(page: &str) -> String {
    let (sandbox, mut lines, mut fresh) = (Sandbox::new(), page.lines().peekable(), String::new());
    while let Some(line) = lines.next() {
        fresh.extend([line, "\n"]);
        let region = line.strip_prefix("<!-- output: ").and_then(|rest| rest.strip_suffix(" -->"));
        let Some(command) = region.or(line.strip_prefix("$ ")) else { continue };
        let is_output = |line: &&str| match region {
            Some(_) => *line != "<!-- end -->",
            None => !line.starts_with("$ ") && *line != "```",
        };
        let shown = lines.peeking_take_while(is_output).collect_vec();
        let output = sandbox.run(command);
        let printed = output.stdout.lines().collect_vec();
        let is_current = matches(&shown, &printed);
        assert!(
            is_current || !shown.contains(&"..."),
            "{command}\n{}{}",
            output.stdout,
            output.stderr
        );
        assert!(
            output.status != 127 && !output.stderr.starts_with("error"),
            "{command}\n{}",
            output.stderr
        );
        fresh.extend(
            if is_current { shown } else { printed }.into_iter().flat_map(|line| [line, "\n"]),
        );
    }
    fresh
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = fs::read_dir("../docs").unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain(["../README.md".into()]);
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

#[rstest]
#[case::on_the_reference(false)]
#[ignore = "needs gobjc, clang, lld and ld64"]
#[case::on_toolchains(true)]
fn outputs_are_current(#[case] toolchains: bool) {
    for (path, page) in pages().filter(|(_, page)| needs_toolchain(page) == toolchains) {
        let fresh = refreshed(&page);
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &fresh).unwrap();
        } else {
            assert!(
                fresh == page,
                "{}:\n{}",
                path.display(),
                similar::TextDiff::from_lines(&page, &fresh).unified_diff()
            );
        }
    }
}

#[test]
fn links_lead_somewhere() {
    for (path, page) in pages() {
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.starts_with("http")) {
            assert!(
                path.parent().unwrap_or(Path::new(".")).join(target).exists(),
                "{}: {target}",
                path.display()
            );
        }
    }
}
