//! Large scenarios finish, and those past a limit are refused.

use itertools::Itertools;
use rstest::rstest;

use crate::common::Sandbox;

/// macOS has no such limit.
const CAP: &str = if cfg!(target_os = "linux") { "ulimit -v 2097152;" } else { "" };

fn check_and_trace(scenario: String) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox
        .write("large.toml", scenario)
        .run(&format!("{CAP} objc-conform check --jobs 2 large.toml"))
        .exits(0);
    sandbox
        .run(&format!("{CAP} objc-conform trace large.toml"))
        .exits(0)
        .stdout
        .lines()
        .map_into()
        .collect()
}

/// `+m0` sends `+m1` this many times, and so on down.
fn calls(levels: usize, fan_out: usize) -> String {
    let methods = (0..levels).map(|it| format!("'+m{it}'")).join(",");
    let bodies = (1..levels).map(|it| {
        format!("bodies.'+m{}' = [{}]\n", it - 1, format!("'[self m{it}]',").repeat(fan_out))
    });
    format!(
        "main = ['+[A m0]']\n[[unit]]\nclass = 'A'\nmethods = [{methods}]\n{}",
        bodies.format("")
    )
}

/// `+go` sends `+again` 3,000 times, which takes these steps 3,000 times. `C0` has a chain of
/// subclasses.
fn silent_steps(steps: &str, depth: usize) -> String {
    let chain = (1..depth).map(|it| format!("C{it} = 'C{}'\n", it - 1));
    format!(
        "main = ['+[C0 go]']\n[runtime_classes]\n{}[[unit]]\nclass = 'C0'\n\
        methods = ['+go', '+again', '-a', '-b']\nbodies.'+go' = [{}]\nbodies.'+again' = [{}]",
        chain.format(""),
        "'[self again]',".repeat(3_000),
        format!("{steps},").repeat(3_000)
    )
}

/// Each class of a chain has its own selector, and all are sent to the last.
fn selectors_up_a_chain(depth: usize) -> String {
    let sent = (1..depth).map(|it| format!("'-[C{} m{it}]'", depth - 1));
    let classes = (1..depth).map(|it| {
        format!("[[unit]]\nclass = 'C{it}'\nsuperclass = 'C{}'\nmethods = ['-m{it}']\n", it - 1)
    });
    format!("main = [{}]\n[[unit]]\nclass = 'C0'\n{}", sent.format(","), classes.format(""))
}

#[test]
fn a_class_takes_100_000_categories() {
    let categories = (0..100_000).map(|it| {
        format!("[[unit]]\nclass = 'A'\ncategory = 'C{it}'\nmethods = ['+load', '-m']\n")
    });
    let main = "main = ['implementations -[A m]', '-[A m]']";
    let lines =
        check_and_trace(format!("{main}\n[[unit]]\nclass = 'A'\n{}", categories.format("")));
    assert_eq!((lines.len(), lines.last().unwrap().trim()), (200_003, "-[A(C99999) m]"));
}

#[test]
fn a_chain_has_50_000_classes() {
    let classes = (1..50_000).rev().map(|it| {
        format!("[[unit]]\nclass = 'C{it}'\nsuperclass = 'C{}'\nmethods = ['+load']\n", it - 1)
    });
    let root = "[[unit]]\nclass = 'C0'\nmethods = ['+load', '+initialize', '-m']";
    let lines = check_and_trace(format!("main = ['-[C49999 m]']\n{}{root}", classes.format("")));
    assert_eq!((lines.len(), lines.last().unwrap().trim()), (100_002, "-[C0 m] self=C49999"));
}

#[test]
fn calls_nest_1000_deep() {
    assert_eq!(check_and_trace(calls(1_000, 1)).last().unwrap().trim(), "+[A m999]");
}

#[rstest]
#[case::nesting(calls(1_001, 1), "1,000 levels of nesting at +[A m1000]")]
#[case::events(calls(40, 2), "1,000,000 events at `+[A m")]
#[case::silent_messages(silent_steps("'[self class]'", 1), "2,000,000 steps run in +[C0 again]")]
#[case::silent_changes(silent_steps("'exchange -[C0 a] -[C0 b]'", 1), "2,000,000 steps run")]
#[case::climbing_again(
    silent_steps("'add -[C0 a] -[C0 b]', '+[C4999 class]'", 5_000),
    "`C4999` has 5000 superclasses and 40001 steps run again"
)]
#[case::climbing(selectors_up_a_chain(20_000), "passes the limit of 50,000,000")]
#[case::indentation(
    calls(999, 1).replacen("'+[A m0]'", &"'+[A m0]',".repeat(990), 1),
    "100,000,000 levels of nesting over all its lines"
)]
#[case::steps(format!("main = [{}]", "'+[A m]',".repeat(2_400_000)), "1,000,000 steps")]
#[case::size(" ".repeat((32 << 20) + 1), "32 MiB")]
fn past_a_limit_comes_a_refusal(
    #[case] scenario: String,
    #[case] cause: &str,
    #[values("check", "trace", "check --on exec:true --supports all,runtime-classes")]
    command: &str,
) {
    Sandbox::new()
        .write("large.toml", scenario)
        .run(&format!("{CAP} objc-conform {command} large.toml"))
        .exits(2)
        .says(cause);
}

#[test]
fn a_chain_of_20_000_images_may_each_message_the_deepest() {
    let links = (1..20_000).map(|it| format!("I{it} = ['I{}']\n", it - 1));
    let units = (0..20_000).map(|it| {
        format!("[[unit]]\nclass = 'C{it}'\nimage = 'I{it}'\nmethods = ['+load']\nbodies.'+load' = ['-[C0 m]']\n")
    });
    let lines = check_and_trace(format!(
        "[links]\nApp = ['I19999']\n{}{}",
        links.format(""),
        units.format("")
    ));
    assert_eq!((lines.len(), lines[39_998].as_str()), (40_000, "+[C19999 load]"));
}

#[test]
fn a_long_name_is_not_held_once_for_each_line() {
    let name = "A".repeat(5_000);
    let scenario = calls(6, 10).replace("+[A m0]", &format!("+[{name} m0]"));
    let sandbox = Sandbox::new();
    sandbox.write("long.toml", format!("{scenario}[[unit]]\nclass = '{name}'\nsuperclass = 'A'"));
    let cap = CAP.replace("2097152", "524288");
    // Most of the time would go to taking the colours out.
    let trace = "CLICOLOR_FORCE=1 objc-conform trace long.toml";
    sandbox.run(&format!("{cap} {trace} | wc -l")).prints("111112");
}

#[rstest]
#[case::added("add", "")]
#[case::replacing_a_categorys(
    "replace",
    "[[unit]]\nclass = 'C0'\ncategory = 'X'\nmethods = ['-m']"
)]
fn each_class_of_a_long_chain_may_be_given_the_same_method(#[case] step: &str, #[case] more: &str) {
    let steps = (1..9_000).map(|it| format!("'{step} -[C{it} m] -[C0 a]', '-[C{it} m]',")).join("");
    let chain = (1..9_000).map(|it| format!("C{it} = 'C{}'\n", it - 1)).join("");
    let units = format!("[[unit]]\nclass = 'C0'\nmethods = ['-a']\n{more}");
    let lines = check_and_trace(format!("main = [{steps}]\n[runtime_classes]\n{chain}{units}"));
    assert_eq!(lines.last().unwrap().trim(), "-[C0 a] self=C8999");
}
