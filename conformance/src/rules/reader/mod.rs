//! Reading a trace side by side with its program, to record [`Observations`].
//!
//! The reader is much of a runtime: it loads images, keeps each class's methods, climbs to
//! superclasses and follows swizzles. But it takes from the trace which method ran, and in what
//! order. In a wrong trace, a line goes to the step that it fits best, so that one fault accuses
//! no correct line.

mod choices;
mod families;
mod fitting;
mod images;
mod launch;
mod listings;
mod messages;
mod methods;
mod names;
mod threads;

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::rc::Rc;

use bumpalo::Bump;
use index_vec::{IndexVec, index_vec};
use itertools::Itertools;
use rustc_hash::FxHashMap;

pub(super) use self::choices::Choices;
use self::images::{Callee, Images};
use self::methods::Methods;
use self::names::Names;
use super::observations::{Calls, Loaded, Method, Moment, NEVER, Observations, StepLine, Use};
use crate::scenario::program::{APP_IMAGE, ClassId, ImpId, Op, Program};
use crate::scenario::{List, MethodRef, Sign};
use crate::stack;
use crate::trace::{Event, Line, Run};

struct Reader<'a> {
    seen: Observations<'a>,
    program: &'a Program<'a>,
    lines: &'a [Line],
    /// The first line not yet read.
    next: usize,
    clock: Moment,
    names: Names<'a>,
    choices: &'a mut Choices,
    /// For a method's line and a list, the one of the list's namesakes that this reading takes.
    namesakes: FxHashMap<(ImpId, ImpId), &'a Method<'a>>,
    images: Images<'a>,
    methods: Methods<'a>,
    /// For a class and one of its lists, the loaded categories that declare something for it.
    declarers: FxHashMap<(ClassId, List), Rc<Vec<Loaded<'a>>>>,
    initialized: IndexVec<ClassId, Initialized>,
    /// The classes that a lawful runtime, unlike objc4, may have sent the root's silent `+initialize`.
    perhaps_initialized: IndexVec<ClassId, bool>,
    /// The methods that are running. Where the trace breaks off, they stay.
    stack: Vec<Activation>,
    /// How many images have been loaded, and swizzles made.
    changes: usize,
    /// The classes whose `+initialize` is on the stack.
    initializing: Vec<ClassId>,
    /// The index of the runtime's `+load` call that is on the stack.
    running_load: Option<usize>,
    waiting: Waiting,
    /// A line that was left for a later step, and how many steps of its body follow that one.
    left_for_later: Option<(usize, usize)>,
}

/// The threads that have printed `waits`, by their indices.
#[derive(Default)]
struct Waiting {
    /// Those that have not resumed, oldest first.
    by_message: FxHashMap<MethodRef, VecDeque<usize>>,
    /// By the outermost of their classes whose `+initialize` is running.
    held: FxHashMap<ClassId, Vec<usize>>,
    /// Those that may have nothing left to wait for.
    unheld: Vec<usize>,
}

/// Whether a class has been sent `+initialize`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Initialized {
    No,
    /// It was messaged while the root's method, which prints nothing, could answer that.
    Silently,
    Visibly,
}

/// A method, its `self`, and all else that decides what it does: the changes so far, and how many
/// `+initialize`s and `dlopen`s are under way.
type Activation = (ImpId, Option<(Sign, ClassId)>, [usize; 3]);

type Read<T = ()> = Result<T, Stop>;

/// Why the steps of a body stop early.
enum Stop {
    Thrown,
    /// The trace ends here, or has lost `main`. Nothing further can be judged.
    CutShort,
}

/// The step being read.
#[derive(Clone, Copy, Default)]
struct Frame<'a> {
    /// The depth of the lines that it causes.
    depth: usize,
    /// The line that they are nested under.
    parent: Option<usize>,
    /// `self`.
    this: Option<(Sign, ClassId)>,
    /// Where `super` starts its lookup.
    superclass: Option<(Sign, ClassId)>,
    /// The steps that follow it in the same body.
    later: &'a [Op],
    /// An exception passes through, rather than ending only this step.
    passes_exceptions: bool,
    /// It is another thread's message, whose methods run no steps.
    on_thread: bool,
}

