//! Giving the binaries to the runtime, with stand-ins for the classes that are out of sight.

use anyhow::{Result, anyhow};
use itertools::Itertools;
use objc_model::{ClassDef, Image, ImageId, Imp, NonLazy, Runtime};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Unseen;
use super::inputs::Part;
use super::process::Process;
use crate::macho::{Binding, Entry};

/// No name in a file has a NUL, so names made with one collide with none.
const MARK: char = '\0';

/// Above every stand-in, so that none is taken for a root class.
const UNSEEN_ROOT: &str = "\0";

pub(super) struct Mapped<'a> {
    pub(super) runtime: Runtime,
    /// Numbered as the process's images are.
    pub(super) image_ids: FxHashMap<usize, ImageId>,
    /// What each [`Imp`] stands for, and the part that it is in.
    pub(super) entries: Vec<(usize, Entry<'a>)>,
    /// The runtime's names for all the classes.
    pub(super) classes: Vec<&'a str>,
}

/// For each part, other names for the classes that an earlier part also defines.
pub(super) struct Aliases<'a>(Vec<FxHashMap<&'a str, String>>);

struct PartBinding<'a, 'm> {
    part: usize,
    aliases: &'a Aliases<'a>,
    entries: &'m mut Vec<(usize, Entry<'a>)>,
}

impl<'a> Aliases<'a> {
    pub(super) fn new(parts: &'a [Part], unseen: &mut Unseen) -> Aliases<'a> {
        let mut homes = FxHashMap::default();
        let mut aliases = vec![FxHashMap::default(); parts.len()];
        for (index, part) in parts.iter().enumerate() {
            for name in part.binary.classes.iter().map(|class| class.name.as_str()) {
                let home = *homes.entry(name).or_insert(index);
                if home != index {
                    aliases[index].insert(name, format!("{name}{MARK}{index}"));
                    let (first, second) = (&parts[home].title, &part.title);
                    unseen.notes.push(format!(
                        "Class {name} is defined in both {first} and {second}. Other files are taken to mean the first."
                    ));
                }
            }
        }
        Aliases(aliases)
    }
}

impl<'a> Binding<'a> for PartBinding<'a, '_> {
    fn class(&self, name: &'a str) -> &'a str {
        self.aliases.0[self.part].get(name).map_or(name, String::as_str)
    }

    fn member(&self, name: &'a str) -> &'a str {
        name
    }

    fn imp(&mut self, entry: Entry<'a>) -> Imp {
        self.entries.push((self.part, entry));
        Imp(self.entries.len() - 1)
    }
}

/// No code runs, so mapping every image at once is the same as mapping each when it is opened.
pub(super) fn map<'a>(
    parts: &'a [Part],
    process: &Process,
    aliases: &'a Aliases<'a>,
    unseen: &mut Unseen,
) -> Result<Mapped<'a>> {
    let mut entries = Vec::new();
    let mut image = |id: &usize| {
        let bind = |&part: &usize| {
            parts[part].binary.image(&mut PartBinding { part, aliases, entries: &mut entries })
        };
        process.images[*id].iter().map(bind).fold(Image::default(), concatenate)
    };
    let mut images = process.attach_order.iter().map(&mut image).collect_vec();
    images.push(stand_ins(&images, unseen));

    let mut runtime = Runtime::new();
    let ids = runtime
        .map_images(&images)
        .map_err(|error| anyhow!("no runtime could load this: {error}"))?;
    let image_ids = process.attach_order.iter().copied().zip(ids).collect();
    let classes =
        images.iter().flat_map(|image| &image.classes).map(|class| class.name).sorted().collect();
    Ok(Mapped { runtime, image_ids, entries, classes })
}

/// What a linker that merges nothing does with object files.
fn concatenate<'a>(mut image: Image<'a>, next: Image<'a>) -> Image<'a> {
    let NonLazy { classes, categories } = next.non_lazy.unwrap_or_default();
    let non_lazy = image.non_lazy.get_or_insert_default();
    non_lazy.classes.extend(classes.iter().map(|index| index + image.classes.len()));
    non_lazy.categories.extend(categories.iter().map(|index| index + image.categories.len()));
    image.classes.extend(next.classes);
    image.categories.extend(next.categories);
    image
}

fn stand_ins<'a>(images: &[Image<'a>], unseen: &mut Unseen) -> Image<'a> {
    let classes = || images.iter().flat_map(|image| &image.classes);
    let defined: FxHashSet<&str> = classes().map(|class| class.name).collect();
    let extended = images.iter().flat_map(|image| &image.categories).map(|category| category.class);
    let extended = extended.filter(|name| !defined.contains(name)).sorted().dedup().collect_vec();
    unseen.classes = extended.iter().map(ToString::to_string).collect();

    let inherited =
        classes().filter_map(|class| class.superclass).filter(|name| !defined.contains(name));
    let stand_in = |name| ClassDef { name, superclass: Some(UNSEEN_ROOT), ..ClassDef::default() };
    let root = ClassDef { name: UNSEEN_ROOT, ..ClassDef::default() };
    let classes = extended.into_iter().chain(inherited).unique().map(stand_in).chain([root]);
    Image { classes: classes.collect(), ..Image::default() }
}
