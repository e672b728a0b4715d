//! The shell script that builds and runs an emitted program.

use std::fmt::{self, Formatter, from_fn};

use shell_words::{join, quote};

use super::Project;
use super::build::{Action, Argument, Tool};
use super::tools::{Invocation, Tools};

pub(super) const EXPECTED: &str = "expected.txt";
pub(super) const OBSERVED: &str = "trace.txt";
pub(super) const HEADING: &str = "#!/bin/sh\n# Builds the program and prints its trace.";

pub(super) fn script(project: &Project, tools: &Tools) -> String {
    let text = from_fn(|f| {
        writeln!(f, "{HEADING} Exits 1 if that is not {EXPECTED},")?;
        writeln!(f, "# and 2 if the program cannot be built or run here.")?;
        writeln!(f, "CDPATH= cd -- \"$(dirname -- \"$0\")\" || exit 2\n")?;
        for tool in [Tool::Compiler, Tool::Linker] {
            let Invocation { command, leading, trailing } = tools.invocation(tool);
            let (before, after) = (join(command.iter().chain(leading)), join(trailing));
            let line = format!("{before} \"$@\" {after}");
            writeln!(f, "{}() {{\n    {} >&2 || exit 2\n}}\n", function(tool), line.trim_end())?;
        }
        project.actions.iter().try_for_each(|it| action(f, it))?;
        run(f, project, tools)
    });
    text.to_string()
}

fn function(tool: Tool) -> &'static str {
    match tool {
        Tool::Compiler => "compile",
        Tool::Linker => "link",
    }
}

fn action(f: &mut Formatter, action: &Action) -> fmt::Result {
    let arguments =
        action.arguments.iter().map(|(Argument::Flag(word) | Argument::File(word))| word);
    let gap = if action.tool == Tool::Linker { "\n" } else { "" };
    writeln!(f, "{} {} -o {}{gap}", function(action.tool), join(arguments), quote(&action.output))
}

fn run(f: &mut Formatter, project: &Project, tools: &Tools) -> fmt::Result {
    let executable = format!("./{}", project.image_files.executable());
    if !tools.can_run() {
        writeln!(f, "if [ \"$(uname)\" != Darwin ]; then")?;
        writeln!(f, "    echo 'Built. It runs only on macOS.' >&2\n    exit 2\nfi\n")?;
    }
    writeln!(f, "{} > {OBSERVED}", join(tools.runner.iter().chain([&executable])))?;
    writeln!(f, "status=$?\ncat {OBSERVED}")?;
    writeln!(f, "[ $status = 0 ] || echo \"The program failed with status $status.\" >&2")?;
    writeln!(f, "diff -u {EXPECTED} {OBSERVED} >&2 && [ $status = 0 ]")
}
