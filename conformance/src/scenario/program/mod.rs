//! A valid scenario with its names resolved to indices. It says what the program is, and nothing
//! about what a runtime does with it, so subjects and rules can share it.

mod define;
mod graphs;
mod ids;
mod steps;
mod visibility;

use std::ops::Range;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

pub(crate) use self::ids::*;
use super::{MethodRef, Name, Scenario, ScenarioError, Sign, Step, Unit};
use crate::trace::Implementation;

/// It is `pub` only so that a hidden method of `Subject` may take it. No other crate can name it.
pub struct Program<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) images: IndexVec<ImageId, Image<'a>>,
    pub(crate) classes: IndexVec<ClassId, Class<'a>>,
    pub(crate) units: IndexVec<UnitId, Compiled<'a>>,
    pub(crate) imps: IndexVec<ImpId, Imp>,
    pub(crate) selectors: IndexVec<SelId, Selector<'a>>,
    pub(crate) main: Vec<Op>,
    /// How many steps `main`, the methods and the constructors have in all.
    pub(crate) step_count: usize,
    /// A class that has the most superclasses.
    pub(crate) deepest: ClassId,
    /// The protocol of each [`Op::Conforms`].
    pub(crate) asked_protocols: IndexVec<ProtocolId, &'a Name>,
    /// Every image, after those that it links.
    pub(crate) images_bottom_up: Vec<ImageId>,
    /// Every class, directly followed by its descendants.
    pub(crate) classes_top_down: Vec<ClassId>,
    image_ids: FxHashMap<&'a str, ImageId>,
    class_ids: FxHashMap<&'a str, ClassId>,
    selector_ids: FxHashMap<&'a str, SelId>,
}

pub(crate) struct Image<'a> {
    pub(crate) name: &'a str,
    pub(crate) links: Vec<ImageId>,
    pub(crate) units: Vec<UnitId>,
}

pub(crate) struct Class<'a> {
    pub(crate) name: &'a Name,
    pub(crate) superclass: Option<ClassId>,
    /// The unit that defines it or, if it is made at run time, its nearest compiled superclass.
    pub(crate) unit: UnitId,
    pub(crate) is_compiled: bool,
    /// How many superclasses it has.
    pub(crate) depth: usize,
    /// Where it and its descendants are in `classes_top_down`.
    pub(crate) family: Range<usize>,
}

/// A unit, in its place in the program.
pub(crate) struct Compiled<'a> {
    pub(crate) source: &'a Unit,
    pub(crate) class: ClassId,
    pub(crate) image: ImageId,
    /// Its methods, then its getters.
    imps: Range<usize>,
    pub(crate) load: Option<ImpId>,
    pub(crate) constructor: Option<Vec<Op>>,
}

pub(crate) struct Imp {
    pub(crate) unit: UnitId,
    pub(crate) sign: Sign,
    pub(crate) selector: SelId,
    pub(crate) body: Vec<Op>,
    /// Getters and the root's own methods print nothing.
    pub(crate) silent: bool,
}

pub(crate) struct Selector<'a> {
    pub(crate) name: &'a Name,
    pub(crate) is_property: bool,
    /// A getter or one of the root's own methods may answer it, and print nothing.
    pub(crate) may_be_silent: bool,
    /// The classes that have a category with a property of this name.
    pub(crate) declared_by_categories_on: Vec<ClassId>,
    /// An `exchange`, `add` or `replace` names it.
    pub(crate) is_swizzled: bool,
    is_named_by_a_step: bool,
    /// For each sign, the last unit to implement it.
    last_units: [Option<UnitId>; 2],
}

/// Where a step is: whose it is, and its index there.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Site {
    Main(usize),
    Method(ImpId, usize),
    Constructor(UnitId, usize),
}

/// Where a lookup starts, and what it looks for.
pub(crate) type Target = MethodRef<ClassId, SelId>;

/// A step whose names are resolved.
pub(crate) type Op = Step<ClassId, SelId, ImageId, ProtocolId>;

impl<'a> Program<'a> {
    pub(crate) fn resolve(scenario: &'a Scenario) -> Result<Program<'a>, ScenarioError> {
        let mut program = Program::define(scenario)?;
        program.order_images()?;
        program.order_classes()?;
        program.check_properties()?;
        program.resolve_steps()?;
        Ok(program)
    }

    pub(crate) fn class_named(&self, name: &str) -> Option<ClassId> {
        self.class_ids.get(name).copied()
    }

    pub(crate) fn selector_named(&self, name: &str) -> Option<SelId> {
        self.selector_ids.get(name).copied()
    }

    /// Whether no step names the selector, and no unit but the root's has it.
    #[cfg(feature = "cli")]
    pub(crate) fn leaves_alone(&self, selector: &str) -> bool {
        self.selector_named(selector).map(|it| &self.selectors[it]).is_none_or(|it| {
            !it.is_named_by_a_step && it.last_units.iter().flatten().all(|&unit| unit == ROOT_UNIT)
        })
    }

    /// The class, then its superclasses.
    pub(crate) fn ancestry(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&class| self.classes[class].superclass)
    }

    /// What the class itself declares, which is nothing if it is made at run time.
    pub(crate) fn declarations(&self, class: ClassId) -> &'a Unit {
        let Class { is_compiled, unit, .. } = self.classes[class];
        self.units[if is_compiled { unit } else { ROOT_UNIT }].source
    }

    /// Whether `class` is `ancestor` or descends from it.
    pub(crate) fn is_kind_of(&self, class: ClassId, ancestor: ClassId) -> bool {
        self.classes[ancestor].family.contains(&self.classes[class].family.start)
    }

    pub(crate) fn unit_of(&self, imp: ImpId) -> &Compiled<'a> {
        &self.units[self.imps[imp].unit]
    }

    /// Where `super` starts its lookup in this method, unless that is the root class's.
    pub(crate) fn superclass_of(&self, imp: ImpId) -> Option<ClassId> {
        self.classes[self.unit_of(imp).class].superclass
    }

    /// Whether it is a `+load`. Each step of one catches exceptions, however it was called.
    pub(crate) fn is_load(&self, imp: ImpId) -> bool {
        self.unit_of(imp).load == Some(imp)
    }

    /// The message as a step spells it.
    pub(crate) fn spell(&self, Target { sign, class, selector }: Target) -> MethodRef {
        let (class, selector) = (self.classes[class].name, self.selectors[selector].name);
        MethodRef::new(sign, class.clone(), selector.clone())
    }

    pub(crate) fn image_of(&self, class: ClassId) -> ImageId {
        self.units[self.classes[class].unit].image
    }

    /// The implementation as a trace names it.
    pub(crate) fn label(&self, imp: ImpId) -> Implementation {
        let Unit { class, category, .. } = self.unit_of(imp).source;
        let Imp { sign, selector, .. } = self.imps[imp];
        let selector = self.selectors[selector].name.clone();
        Implementation { sign, class: class.clone(), category: category.clone(), selector }
    }
}

impl Compiled<'_> {
    pub(crate) fn imps(&self) -> impl Iterator<Item = ImpId> + Clone + use<> {
        self.imps.clone().map(ImpId::new)
    }

    pub(crate) fn is_category(&self) -> bool {
        self.source.is_category()
    }
}

impl Op {
    /// The selector that it sends, if it is a message.
    pub(crate) fn sent(self) -> Option<SelId> {
        match self {
            Op::Send(target) | Op::Thread(target) => Some(target.selector),
            Op::SendSelf(it) | Op::SendSuper(it) | Op::ThreadSelf(it) => Some(it),
            _ => None,
        }
    }
}
