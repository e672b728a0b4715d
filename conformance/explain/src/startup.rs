//! Asking the runtime in which order `+load` runs, and putting static initializers in their places.

use std::convert::Infallible;

use objc_model::{Host, Imp, Receiver, Runtime, Sel};

use super::classes::{self, Classes};
use super::explanation::{Abort, Call, CallKind, ProcessReport};
use super::mapping::Mapped;
use super::methods::Method;
use super::parts::Part;
use super::process::Process;

/// Notes each call, and runs nothing.
struct Recorder(Vec<Imp>);

impl Host for Recorder {
    type Error = Infallible;

    fn call(&mut self, _: &mut Runtime, imp: Imp, _: Receiver, _: Sel) -> Result<(), Infallible> {
        self.0.push(imp);
        Ok(())
    }

    fn forward(&mut self, _: &mut Runtime, _: Receiver, _: Sel) -> Result<(), Infallible> {
        Ok(())
    }
}

/// dyld has the runtime call an image's `+load`s, and then calls its initializers itself.
pub(crate) fn list(
    parts: &[Part],
    process: &Process,
    classes: &Classes,
    mapped: &mut Mapped,
    report: &mut ProcessReport,
) {
    for (position, &image) in process.start_order.iter().enumerate() {
        let after_launch = position >= process.started_at_launch;
        let mut add = |kind, name, file: &str, weak_class| {
            let file = file.into();
            report.startup.push(Call { kind, name, file, after_launch, weak_class, image });
        };
        let mut loads = Recorder(Vec::new());
        let Ok(()) = mapped.runtime.start_image(&mut loads, mapped.image_ids[&image]);
        for load in loads.0.iter().map(|imp| &mapped.methods[imp.0]) {
            // `prepare_load_methods` refuses these.
            if load.entry.category.is_some() && classes.swift.contains(load.key) {
                report.aborts.push(Abort {
                    class: load.class.into(),
                    method: load.to_string(),
                    file: load.file.into(),
                    accepted: false,
                    names: load.names(),
                });
            } else {
                report.load_order.push(load.to_string());
                let weak_class = weak_class(load, classes, &mapped.runtime);
                add(CallKind::Load, Some(load.to_string()), load.file, weak_class);
            }
        }
        for Part { binary, title, .. } in process.images[image].iter().map(|&part| &parts[part]) {
            for symbols in binary.initializers() {
                let name = (!symbols.is_empty()).then(|| symbols.join(" or "));
                add(CallKind::Initializer, name, title, None);
            }
        }
    }
}

/// The nearest class, from the method's own upward, that a weak pointer leads to.
fn weak_class(method: &Method, classes: &Classes, runtime: &Runtime) -> Option<String> {
    if method.extends_weakly {
        return Some(method.class.into());
    }
    let lineage = std::iter::successors(runtime.class(method.key), |&it| runtime.superclass(it));
    let keys = lineage.map(|class| runtime.class_name(class));
    let weak = keys.skip_while(|&key| !classes.with_weak_superclass.contains(key)).nth(1)?;
    Some(classes::name(weak).into())
}