/// `arena` holds what the observations point to.
pub(super) fn observe<'a>(
    program: &'a Program<'a>,
    run: &'a Run,
    arena: &'a Bump,
    choices: &'a mut Choices,
) -> Observations<'a> {
    let mut reader = Reader {
        seen: Observations {
            program,
            run,
            main_steps_begun: 0,
            step_ends: Vec::with_capacity(program.main.len()),
            fell_silent: false,
            recurses_for_ever: false,
            unexplained_lines: Vec::new(),
            step_lines: Vec::with_capacity(program.main.len()),
            opens: Vec::new(),
            starts: Vec::new(),
            batches: index_vec![None; program.images.len()],
            loads: Calls::none_of(program.units.len()),
            constructors: Calls::none_of(program.units.len()),
            predecessors: Default::default(),
            messages: Vec::with_capacity(run.trace.lines.len()),
            initializes: Vec::new(),
            uninitialized: Vec::new(),
            uses: index_vec![Use::NONE; program.classes.len()],
            threads: Vec::new(),
            method_listings: Vec::new(),
            member_listings: Vec::new(),
            conformances: Vec::new(),
        },
        program,
        lines: &run.trace.lines,
        next: 0,
        clock: 0,
        names: Names::new(program),
        choices,
        namesakes: FxHashMap::default(),
        images: Images::new(program),
        methods: Methods::new(program, arena),
        declarers: FxHashMap::default(),
        initialized: index_vec![Initialized::No; program.classes.len()],
        perhaps_initialized: index_vec![false; program.classes.len()],
        stack: Vec::new(),
        changes: 0,
        initializing: Vec::new(),
        running_load: None,
        waiting: Waiting::default(),
        left_for_later: None,
    };
    // What was seen before the trace broke off still counts.
    let _ = reader.main();
    for &class in &program.classes_top_down {
        let uses = &mut reader.seen.uses;
        let above =
            program.classes[class].superclass.map_or(NEVER, |it| uses[it].throw_at_or_above);
        uses[class].throw_at_or_above = above.min(uses[class].own_throw);
    }
    // A swizzle inside the cycle changes something each time round, so that needs more rounds.
    let rounds = reader.stack.iter().counts_by(|(imp, this, _)| (imp, this)).into_values().max();
    reader.seen.recurses_for_ever = !reader.stack.iter().all_unique() || rounds > Some(3);
    reader.seen
}

impl<'a> Reader<'a> {
    fn main(&mut self) -> Read {
        self.open(APP_IMAGE, Frame::default())?;
        for (step, &op) in self.program.scenario.main.iter().zip(&self.program.main) {
            self.unexpected_between_steps()?;
            let parent = (self.next < self.lines.len()).then_some(self.next);
            if !self.expect(Event::Step(step.clone()), Frame { parent, ..Frame::default() })? {
                return Err(Stop::CutShort);
            }
            self.seen.main_steps_begun += 1;
            self.body(&[op], Frame::default())?;
            self.seen.step_ends.push(self.next);
        }
        self.unexpected_between_steps()?;
        self.seen.main_steps_begun += 1;
        self.rest_as_unexpected(Frame::default())
    }

