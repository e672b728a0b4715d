//! The same attach work on this runtime and on real ones, side by side.
//!
//! Every measurement has a fresh process, so each side pays for the memory that it first touches.

mod own;
mod peer;
mod plot;

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use itertools::{Itertools, iproduct, izip};
use objc_conform_benches::Shape;

use self::own::Own;
use self::peer::Peer;

#[derive(Parser)]
struct Arguments {
    /// The numbers of categories, each a multiple of 100
    #[arg(long, value_delimiter = ',', default_value = "100,1000,10000")]
    counts: Vec<usize>,
    /// Also measure libobjc2, with flags that find it: `-L PREFIX/lib -Wl,-rpath,PREFIX/lib`
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    libobjc2: Option<String>,
    /// Also measure ObjFW, likewise
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    objfw: Option<String>,
    /// The compiler for those two
    #[arg(long, default_value = "clang")]
    clang: String,
    /// Draw the cost on one class in use, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Take one measurement in this process
    #[arg(long, hide = true, num_args = 1..)]
    measure: Vec<String>,
}

/// An implementation, as programs that print the nanoseconds that some work took.
trait Contender {
    fn name(&self) -> &str;

    /// `None` if it has no such shape, or not at that size.
    fn attach(&self, shape: Shape) -> Result<Option<Command>>;

    /// Sends this many messages that hit the cache.
    fn send(&self, count: usize) -> Result<Option<Command>>;
}

/// Each contender's nanoseconds per category.
struct Row {
    shape: Shape,
    costs: Vec<Option<f64>>,
}

const SENDS: usize = 100_000_000;
const MOST_RUNS: usize = 21;
const NANOSECONDS_PER_CELL: u64 = 3_000_000_000;

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if !arguments.measure.is_empty() {
        return own::measure(&arguments.measure);
    }
    ensure!(
        arguments.counts.iter().all(|&it| it > 0 && it % peer::PER_FILE == 0),
        "counts must be multiples of 100"
    );
    let contenders = contenders(&arguments)?;
    println!(
        "| ns each | {} | Fastest real ÷ objc-model |",
        contenders.iter().map(|it| it.name()).join(" | ")
    );
    println!("|---|{}", "--:|".repeat(contenders.len() + 1));

    let layouts = [Shape::on_one_class, Shape::spread];
    let shapes = iproduct!(layouts, [true, false], &arguments.counts);
    let shapes = shapes.map(|(layout, warm, &count)| Shape { warm, ..layout(count) });
    let mut rows = Vec::new();
    for shape in shapes.chain([Shape::on_one_class(100_000)]) {
        let Shape { categories, classes, warm, .. } = shape;
        let layout = if classes == 1 { "One class" } else { "Spread" };
        let title = format!("{layout}, {}, {categories}", if warm { "in use" } else { "cold" });
        let costs = costs(&contenders, categories, |it| it.attach(shape))?;
        print_row(&title, &costs, 0);
        rows.push(Row { shape, costs });
    }
    print_row("Cached send", &costs(&contenders, SENDS, |it| it.send(SENDS))?, 2);
    arguments.plot.map_or(Ok(()), |path| plot::draw(&path, &contenders, &rows))
}

/// This project's two, then the real ones.
fn contenders(arguments: &Arguments) -> Result<Vec<Box<dyn Contender>>> {
    let most = arguments.counts.iter().copied().max().unwrap_or_default();
    let mut all: Vec<Box<dyn Contender>> = vec![Box::new(Own::Model), Box::new(Own::Shifting)];
    let clang = arguments.clang.as_str();
    let peers = [
        ("GCC", ["gcc", "-std=gnu11", "-lobjc"], Some("")),
        (
            "libobjc2",
            [clang, "-fobjc-runtime=gnustep-2.2", "-lobjc"],
            arguments.libobjc2.as_deref(),
        ),
        ("ObjFW", [clang, "-fobjc-runtime=objfw-1.5", "-lobjfwrt"], arguments.objfw.as_deref()),
    ];
    for (name, toolchain, flags) in peers {
        let Some(flags) = flags else { continue };
        eprintln!("Building for {name}");
        all.push(Box::new(Peer::build(name, toolchain, shell_words::split(flags)?, most)?));
    }
    Ok(all)
}

/// Each contender's median nanoseconds per item. They take turns, so that noise hits all alike.
fn costs(
    contenders: &[Box<dyn Contender>],
    items: usize,
    work: impl Fn(&dyn Contender) -> Result<Option<Command>>,
) -> Result<Vec<Option<f64>>> {
    let mut commands: Vec<_> = contenders.iter().map(|it| work(&**it)).try_collect()?;
    let mut times = vec![Vec::<u64>::new(); contenders.len()];
    for _ in 0..MOST_RUNS {
        for (contender, command, times) in izip!(contenders, &mut commands, &mut times) {
            if let Some(command) =
                command.as_mut().filter(|_| times.iter().sum::<u64>() < NANOSECONDS_PER_CELL)
            {
                times.push(output(command).context(contender.name().to_owned())?.trim().parse()?);
            }
        }
    }
    let median = |times: &Vec<u64>| {
        times.iter().sorted().nth(times.len() / 2).map(|&it| it as f64 / items as f64)
    };
    Ok(times.iter().map(median).collect())
}

fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot start {program}"))?;
    ensure!(
        output.status.success(),
        "{program}: {}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

fn print_row(title: &str, costs: &[Option<f64>], decimals: usize) {
    let cell =
        |value: Option<f64>, decimals| value.map_or(String::new(), |it| format!("{it:.decimals$}"));
    let fastest_real = costs.iter().skip(2).flatten().copied().reduce(f64::min);
    let ratio = fastest_real.zip(costs[0]).map(|(real, own)| real / own);
    println!(
        "| {title} | {} | {} |",
        costs.iter().map(|&it| cell(it, decimals)).join(" | "),
        cell(ratio, 1)
    );
}
