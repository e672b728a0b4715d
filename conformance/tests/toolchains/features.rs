//! The opt-in features, in emitted programs.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{hint, thread};

use rstest::rstest;

use crate::common::Sandbox;

const EXTENSIONS: &str = "conformance/scenarios/extensions";
const RELEASED_SHIM: &str = "--shim conformance/tests/toolchains/released-shim.h";
const CONTENDED: &str = "conformance/tests/toolchains/contended.toml";

/// Expects the reference's trace, which for a bundled scenario is Apple's.
#[track_caller]
fn agrees(sandbox: &Sandbox, scenario: &str, subject: &str) {
    let right = sandbox.run(&format!("objc-conform trace {scenario}")).exits(0).stdout;
    let output = sandbox.run(&format!("objc-conform trace {scenario} {subject}")).exits(0);
    assert!(!right.is_empty());
    assert_eq!(output.stdout, right);
}

fn beside_busy_loops(work: impl FnOnce() + Send) {
    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    hint::spin_loop();
                }
            });
        }
        let result = scope.spawn(work).join();
        is_done.store(true, Ordering::Relaxed);
        result.unwrap();
    });
}

#[rstest]
#[case::threads("tour/initialize-blocks-other-threads")]
#[case::exceptions("pitfalls/superclass-initialize-throws")]
#[case::add("pitfalls/replace-changes-only-the-winner")]
#[case::conforms("tour/category-conforms")]
#[ignore = "needs gobjc"]
fn where_gcc_conforms_its_trace_is_apples(#[case] name: &str) {
    agrees(&Sandbox::new(), &format!("{EXTENSIONS}/{name}.toml"), "--on gcc");
}

#[test]
#[ignore = "needs gobjc"]
fn no_name_collides_with_the_code_for_threads_and_exceptions() {
    let scenario = r#"
        main = ["+[depth fail]", "+[depth sync_point]"]
        [[unit]]
        class = "depth"
        methods = ["+sync_point", "-outer:with:", "+initialize", "+fail"]
        bodies."+initialize" = ["thread [self sync_point]", "thread -[depth outer:with:]"]
        bodies."+fail" = ["thread +[depth absent]", "throw", "[self sync_point]"]
        [[unit]]
        class = "Printing"
        constructor = ["dlopen App"]
    "#;
    agrees(Sandbox::new().write("names.toml", scenario), "names.toml", "--on gcc");
}

#[test]
#[ignore = "needs gobjc"]
fn a_thread_that_is_never_released_is_a_line_and_no_time_out() {
    let scenario = format!("{EXTENSIONS}/pitfalls/initialize-throws-past-waiter.toml");
    let output = Sandbox::new().run(&format!("objc-conform trace --on gcc {scenario}")).exits(0);
    assert!(!output.prints("      waits\n").stdout.contains("resumed"));
}

#[test]
#[ignore = "needs gobjc"]
fn taking_turns_among_many_blocked_threads_is_no_time_out() {
    // Each of 100 threads has a turn at each of 400 sync points, and a turn sleeps 50 µs or more.
    let steps = "'thread [self m]', ".repeat(100) + &"'[self m]', ".repeat(200);
    let scenario = format!(
        "main = ['+[A m]']\n[[unit]]\nclass = 'A'\nmethods = ['+m', '+initialize']\n\
        bodies.'+initialize' = [{steps}]"
    );
    agrees(Sandbox::new().write("crowd.toml", scenario), "crowd.toml", "--on gcc --timeout 1");
}

#[test]
#[ignore = "needs gobjc"]
fn a_held_thread_lets_itself_go_when_main_needs_its_lock() {
    // The thread takes this lock, and then waits for the runtime's own until +load is over.
    let locking = "#include <pthread.h>
        static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
        IMP objc_msg_lookup(id receiver, SEL selector) {
            pthread_mutex_lock(&lock);
            IMP imp = class_getMethodImplementation(object_getClass(receiver), selector);
            pthread_mutex_unlock(&lock);
            return imp;
        }";
    let scenario = "main = ['+[A m]']\n[[unit]]\nclass = 'A'\nmethods = ['+m', '+load']\n\
        bodies.'+load' = ['thread [self m]']";
    let sandbox = Sandbox::new();
    sandbox.write("shim.h", sandbox.read("conformance/src/emit/shims/gcc.h") + locking);
    sandbox
        .write("lock.toml", scenario)
        .run("objc-conform trace --on gcc --shim shim.h lock.toml")
        .exits(0)
        .prints("    waits\n> +[A m]\n  resumed +[A m]\n");
}

#[test]
#[ignore = "needs gobjc"]
fn busy_cores_change_no_trace_and_no_report() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("objc-conform emit --on gcc {CONTENDED} -o out && out/build.sh"));
    let trace = || sandbox.run("out/App").exits(0).stdout;
    let scenarios = format!("{CONTENDED} {EXTENSIONS}/pitfalls --cases 16 --seed 3");
    let check = format!("objc-conform check --on gcc {scenarios} --shrink-runs 8 --json");
    let report = || sandbox.run(&check).exits(1).stdout;

    let idle = (trace(), report());
    assert!(idle.0.contains("waits") && idle.0.contains("resumed"), "{}", idle.0);
    beside_busy_loops(|| {
        (0..30).for_each(|_| assert_eq!(trace(), idle.0));
        assert_eq!(report(), idle.1);
    });
}

