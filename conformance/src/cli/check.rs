//! `check`.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};

use super::console::{Console, Outcome};
use super::subject::SubjectArgs;
use super::{PROGRAM, files};
use crate::report::check::Text;
use crate::report::json;
use crate::rules::{self, Level, RULES, Rule};
use crate::search::baseline::Baseline;
use crate::search::{Options, Origin, Progress, Report, check_watched};
use crate::subject::Subject;

/// Hold an implementation to the rules
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  objc-conform check                                  The bundled scenarios, then random ones
  objc-conform check --cases 1000000 --seed 7         A long search
  objc-conform check mine.toml more/                  Only these scenarios
  objc-conform check --on gcc --level documented      GCC, against what Apple promises
  objc-conform check --on 'exec:python3 runtime.py'   Any program that prints a trace
  objc-conform check --on gcc --baseline gcc.toml     Fail only on news")]
pub(super) struct Check {
    /// Scenario files, folders of them, or `bundled:NAME`, in place of the default scenarios
    paths: Vec<PathBuf>,
    /// How many random cases to run [default: 1000; 120 on a toolchain; none with paths]
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Chooses the random cases
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Run only the random case of this number
    #[arg(long, value_name = "N", conflicts_with_all = ["cases", "paths"])]
    case: Option<u64>,
    /// Link each random program in this many orders, each a case [default: 1; 4 on a toolchain]
    #[arg(long, value_name = "N")]
    orders: Option<NonZeroU64>,
    /// Leave out the bundled scenarios
    #[arg(long)]
    no_bundled: bool,
    /// `documented` checks only what Apple promises, and compares no `expect`
    #[arg(long, default_value = "objc4", value_parser = level_parser())]
    level: Level,
    /// Check only this rule, and compare no `expect`. May be repeated
    #[arg(long = "rule", value_name = "ID", value_parser = rules::named)]
    rules: Vec<&'static Rule>,
    /// How many scenarios to run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// The most runs to spend on shrinking each broken rule [default: 2000; 80 on a toolchain]
    #[arg(long, value_name = "N")]
    shrink_runs: Option<usize>,
    /// Expect the failures that this file lists, and no others
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write today's failures as a baseline. Reasons already in the file are kept
    #[arg(long, value_name = "FILE")]
    save_baseline: Option<PathBuf>,
    /// Write each broken rule's shrunk scenario into this folder
    #[arg(long, value_name = "DIR")]
    save_failures: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    subject: SubjectArgs,
}

fn level_parser() -> impl TypedValueParser<Value = Level> {
    PossibleValuesParser::new(["documented", "objc4"])
        .map(|level| if level == "objc4" { Level::Objc4 } else { Level::Documented })
}

impl Check {
    pub(super) fn run(self, console: &mut Console) -> Result<Outcome> {
        let mut options = self.options()?;
        let given = self.baseline.as_deref().map(read_baseline).transpose()?;
        let has_text = |path: &&Path| path.metadata().is_ok_and(|file| file.len() > 0);
        let stale = self.save_baseline.as_deref().filter(has_text).map(read_baseline);
        let stale = stale.transpose()?.unwrap_or_default();
        let unread = self.read_scenarios(&mut options, console);
        if !unread.is_empty() && options.scenarios.is_empty() {
            return Ok(Outcome::Unable);
        }

        let subject = self.subject.start(console)?;
        let mut report = search(&*subject, &options, given.as_ref().unwrap_or(&stale))?;
        for (origin, why) in &report.refused {
            console.error(&anyhow!("{origin}: {why}"));
        }
        report.refused.extend(unread);
        let fresh = self.save_baseline.is_some().then(|| stale.updated(&report));
        if let Some(baseline) = &given {
            baseline.excuse(&mut report);
        }
        self.show(&report, console)?;
        self.save(&report, fresh.as_ref(), console)?;
        Ok(if report.is_conclusive() { Outcome::well_if(report.passed()) } else { Outcome::Unable })
    }

