//! Traces, each with all that a reviewer needs to judge it.

use itertools::Itertools;
use objc_conform::generate;
use objc_conform::scenario::{Scenario, bundled};
use objc_conform::subject::Reference;

use crate::{snapshot, transcript};

fn annotated(scenario: &Scenario) -> String {
    let mut lines =
        Vec::from_iter(scenario.description.iter().map(|it| format!("{}\n", it.trim())));
    lines.extend(
        scenario.links.iter().map(|(image, links)| format!("{image} links [{}]", links.join(", "))),
    );
    lines.push("Link order:".into());
    for unit in &scenario.units {
        let superclass = unit.superclass.iter().map(|it| format!(" : {it}"));
        let category = unit.category.iter().map(|it| format!("({it})"));
        lines.push(format!(
            "  {}{} in {}",
            unit.class,
            superclass.chain(category).format(""),
            unit.image
        ));
        for (owner, members) in [("", &unit.members), ("extension's ", &unit.extension)] {
            lines.extend(members.properties.iter().map(|it| format!("    {owner}property {it}")));
            lines.extend(members.protocols.iter().map(|it| format!("    {owner}protocol {it}")));
        }
        lines.extend(unit.methods.iter().map(|method| match &method.body[..] {
            [] => format!("    {method}"),
            body => format!("    {method} {{ {} }}", body.iter().format("; ")),
        }));
    }
    format!("{}\n\nTrace:\n{}", lines.join("\n"), Reference.trace(scenario).unwrap())
}

#[test]
fn tour_and_pitfalls() {
    for (name, scenario) in bundled() {
        if let Some((folder @ ("tour" | "pitfalls"), name)) = name.split_once('/') {
            snapshot(folder, name, &annotated(&scenario));
        }
    }
}

#[test]
fn random_programs() {
    let readable = (1..)
        .map(|seed| (seed, generate::scenario(seed, 0)))
        .filter(|(_, it)| (4..8).contains(&it.units.len()));
    for (seed, scenario) in readable.take(3) {
        snapshot("random", &format!("seed-{seed}"), &annotated(&scenario));
    }
}

#[test]
fn attaching() {
    let lists = "methods = ['-run', '+make']\nproperties = ['size']\nprotocols = ['Sized']\n";
    let class = |lists| format!("[[unit]]\nclass = 'Dog'\n{lists}");
    let category = |name| format!("{}category = '{name}'\n", class(lists));
    let own = "methods = ['-run', '-sit', '+make']\nproperties = ['age']\nprotocols = ['Pet']\n";
    let scenarios = [
        ("no-list-to-one", class("") + &category("A")),
        ("one-list-to-many", class(own) + &category("A")),
        (
            "many-lists-to-many",
            format!(
                "main = ['dlopen Late']\nlinks.Late = ['App']\n{}{}{}image = 'Late'",
                class(own),
                category("A"),
                category("B")
            ),
        ),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (name, scenario) in scenarios {
        std::fs::write(folder.path().join("dog.toml"), &scenario).unwrap();
        snapshot(
            "attach",
            name,
            &format!("{scenario}\n\n{}", transcript("trace --attach @dog.toml", folder.path())),
        );
    }
}
