//! Saving a run into a baseline. The file is edited in place, so all else in it stays as it is.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value};

use super::Baseline;
use super::file::FORMAT;
use crate::rules::{self, Rule};
use crate::scenario::Scenario;
use crate::search::Search;
use crate::search::case::{Case, Origin};
use crate::search::compare::{Before, compare};
use crate::search::outcome::Outcome;
use crate::search::report::Report;
use crate::search::rule_set::RuleSet;
use crate::search::run::Trial;
use crate::trace::Ending;

/// The trials of a search, by [`Case::identity`].
pub(crate) type Trials = BTreeMap<(Origin, String), Trial>;

/// The text of a baseline that also has these trials. `held` is what it had when the search
/// began. Another save may have added to it since.
pub(crate) fn saved(
    text: &str,
    held: &[Case],
    trials: &Trials,
    (search, report): (&Search, &Report),
) -> Result<String> {
    let unselected = !search.options.selected();
    // By its text alone, since a file may have been given another name.
    let by_text: HashMap<_, _> = trials.iter().map(|((_, text), trial)| (text, trial)).collect();
    for case in held {
        let Some(trial) = by_text.get(&case.scenario.compact()) else { continue };
        let change = compare(&case.scenario, &case.before, &trial.outcome, unselected)?;
        let unseen = (change.regressed() & unselected).rules().map(|rule| rule.id).join(", ");
        ensure!(
            unseen.is_empty(),
            "{} has regressed on {unseen}, which was not checked; leave out --rule and --level",
            case.origin
        );
    }

    let old = if text.is_empty() { Baseline::default() } else { Baseline::parse(text)? };
    let mut file: DocumentMut = text.parse()?;
    set(&mut file, "format", Some(FORMAT));
    set(&mut file, "on", Some(&report.subject));
    let version = report.version.as_deref().map(without_folders);
    set(&mut file, "subject", Some(version.as_ref().unwrap_or(&report.subject)));
    if old.series().is_none() && report.cases > 0 {
        file["search"] = toml_edit::table();
        file["search"]["seed"] = report.seed.to_string().into();
        file["search"]["orders"] = i64::try_from(report.orders.get())?.into();
    }
    file.retain(|key, _| !["mismatched", "checked"].contains(&key));
    file.get_mut("search").and_then(Item::as_table_like_mut).map(|it| it.remove("features"));

    let (mut entries, mut programs) = (take(&mut file, "broken"), take(&mut file, "program"));
    let replaced = held.iter().map(Case::identity).filter(|it| !trials.contains_key(it)).collect();
    let broken = record(&mut programs, &old, &replaced, trials)?;
    list_broken(&mut entries, broken, (search, report))?;
    file["broken"] = entries.into();
    file["program"] = programs.into();
    Ok(file.to_string())
}

/// Returns the rules that any recorded run then breaks.
fn record(
    programs: &mut ArrayOfTables,
    old: &Baseline,
    replaced: &HashSet<(Origin, String)>,
    trials: &Trials,
) -> Result<RuleSet> {
    let mut broken: RuleSet = trials.values().map(|trial| trial.outcome.broken).collect();
    let (mut recorded, mut by_text) = (HashSet::new(), HashMap::new());
    for (index, (table, program)) in programs.iter_mut().zip(&old.file.program).enumerate() {
        let (scenario, mut kept) = (program.scenario()?, ArrayOfTables::new());
        for (mut run, case) in take(table, "run").into_iter().zip(program.cases()?) {
            let identity = case.identity();
            match (trials.get(&identity), case.before) {
                (Some(trial), _) => write_run(&mut run, trial, &scenario),
                _ if replaced.contains(&identity) => continue,
                (None, Before::Run(run)) => broken |= Outcome::of(&case.scenario, run)?.broken,
                (None, _) => {}
            }
            recorded.insert(identity);
            kept.push(run);
        }
        table["run"] = kept.into();
        by_text.insert(in_any_order(&scenario), (index, scenario));
    }
    for (_, trial) in trials.iter().filter(|(identity, _)| !recorded.contains(identity)) {
        let scenario = &trial.case.scenario;
        let (index, first) = by_text.entry(in_any_order(scenario)).or_insert_with(|| {
            programs.push(Table::from_iter([("scenario", scenario.compact())]));
            (programs.len() - 1, scenario.clone())
        });
        let mut run = Table::new();
        write_run(&mut run, trial, first);
        let table = programs.get_mut(*index).expect("the index is of this list");
        let runs = take(table, "run").into_iter().chain([run]);
        table["run"] = ArrayOfTables::from_iter(runs).into();
    }
    programs.retain(|it| it["run"].as_array_of_tables().is_some_and(|runs| !runs.is_empty()));
    Ok(broken)
}

