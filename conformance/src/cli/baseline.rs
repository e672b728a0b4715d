//! `--baseline` and `--save-baseline`: which of a file's programs a check runs, and the writing.

use std::collections::HashSet;
use std::fs::{self, File};
use std::mem::take;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::console::Console;
use super::files;
use crate::report::count;
use crate::search::baseline::save::{Trials, saved};
use crate::search::baseline::{Baseline, SavedCases};
use crate::search::case::Case;
use crate::search::compare::Before;
use crate::search::{Origin, Report, Search};

pub(super) const FRESH_CASES: &str =
    "to try others, compare two builds with --against, or add them with --save-baseline";

/// The options that choose among the bundled and random programs, be they fresh or saved.
#[derive(Clone, Copy, clap::Args)]
pub(super) struct Selection {
    /// How many random cases to run [default: 1000; 480 on a toolchain; none with paths]
    #[arg(long, value_name = "N")]
    pub(super) cases: Option<u64>,
    /// Chooses the random cases [default: 1]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// Run only the random case of this number
    #[arg(long, value_name = "N", conflicts_with_all = ["cases", "paths"])]
    pub(super) case: Option<u64>,
    /// Link each random program in this many orders, each a case [default: 1; 4 on a toolchain]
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

/// The scenarios that cannot be checked, each with the reason.
type Refused = Vec<(Origin, String)>;

impl BaselineFile {
    pub(super) fn read(path: &Path) -> Result<BaselineFile> {
        let baseline = Baseline::parse(&files::read(path)?);
        let baseline = baseline.with_context(|| format!("{} is no baseline", path.display()))?;
        Ok(BaselineFile { path: path.into(), baseline })
    }

    /// `command` checks the subject, and is the start of the one that upgrades an old file.
    pub(super) fn to_check_against(path: &Path, command: &[String]) -> Result<BaselineFile> {
        let (file, name) = (BaselineFile::read(path)?, path.to_string_lossy());
        let upgrade = command.iter().map(String::as_str).chain(["--save-baseline", &name]);
        ensure!(
            file.baseline.has_programs(),
            "{name} has format 1, in which a listed rule excuses any program. To upgrade it and \
            keep its reasons, run this on a build that you trust:\n  {}",
            shlex::try_join(upgrade)?
        );
        Ok(file)
    }

    pub(super) fn to_save_into(path: &Path) -> Result<BaselineFile> {
        match has_text(path) {
            true => BaselineFile::read(path),
            false => Ok(BaselineFile { path: path.into(), baseline: Baseline::default() }),
        }
    }

    pub(super) fn ensure_is_for(&self, subject: &str) -> Result<()> {
        let another = || format!("{} is another subject's baseline", self.path.display());
        self.baseline.ensure_is_for(subject).with_context(another)
    }

    /// Adds the selected programs to a search, each with how it fared. Returns those that cannot
    /// be found, and the bundled scenarios that are newer than the baseline.
    pub(super) fn add_to_check(
        &self,
        search: &mut Search,
        selection: &Selection,
    ) -> Result<(Refused, Vec<Origin>)> {
        let (path, seed) = (self.path.display(), search.options.seed);
        if let Some(rule) = (search.options.selected() - self.baseline.rules()).rules().next() {
            bail!("{path} says nothing of {}; give the --level or --rule that saved it", rule.id);
        }
        let SavedCases { mut cases, mut lost } = self.cases(search)?;
        let is_selected = |origin: &Origin| match *origin {
            Origin::Random { seed: its, case } => {
                (its == seed || (selection.seed, selection.case) == (None, None))
                    && selection.case.is_none_or(|it| it == case)
                    && selection.cases.is_none_or(|cases| case < cases)
            }
            Origin::Bundled(_) if selection.no_bundled => false,
            _ => selection.case.is_none(),
        };
        let (unselected, mut named) = (
            cases.extract_if(.., |it| !is_selected(&it.origin)).collect_vec(),
            take(&mut search.cases),
        );
        lost.retain(is_selected);

        let origins: HashSet<_> = cases.iter().map(|it| &it.origin).chain(&lost).collect();
        let is_held = |case| origins.contains(&Origin::Random { seed, case });
        if let Some(case) = selection
            .case
            .into_iter()
            .chain(0..selection.cases.unwrap_or(0))
            .find(|&it| !is_held(it))
        {
            bail!("{path} does not hold case {case} of seed {seed}; {FRESH_CASES}");
        }
        let has = |is_kind: fn(&Origin) -> bool| origins.iter().any(|it| is_kind(it));
        ensure!(
            selection.seed.is_none()
                || selection.cases == Some(0)
                || has(|it| matches!(it, Origin::Random { .. })),
            "{path} holds no case of seed {seed}; {FRESH_CASES}"
        );
        let bundled = has(|it| matches!(it, Origin::Bundled(_))).then(|| search.bundled());
        let newer = bundled.into_iter().flatten().map(|(name, _)| Origin::Bundled(name));
        let newer = newer.filter(|it| !origins.contains(it)).collect();

        // A scenario that is named as well is the saved program, under whatever name.
        for case in &mut named {
            let saved = cases.iter().chain(&unselected).find(|it| is_renamed(it, case));
            case.before = saved.map_or(Before::Nothing, |it| it.before.clone());
        }
        cases.retain(|it| !named.iter().any(|case| is_renamed(it, case)));
        (search.cases, search.has_baseline) = ([named, cases].concat(), true);
        let why = "the baseline has only its fingerprint, and no such program was found";
        Ok((lost.into_iter().map(|origin| (origin, why.into())).collect(), newer))
    }

