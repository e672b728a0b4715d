//! The compiles and links that make a program. The build script and the subjects both follow
//! this one plan.

use index_vec::index_vec;
use itertools::Itertools;

use super::digest::{Digest, digest};
use super::images::{ImageFiles, Links};
use super::presets::Format;
use super::sources::{FileId, STUBS, Sources};
use super::tools::Tools;
use crate::scenario::program::{APP_IMAGE, ImageId, Program, ROOT_UNIT};

/// What each Objective-C file of a program that throws is compiled with.
pub(crate) const EXCEPTION_FLAGS: &[&str] = &["-fobjc-exceptions", "-fexceptions"];

/// The making of one object file. Its files are in the program's folder.
pub(crate) struct Compile {
    /// What it needs beyond the compiler's usual flags.
    pub(crate) flags: &'static [&'static str],
    pub(crate) source: String,
    pub(crate) output: String,
    /// It imports the shim, or the runtime's or the system's headers, which `digest` leaves out.
    pub(crate) reads_headers: bool,
    /// Equal for compiles whose outputs can stand in for each other, given the same tools.
    pub(crate) digest: Digest,
}

/// The making of one image.
pub(crate) struct Link {
    pub(super) is_executable: bool,
    /// Those that make it an executable or a library, and name it.
    kind_flags: Vec<String>,
    /// What else it needs beyond the linker's usual flags.
    pub(super) more_flags: Vec<&'static str>,
    pub(crate) objects: Vec<Compile>,
    pub(crate) libraries: Vec<String>,
    pub(crate) output: String,
    /// Equal for links whose outputs can stand in for each other, given the same tools and shim.
    pub(crate) digest: Digest,
}

impl Link {
    pub(crate) fn flags(&self) -> impl Iterator<Item = &str> {
        self.kind_flags.iter().map(String::as_str).chain(self.more_flags.iter().copied())
    }

    pub(crate) fn inputs(&self) -> impl Iterator<Item = &String> {
        self.objects.iter().map(|object| &object.output).chain(&self.libraries)
    }
}

pub(super) fn plan(
    program: &Program,
    tools: &Tools,
    images: &ImageFiles,
    sources: &Sources,
) -> Vec<Link> {
    let stubs = if tools.format() == Format::MachO { &STUBS[..] } else { &[] };
    // A library's name and symbols are all that those who link it can see, not its order.
    let mut interfaces = index_vec![0; images.names.len()];
    let link = |image: ImageId| {
        let (files, links) = match program.images.get(image) {
            None => {
                let files = [sources.units[ROOT_UNIT]].into_iter().chain(sources.threads);
                (files.collect_vec(), Links::default())
            }
            Some(data) => {
                let units = data.units.iter().filter(|&&unit| unit != ROOT_UNIT);
                let main = (image == APP_IMAGE).then_some(sources.main);
                let files = units.map(|&unit| sources.units[unit]).dedup().chain(main).collect();
                (files, Links::of(program, image, images))
            }
        };
        let objects = files.into_iter().map(|file| compile(program, sources, file)).collect_vec();

        let lookup = ["-undefined", "dynamic_lookup"].into_iter().filter(|_| links.looks_further);
        let starts_threads = image == images.support() && sources.threads.is_some();
        let threads = (starts_threads && tools.format() == Format::Elf).then_some("-pthread");
        let (kind_flags, more_flags) = (images.kind_flags(image), lookup.chain(threads).collect());
        let libraries = links.libraries.iter().map(|&library| images.names[library].clone());
        let libraries = libraries.chain(stubs.iter().map(|&(name, _)| name.into())).collect_vec();

        let contents = objects.iter().map(|object| object.digest).collect_vec();
        let linked = links.libraries.iter().map(|&library| interfaces[library]).collect_vec();
        let output = images.names[image].clone();
        interfaces[image] = digest((&output, contents.iter().sorted().collect_vec(), linked));
        let digest = digest((&kind_flags, &more_flags, contents, stubs, interfaces[image]));
        let is_executable = image == APP_IMAGE;
        Link { is_executable, kind_flags, more_flags, objects, libraries, output, digest }
    };
    [images.support()].iter().chain(&program.images_bottom_up).copied().map(link).collect()
}

fn compile(program: &Program, sources: &Sources, file: FileId) -> Compile {
    let source = &sources.files[file];
    let flags: &[_] = if sources.throws && Some(file) != sources.threads {
        EXCEPTION_FLAGS
    } else if file == sources.units[ROOT_UNIT] && program.leaves_alone("initialize") {
        &["-DINITIALIZE_IS_UNUSED"]
    } else {
        &[]
    };
    Compile {
        flags,
        source: source.name.clone(),
        output: format!("{}.o", source.name.rsplit_once('.').unwrap_or_default().0),
        reads_headers: source.is_support,
        digest: digest((flags, source.digest)),
    }
}
