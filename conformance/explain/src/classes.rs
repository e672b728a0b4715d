//! Which class each pointer leads to. Two files may define the same name, and a linked file
//! takes a class from the library that it was linked against: the two-level namespace.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::explanation::Duplicate;
use super::linking::is_system;
use super::parts::Part;
use super::process::Process;
use crate::Name;
use crate::macho::{ClassRef, Home, Kind, Lookup};

/// The runtime needs each class to have a name of its own. A defined class's key is its name,
/// then its place between two of these, which no name in a file has. Any other's is its name.
const MARK: char = '\0';

#[derive(Default)]
pub(crate) struct Classes {
    /// For each part that loads.
    pub(crate) keys: FxHashMap<usize, Keys>,
    /// The classes that categories extend and no file has, with the library that each is in.
    pub(crate) outside: BTreeMap<String, Option<Name>>,
    /// The keys of the classes that are known to be Swift's.
    pub(crate) swift: FxHashSet<String>,
    /// The keys of the classes whose superclasses are weakly linked.
    pub(crate) with_weak_superclass: FxHashSet<String>,
}

/// One for each of a part's classes, of their superclasses, and of its categories' classes.
pub(crate) struct Keys {
    pub(crate) classes: Vec<String>,
    pub(crate) superclasses: Vec<Option<String>>,
    pub(crate) extended: Vec<String>,
}

/// An image, and one of its parts.
type Place = (usize, usize);

struct Resolver<'a> {
    parts: &'a [Part],
    process: &'a Process,
    /// The index of each class, by its part and address.
    indices: FxHashMap<(usize, u64), usize>,
    /// The definitions of each class symbol, in the order of the loader's list.
    exporters: FxHashMap<&'a str, Vec<(Place, u64)>>,
}

impl Classes {
    pub(crate) fn resolve(parts: &[Part], process: &Process) -> Classes {
        let resolver = Resolver::new(parts, process);
        let mut all = Classes::default();
        for place @ (_, part) in process.parts() {
            let binary = &parts[part].binary;
            let key = |class: &ClassRef| resolver.key_of(class, place);
            let keys = Keys {
                classes: (0..binary.classes.len()).map(|it| resolver.key(part, it)).collect(),
                superclasses: binary
                    .classes
                    .iter()
                    .map(|it| it.superclass.as_ref().map(key))
                    .collect(),
                extended: binary.categories.iter().map(|it| key(&it.class)).collect(),
            };
            for (class, key) in binary.classes.iter().zip(&keys.classes) {
                let is_weak = class.superclass.as_ref().is_some_and(|it| it.is_weak);
                all.with_weak_superclass.extend(is_weak.then(|| key.clone()));
                all.swift.extend(class.is_swift.then(|| key.clone()));
            }
            for (category, key) in binary.categories.iter().zip(&keys.extended) {
                all.swift.extend(category.class.is_surely_swift.then(|| key.clone()));
            }
            all.keys.insert(part, keys);
            for class in binary.categories.iter().map(|category| &category.class) {
                if let Home::Imported { lookup, .. } = class.home
                    && resolver.definition(class, place).is_none()
                {
                    let library = match lookup {
                        Lookup::Library(index) => binary.header.libraries.get(index),
                        Lookup::Reexports | Lookup::Anywhere => None,
                    };
                    let known = all.outside.entry(class.name.to_string()).or_default();
                    *known = known.take().or(library.map(|it| it.install_name.clone()));
                }
            }
        }
        all
    }
}

/// The name of the class that has this key.
pub(crate) fn name(key: &str) -> &str {
    key.split(MARK).next().unwrap_or(key)
}

/// A message of the runtime's, with names in place of keys.
pub(crate) fn with_names(message: &str) -> String {
    message.split(MARK).step_by(2).collect()
}

