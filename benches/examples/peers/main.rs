//! The same attach work on this runtime and on real ones, side by side.
//!
//! Every measurement has a fresh process, so each side pays for the memory that it first touches.

mod own;
mod peer;
mod plot;

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use itertools::{Itertools, iproduct};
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

    /// `None` if it has no such shape.
    fn attach(&self, shape: Shape) -> Result<Option<Command>>;

    /// Sends this many messages that hit the cache.
    fn send(&self, count: usize) -> Result<Option<Command>>;
}

/// One kind of work, and each contender's nanoseconds per item.
struct Row {
    title: String,
    shape: Option<Shape>,
    costs: Vec<Option<f64>>,
}

const SENDS: usize = 100_000_000;
const MOST_RUNS: usize = 21;
const TIME_PER_CELL: Duration = Duration::from_secs(2);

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

    let mut rows = Vec::new();
    let layouts =
        [("One class", Shape::on_one_class as fn(usize) -> Shape), ("Spread", Shape::spread)];
    for ((layout, shape), warm, &count) in iproduct!(layouts, [true, false], &arguments.counts) {
        let shape = Shape { warm, ..shape(count) };
        let costs = contenders.iter().map(|it| median(it.attach(shape)?, count)).try_collect()?;
        let title =
            format!("{layout}, {}, {count} categories", if warm { "in use" } else { "cold" });
        rows.push(Row { title, shape: Some(shape), costs });
        rows.last().inspect(|row| row.print());
    }
    let costs = contenders.iter().map(|it| median(it.send(SENDS)?, SENDS)).try_collect()?;
    Row { title: "Cached send".into(), shape: None, costs }.print();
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

fn median(command: Option<Command>, items: usize) -> Result<Option<f64>> {
    let Some(mut command) = command else { return Ok(None) };
    let (start, mut times) = (Instant::now(), Vec::<u64>::new());
    while times.len() < MOST_RUNS && start.elapsed() < TIME_PER_CELL {
        times.push(output(&mut command)?.trim().parse()?);
    }
    times.sort_unstable();
    Ok(Some(times[times.len() / 2] as f64 / items as f64))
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

impl Row {
    fn print(&self) {
        let decimals = if self.shape.is_some() { 0 } else { 2 };
        let cells = self
            .costs
            .iter()
            .map(|cost| cost.map_or(String::new(), |it| format!("{it:.decimals$}")));
        let fastest_real = self.costs.iter().skip(2).flatten().copied().reduce(f64::min);
        let ratio = fastest_real.zip(self.costs[0]).map_or(f64::NAN, |(real, own)| real / own);
        println!("| {} | {} | {ratio:.1} |", self.title, cells.format(" | "));
    }
}
