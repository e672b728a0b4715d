//! `--baseline` and `--save-baseline`: which of a file's scenarios a check runs, and the writing.

use std::collections::HashSet;
use std::fs::{self, File};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::console::Console;
use super::files;
use crate::report::count;
use crate::search::baseline::Baseline;
use crate::search::baseline::save::{Trials, cases_that_fit, saved};
use crate::search::input::Input;
use crate::search::setup::{Earlier, Search};
use crate::search::{Origin, Report, Word};

pub(super) const FRESH_CASES: &str =
    "to try others, compare two builds with --against, or add them with --save-baseline";

/// The options that choose among the bundled and random scenarios, be they fresh or saved.
#[derive(Clone, Copy, clap::Args)]
pub(super) struct Selection {
    /// How many random cases to run [default: 1000; 344 on a toolchain; none with paths]
    #[arg(long, value_name = "N")]
    pub(super) cases: Option<u64>,
    /// Chooses the random cases [default: 1]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// Run only the random case of this number
    #[arg(long, value_name = "N", conflicts_with_all = ["cases", "paths"])]
    pub(super) case: Option<u64>,
    /// Link each random scenario in this many orders, each a case [default: 1; 2 on a toolchain]
    #[arg(long, value_name = "N")]
    pub(super) orders: Option<NonZeroU64>,
    /// Leave out the bundled scenarios
    #[arg(long)]
    pub(super) no_bundled: bool,
}

pub(super) struct BaselineFile {
    path: PathBuf,
    pub(super) baseline: Baseline,
}

impl BaselineFile {
    fn read(path: &Path) -> Result<BaselineFile> {
        let baseline = Baseline::parse(&files::read(path)?);
        let baseline = baseline.with_context(|| format!("{} is no baseline", path.display()))?;
        Ok(BaselineFile { path: path.into(), baseline })
    }

    /// `command` checks the subject, and is the start of the one that upgrades an old file.
    pub(super) fn to_check_against(path: &Path, command: &[String]) -> Result<BaselineFile> {
        let (file, name) = (BaselineFile::read(path)?, path.to_string_lossy());
        let upgrade = command.iter().map(String::as_str).chain(["--save-baseline", &name]);
        if let Some(format) = file.baseline.old_format() {
            bail!(
                "{name} has format {format}, which records no traces. To upgrade it and keep your \
                reasons, scenarios, files and comments, run this on a build that you trust:\n  {}",
                shlex::try_join(upgrade)?
            );
        }
        Ok(file)
    }

    pub(super) fn to_save_into(path: &Path) -> Result<BaselineFile> {
        match files::has_text(path) {
            true => BaselineFile::read(path),
            false => Ok(BaselineFile { path: path.into(), baseline: Baseline::default() }),
        }
    }

    pub(super) fn ensure_is_for(&self, subject: &str) -> Result<()> {
        let another = || format!("{} is another subject's baseline", self.path.display());
        self.baseline.ensure_is_for(subject).with_context(another)
    }