/// The classes that several files define, and the categories whose `+load` runs once for each file.
pub(crate) fn duplicates(parts: &[Part], process: &Process, classes: &Classes) -> Vec<Duplicate> {
    let mut homes = BTreeMap::<(&str, Option<&str>), Vec<usize>>::new();
    for part in process.parts().map(|(_, part)| part).sorted() {
        let binary = &parts[part].binary;
        for class in &binary.classes[..binary.listed_classes] {
            homes.entry((&class.name, None)).or_default().push(part);
        }
        // By key, since each copy of a class needs its own copy of the category.
        let loading = binary.non_lazy.categories.iter().map(|&index| {
            (classes.keys[&part].extended[index].as_str(), binary.categories[index].name.as_str())
        });
        for (class, category) in loading.unique() {
            homes.entry((class, Some(category))).or_default().push(part);
        }
    }
    let repeated = homes.into_iter().filter(|(_, homes)| homes.len() > 1);
    let duplicates = repeated.map(|((class, category), homes)| Duplicate {
        class: name(class).into(),
        category: category.map(Into::into),
        files: homes.into_iter().map(|part| parts[part].title.clone()).collect(),
        accepted: false,
    });
    duplicates.collect()
}

impl<'a> Resolver<'a> {
    fn new(parts: &'a [Part], process: &'a Process) -> Resolver<'a> {
        let mut resolver = Resolver {
            parts,
            process,
            indices: FxHashMap::default(),
            exporters: FxHashMap::default(),
        };
        for place @ (_, part) in process.parts() {
            let binary = &parts[part].binary;
            let indices =
                binary.classes.iter().zip(0..).map(|(it, index)| ((part, it.address), index));
            resolver.indices.extend(indices);
            for (symbol, &address) in &binary.class_exports {
                resolver.exporters.entry(symbol).or_default().push((place, address));
            }
        }
        resolver
    }

    fn key(&self, part: usize, index: usize) -> String {
        format!("{}{MARK}{part} {index}{MARK}", self.parts[part].binary.classes[index].name)
    }

    fn key_of(&self, class: &ClassRef, from: Place) -> String {
        let defined = self
            .definition(class, from)
            .and_then(|(part, address)| Some(self.key(part, *self.indices.get(&(part, address))?)));
        defined.unwrap_or_else(|| class.name.to_string())
    }

    /// The part and the address that a pointer leads to, if that is in sight.
    fn definition(&self, class: &ClassRef, (image, part): Place) -> Option<(usize, u64)> {
        let (symbol, lookup) = match &class.home {
            Home::Here(address) => return Some((part, *address)),
            Home::Imported { symbol, lookup } => (symbol, *lookup),
        };
        let header = |part: usize| &self.parts[part].binary.header;
        let is_object = |part: usize| header(part).kind == Kind::Object;
        let mut exporters = self.exporters.get(symbol.as_str())?.iter().copied();
        let offered_by = |image: usize| {
            let mut images = self.with_reexports(image).into_iter();
            images.find_map(|wanted| exporters.clone().find(|&((image, _), _)| image == wanted))
        };
        let found = match lookup {
            // A linker looks among the objects first, and each SDK means its own copy of a class.
            Lookup::Anywhere if is_object(part) => exporters.min_by_key(|&((_, other), _)| {
                (self.parts[other].file != self.parts[part].file, !is_object(other))
            }),
            Lookup::Anywhere => exporters.next(),
            Lookup::Reexports => offered_by(image),
            Lookup::Library(index) => match *self.process.libraries[image].get(index)? {
                Some(library) => offered_by(library),
                None if is_system(&header(part).libraries[index].install_name) => None,
                // Object files may be given in place of the library that they are linked into.
                None => exporters.find(|&((_, other), _)| is_object(other)),
            },
        };
        found.map(|((_, part), address)| (part, address))
    }

    /// An image, and those whose symbols it offers as its own.
    fn with_reexports(&self, image: usize) -> Vec<usize> {
        let (mut found, mut unvisited) = (Vec::new(), vec![image]);
        while let Some(image) = unvisited.pop() {
            if !found.contains(&image) {
                found.push(image);
                let header = &self.parts[self.process.images[image][0]].binary.header;
                let links = header.libraries.iter().zip(&self.process.libraries[image]).rev();
                unvisited
                    .extend(links.filter_map(|(it, image)| image.filter(|_| it.is_reexported)));
            }
        }
        found
    }
}
