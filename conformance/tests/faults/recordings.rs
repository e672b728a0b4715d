//! The laws of baselines, through the command line and its files.

use objc_conform::scenario::Scenario;
use objc_conform::trace::{Ending, Run};
use proptest::prelude::*;

use crate::common::Sandbox;
use crate::regressions::{flaws, program};
use crate::runner;

/// The build `NAME` prints `NAME/N` for the program that has `N` bytes, and ends as that says.
const BUILD: &str = r#". "$1/$(($(wc -c)))""#;
const CHECK: &str =
    "objc-conform check --supports all,runtime-classes --shrink-runs 0 --no-bundled --json";

/// A program that the reference gets right, since a run in which all crash is never saved.
const SOUND: &str = "main = [\"dlopen App\"]\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("build.sh", BUILD).write("sound.toml", SOUND);
    for build in ["old", "new"] {
        sandbox.write(&format!("{build}/{}", SOUND.len()), "echo '> dlopen App'");
    }
    sandbox
}

fn teach(sandbox: &Sandbox, build: &str, program: &Scenario, run: &Run) {
    let status = u8::from(run.ending != Ending::Completed);
    let script = format!("cat <<'.'\n{}.\nexit {status}", run.trace);
    sandbox.write(&format!("{build}/{}", program.to_string().len()), script);
}

fn check(sandbox: &Sandbox, build: &str, options: &str) -> serde_json::Value {
    sandbox.run(&format!("{CHECK} --on 'exec:sh build.sh {build}' {options}")).json()
}

fn judged_program() -> impl Strategy<Value = Scenario> {
    // The few very large ones would take most of the time, and the command line's tests save those.
    let suits = |it: &Scenario| (2..60).contains(&it.main.len()) && it.units.len() < 30;
    program().prop_filter("it must be small, and give the rules something to judge", suits)
}

/// Each case starts a dozen processes.
fn config() -> ProptestConfig {
    let usual = runner::config();
    ProptestConfig { cases: usual.cases / 8, max_shrink_iters: 200, ..usual }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_baseline_lets_no_change_pass_and_calls_it_what_its_build_would(program in judged_program(), old in flaws(), new in flaws()) {
        let sandbox = sandbox();
        let (old, new) = (old.run(&program)?, new.run(&program)?);
        teach(&sandbox, "old", &program, &old);
        teach(&sandbox, "new", &program, &new);
        sandbox.write("it.toml", program.to_string());
        check(&sandbox, "old", "sound.toml it.toml --save-baseline known.toml");
        let recorded = check(&sandbox, "new", "--baseline known.toml");
        let live = check(&sandbox, "new", "sound.toml it.toml --against 'exec:sh build.sh old'");
        let ends_well = |run: &Run| run.ending == Ending::Completed;
        prop_assert_eq!(&recorded["passed"], old.trace == new.trace && ends_well(&old) == ends_well(&new));
        for key in ["regressed", "changed", "improved", "same", "scenarios"] {
            prop_assert_eq!(&recorded[key], &live[key]);
        }
    }

    /// The programs are neither bundled nor drawn from the seed, so only the file can know them.
    #[test]
    fn saving_loses_nothing_and_the_build_then_passes(
        programs in [judged_program(), judged_program()], flaws in flaws(),
    ) {
        prop_assume!(programs[0].to_string().len() != programs[1].to_string().len());
        let sandbox = sandbox();
        let mut saved = Vec::new();
        for (program, name) in programs.iter().zip(["first", "second"]) {
            teach(&sandbox, "old", program, &flaws.run(program)?);
            sandbox.write(name, program.to_string());
            check(&sandbox, "old", &format!("sound.toml {name} --save-baseline known.toml"));
            std::fs::remove_file(sandbox.path(name)).unwrap();
            let text = sandbox.read("known.toml").replace("[[", "# Mine.\n[[");
            saved.push(sandbox.write("known.toml", text).read("known.toml"));
        }
        let mut later = saved[1].lines();
        prop_assert!(saved[0].lines().all(|line| later.any(|it| it == line)), "{}", saved.join("\n=>\n"));

        let as_random = saved[1].replace("file = \"first\"", "seed = \"1\"\ncase = \"0\"");
        let as_bundled = as_random.replace("file = \"second\"", "bundled = \"tour/load-inherited\"");
        sandbox.write("known.toml", as_bundled);
        let command = CHECK.replace("--no-bundled", "--on 'exec:sh build.sh old' --baseline known.toml");
        let report = sandbox.run(&command).json();
        prop_assert_eq!(&report["passed"], true, "{}", report);
        prop_assert_eq!((report["cases"].as_u64(), report["scenarios"].as_u64()), (Some(1), Some(2)));
    }
}
