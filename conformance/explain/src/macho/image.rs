//! Turning what was read into what the runtime is given.

use objc_model::{Category, ClassDef, Image, Imp};

use super::binary::{Binary, Members, Method};
use crate::Name;

/// A method, and the list that it is in.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// `+` or `-`.
    pub sign: char,
    /// The class that the list is for.
    pub class: &'a str,
    /// The category whose list it is.
    pub category: Option<&'a Name>,
    /// Its selector.
    pub selector: &'a str,
    /// The symbols of its code. Folded code has several, and a stripped file has none.
    pub symbols: &'a [Name],
}

impl Binary {
    /// What the runtime would be given. `imp` is asked for each method, list by list.
    pub fn image<'a>(&'a self, mut imp: impl FnMut(Entry<'a>) -> Imp) -> Image<'a> {
        let mut members = |members: &'a Members, class: &'a str, category| {
            let mut methods = |sign, methods: &'a [Method]| {
                let bound = methods.iter().map(|Method { selector, address }| {
                    let symbols = self.method_symbols.get(address).map_or(&[][..], Vec::as_slice);
                    (selector.as_str(), imp(Entry { sign, class, category, selector, symbols }))
                });
                bound.collect()
            };
            objc_model::Members {
                instance_methods: methods('-', &members.instance_methods),
                class_methods: methods('+', &members.class_methods),
                properties: names(&members.properties),
                class_properties: names(&members.class_properties),
                protocols: names(&members.protocols),
            }
        };
        let classes = self.classes.iter().map(|class| ClassDef {
            name: &class.name,
            superclass: class.superclass.as_ref().map(|it| it.name.as_str()),
            ivars: names(&class.ivars),
            members: members(&class.members, &class.name, None),
            ..ClassDef::default()
        });
        let classes = classes.collect();
        let categories = self.categories.iter().map(|category| Category {
            class: &category.class.name,
            name: &category.name,
            members: members(&category.members, &category.class.name, Some(&category.name)),
        });
        Image { classes, categories: categories.collect(), non_lazy: Some(self.non_lazy.clone()) }
    }
}

fn names(names: &[Name]) -> Vec<&str> {
    names.iter().map(Name::as_str).collect()
}
