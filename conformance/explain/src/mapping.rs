//! Giving the binaries to the runtime, with stand-ins for the classes that are out of sight.

use anyhow::{Result, anyhow};
use itertools::Itertools;
use objc_model::{ClassDef, Image, ImageId, Imp, Members, NonLazy, Runtime};
use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::{self, Classes, Keys};
use super::explanation::Unseen;
use super::methods::{self, Method};
use super::parts::Part;
use super::process::Process;

/// Above every stand-in, so that none is taken for a root class. No name in a file has a NUL.
const UNSEEN_ROOT: &str = "\0";

pub(crate) struct Mapped<'a> {
    pub(crate) runtime: Runtime,
    /// Numbered as the process's images are.
    pub(crate) image_ids: FxHashMap<usize, ImageId>,
    /// What each [`Imp`] stands for.
    pub(crate) methods: Vec<Method<'a>>,
    /// The keys of all the classes.
    pub(crate) classes: Vec<&'a str>,
}

/// No code runs, so mapping every image at once is the same as mapping each when it is opened.
pub(crate) fn map<'a>(
    parts: &'a [Part],
    process: &Process,
    classes: &'a Classes,
    unseen: &mut Unseen,
) -> Result<Mapped<'a>> {
    let mut methods = Vec::new();
    let mut image = |id: &usize| {
        let bind = |part: &usize| bind(&parts[*part], &classes.keys[part], &mut methods);
        process.images[*id].iter().map(bind).fold(Image::default(), concatenate)
    };
    let mut images = process.attach_order.iter().map(&mut image).collect_vec();
    images.push(stand_ins(&images, unseen));

    let mut runtime = Runtime::new();
    let ids = runtime.map_images(&images).map_err(|error| {
        anyhow!("no runtime could load this: {}", classes::with_names(&error.to_string()))
    })?;
    let image_ids = process.attach_order.iter().copied().zip(ids).collect();
    let classes =
        images.iter().flat_map(|image| &image.classes).map(|class| class.name).sorted().collect();
    Ok(Mapped { runtime, image_ids, methods, classes })
}

/// One part's image, with keys for its classes' names. Its methods are added to `methods`.
fn bind<'a>(part: &'a Part, keys: &'a Keys, methods: &mut Vec<Method<'a>>) -> Image<'a> {
    let mut entries = Vec::new();
    let mut image = part.binary.image(|entry| {
        entries.push(entry);
        Imp(methods.len() + entries.len() - 1)
    });
    let may_hide_merging = methods::may_hide_merging(part);
    let mut entries = entries.into_iter();
    let mut add_list = |key: &'a str, members: &Members, is_mergeable: bool, extends_weakly| {
        let count = members.instance_methods.len() + members.class_methods.len();
        let (entries, list) = (entries.by_ref().take(count).collect_vec(), methods.len());
        let origins = methods::origins(&entries);
        methods.extend(entries.into_iter().zip(origins).map(|(entry, origin)| Method {
            file: &part.title,
            key,
            class: classes::name(key),
            entry,
            list,
            origin,
            may_be_merged: may_hide_merging && is_mergeable,
            extends_weakly,
        }));
    };
    for (index, class) in image.classes.iter_mut().enumerate() {
        (class.name, class.superclass) =
            (&keys.classes[index], keys.superclasses[index].as_deref());
        add_list(class.name, &class.members, true, false);
    }
    for (index, category) in image.categories.iter_mut().enumerate() {
        category.class = &keys.extended[index];
        // Linkers merge nothing into a category that has a `+load`.
        add_list(
            category.class,
            &category.members,
            !part.binary.non_lazy.categories.contains(&index),
            part.binary.categories[index].class.is_weak,
        );
    }
    image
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