    /// Adds to a search all that the file holds and the search lacks. Returns what it holds.
    pub(super) fn add_to_save(
        &self,
        search: &mut Search,
        console: &mut Console,
    ) -> Result<Vec<Case>> {
        let SavedCases { cases, lost } = self.cases(search)?;
        let is_named = |path: &Origin| search.cases.iter().any(|it| is_same_file(&it.origin, path));
        if let Some(file) = lost.iter().find(|it| matches!(it, Origin::Given(_)) && !is_named(it)) {
            bail!(
                "{file} is gone or has changed; name it, or take it out of {}",
                self.path.display()
            );
        }
        if !lost.is_empty() {
            let lost = count(lost.len(), "program");
            console.note(format_args!(
                "The old format has {lost} that this subject is no longer given."
            ));
        }

        let (options, asked) =
            (search.options, search.cases.iter().map(Case::identity).collect::<HashSet<_>>());
        let is_asked = |held: &Case| match held.origin {
            Origin::Random { case, .. } => {
                options.time.is_none()
                    && case.checked_sub(options.first_case).is_some_and(|it| it < options.cases)
                    && search.random_case(case).identity() == held.identity()
            }
            Origin::Given(ref path) => search.cases.iter().any(|it| {
                let has_moved = is_renamed(held, it) && !Path::new(path).exists();
                has_moved || is_same_file(&it.origin, &held.origin)
            }),
            _ => asked.contains(&held.identity()),
        };
        let others = cases.iter().filter(|it| !is_asked(it));
        let others =
            others.map(|it| Case::new(it.origin.clone(), it.scenario.clone())).collect_vec();
        search.cases.extend(others.into_iter().chain(self.baseline.examples_to_record()?));
        Ok(cases)
    }

    /// Leaves the file alone unless the run was whole, and judged something.
    pub(super) fn save(
        &self,
        held: &[Case],
        trials: &Trials,
        (search, report): (&Search, &Report),
        console: &mut Console,
    ) -> Result<()> {
        let (path, unsaved) = (&self.path, || format!("did not save {}", self.path.display()));
        report
            .why_incomplete()
            .map_or(Ok(()), |why| Err(anyhow::Error::msg(why)))
            .with_context(unsaved)?;
        // The file is replaced and not rewritten, so it is the folder that two saves lock.
        let file = files::real_path(path)?;
        let folder = file.parent().unwrap_or(&file);
        let lock =
            fs::create_dir_all(folder).and_then(|()| File::open(folder)).with_context(unsaved)?;
        lock.lock().with_context(unsaved)?;

        let old = if has_text(path) { files::read(path)? } else { String::new() };
        let new = saved(&old, held, trials, (search, report)).with_context(unsaved)?;
        ensure!(
            new.len() as u64 <= files::MAX_BYTES,
            "{}: it would pass the limit of 32 MiB",
            unsaved()
        );
        files::write(path, &new)?;
        console.note(format_args!("Wrote {}", path.display()));
        Ok(())
    }

    fn cases(&self, search: &Search) -> Result<SavedCases> {
        let named = || search.options.scenarios.iter().map(|(_, scenario)| scenario.clone());
        let files =
            |path: &str| files::scenario(path.as_ref()).into_iter().chain(named()).collect();
        self.baseline.cases(&search.missing, files).with_context(|| self.path.display().to_string())
    }
}

fn has_text(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
}

/// Whether a saved scenario is the one that the command line names, by this name or another. A file
/// with another `expect` is another scenario.
fn is_renamed(saved: &Case, named: &Case) -> bool {
    let is_a_file = |case: &Case| matches!(case.origin, Origin::Given(_));
    let is_alike = match is_a_file(saved) && is_a_file(named) {
        true => saved.scenario.expect == named.scenario.expect,
        false => saved.origin == named.origin,
    };
    is_alike && saved.scenario.bare() == named.scenario.bare()
}

fn is_same_file(a: &Origin, b: &Origin) -> bool {
    let (Origin::Given(a), Origin::Given(b)) = (a, b) else { return false };
    a == b || fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}
