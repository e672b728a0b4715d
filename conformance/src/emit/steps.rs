//! The Objective-C text of steps.

use std::fmt::{self, Formatter};

use index_vec::IndexVec;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::names;
use crate::scenario::program::{APP_IMAGE, ClassId, ImageId, Op, Program, SelId, Selector, Target};
use crate::scenario::{Feature, Name, Sign};
use crate::trace::{Event, Trace};

pub(super) struct Steps<'a> {
    pub(super) program: &'a Program<'a>,
    /// For each image, the argument of `open_image`.
    dlopen_arguments: IndexVec<ImageId, String>,
    /// The images that the executable links, directly or not.
    linked_by_app: FxHashSet<ImageId>,
    /// The selectors of the messages that no method is to answer.
    unrecognized: FxHashSet<&'a Name>,
    pub(super) has_threads: bool,
    pub(super) throws: bool,
}

/// What a step is a step of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Main,
    /// A `+load` or a constructor. Like `main`, it goes on after a step that throws.
    Loader,
    Method,
}

impl<'a> Steps<'a> {
    pub(super) fn new(
        program: &'a Program<'a>,
        right: &'a Trace,
        dlopen_arguments: IndexVec<ImageId, String>,
    ) -> Steps<'a> {
        let mut linked_by_app = FxHashSet::default();
        program.reach(APP_IMAGE, &mut linked_by_app);
        let [has_threads, throws] =
            [Feature::Threads, Feature::Exceptions].map(|it| program.scenario.needs_any(&[it]));
        let unrecognized = right.lines.iter().filter_map(|line| match &line.event {
            Event::Unrecognized(message) => Some(&message.selector),
            _ => None,
        });
        let unrecognized = unrecognized.collect();
        Steps { program, dlopen_arguments, linked_by_app, unrecognized, has_threads, throws }
    }

    /// The class that a step names in its text, and so needs the header of.
    pub(super) fn named_class(&self, op: Op, owner: Owner) -> Option<ClassId> {
        let Op::Send(Target { sign, class, selector }) = op else { return None };
        // `[[Class alloc] init]` has a fast path of its own. Its `+alloc` must print nothing, and
        // an exception would leak the instance.
        let is_allocated = self.program.selectors[selector].name == "init"
            && self.program.leaves_alone("alloc")
            && !self.throws;
        let is_linked = self.program.classes[class].is_compiled && self.links(class, owner);
        (is_linked && (sign == Sign::Class || is_allocated)).then_some(class)
    }

    /// `main` cannot link against a class that only `dlopen` brings.
    fn links(&self, class: ClassId, owner: Owner) -> bool {
        owner != Owner::Main || self.linked_by_app.contains(&self.program.image_of(class))
    }

    /// What a file must have ahead of these steps.
    pub(super) fn prepare(&self, f: &mut Formatter, ops: &[Op]) -> fmt::Result {
        let sent = ops.iter().filter_map(|op| op.sent()).unique().collect_vec();
        if sent.is_empty() {
            return Ok(());
        }
        // This lets any receiver be sent these messages, whether or not it will answer.
        writeln!(f, "@interface Root (Messages)")?;
        sent.into_iter().try_for_each(|it| writeln!(f, "+ {0};\n- {0};", self.signature(it)))?;
        writeln!(f, "@end\n")?;

        let on_threads = ops.iter().filter(|op| matches!(op, Op::Thread(_) | Op::ThreadSelf(_)));
        for selector in on_threads.filter_map(|op| op.sent()).unique() {
            let (name, message) = (self.sender(selector), self.message("(id)receiver", selector));
            writeln!(f, "static void {name}(void *receiver) {{\n    {message};\n}}\n")?;
        }
        Ok(())
    }

    /// One statement. Only a program that needs them catches exceptions or has sync points.
    pub(super) fn statement(&self, op: Op, owner: Owner) -> String {
        let mut text = self.expression(op, owner);
        if self.throws && owner != Owner::Method {
            text = format!("CATCH({text})");
        }
        if self.has_threads {
            text = format!("THEN_SYNC({text})");
        }
        text + ";"
    }

    /// Some runtimes dispatch on types, so a selector has one signature in the whole program.
    pub(super) fn signature(&self, selector: SelId) -> String {
        let result = if self.returns_object(selector) { "id" } else { "void" };
        let parts = self.with_arguments(selector, |index| format!("(void *)argument{index}"));
        format!("({result}){parts}")
    }

    /// Compilers call a runtime's fast path for `alloc`, `retain` and their kin only if those have
    /// their usual results. A runtime may answer there by itself, so where the message is to go
    /// unrecognized, it gets the other result. A swizzled method may come to answer `init`.
    pub(super) fn returns_object(&self, selector: SelId) -> bool {
        let Selector { name, is_property, is_swizzled, .. } = self.program.selectors[selector];
        match name.as_str() {
            _ if is_property => true,
            "alloc" | "init" => true,
            "allocWithZone:" | "retain" | "autorelease" => !self.unrecognized.contains(name),
            "release" => self.unrecognized.contains(name),
            _ => is_swizzled,
        }
    }

    fn expression(&self, op: Op, owner: Owner) -> String {
        let (found, entry) = (|it| self.found(it, owner), |it| self.entry(it, owner));
        let receiver = |Target { sign, class, .. }| match sign {
            Sign::Class => found(class),
            Sign::Instance => format!("instance_of({})", found(class)),
        };
        let copy = |function, to: Target, from| {
            let result = if self.returns_object(to.selector) { '@' } else { 'v' };
            format!("{function}({}, '{result}', {})", entry(to), entry(from))
        };
        match op {
            Op::Send(target) => match self.named_class(op, owner) {
                Some(class) if target.sign == Sign::Instance => {
                    format!("keep([[{} alloc] init])", self.class(class))
                }
                Some(class) => self.message(&self.class(class), target.selector),
                None => self.message(&receiver(target), target.selector),
            },
            Op::SendSelf(selector) => self.message("self", selector),
            Op::SendSuper(selector) => self.message("super", selector),
            Op::Thread(target) => self.thread(&receiver(target), target.selector),
            Op::ThreadSelf(selector) => self.thread("self", selector),
            Op::Throw => "THROW()".into(),
            Op::Dlopen(image) => format!("open_image({})", self.dlopen_arguments[image]),
            Op::Exchange(first, second) => format!("exchange({}, {})", entry(first), entry(second)),
            Op::Add(to, from) => copy("add_method", to, from),
            Op::Replace(to, from) => copy("replace_method", to, from),
            Op::Implementations(target) => format!("list_implementations({})", entry(target)),
            Op::List(list, class) => {
                format!("list_{}({})", list.keyword().replace('-', "_"), found(class))
            }
            Op::Conforms(class, protocol) => {
                let protocol = names::capitalized(self.program.asked_protocols[protocol]);
                format!("print_conforms({}, @protocol({protocol}))", found(class))
            }
            Op::Create(class) => found(class),
        }
    }

    fn message(&self, receiver: &str, selector: SelId) -> String {
        let message = format!("[{receiver} {}]", self.with_arguments(selector, |_| "0".into()));
        let allocates = matches!(&*self.selector(selector), "alloc" | "allocWithZone:");
        if allocates && self.returns_object(selector) {
            format!("keep({message})")
        } else {
            message
        }
    }

    fn thread(&self, receiver: &str, selector: SelId) -> String {
        let (sender, name) = (self.sender(selector), self.selector(selector));
        format!("start_thread({sender}, {receiver}, \"{name}\")")
    }

    /// The function in which a thread sends this message.
    fn sender(&self, selector: SelId) -> String {
        format!("send_{}", self.selector(selector).replace(':', "_"))
    }

    /// The class, which is found or else made, without a message.
    fn found(&self, class: ClassId, owner: Owner) -> String {
        let is_made = |&it: &ClassId| !self.program.classes[it].is_compiled;
        let mut chain = self.program.ancestry(class).take_while_inclusive(is_made).collect_vec();
        let compiled = chain.pop().unwrap_or(class);
        let finder = if self.links(compiled, owner) { "LINKED_CLASS" } else { "CLASS" };
        let compiled = format!("{finder}({})", self.class(compiled));
        let made = chain.iter().rev().map(|&it| format!(", \"{}\")", self.class(it)));
        format!("{}{compiled}{}", "subclass_of(".repeat(chain.len()), made.format(""))
    }

    fn with_arguments(&self, selector: SelId, argument: impl Fn(usize) -> String) -> String {
        let name = self.selector(selector);
        let Some(keywords) = name.strip_suffix(':') else { return name };
        keywords.split(':').zip(1..).map(|(word, at)| format!("{word}:{}", argument(at))).join(" ")
    }

    fn entry(&self, Target { sign, class, selector }: Target, owner: Owner) -> String {
        let class = self.found(class, owner);
        let side = if sign == Sign::Class { format!("metaclass_of({class})") } else { class };
        format!("{side}, @selector({})", self.selector(selector))
    }

    pub(super) fn class(&self, class: ClassId) -> String {
        names::class(self.program.classes[class].name).into()
    }

    fn selector(&self, selector: SelId) -> String {
        names::selector(self.program.selectors[selector].name)
    }
}
