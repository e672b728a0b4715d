//! A rule is exercised only when it could have been broken.

use objc_conform::rules::{self, Verdict};
use rstest::rstest;

use crate::support::read;

#[rstest]
#[case::one_message("+[A run]", "", Verdict::NotExercised)]
#[case::a_second_occasion("+[A run]', '+[A run]", "\n> +[A run]\n  +[A run]", Verdict::Held)]
fn initialize_once_needs_a_second_occasion(
    #[case] main: &str,
    #[case] rest: &str,
    #[case] verdict: Verdict,
) {
    let program =
        format!("main = ['{main}']\nunit = [{{ class = 'A', methods = ['+initialize', '+run'] }}]");
    let (run, _) = read(&format!("> +[A run]\n  +[A initialize]\n  +[A run]{rest}"));
    let rule = rules::find("initialize-once").unwrap();
    assert_eq!(rule.judge(&program.parse().unwrap(), &run).unwrap(), verdict);
}

#[rstest]
fn a_plain_program_does_not_exercise(
    #[values(
        "initialize-inherited",
        "initialize-superclass-first",
        "initialize-throw-completes",
        "super-initializes-superclass",
        "replace-keeps-hidden-methods"
    )]
    id: &str,
) {
    let program = r#"main = ["+[A run]", "implementations +[A run]"]
    unit = [
        { class = "A", methods = ["+initialize", "+run"] },
        { class = "A", category = "X", methods = ["+run"] },
    ]"#;
    let (run, _) = read(
        "> +[A run]\n  +[A initialize]\n  +[A(X) run]\n\
        > implementations +[A run]\n  +[A(X) run]\n  +[A run]",
    );
    let verdict = rules::find(id).unwrap().judge(&program.parse().unwrap(), &run).unwrap();
    assert_eq!(verdict, Verdict::NotExercised);
}

#[test]
fn replace_keeps_hidden_methods_needs_a_method_that_is_hidden() {
    let program = r#"main = ["replace -[A a] -[A b]", "implementations -[A a]"]
    unit = [{ class = "A", methods = ["-a", "-b"] }]"#;
    let (run, _) = read("> replace -[A a] -[A b]\n> implementations -[A a]\n  -[A b]");
    let rule = rules::find("replace-keeps-hidden-methods").unwrap();
    assert_eq!(rule.judge(&program.parse().unwrap(), &run).unwrap(), Verdict::NotExercised);
}

#[test]
fn initialize_lazy_needs_an_initialize_that_would_show() {
    let (run, _) = read("> +[A run]\n  +[A run]");
    let program = "main = ['+[A run]']\nunit = [{ class = 'A', methods = ['+run'] }]";
    let verdict = rules::find("initialize-lazy").unwrap().judge(&program.parse().unwrap(), &run);
    assert_eq!(verdict.unwrap(), Verdict::NotExercised);
}

#[test]
fn load_reentrant_deferred_needs_a_dlopen_inside_a_load() {
    let program = "unit = [{ class = 'A', methods = ['+load'] }]".parse().unwrap();
    let verdict =
        rules::find("load-reentrant-deferred").unwrap().judge(&program, &read("+[A load]").0);
    assert_eq!(verdict.unwrap(), Verdict::NotExercised);
}

#[rstest]
#[case::right_after_it("", true)]
#[case::once_the_selector_has_changed_again("replace -[A run] -[A run]", false)]
fn a_replace_of_an_inherited_method_leaves_a_subclasss_own_settled(
    #[case] then: &str,
    #[case] is_broken: bool,
) {
    let steps =
        ["replace -[B run] -[B new]", then, "-[C run]"].into_iter().filter(|it| !it.is_empty());
    let units = r#"unit = [
        { class = "A", methods = ["-run"] },
        { class = "B", superclass = "A", methods = ["-new"] },
        { class = "C", superclass = "B", methods = ["-run"] },
    ]"#;
    let program = format!("main = {:?}\n{units}", Vec::from_iter(steps.clone()));
    let trace = String::from_iter(steps.map(|it| format!("> {it}\n"))) + "  -[B new] self=C";
    let rule = rules::find("nearest-class-answers").unwrap();
    let verdict = rule.judge(&program.parse().unwrap(), &read(&trace).0).unwrap();
    assert_eq!(verdict.violation().is_some(), is_broken);
}
