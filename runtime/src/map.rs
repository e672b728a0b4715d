//! Mapping images: defining classes and attaching categories (`map_images`).

use crate::{Category, Class, ClassDef, Image, ImageError, ImageId, Imp, Members, Runtime, Sel};

/// A moment in the attaching of one category.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attach {
    /// The class's lists are still as they were.
    Before,
    /// The category's lists are in front.
    After,
}

impl Runtime {
    /// Defines the images' classes, then attaches their categories in order, so that the last
    /// category of the last image wins. No `+load` runs until [`Runtime::start_image`].
    ///
    /// Returns an id for each image.
    pub fn map_images(&mut self, images: &[Image]) -> Result<Vec<ImageId>, ImageError> {
        self.map_images_watched(images, |_, _, _| {})
    }

    /// Like [`Runtime::map_images`], and lets `watch` look before and after each category.
    pub fn map_images_watched(
        &mut self,
        images: &[Image],
        mut watch: impl FnMut(&Runtime, &Category, Attach),
    ) -> Result<Vec<ImageId>, ImageError> {
        self.verify(images)?;
        let classes = || images.iter().flat_map(|image| &image.classes);
        // Names come first because a subclass may be linked before its superclass.
        for class in classes() {
            self.class_names.intern(class.name);
        }
        for class in classes() {
            self.define(class);
        }
        // Growing a table step by step costs more than filling it.
        self.selectors.reserve(images.iter().flat_map(|it| instance_selectors(&it.categories)));
        for run in images.iter().flat_map(|it| it.categories.chunk_by(|a, b| a.class == b.class)) {
            let class = self.verified_class(run[0].class);
            self.classes[class].methods.reserve(instance_selectors(run).count());
            for category in run {
                watch(self, category, Attach::Before);
                self.attach(class, &category.members);
                watch(self, category, Attach::After);
            }
        }
        Ok(images.iter().map(|image| self.register_loads(image)).collect())
    }

    pub(crate) fn verified_class(&self, name: &str) -> Class {
        self.class(name).expect("the image was verified")
    }

    fn define(&mut self, definition: &ClassDef) {
        let ClassDef { name, superclass, members, ivars, extension } = definition;
        self.classes.push_pair(superclass.map(|name| self.verified_class(name)));
        let class = self.verified_class(name);
        self.classes[class].load = members.load();
        self.classes[class].ivars =
            ivars.iter().chain(&extension.ivars).map(|&it| it.into()).collect();
        self.prepend_methods(class, &members.instance_methods);
        self.prepend_methods(class.metaclass(), &members.class_methods);
        self.prepend_declarations(class, &members.properties, &members.protocols);
        self.prepend_declarations(class, &extension.properties, &extension.protocols);
    }

    /// `attachCategories`.
    fn attach(&mut self, class: Class, members: &Members) {
        let lists =
            [(class, &members.instance_methods), (class.metaclass(), &members.class_methods)];
        for (side, methods) in lists {
            if !methods.is_empty() {
                self.prepend_methods(side, methods);
                self.classes.flush_caches(side);
            }
        }
        self.prepend_declarations(class, &members.properties, &members.protocols);
    }

    fn prepend_methods(&mut self, class: Class, methods: &[(&str, Imp)]) {
        let list = methods.iter().map(|&(name, imp)| (Sel(self.selectors.intern(name)), imp));
        self.classes[class].methods.prepend(list);
    }

    fn prepend_declarations(&mut self, class: Class, properties: &[&str], protocols: &[&str]) {
        self.classes[class].properties.extend(properties.iter().rev().map(|&it| it.into()));
        for side in [class, class.metaclass()] {
            self.classes[side].protocols.extend(protocols.iter().rev().map(|&it| it.into()));
        }
    }
}

fn instance_selectors<'a>(categories: &[Category<'a>]) -> impl Iterator<Item = &'a str> {
    categories.iter().flat_map(|category| &category.members.instance_methods).map(|&(name, _)| name)
}
