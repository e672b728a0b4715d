//! A real runtime: a host program, and plugins that are full of categories.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use itertools::Itertools;
use objc_conform_benches::{Shape, class_name, selector_name};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::{Contender, output};

/// A file each would take far longer to compile, and would only add to the peers' costs.
pub const PER_FILE: usize = 100;

pub struct Peer {
    name: &'static str,
    compiler: String,
    dialect: String,
    link_flags: Vec<String>,
    most: usize,
    folder: TempDir,
}

impl Peer {
    /// Compiles the files for up to `most` categories.
    pub fn build(
        name: &'static str,
        [compiler, dialect, library]: [&str; 3],
        mut link_flags: Vec<String>,
        most: usize,
    ) -> Result<Peer> {
        link_flags.push(library.into());
        let peer = Peer {
            name,
            compiler: compiler.into(),
            dialect: dialect.into(),
            link_flags,
            most,
            folder: tempfile::tempdir()?,
        };
        fs::write(peer.path("root.h"), include_str!("root.h"))?;
        peer.compile("host", include_str!("host.m"), "-O2")?;
        peer.compile("begin", include_str!("begin.m"), "-O2")?;
        (0..most / PER_FILE).into_par_iter().try_for_each(|file| {
            let numbers = file * PER_FILE..(file + 1) * PER_FILE;
            let classes = numbers
                .clone()
                .map(|it| interface(it) + &format!("@implementation {}\n@end\n", class_name(it)));
            let on_one = interface(0) + &numbers.clone().map(|it| category(it, 0)).join("");
            let spread = numbers.map(|it| interface(it) + &category(it, it)).join("");
            let sources = [("classes", classes.collect()), ("one", on_one), ("spread", spread)];
            sources
                .iter()
                .try_for_each(|(kind, text)| peer.compile(&format!("{kind}{file}"), text, "-O0"))
        })?;
        Ok(peer)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn compile(&self, stem: &str, text: &str, optimization: &str) -> Result<()> {
        let source = self.path(&format!("{stem}.m"));
        fs::write(&source, format!("#import \"root.h\"\n{text}"))?;
        let mut command = Command::new(&self.compiler);
        command.args([&self.dialect, optimization, "-fPIC", "-w", "-c"]).arg(&source);
        output(command.arg("-o").arg(source.with_extension("o"))).map(drop)
    }

    /// Links `first`, then enough files of this kind for `count` classes or categories.
    fn link(&self, flag: &str, first: &str, kind: &str, count: usize) -> Result<PathBuf> {
        let linked = self.path(&format!("{kind}-{count}"));
        let objects =
            (0..count.div_ceil(PER_FILE)).map(|file| self.path(&format!("{kind}{file}.o")));
        let mut command = Command::new(&self.compiler);
        command.arg(flag).arg(self.path(first)).args(objects).arg("-o").arg(&linked);
        output(command.args(&self.link_flags))?;
        Ok(linked)
    }

    fn host(&self, classes: usize) -> Result<Command> {
        self.link("-rdynamic", "host.o", "classes", classes).map(Command::new)
    }
}

impl Contender for Peer {
    fn name(&self) -> &str {
        self.name
    }

    fn attach(&self, Shape { categories, classes, warm, .. }: Shape) -> Result<Option<Command>> {
        if categories > self.most {
            return Ok(None);
        }
        let plugin = self.link(
            "-shared",
            "begin.o",
            if classes == 1 { "one" } else { "spread" },
            categories,
        )?;
        let mut host = self.host(classes)?;
        host.arg(plugin).args([categories, classes, warm.into()].map(|it| it.to_string()));
        Ok(Some(host))
    }

    fn send(&self, count: usize) -> Result<Option<Command>> {
        let mut host = self.host(1)?;
        host.arg(count.to_string());
        Ok(Some(host))
    }
}

fn interface(class: usize) -> String {
    format!("@interface {} : Root\n@end\n", class_name(class))
}

fn category(number: usize, class: usize) -> String {
    let methods = (0..Shape::on_one_class(1).methods)
        .map(|it| format!("- (void){} {{ calls++; }}\n", selector_name(number, it)));
    format!("@implementation {} (Extra{number})\n{}@end\n", class_name(class), methods.format(""))
}
