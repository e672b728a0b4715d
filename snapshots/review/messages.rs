//! What the commands say when they cannot do their job.

use std::path::Path;

use crate::{snapshot, transcript};

/// Each is a file's lines, with `; ` between them.
const MISTAKES: &[(&str, &str)] = &[
    ("not TOML", "main = [; [[unit]]"),
    ("wrong type", "main = '+[A run]'"),
    ("unknown key", "[[unit]]; class = 'A'; method = ['-run']"),
    ("top-level key under a unit", "[[unit]]; class = 'A'; main = []"),
    ("no class", "[[unit]]; category = 'X'"),
    ("no identifier", "[[unit]]; class = 'My Class'"),
    ("no sign", "[[unit]]; class = 'A'; methods = ['run']"),
    ("unknown step", "main = ['dlopne App']"),
    ("unknown class", "main = ['+[Persno run]']; [[unit]]; class = 'Person'"),
    ("unknown image", "main = ['dlopen Plugn']; links.Plugin = []"),
    ("unseen class", "main = ['+[A run]']; [[unit]]; class = 'A'; image = 'Plugin'"),
    ("cycle of superclasses", "[[unit]]; class = 'A'; superclass = 'A'"),
    ("cycle of links", "[links]; App = ['Kit']; Kit = ['App']"),
    ("class defined twice", "[[unit]]; class = 'A'; [[unit]]; class = 'A'"),
    ("method listed twice", "[[unit]]; class = 'A'; methods = ['-run', '-run']"),
    ("body of an unlisted method", "[[unit]]; class = 'A'; methods = ['-run']; bodies.'-rnu' = []"),
    ("self as a class", "[[unit]]; class = 'self'"),
    ("self in main", "main = ['[self run]']"),
    (
        "super at the root",
        "[[unit]]; class = 'NSObject'; category = 'X'; methods = ['-a']; bodies.'-a' = ['[super a]']",
    ),
    ("property repeats a method", "[[unit]]; class = 'A'; methods = ['-p']; properties = ['p']"),
    (
        "property repeats an ancestor's",
        "[[unit]]; class = 'A'; properties = ['p']; [[unit]]; class = 'B'; superclass = 'A'; properties = ['p']",
    ),
    (
        "property declared twice",
        "[[unit]]; class = 'NSObject'; category = 'X'; properties = ['p', 'p']",
    ),
    ("exchange of +load", "main = ['exchange +[NSObject load] +[NSObject a]']"),
    (
        "exchange of a property",
        "main = ['exchange -[A p] -[A q]']; [[unit]]; class = 'A'; properties = ['p']",
    ),
    ("exchange across signs", "main = ['exchange +[NSObject a] -[NSObject b]']"),
    ("exchange across colons", "main = ['exchange -[NSObject a] -[NSObject b:]']"),
    ("throw in +load", "[[unit]]; class = 'A'; methods = ['+load']; bodies.'+load' = ['throw']"),
    ("throw in a constructor", "[[unit]]; class = 'A'; constructor = ['throw']"),
    ("thread in main", "main = ['thread +[NSObject a]']"),
    ("add across signs", "main = ['add +[NSObject a] -[NSObject b]']"),
    (
        "unknown protocol",
        "main = ['conforms A Codng']; [[unit]]; class = 'A'; protocols = ['Coding']",
    ),
    (
        "race",
        "main = ['+[B x]']; [[unit]]; class = 'A'; methods = ['+initialize']; \
        bodies.'+initialize' = ['thread +[B x]']; [[unit]]; class = 'B'; superclass = 'A'",
    ),
    ("cycle of run-time classes", "[runtime_classes]; A = 'B'; B = 'A'"),
    ("compiled run-time class", "runtime_classes.A = 'NSObject'; [[unit]]; class = 'A'"),
    (
        "unit on a run-time class",
        "runtime_classes.A = 'NSObject'; [[unit]]; class = 'A'; category = 'X'",
    ),
    ("create of a compiled class", "main = ['create NSObject']"),
    ("forwarding", "main = ['-[A x]']; [[unit]]; class = 'A'; methods = ['-forwardInvocation:']"),
    ("curly quotes", "[[unit]]; class = 'A'; methods = [“+load”, “-run”]"),
    ("main under links", "[links]; App = ['Kit']; main = ['+[A run]']"),
    ("expect under links", "[links]; App = ['Kit']; expect = '+[A load]'"),
    ("single brackets", "[unit]; class = 'A'"),
    ("single brackets twice", "[unit]; class = 'A'; [unit]; class = 'B'"),
    ("misspelt class key", "[[unit]]; clas = 'A'"),
    ("no end", "[[unit]]; class = 'A'; methods = ['+load']; bodies.'+load' = ['[self load]']"),
];

const MISUSES: &[&str] = &[
    "check absent.toml",
    "check bundled:tour/load-inheritd",
    "check --rule load-onse",
    "check --rule load-link-order --level documented",
    "check --no-bundled --cases 0",
    "check --on objfv",
    "check --on exec:",
    "check --timeout 0",
    "check --cflags -O2",
    "check --supports threads",
    "check --against exec:cat",
    "check --on exec:cat --against reference --against-cflags -O2",
    "check --time soon",
    "check --baseline ../conformance/scenarios/faults/two-categories.toml",
    "trace --attach --on gcc bundled:tour/load-inherited",
    "emit --on exec:cat bundled:tour/load-inherited -o out",
    "explain Cargo.toml",
    "matrix Cargo.toml",
];

#[test]
fn mistakes_in_a_scenario() {
    let folder = tempfile::tempdir().unwrap();
    let shown = MISTAKES.iter().map(|(title, lines)| {
        std::fs::write(folder.path().join("mine.toml"), lines.replace("; ", "\n")).unwrap();
        format!("# {title}\n{}\n", transcript("trace @mine.toml", folder.path()))
    });
    snapshot("messages", "scenarios", &shown.collect::<String>());
}

#[test]
fn misuse_of_the_command_line() {
    let shown = MISUSES.iter().map(|line| transcript(line, Path::new("@")) + "\n");
    snapshot("messages", "command-line", &shown.collect::<String>());
}
