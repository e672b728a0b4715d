//! Running what a linker wrote on the reference runtime. Every list and every order comes from
//! the linked files. Only the bodies come from the scenario.

use std::fs;
use std::path::Path;

use itertools::chain;
use objc_conform_explain::macho::{Binary, Corrupt};
use objc_model::{Image, Imp, Members};
use rustc_hash::FxHashMap;

use crate::emit::images::ImageFiles;
use crate::emit::names;
use crate::scenario::program::{ImpId, Program, Selector, UnitId};
use crate::scenario::{Name, ivar_name};
use crate::subject::SubjectError;
use crate::subject::reference::interpreter::Interpreter;
use crate::subject::reference::linked::LinkedImage;
use crate::trace::{Ending, Run, Trace};

/// The scenario's names and methods, by what they were emitted as.
struct Originals {
    classes: FxHashMap<String, Name>,
    members: FxHashMap<String, Name>,
    imps: FxHashMap<String, ImpId>,
    constructors: FxHashMap<String, UnitId>,
}

pub(super) fn run(
    program: &Program,
    files: &ImageFiles,
    folder: &Path,
) -> Result<Run, SubjectError> {
    let mut binaries = Vec::new();
    for name in &files.names {
        // A real loader or runtime would fail on it, which is a verdict on the linker.
        let failed = |why| Ok(Run::new(Trace::default(), Ending::Failed(format!("{name}: {why}"))));
        match fs::read(folder.join(name)).map_err(Into::into).and_then(|it| Binary::read(&it)) {
            Ok(binary) => match binary.overlooked_sections() {
                Some(why) => return failed(why),
                None => binaries.push(binary),
            },
            Err(error) if error.is::<Corrupt>() => return failed(format!("{error:#}")),
            Err(error) => {
                let why = format!("cannot read what the linker wrote: {name}: {error:#}");
                return Err(SubjectError::Build(why));
            }
        }
    }
    let originals = Originals::of(program);

    let ids: FxHashMap<String, _> =
        files.names.indices().map(|it| (files.install_name(it), it)).collect();
    let mut linked = Vec::new();
    for (id, binary) in binaries.iter().enumerate() {
        let links = binary.links().filter_map(|it| ids.get(it).copied()).collect();
        // The support library's own constructor is no unit's.
        let initializers = binary.initializers().filter(|_| id != files.support());
        let constructors = initializers.map(|it| by_symbol(&originals.constructors, it));
        let constructors = constructors.collect::<Option<_>>().ok_or_else(stripped)?;
        linked.push(LinkedImage { image: originals.image(binary)?, links, constructors });
    }

    let mut interpreter = Interpreter::new(program, linked);
    let ending = match interpreter.run() {
        Ok(()) => Ending::Completed,
        Err(halt) => Ending::Failed(halt.to_string()),
    };
    Ok(Run::new(interpreter.trace, ending))
}

impl Originals {
    fn of(program: &Program) -> Originals {
        let classes =
            program.classes.iter().map(|it| (names::class(it.name).into(), it.name.clone()));
        let mut members = FxHashMap::default();
        let mut add = |emitted: &str, name: &Name| members.insert(emitted.into(), name.clone());
        for Selector { name, .. } in &program.selectors {
            add(&names::selector(name), name);
        }
        for unit in program.units.iter().map(|unit| unit.source) {
            for name in unit.stored_properties() {
                add(&ivar_name(&names::selector(name)), &ivar_name(name));
            }
            unit.all_protocols().for_each(|it| _ = add(&names::capitalized(it), it));
            unit.class_properties.iter().for_each(|it| _ = add(&names::selector(it), it));
        }
        let (imps, constructors) = (names::symbols(program), names::constructor_symbols(program));
        Originals { classes: classes.collect(), members, imps, constructors }
    }

    /// The file's lists, with the scenario's names and methods in them.
    fn image<'a>(&'a self, binary: &'a Binary) -> Result<Image<'a>, SubjectError> {
        let mut is_stripped = false;
        let mut image = binary.image(|entry| {
            // Only getters can be folded together, and those all do the same.
            let imp = by_symbol(&self.imps, entry.symbols);
            is_stripped |= imp.is_none();
            Imp(imp.map_or(0, ImpId::index))
        });
        let class = |name: &mut &'a str| *name = self.classes.get(*name).map_or(name, Name::as_str);
        let member =
            |name: &mut &'a str| *name = self.members.get(*name).map_or(name, Name::as_str);
        let members = |it: &mut Members<'a>| {
            let methods = it.instance_methods.iter_mut().chain(&mut it.class_methods);
            let names = chain!(&mut it.properties, &mut it.class_properties, &mut it.protocols);
            methods.map(|(selector, _)| selector).chain(names).for_each(member);
        };
        for it in &mut image.classes {
            it.superclass.iter_mut().chain([&mut it.name]).for_each(class);
            // The root's `isa` is no member of the scenario's.
            it.ivars.retain(|&ivar| ivar != "isa");
            it.ivars.iter_mut().for_each(member);
            members(&mut it.members);
        }
        for it in &mut image.categories {
            class(&mut it.class);
            members(&mut it.members);
        }
        if is_stripped { Err(stripped()) } else { Ok(image) }
    }
}

fn by_symbol<Id: Copy>(known: &FxHashMap<String, Id>, symbols: &[Name]) -> Option<Id> {
    symbols.iter().find_map(|symbol| known.get(symbol.as_str()).copied())
}

fn stripped() -> SubjectError {
    SubjectError::Build(
        "a method or a constructor has no symbol; the linker must not strip them".into(),
    )
}
