//! Scenarios: small Objective-C programs, as plain data.
//!
//! They are read from TOML with [`str::parse`] and written with [`ToString::to_string`].
//!
//! ```
//! use objc_conform::scenario::Scenario;
//!
//! let scenario: Scenario = r#"
//!     main = ["-[Person run]"]
//!
//!     [[unit]]
//!     class = "Person"
//!     methods = ["-run"]
//! "#.parse()?;
//! assert_eq!(scenario.units[0].methods[0].selector, "run");
//! # Ok::<(), objc_conform::scenario::ScenarioError>(())
//! ```

pub(crate) mod bundled;
pub(crate) mod error;
mod feature;
mod parse;
mod print;
pub(crate) mod program;
pub(crate) mod reduce;
mod warnings;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

pub use crate::name::Name;
pub(crate) use crate::name::{is_identifier, ivar_name, parse_selector};
pub use crate::step::{List, MethodRef, Sign, Step, SyntaxError};
use crate::trace::UnitName;
pub use bundled::bundled;
pub use error::ScenarioError;
pub use feature::Feature;
pub(crate) use parse::tidy_trace;

/// The executable's image.
pub const APP: &str = "App";

/// The stand-in root class, which every image links.
pub const ROOT: &str = "NSObject";

/// One Objective-C program. Its `Debug` form is its TOML, so that a failed property shows a file
/// that can be run.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Scenario {
    /// What it shows.
    pub description: Option<String>,
    /// The steps that `main` runs.
    pub main: Vec<Step>,
    /// The trace that it must print.
    pub expect: Option<String>,
    /// For each image, the images that it links, in order.
    pub links: BTreeMap<Name, Vec<Name>>,
    /// Each class that the program makes while it runs, with its superclass.
    pub runtime_classes: BTreeMap<Name, Name>,
    /// The `@implementation`s, in compile order.
    pub units: Vec<Unit>,
}

/// One `@implementation`, of a class or a category.
#[derive(Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Unit {
    /// The class that it defines or extends.
    pub class: Name,
    /// A class's superclass. `None` means [`ROOT`].
    pub superclass: Option<Name>,
    /// Makes the unit a category.
    pub category: Option<Name>,
    /// The image that it is linked into.
    pub image: Name,
    /// Its methods.
    pub methods: Vec<Method>,
    /// What its `@interface` declares.
    pub members: Members,
    /// What a class's extension declares.
    pub extension: Members,
    /// The names that it declares as `@property (class, readonly)`. They have no getter.
    pub class_properties: Vec<Name>,
    /// The steps of its file's `__attribute__((constructor))` function, if it has one.
    pub constructor: Option<Vec<Step>>,
    /// Whether it shares the source file of the unit before it in its image. Only a subject that
    /// [compiles](crate::subject::Subject::compiles) sees this.
    pub same_file: bool,
}

/// Declared properties and adopted protocols.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Members {
    /// Property names.
    pub properties: Vec<Name>,
    /// Protocol names.
    pub protocols: Vec<Name>,
}

/// A method and its body. It displays as in a unit's `methods`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{sign}{selector}")]
#[non_exhaustive]
pub struct Method {
    /// Class method or instance method.
    pub sign: Sign,
    /// Its selector.
    pub selector: Name,
    /// The steps that it runs.
    pub body: Vec<Step>,
}

impl Scenario {
    /// A program of these units, in this link order, whose `main` has these steps.
    pub fn new(units: Vec<Unit>, main: Vec<Step>) -> Scenario {
        Scenario { units, main, ..Scenario::default() }
    }

    /// Checks everything that makes a scenario invalid, except that it never ends or has a race.
    /// Only running it on the [reference](crate::subject::Reference) tells those.
    pub fn validate(&self) -> Result<(), ScenarioError> {
        program::Program::resolve(self).map(drop)
    }

    /// Every step: of `main`, and then of each unit's methods and constructor.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        let bodies = self.units.iter().flat_map(|unit| {
            unit.methods.iter().map(|method| &method.body).chain(&unit.constructor)
        });
        self.main.iter().chain(bodies.flatten())
    }

    /// `main`, every body and every constructor, to edit.
    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Vec<Step>> {
        let bodies = self.units.iter_mut().flat_map(|unit| {
            unit.methods.iter_mut().map(|method| &mut method.body).chain(&mut unit.constructor)
        });
        std::iter::once(&mut self.main).chain(bodies)
    }

    /// Removes the steps, wherever they are, that `keep` refuses.
    pub fn retain_steps(&mut self, mut keep: impl FnMut(&Step) -> bool) {
        self.bodies_mut().for_each(|body| body.retain(&mut keep));
    }

    /// The program alone, with no description and no `expect`.
    pub(crate) fn bare(&self) -> Scenario {
        Scenario { description: None, expect: None, ..self.clone() }
    }
}

impl Unit {
    /// An empty subclass of [`ROOT`] in [`APP`].
    pub fn class(name: impl Into<Name>) -> Unit {
        Unit {
            class: name.into(),
            superclass: None,
            category: None,
            image: APP.into(),
            methods: Vec::new(),
            members: Members::default(),
            extension: Members::default(),
            class_properties: Vec::new(),
            constructor: None,
            same_file: false,
        }
    }

    /// An empty category in [`APP`].
    pub fn category(class: impl Into<Name>, name: impl Into<Name>) -> Unit {
        Unit { category: Some(name.into()), ..Unit::class(class) }
    }

    /// What a trace calls it.
    pub fn name(&self) -> UnitName {
        UnitName::new(self.class.clone(), self.category.clone())
    }

    /// Whether it is a category.
    pub fn is_category(&self) -> bool {
        self.category.is_some()
    }

    /// Whether it lists this method.
    pub fn implements(&self, sign: Sign, selector: &str) -> bool {
        self.methods.iter().any(|method| method.sign == sign && method.selector == selector)
    }

    /// What its `@interface` declares for a list. For ivars, that is the properties.
    pub(crate) fn declared(&self, list: List) -> &[Name] {
        match list {
            List::Properties | List::Ivars => &self.members.properties,
            List::ClassProperties => &self.class_properties,
            List::Protocols => &self.members.protocols,
        }
    }

    /// The properties that have an ivar and a getter, in the order of their ivars.
    pub(crate) fn stored_properties(&self) -> impl Iterator<Item = &Name> {
        let declared = self.members.properties.iter().chain(&self.extension.properties);
        declared.filter(|_| !self.is_category())
    }

    /// The protocols that it adopts, with its extension's.
    pub(crate) fn all_protocols(&self) -> impl Iterator<Item = &Name> + Clone {
        self.members.protocols.iter().chain(&self.extension.protocols)
    }

    /// The extension's protocols. A compiler drops those that the class adopts itself.
    pub(crate) fn extension_protocols(&self) -> impl Iterator<Item = &Name> {
        let adopted: FxHashSet<&Name> = self.members.protocols.iter().collect();
        self.extension.protocols.iter().filter(move |protocol| !adopted.contains(protocol))
    }

    pub(crate) fn ivars(&self) -> impl Iterator<Item = Name> {
        self.stored_properties().map(|property| ivar_name(property))
    }
}

impl Members {
    /// Whether it declares nothing.
    pub fn is_empty(&self) -> bool {
        self.properties.is_empty() && self.protocols.is_empty()
    }
}

impl Method {
    /// A method with an empty body.
    pub fn new(sign: Sign, selector: impl Into<Name>) -> Method {
        Method { sign, selector: selector.into(), body: Vec::new() }
    }
}