    /// Adds the selected scenarios to a search, unless it has them already under whatever name.
    pub(super) fn add_to_check<'a>(
        &'a self,
        search: &mut Search<'a>,
        ask: Selection,
    ) -> Result<()> {
        let (path, seed) = (self.path.display(), search.options.seed);
        let is_selected = |origin: &Origin| match *origin {
            Origin::Random { seed: its, case } => {
                (its == seed || (ask.seed, ask.case) == (None, None))
                    && ask.case.is_none_or(|it| it == case)
                    && ask.cases.is_none_or(|cases| case < cases)
            }
            Origin::Bundled(_) if ask.no_bundled => false,
            _ => ask.case.is_none(),
        };
        let cases = self.baseline.inputs.iter().filter(|it| is_selected(&it.origin));
        let origins: HashSet<_> = cases.clone().map(|it| &it.origin).collect();
        let is_held = |case| origins.contains(&Origin::Random { seed, case });
        let mut asked = ask.case.into_iter().chain(0..ask.cases.unwrap_or(0));
        if let Some(case) = asked.find(|&it| !is_held(it)) {
            bail!("{path} does not hold case {case} of seed {seed}; {FRESH_CASES}");
        }
        let has = |is_kind: fn(&Origin) -> bool| origins.iter().any(|it| is_kind(it));
        let asks_for_seed = ask.seed.is_some() && ask.cases != Some(0);
        let none_held = format!("{path} holds no case of seed {seed}");
        ensure!(!asks_for_seed || has(Origin::is_random), "{none_held}; {FRESH_CASES}");
        let bundled = has(|it| matches!(it, Origin::Bundled(_))).then(|| search.bundled());
        let newer = bundled.into_iter().flatten().map(|(name, _)| Origin::Bundled(name));
        search.newer = newer.filter(|it| !origins.contains(it)).collect();

        let named: HashSet<_> = search.inputs.iter().map(without_its_path).collect();
        search.inputs.extend(cases.filter(|it| !named.contains(&without_its_path(it))).cloned());
        search.earlier =
            Earlier::Baseline { recordings: &self.baseline.recordings, is_saving: false };
        Ok(())
    }

    /// Adds to a search all that the file holds and the search lacks.
    pub(super) fn add_to_save<'a>(&'a self, search: &mut Search<'a>) -> Result<()> {
        let (options, path) = (&search.options, self.path.display());
        let files: HashSet<_> = search.inputs.iter().filter_map(|it| file_of(&it.origin)).collect();
        let programs: HashSet<_> = search.inputs.iter().map(without_its_path).collect();
        let is_asked = |held: &Input| match held.origin {
            Origin::Random { case, .. } => {
                options.time.is_none()
                    && case.checked_sub(options.first_case).is_some_and(|it| it < options.cases)
                    && search.random_case(case).identity() == held.identity()
            }
            // A file that has been edited replaces its old record, and so does one that has moved.
            _ => match file_of(&held.origin) {
                Some(file) if files.contains(&file) => true,
                Some(file) if file.exists() => false,
                _ => programs.contains(&without_its_path(held)),
            },
        };
        let mut others = self.baseline.old_examples()?;
        others.extend(self.baseline.inputs.iter().filter(|it| !is_asked(it)).cloned());
        for name in self.baseline.old_files() {
            let origin = Origin::Given(name.clone());
            if !file_of(&origin).is_some_and(|it| files.contains(&it)) {
                let gone = || format!("{path} was saved from {name}; restore that, or take it out");
                others.push(Input::new(origin, files::scenario(name.as_ref()).with_context(gone)?));
            }
        }
        search.inputs.extend(others);

        let most = cases_that_fit(search, files::MAX_BYTES as usize);
        ensure!(
            most == search.options.cases || search.options.time.is_some(),
            "{path} would pass the limit of 32 MiB, which leaves room for about {}",
            count(most, "random case")
        );
        search.options.cases = most;
        if !self.baseline.inputs.is_empty() {
            search.earlier =
                Earlier::Baseline { recordings: &self.baseline.recordings, is_saving: true };
        }
        Ok(())
    }

    /// Leaves the file alone unless every scenario ran and was judged.
    pub(super) fn save(
        &self,
        trials: &Trials,
        (search, report): (&Search, &Report),
        accepts_regressions: bool,
        console: &mut Console,
    ) -> Result<()> {
        let (path, unsaved) = (&self.path, || format!("did not save {}", self.path.display()));
        if let Some(why) = &report.why_incomplete {
            return Err(anyhow!("{why}")).with_context(unsaved);
        }
        let regressed = report.tally.those_that(Word::Regressed).count();
        ensure!(
            regressed == 0 || accepts_regressions,
            "{}, since {} regressed; if that is meant, add --accept-regressions",
            unsaved(),
            count(regressed, "scenario")
        );
        // The file is replaced and not rewritten, so it is the folder that two saves lock.
        let file = files::real_path(path)?;
        let folder = file.parent().unwrap_or(&file);
        let lock =
            fs::create_dir_all(folder).and_then(|()| File::open(folder)).with_context(unsaved)?;
        lock.lock().with_context(unsaved)?;

        let old = if files::has_text(path) { files::read(path)? } else { String::new() };
        let new =
            saved(&old, &self.baseline.inputs, trials, (search, report)).with_context(unsaved)?;
        let fits = new.len() as u64 <= files::MAX_BYTES;
        ensure!(fits, "{}: it would pass the limit of 32 MiB", unsaved());
        files::write(path, &new)?;
        console.note(format_args!("Wrote {}", path.display()));
        Ok(())
    }
}

/// What tells a scenario from the others, except that a file may have any name.
fn without_its_path(input: &Input) -> (Option<Origin>, String) {
    let origin = Some(&input.origin).filter(|it| !matches!(it, Origin::Given(_)));
    (origin.cloned(), input.scenario.compact())
}

fn file_of(origin: &Origin) -> Option<PathBuf> {
    let Origin::Given(path) = origin else { return None };
    files::real_path(path.as_ref()).ok()
}