    /// Reads the next line, and the steps that are nested under it.
    fn body<'s>(&mut self, steps: &'s [Op], frame: Frame<'s>) -> Read {
        let frame = self.descend(frame);
        let steps = if frame.on_thread { &[] } else { steps };
        stack::with_room(|| {
            let outcome = steps.iter().enumerate().try_for_each(|(index, &op)| {
                match self.step(op, Frame { later: &steps[index + 1..], ..frame }) {
                    Err(Stop::Thrown) if !frame.passes_exceptions => {}
                    outcome => outcome?,
                }
                self.read_resumed(frame)
            });
            if !matches!(outcome, Err(Stop::CutShort)) {
                self.rest_as_unexpected(frame)?;
            }
            outcome
        })
    }

    fn step(&mut self, op: Op, frame: Frame) -> Read {
        match op {
            Op::Send(_) | Op::SendSelf(_) | Op::SendSuper(_) => self.message(op, frame),
            Op::Thread(_) | Op::ThreadSelf(_) => self.thread(op, frame),
            // To the rules, a run-time class is a subclass that declares nothing.
            Op::Create(_) => Ok(()),
            Op::Dlopen(image) => self.open(image, frame),
            Op::Exchange(to, from) | Op::Add(to, from) | Op::Replace(to, from) => {
                let now = self.now();
                self.changes += 1;
                self.methods.swizzle(op, [to, from], &self.seen, now);
                Ok(())
            }
            Op::Throw => {
                self.next += usize::from(self.expect(Event::THROW, frame)?);
                Err(Stop::Thrown)
            }
            Op::Implementations(target) => self.method_listing(target),
            Op::List(list, class) => self.member_listing(list, class),
            Op::Conforms(class, protocol) => self.conformance(class, protocol, frame),
        }
    }

    /// Passes the next line, and returns the frame for what is nested under it.
    fn descend<'s>(&mut self, frame: Frame<'s>) -> Frame<'s> {
        self.next += 1;
        let (parent, depth) = (Some(self.next - 1), self.lines[self.next - 1].depth + 1);
        Frame { depth, parent, later: &[], ..frame }
    }

    /// Whether the next line is this one, as the step requires.
    fn expect(&mut self, event: Event, frame: Frame) -> Read<bool> {
        let was_printed = self.peek(frame.depth)? == Some(&event);
        self.seen.step_lines.push(StepLine { line: frame.parent, expected: event, was_printed });
        self.note_silence(|_| !was_printed);
        Ok(was_printed)
    }

    /// Notes whether the trace has ended although a line `is_expected`.
    fn note_silence(&mut self, is_expected: impl FnOnce(&Self) -> bool) {
        if self.next == self.lines.len() && !self.seen.fell_silent {
            self.seen.fell_silent = is_expected(self);
        }
    }

    fn unexpected_between_steps(&mut self) -> Read {
        while let Some(event) = self.peek(0)?.filter(|event| !matches!(event, Event::Step(_))) {
            // What comes between two steps is too late for the first.
            self.seen.main_steps_begun += 1;
            let outcome = self.unexpected(event);
            self.seen.main_steps_begun -= 1;
            outcome?;
        }
        Ok(())
    }

    /// Reads the remaining lines at this depth, which no step asked for.
    fn rest_as_unexpected(&mut self, frame: Frame) -> Read {
        while let Some(event) = self.peek(frame.depth)? {
            if frame.on_thread {
                // That thread does nothing but send its one message.
                self.seen.unexplained_lines.push(self.next);
            }
            self.unexpected(event)?;
        }
        Ok(())
    }

    /// The runtime may call `+load` or `+initialize` unasked. Other rules say whether it may here.
    fn unexpected(&mut self, event: &'a Event) -> Read {
        let (entered, frame) = (self.names.entered(event), Frame::default());
        let outcome = match (entered, self.names.constructed(event)) {
            (Some(it), _) if it.initialized().is_some() => self.initialize(it, false, frame),
            (Some(it), _) if it.is_load() => self.call(Callee::Load(it.unit), it.receiver, None),
            (_, Some(unit)) => self.call(Callee::Constructor(unit), None, None),
            _ => {
                self.seen.unexplained_lines.push(self.next);
                match entered {
                    Some(it) => self.enter(it.imp, (it.sign, it.receiver), frame),
                    None if self.resume(event)? => Ok(()),
                    None => self.body(&[], frame),
                }
            }
        };
        if matches!(outcome, Err(Stop::Thrown)) { Ok(()) } else { outcome }
    }

    /// The next event, if it is at this depth.
    fn peek(&mut self, depth: usize) -> Read<Option<&'a Event>> {
        while let Some(line) = self.lines.get(self.next) {
            match line.depth.cmp(&depth) {
                Ordering::Less => return Ok(None),
                Ordering::Equal => return Ok(Some(&line.event)),
                Ordering::Greater => self.seen.unexplained_lines.push(self.next),
            }
            self.next += 1;
        }
        if self.seen.run.is_complete() { Ok(None) } else { Err(Stop::CutShort) }
    }

    /// The next line and those beside it, without what is nested under them.
    fn siblings(&self) -> impl Iterator<Item = &'a Event> + use<'a> {
        let depth = self.lines[self.next].depth;
        let rest = self.lines[self.next..].iter().take_while(move |line| line.depth >= depth);
        rest.filter(move |line| line.depth == depth).map(|line| &line.event)
    }

    fn now(&mut self) -> Moment {
        self.clock += 1;
        self.clock
    }
}
