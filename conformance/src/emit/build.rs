//! The compiles and links that make a program. The build script and the subjects both follow
//! this one plan.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::digest;
use super::names::{self, Stems};
use super::sources::{STUBS, Source, Sources};
use super::tools::{Format, Tools};
use crate::scenario::program::{APP_IMAGE, ImageId, Program, ROOT_UNIT};

/// One run of the compiler or the linker.
pub(crate) struct Action {
    pub(crate) tool: Tool,
    /// What goes between the tool's leading and trailing flags.
    pub(crate) arguments: Vec<Argument>,
    pub(crate) output: String,
    /// Equal for actions whose outputs can stand in for each other.
    pub(crate) digest: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tool {
    Compiler,
    Linker,
}

#[derive(Hash)]
pub(crate) enum Argument {
    Flag(String),
    /// A file in the program's folder.
    File(String),
}

/// The linked files: one for each of the program's images, then the support library.
pub(crate) struct ImageFiles {
    pub(crate) names: Vec<String>,
    format: Format,
}

impl ImageFiles {
    pub(super) fn new(program: &Program, format: Format) -> ImageFiles {
        let extension = if format == Format::Elf { "so" } else { "dylib" };
        let mut stems = Stems::default();
        let support = format!("{}.{extension}", stems.claim("support"));
        let names = program.images.iter().enumerate().map(|(id, image)| match id {
            APP_IMAGE => image.name.into(),
            _ => format!("{}.{extension}", stems.claim(&names::capitalized(image.name))),
        });
        ImageFiles { names: names.chain([support]).collect(), format }
    }

    pub(crate) fn executable(&self) -> &str {
        &self.names[APP_IMAGE]
    }

    fn support(&self) -> ImageId {
        self.names.len() - 1
    }

    /// What the dynamic loader knows a library by.
    pub(crate) fn install_name(&self, image: ImageId) -> String {
        match self.format {
            Format::Elf => self.names[image].clone(),
            Format::MachO => format!("@loader_path/{}", self.names[image]),
        }
    }

    pub(super) fn dlopen_arguments(&self) -> Vec<String> {
        let argument = |image| match image {
            APP_IMAGE => "0".into(),
            _ => format!("\"{}\"", self.install_name(image)),
        };
        (0..self.support()).map(argument).collect()
    }

    fn kind_flags(&self, image: ImageId) -> Vec<String> {
        match (self.format, image) {
            (Format::Elf, APP_IMAGE) => vec!["-rdynamic".into()],
            (Format::Elf, _) => {
                vec!["-shared".into(), format!("-Wl,-soname,{}", self.install_name(image))]
            }
            (Format::MachO, APP_IMAGE) => vec!["-execute".into()],
            (Format::MachO, _) => {
                vec!["-dylib".into(), "-install_name".into(), self.install_name(image)]
            }
        }
    }
}

pub(super) fn plan(
    program: &Program,
    tools: &Tools,
    images: &ImageFiles,
    sources: &Sources,
) -> Vec<Action> {
    let mut actions = Vec::new();
    // A library's name and symbols are all that those who link it can see, not its order.
    let mut interfaces = vec![0; images.names.len()];
    for image in [images.support()].into_iter().chain(program.images_bottom_up.iter().copied()) {
        let (files, links) = match program.images.get(image) {
            None => (vec![sources.units[ROOT_UNIT]], Links::default()),
            Some(data) => {
                let units = data.units.iter().filter(|&&unit| unit != ROOT_UNIT);
                let main = (image == APP_IMAGE).then_some(sources.main);
                let files = units.map(|&unit| sources.units[unit]).chain(main).collect();
                (files, Links::of(program, image, images))
            }
        };
        let objects = files.iter().map(|&file| compile(&sources.files[file])).collect_vec();

        let lookup = ["-undefined", "dynamic_lookup"].into_iter().filter(|_| links.looks_further);
        let flags = images.kind_flags(image).into_iter().chain(lookup.map(String::from));
        let stubs = STUBS.iter().filter(|_| tools.format() == Format::MachO);
        let inputs = (objects.iter().map(|object| object.output.clone()))
            .chain(links.libraries.iter().map(|&library| images.names[library].clone()))
            .chain(stubs.map(|&(name, _)| name.into()));
        let arguments = flags.map(Argument::Flag).chain(inputs.map(Argument::File)).collect_vec();

        let contents = objects.iter().map(|object| object.digest).sorted().collect_vec();
        let linked = links.libraries.iter().map(|&library| interfaces[library]).collect_vec();
        interfaces[image] = digest((&images.names[image], contents, linked));
        let digest = digest((&arguments, interfaces[image]));
        actions.extend(objects);
        actions.push(Action {
            tool: Tool::Linker,
            arguments,
            output: images.names[image].clone(),
            digest,
        });
    }
    actions
}

fn compile(source: &Source) -> Action {
    Action {
        tool: Tool::Compiler,
        arguments: vec![Argument::File(source.name.clone())],
        output: format!("{}.o", source.name.trim_end_matches(".m")),
        digest: source.digest,
    }
}

#[derive(Default)]
struct Links {
    libraries: Vec<ImageId>,
    /// It may name classes that none of those libraries defines, and the linker must be told.
    looks_further: bool,
}

impl Links {
    fn of(program: &Program, image: ImageId, images: &ImageFiles) -> Links {
        let direct = &program.images[image].links;
        let mut libraries = match (images.format, image) {
            (Format::Elf, APP_IMAGE) => breadth_first(program),
            // The executable is already loaded, and is no library.
            _ => direct.iter().copied().filter(|&link| link != APP_IMAGE).collect(),
        };
        libraries.push(images.support());
        let hides_more =
            |&link: &ImageId| link == APP_IMAGE || !program.images[link].links.is_empty();
        let looks_further = images.format == Format::MachO && direct.iter().any(hides_more);
        Links { libraries, looks_further }
    }
}

/// An ELF executable must name each library that it uses. This is the order in which the loader
/// would have come to them anyway.
fn breadth_first(program: &Program) -> Vec<ImageId> {
    let (mut listed, mut seen) = (Vec::new(), FxHashSet::default());
    let mut queue = VecDeque::from([APP_IMAGE]);
    while let Some(image) = queue.pop_front() {
        for &link in program.images[image].links.iter().filter(|&&link| seen.insert(link)) {
            listed.push(link);
            queue.push_back(link);
        }
    }
    listed
}