/// The link orders of one program share its text, which is `shared`.
fn write_run(table: &mut Table, Trial { case, outcome, .. }: &Trial, shared: &Scenario) {
    match &case.origin {
        Origin::Bundled(name) => set(table, "bundled", Some(name)),
        Origin::Example(rule) => set(table, "example", Some(rule)),
        Origin::Given(path) => {
            set(table, "file", Some(path));
            set(table, "expect", case.scenario.expect.as_ref());
        }
        Origin::Random { seed, case } => {
            set(table, "seed", Some(seed.to_string()));
            set(table, "case", Some(case.to_string()));
        }
    }
    let mut places = shared.units.iter().zip(0..).into_group_map();
    let order = case.scenario.units.iter().filter_map(|unit| places.get_mut(unit)?.pop());
    let is_relinked = case.scenario.units != shared.units;
    set(table, "order", is_relinked.then(|| Array::from_iter::<Vec<i64>>(order.collect())));
    set(table, "trace", Some(outcome.run.trace.to_string()));
    let ending = &outcome.run.ending;
    set(table, "failed", if let Ending::Failed(how) = ending { Some(how) } else { None });
    set(table, "timed_out", (*ending == Ending::TimedOut).then_some(true));
}

/// An entry stays while its rule is broken, and so does its scenario while that shows it.
fn list_broken(
    entries: &mut ArrayOfTables,
    broken: RuleSet,
    (search, report): (&Search, &Report),
) -> Result<()> {
    let rule_of = |entry: &Table| rules::find(entry.get("rule")?.as_str()?);
    let mended = search.options.selected() - broken;
    entries.retain(|entry| !rule_of(entry).is_some_and(|rule| mended.has(rule)));
    let shows = |entry: &Table, rule: &Rule| {
        let scenario = entry.get("scenario")?.as_str()?.parse().ok()?;
        let trial = search.run_case(Case::new(Origin::Example(rule.id.into()), scenario)).ok()?;
        Some(trial.regressed(rule))
    };
    for example in report.rules.iter().filter_map(|result| result.counterexample.as_ref()) {
        let is_its = |entry: &Table| rule_of(entry) == Some(example.rule);
        if !entries.iter().any(is_its) {
            entries.push(Table::from_iter([("rule", example.rule.id), ("reason", "")]));
        }
        for entry in entries.iter_mut().filter(|entry| is_its(entry)) {
            if shows(entry, example.rule) != Some(true) {
                set(entry, "scenario", Some(example.scenario.compact()));
            }
        }
    }
    for entry in entries.iter_mut() {
        entry.retain(|key, _| !["bundled", "given", "random"].contains(&key));
    }
    Ok(())
}

/// The file is shared, so it does not say where one machine keeps its runtime.
fn without_folders(version: &str) -> String {
    let name =
        |part| Path::new(part).file_name().filter(|_| Path::new(part).is_absolute())?.to_str();
    version.split("; ").map(|part| name(part).unwrap_or(part)).join("; ")
}

/// What the link orders of one program have in common.
fn in_any_order(scenario: &Scenario) -> String {
    scenario.compact().lines().sorted().join("\n")
}

fn take(table: &mut Table, key: &str) -> ArrayOfTables {
    table.remove(key).and_then(|it| it.into_array_of_tables().ok()).unwrap_or_default()
}

/// Sets or removes a key, and keeps the comments around it.
fn set(table: &mut Table, key: &str, value: Option<impl Into<Value>>) {
    match (table.get_mut(key).and_then(Item::as_value_mut), value.map(Into::into)) {
        (Some(old), Some(mut new)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, Some(new)) => table[key] = new.into(),
        (_, None) => _ = table.remove(key),
    }
}