    fn options(&self) -> Result<Options> {
        let usual = self.subject.usual_options();
        let is_search = self.paths.is_empty() && self.case.is_none();
        let usual_cases = if is_search { usual.cases } else { u64::from(self.case.is_some()) };
        let options = Options {
            seed: self.seed,
            cases: self.cases.unwrap_or(usual_cases),
            first_case: self.case.unwrap_or(0),
            orders: self.orders.unwrap_or(usual.orders),
            bundled: is_search && !self.no_bundled,
            scenarios: Vec::new(),
            level: self.level,
            rules: self.rules.clone(),
            jobs: self.jobs.map_or(0, usize::from),
            shrink_runs: self.shrink_runs.unwrap_or(usual.shrink_runs),
        };
        ensure!(
            RULES.iter().any(|rule| options.selects(rule)),
            "--level documented leaves out every rule that --rule names"
        );
        ensure!(
            options.bundled || options.cases > 0 || !self.paths.is_empty(),
            "--no-bundled with --cases 0 leaves nothing to check"
        );
        Ok(options)
    }

    /// Reports each bad file and goes on. Returns those.
    fn read_scenarios(
        &self,
        options: &mut Options,
        console: &mut Console,
    ) -> Vec<(Origin, String)> {
        let mut unread = Vec::new();
        for (path, scenario) in self.paths.iter().flat_map(|path| files::scenarios(path)) {
            let name = path.display().to_string();
            match scenario {
                Ok(scenario) => options.scenarios.push((name, scenario)),
                Err(error) => {
                    console.error(&error);
                    unread.push((Origin::Given(name), format!("{error:#}")));
                }
            }
        }
        unread
    }

    fn show(&self, report: &Report, console: &mut Console) -> Result<()> {
        if self.subject.is_toolchain() && report.cases > 0 {
            console.note(report.pace);
        }
        if self.json {
            return console.print_json(&json::check(report));
        }
        let mut command = vec![PROGRAM.into(), "check".into()];
        command.extend(self.subject.words());
        command.extend(self.orders.iter().flat_map(|it| ["--orders".into(), it.to_string()]));
        console.print(Text { report, command: Some(&command) })
    }

    fn save(&self, report: &Report, fresh: Option<&Baseline>, console: &mut Console) -> Result<()> {
        if let Some((path, baseline)) = self.save_baseline.as_ref().zip(fresh) {
            files::write(path, &baseline.to_toml()?)?;
            console.note(format_args!("Wrote {}", path.display()));
        }
        let Some(folder) = &self.save_failures else { return Ok(()) };
        for result in &report.rules {
            let Some(found) = &result.counterexample else { continue };
            let mut scenario = found.scenario.clone();
            scenario.description =
                Some(format!("Breaks {}: {}", result.rule.id, found.violation.detail));
            let path = folder.join(result.rule.id).with_extension("toml");
            files::write(&path, &scenario.to_string())?;
            console.note(format_args!("Wrote {}", path.display()));
        }
        Ok(())
    }
}

fn read_baseline(path: &Path) -> Result<Baseline> {
    Baseline::parse(&files::read(path)?)
        .with_context(|| format!("{} is no baseline", path.display()))
}

/// The bar draws itself only on a terminal.
fn search(subject: &dyn Subject, options: &Options, baseline: &Baseline) -> Result<Report> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len} {elapsed}")?;
    let bar = ProgressBar::no_length().with_style(style);
    let begin = |stage: &'static str, length| {
        bar.set_message(stage);
        bar.set_position(0);
        bar.set_length(length);
    };
    let report = check_watched(subject, options, baseline, &|progress| match progress {
        Progress::Running(scenarios) => begin("Running", scenarios),
        Progress::Shrinking(rules) => begin("Shrinking", rules),
        Progress::Step => bar.inc(1),
    });
    bar.finish_and_clear();
    Ok(report?)
}
