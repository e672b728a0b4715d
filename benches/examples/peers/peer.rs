//! A real runtime: a host program, and plugins that are full of categories.

use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;
use objc_conform::cli::{Handwritten, Toolchain};
use objc_conform_benches::{Shape, class_name, selector_name};

use crate::built::trial;
use crate::contender::{Contender, Trial};

/// A file each would take far longer to compile, and would only add to the peers' costs.
pub const PER_FILE: usize = 100;

pub struct Peer {
    pub name: String,
    pub toolchain: Toolchain,
    /// The most categories that it is asked to compile.
    pub most: usize,
}

impl Contender for Peer {
    fn name(&self) -> &str {
        &self.name
    }

    fn attach(&self, Shape { categories, classes, warm, .. }: Shape) -> Result<Option<Trial>> {
        if categories > self.most {
            return Ok(None);
        }
        let (host, plugin) = (host(classes), plugin(categories, classes));
        trial(&self.toolchain, &host, &plugin, &[categories, classes, warm.into()]).map(Some)
    }

    fn send(&self, count: usize) -> Result<Option<Trial>> {
        trial(&self.toolchain, &host(1), &plugin(0, 1), &[count]).map(Some)
    }
}

fn host(classes: usize) -> Vec<Handwritten> {
    let class = |it| interface(it) + &format!("@implementation {}\n@end\n", class_name(it));
    let files = batches(classes)
        .map(|numbers| file(format!("classes{}", numbers.start), &numbers.map(class).join("")));
    let host = Handwritten { flags: &["-O2"], ..file("host".into(), include_str!("host.m")) };
    files.chain([host]).collect()
}

fn plugin(categories: usize, classes: usize) -> Vec<Handwritten> {
    let files = batches(categories).map(|numbers| {
        let interfaces = numbers.clone().map(|it| it % classes).unique().map(interface).join("");
        let categories = numbers.clone().map(|it| category(it, it % classes)).join("");
        let send = |it| format!("    [objects[{}] {}];\n", it % classes, selector_name(it, 0));
        let sends = numbers.clone().map(send).join("");
        let user = format!("void use{}(id *objects) {{\n{sends}}}\n", numbers.start);
        file(format!("categories{}", numbers.start), &(interfaces + &categories + &user))
    });
    let uses = batches(categories)
        .map(|it| format!("    void use{0}(id *);\n    use{0}(objects);\n", it.start))
        .join("");
    let first =
        format!("{}static void use_all(id *objects) {{\n{uses}}}\n", include_str!("plugin.m"));
    [file("plugin".into(), &first)].into_iter().chain(files).collect()
}

/// The numbers below `count`, a file's worth at a time.
fn batches(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(PER_FILE).map(move |start| start..count.min(start + PER_FILE))
}

fn file(stem: String, text: &str) -> Handwritten {
    Handwritten { stem, text: format!("{}\n{text}", include_str!("root.h")), flags: &[] }
}

fn interface(class: usize) -> String {
    format!("@interface {} : Root\n@end\n", class_name(class))
}

fn category(number: usize, class: usize) -> String {
    let methods = (0..Shape::on_one_class(1).methods)
        .map(|it| format!("- (void){} {{ calls++; }}\n", selector_name(number, it)));
    format!("@implementation {} (Extra{number})\n{}@end\n", class_name(class), methods.format(""))
}
