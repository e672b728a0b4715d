//! Resolving steps, and checking that code names only what it can see.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::define::place_of;
use super::{
    APP_IMAGE, ClassId, INITIALIZE, ImageId, ImpId, LOAD, Op, Program, ROOT_CLASS, ROOT_UNIT,
    SelId, Target, UnitId,
};
use crate::scenario::error::Place;
use crate::scenario::name::is_selector;
use crate::scenario::{MethodRef, Name, ScenarioError, Step};

/// Whose code is being resolved.
struct Scope {
    image: ImageId,
    /// Worked out only if the code looks past its first link, so that a chain of images is cheap.
    visible: OnceCell<FxHashSet<ImageId>>,
}

/// Where a step is.
#[derive(Clone, Copy)]
struct Site<'s> {
    scope: &'s Scope,
    /// `None` in `main`.
    method: Option<ImpId>,
    place: &'s dyn Fn() -> Place,
}

impl Site<'_> {
    fn refuse<T>(self, why: impl ToString) -> Result<T, ScenarioError> {
        Err((self.place)().error(why))
    }
}

impl<'a> Program<'a> {
    pub(super) fn resolve_steps(&mut self) -> Result<(), ScenarioError> {
        for image in 0..self.images.len() {
            let scope = Scope { image, visible: OnceCell::new() };
            for unit in self.images[image].units.clone() {
                if unit != ROOT_UNIT {
                    self.resolve_unit(unit, &scope)?;
                }
            }
        }
        self.resolve_main()
    }

    fn resolve_unit(&mut self, unit: UnitId, scope: &Scope) -> Result<(), ScenarioError> {
        let (source, imps) = (self.units[unit].source, self.units[unit].imps.clone());
        let (key, extended) = match &source.superclass {
            Some(superclass) => ("superclass", superclass),
            None => ("class", &source.class),
        };
        self.visible_class(
            extended,
            Site { scope, method: None, place: &|| place_of(unit).key(key) },
        )?;

        for (imp, method) in imps.zip(&source.methods) {
            for (index, step) in method.body.iter().enumerate() {
                let place = || place_of(unit).key("bodies").key(&method.to_string()).index(index);
                let op =
                    self.resolve_step(step, Site { scope, method: Some(imp), place: &place })?;
                self.imps[imp].body.push(op);
            }
        }
        Ok(())
    }

    fn resolve_main(&mut self) -> Result<(), ScenarioError> {
        let mut scope =
            Scope { image: APP_IMAGE, visible: OnceCell::from(self.closure(APP_IMAGE)) };
        for (index, step) in self.scenario.main.iter().enumerate() {
            let place = || Place::top("main").index(index);
            let op =
                self.resolve_step(step, Site { scope: &scope, method: None, place: &place })?;
            if let (Op::Dlopen(image), Some(visible)) = (op, scope.visible.get_mut()) {
                self.reach(image, visible);
            }
            self.main.push(op);
        }
        Ok(())
    }

    fn resolve_step(&mut self, step: &'a Step, site: Site) -> Result<Op, ScenarioError> {
        Ok(match (step, site.method) {
            (Step::Send(method), _) => Op::Send(self.target(method, site)?),
            (Step::SendSelf(selector), Some(_)) => Op::SendSelf(self.selector(selector, site)?),
            (Step::SendSuper(selector), Some(imp)) => {
                let Some(class) = self.classes[self.unit_of(imp).class].superclass else {
                    return site.refuse("a category on the root class has no `super`");
                };
                Op::SendSuper(Target {
                    sign: self.imps[imp].sign,
                    class,
                    selector: self.selector(selector, site)?,
                })
            }
            (Step::Dlopen(name), _) => match self.image_ids.get(name.as_str()) {
                Some(&image) => Op::Dlopen(image),
                None => {
                    return Err((site.place)().unknown(
                        "unknown image",
                        name,
                        self.image_ids.keys().copied(),
                    ));
                }
            },
            (Step::Exchange(first, second), _) => self.exchange(first, second, site)?,
            (Step::Implementations(method), None) => {
                Op::Implementations(self.target(method, site)?)
            }
            (Step::List(list, class), None) => Op::List(*list, self.visible_class(class, site)?),
            (Step::SendSelf(_) | Step::SendSuper(_), None) => {
                return site.refuse(format!("`{step}` can only be in a body"));
            }
            (Step::Implementations(_) | Step::List(..), Some(_)) => {
                return site.refuse(format!("`{step}` can only be in `main`"));
            }
        })
    }

    fn exchange(
        &mut self,
        first: &'a MethodRef,
        second: &'a MethodRef,
        site: Site,
    ) -> Result<Op, ScenarioError> {
        let sides = [self.target(first, site)?, self.target(second, site)?];
        for Target { selector, .. } in sides {
            let name = self.selectors[selector].name;
            if selector == LOAD || selector == INITIALIZE {
                return site.refuse(format!("`{name}` cannot be exchanged"));
            }
            if self.selectors[selector].is_property {
                return site.refuse(format!("the property `{name}` cannot be exchanged"));
            }
        }
        if first.sign != second.sign {
            return site.refuse("the sides of an exchange differ in sign");
        }
        if first.selector.matches(':').count() != second.selector.matches(':').count() {
            return site.refuse("the sides of an exchange differ in their number of colons");
        }
        Ok(Op::Exchange(sides[0], sides[1]))
    }

    fn target(&mut self, method: &'a MethodRef, site: Site) -> Result<Target, ScenarioError> {
        let class = self.visible_class(&method.class, site)?;
        Ok(Target { sign: method.sign, class, selector: self.selector(&method.selector, site)? })
    }

    fn selector(&mut self, name: &'a Name, site: Site) -> Result<SelId, ScenarioError> {
        if is_selector(name) {
            Ok(self.add_selector(name))
        } else {
            site.refuse(format!("{name:?} is not a selector"))
        }
    }

    fn visible_class(&self, name: &str, site: Site) -> Result<ClassId, ScenarioError> {
        let class = self.find_class(name, site.place)?;
        let (here, there) = (site.scope.image, self.image_of(class));
        let visible = class == ROOT_CLASS
            || here == there
            || self.images[here].links.first() == Some(&there)
            || site.scope.visible.get_or_init(|| self.closure(here)).contains(&there);
        if visible {
            return Ok(class);
        }
        let (here, there) = (self.images[here].name, self.images[there].name);
        site.refuse(format!(
            "class `{name}` is not visible here: it is in `{there}`, which `{here}` does not link"
        ))
    }

    fn closure(&self, image: ImageId) -> FxHashSet<ImageId> {
        let mut reached = FxHashSet::default();
        self.reach(image, &mut reached);
        reached
    }
}