#[test]
#[ignore = "needs gobjc"]
fn a_released_shim_sees_no_opt_in_feature_and_passes_as_before() {
    let sandbox = Sandbox::new();
    let check = format!("objc-conform check --on gcc {RELEASED_SHIM} --shrink-runs 0");
    sandbox.run(&format!("{check} bundled:tour/initialize-inherited")).exits(0);
    sandbox.run(&format!("objc-conform trace --on gcc {RELEASED_SHIM} {CONTENDED}")).exits(2);

    sandbox.run(&format!("{check} {EXTENSIONS}/tour {EXTENSIONS}/pitfalls --cases 8 --keep"));
    let units = sandbox.run("cat tmp/*/program-*/[A-Z]*.[mh] tmp/*/program-*/main.m").exits(0);
    let units = units.prints("TRACE(").stdout;
    for word in ["thread", "THROW", "CATCH", "CONSTRUCTOR", "_method(", "(class", "conforms"] {
        assert!(!units.contains(word), "{word}");
    }
}

#[test]
fn only_a_program_that_needs_them_gets_new_flags_and_files() {
    let sandbox = Sandbox::new();
    let script = |scenario: &str| {
        sandbox.run(&format!("rm -rf out; objc-conform emit --on gcc {scenario} -o out")).exits(0);
        sandbox.read("out/build.sh")
    };
    let plain = script(&format!("{EXTENSIONS}/tour/constructors-after-load.toml"));
    let full = script(&format!("{EXTENSIONS}/pitfalls/initialize-throws-past-waiter.toml"));
    for word in ["-pthread", "-fexceptions", "threads.c"] {
        assert!(full.contains(word) && !plain.contains(word), "{word}");
    }
}

#[rstest]
#[ignore = "needs clang and lld"]
fn apple_programs_link_with_every_feature(#[values("arm64", "x86_64")] arch: &str) {
    let sandbox = Sandbox::new();
    sandbox.write("run", "cp support.dylib \"${0%/*}\"");
    let tools = format!("--on apple --cflags '-target {arch}-apple-macos13' --runner 'sh run'");
    for name in ["tour/class-properties", "tour/category-conforms", "recorded/everything-01"] {
        sandbox.run(&format!("objc-conform trace {tools} {EXTENSIONS}/{name}.toml")).exits(0);
    }
    sandbox.run("grep -q thread_info support.dylib").exits(0);
}

/// GCC stands in for a runner here, which has /proc and no Mach calls.
#[test]
#[ignore = "needs gobjc"]
fn apples_thread_support_falls_back_to_proc() {
    let scenario = format!("{EXTENSIONS}/tour/initialize-blocks-other-threads.toml");
    agrees(&Sandbox::new(), &scenario, "--on gcc --cflags '-D__APPLE__ -Dweak_import=weak'");
}

#[rstest]
#[ignore = "needs clang, lld and ld64"]
fn linkers_have_every_feature(
    #[values(
        "--on lld",
        "--on ld64 --ldflags '-no_objc_category_merging -no_objc_relative_method_lists'"
    )]
    linker: &str,
    #[values("recorded/everything-01", "recorded/constructor-01", "tour/class-properties")]
    name: &str,
) {
    agrees(&Sandbox::new(), &format!("{EXTENSIONS}/{name}.toml"), linker);
}

#[rstest]
#[ignore = "needs gobjc, clang and lld"]
fn classes_are_made_at_run_time(#[values("gcc", "lld")] on: &str) {
    let folders =
        "conformance/scenarios/runtime-classes/tour conformance/scenarios/runtime-classes/pitfalls";
    Sandbox::new().run(&format!("objc-conform check --on {on} {folders}")).exits(0);
}

#[rstest]
#[ignore = "needs gobjc, clang and lld"]
fn the_root_class_has_its_silent_methods(#[values("--on gcc", "--on lld")] on: &str) {
    let scenario = r#"main = ["+[A class]", "-[A class]", "+[A self]", "-[A init]", "+[A alloc]"]
    unit = [{ class = "A", methods = ["+initialize", "+alloc"], bodies."+alloc" = ["[super alloc]"] }]"#;
    agrees(Sandbox::new().write("root.toml", scenario), "root.toml", on);
}

#[rstest]
#[case::allocated_and_initialized("-[A init]", "[[A alloc] init]")]
#[case::with_a_zone("+[A allocWithZone:]", "keep([A allocWithZone:0])")]
#[case::the_roots_alloc_is_listed("implementations +[NSObject alloc]", "list_implementations")]
#[ignore = "needs gobjc, clang and lld"]
fn allocation_is_written_as_people_write_it(
    #[case] step: &str,
    #[case] source: &str,
    #[values("--on gcc", "--on lld")] on: &str,
) {
    let unit = "{ class = 'A', methods = ['-init', '+allocWithZone:'] }";
    let sandbox = Sandbox::new();
    agrees(sandbox.write("a.toml", format!("main = ['{step}']\nunit = [{unit}]")), "a.toml", on);
    sandbox.run(&format!("objc-conform emit a.toml {on} -o out && cat out/main.m")).prints(source);
}

#[test]
#[ignore = "needs clang and lld"]
fn a_class_property_may_have_an_instance_propertys_name() {
    let scenario = r#"main = ["class-properties A", "properties A"]
    unit = [{ class = "A", properties = ["name"], class_properties = ["name"] }]"#;
    agrees(Sandbox::new().write("names.toml", scenario), "names.toml", "--on lld");
}
