//! Arranging binaries as the images of one process, as the dynamic loader would.

use itertools::Itertools;

use super::explanation::{Absence, NotLoaded, ProcessReport, Unseen};
use super::linking::is_system;
use super::parts::Part;
use crate::macho::Kind;
use objc_conform_loader::{Link, Loader};

pub(crate) struct Process {
    /// An image is a list of parts: a linked file, all the object files together, or the
    /// executable with those.
    pub(crate) images: Vec<Vec<usize>>,
    /// For each image, the image that each of its libraries is, if that was given.
    pub(crate) libraries: Vec<Vec<Option<usize>>>,
    /// The images that load, in the order of the loader's list.
    pub(crate) listed: Vec<usize>,
    pub(crate) attach_order: Vec<usize>,
    pub(crate) start_order: Vec<usize>,
    /// How many of those start before `main`. With no executable, all are taken to.
    pub(crate) started_at_launch: usize,
}

impl Process {
    pub(crate) fn arrange(parts: &[Part], report: &mut ProcessReport) -> Process {
        let kind = |part: usize| parts[part].binary.header.kind;
        let (mut objects, linked): (Vec<usize>, Vec<usize>) =
            (0..parts.len()).partition(|&part| kind(part) == Kind::Object);
        objects.retain(|&part| parts[part].is_opened);
        let mut images = linked.iter().map(|&part| vec![part]).collect_vec();
        let program = images.iter_mut().find(|image| kind(image[0]) == Kind::Executable);
        if let Some(program) = program.filter(|_| !objects.is_empty()) {
            report.guesses.push(format!(
                "Object files and archive members are taken as linked into {}, whole and in the order given.",
                parts[program[0]].title
            ));
            program.append(&mut objects);
        } else if objects.len() > 1 || objects.iter().any(|&part| parts[part].is_member) {
            report.guesses.push(
                "Object files and archive members are taken as one image, linked whole and in the order given.".into(),
            );
        }
        images.extend(Some(objects).filter(|objects| !objects.is_empty()));
        let heads = images.iter().map(|image| &parts[image[0]]).collect_vec();
        let image_of = |file: &Option<usize>| heads.iter().position(|it| Some(it.file) == *file);
        let libraries = heads.iter().map(|head| head.libraries.iter().map(image_of).collect());
        let mut process = Process {
            images,
            libraries: libraries.collect(),
            listed: Vec::new(),
            attach_order: Vec::new(),
            start_order: Vec::new(),
            started_at_launch: usize::MAX,
        };
        let loader = process.open(&heads, &mut report.guesses);
        process.list_absent(parts, &loader, report);
        process.list_unseen(&heads, &mut report.unseen);
        process
    }

    /// Each image that loads with each of its parts, in the order of the loader's list.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (usize, usize)> {
        self.listed.iter().flat_map(|&image| self.images[image].iter().map(move |&it| (image, it)))
    }

    /// Launches the executable, and then opens whatever else was asked for and has not loaded.
    fn open(&mut self, heads: &[&Part], guesses: &mut Vec<String>) -> Loader {
        let links = heads.iter().zip(&self.libraries).map(|(head, images)| {
            let links =
                head.binary.header.libraries.iter().zip(images).filter_map(|(it, &image)| {
                    Some(Link { image: image?, is_upward: it.is_upward, is_delayed: it.is_delayed })
                });
            links.collect_vec()
        });
        let links = links.collect_vec();
        let is_executable = |image: usize| heads[image].binary.header.kind == Kind::Executable;
        // A library that others link is left for them to load. An upward link says least.
        let roots = (0..heads.len()).filter(|&image| heads[image].is_opened);
        let roots = roots.sorted_by_cached_key(|&image| {
            let incoming = links.iter().flatten().filter(|link| link.image == image);
            (!is_executable(image), incoming.map(|link| !link.is_upward).max())
        });

        let (mut loader, mut opened) = (Loader::with_links(links), Vec::new());
        for image in roots {
            let is_objects = self.images[image].len() > 1 && !is_executable(image);
            let title = if is_objects { "the object files" } else { &heads[image].title };
            let is_delayed = loader.is_delayed(image);
            let batch = loader.load(image);
            if is_delayed {
                guesses.push(format!(
                    "{title} is linked with delay-init, so it is taken as first used after launch."
                ));
            } else if !batch.is_empty() {
                opened.push(title);
            }
            self.listed.extend(batch.iter().rev());
            self.attach_order.extend(batch);
            let mut walk = loader.start(image);
            self.start_order.extend(std::iter::from_fn(|| loader.next(&mut walk)));
            if is_executable(image) {
                self.started_at_launch = self.started_at_launch.min(self.start_order.len());
            }
        }
        if opened.len() > 1 {
            let order = opened.join(", ");
            guesses.push(format!(
                "Nothing links these, so they are taken as opened in turn: {order}."
            ));
        }
        loader
    }

    fn list_absent(&self, parts: &[Part], loader: &Loader, report: &mut ProcessReport) {
        let embedded = parts.iter().enumerate().filter(|(_, part)| !part.is_opened);
        for (index, part) in embedded.unique_by(|(_, part)| part.file) {
            let reason = match self.images.iter().position(|image| image[0] == index) {
                Some(image) if self.listed.contains(&image) => continue,
                Some(image) if loader.is_delayed(image) => Absence::DelayInit,
                _ => Absence::Unlinked,
            };
            let path = report.files[part.file].path.clone();
            report.not_loaded.push(NotLoaded { path, reason });
        }
    }

    fn list_unseen(&self, heads: &[&Part], unseen: &mut Unseen) {
        let links = self.listed.iter().flat_map(|&image| {
            heads[image].binary.header.libraries.iter().zip(&self.libraries[image])
        });
        let absent = links.filter(|(_, image)| image.is_none());
        let names = absent.map(|(library, _)| library.install_name.to_string()).sorted().dedup();
        (unseen.system_libraries, unseen.missing_libraries) = names.partition(|it| is_system(it));
    }
}
