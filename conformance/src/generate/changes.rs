//! Scenarios that change a method, and then send it by every route. This is where runtimes forget to
//! update a table or a cache, and random scenarios seldom line it up. Each has this family:
//!
//! ```text
//! Base ─┬─ Target ─┬─ Near ── Far ── Made, MadeLater
//!       └─ Peer    └─ Idle, Spare, Worker                Stranger
//! ```

use itertools::{Itertools, iproduct};
use smol_str::format_smolstr;

use self::Had::{InheritedUnsent, NothingUnsent};
use super::rng::Rng;
use super::vocabulary::{SIGNS, initialize, load, send};
use crate::scenario::{APP, Method, MethodRef, Name, ROOT, Scenario, Sign, Step, Unit};

/// One scenario. Within it, every [`Had`] on either side meets every [`Route`].
#[derive(Clone, Copy)]
pub(super) struct Combination {
    how: How,
    /// `Target`, or the root.
    class: &'static str,
    moment: Moment,
    /// The classes have had messages when the change comes.
    is_warm: bool,
    /// The selectors, unless they are ordinary ones.
    fast_paths: Option<[(Sign, &'static str, Had); 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum How {
    LateCategory,
    Exchange,
    Add,
    Replace,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Moment {
    Main,
    Load,
    InitializeOf(&'static str),
}

/// What answered the selector until then.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Had {
    Nothing,
    /// Nothing, and it is sent only where it will be answered, as a fast path needs.
    NothingUnsent,
    Inherited,
    /// An inherited method, but it is not sent before the change. So only other selectors are cached.
    InheritedUnsent,
    Own,
    /// An inherited method that `add` has made its own, as careful swizzlers do.
    Copy,
    /// A category's method, which hides the class's own.
    Category,
    /// For a class message, the root's instance method.
    Fallback,
}

/// How a message gets to the method.
#[derive(Clone, Copy)]
enum Route {
    To(&'static str),
    /// From a method of `Near`'s.
    Super,
    /// To the method that a swizzle took the new implementation from.
    Source,
}

/// The routes that are taken just before and after the change, where caches are to be warm.
const WARM: [Route; 5] =
    [Route::To("Target"), Route::To("Far"), Route::To("Made"), Route::Super, Route::Source];

/// The classes that are first messaged at the end. `Near` stands between `Idle` and `Spare`.
const COLD: [&str; 5] = ["Idle", "Spare", "Peer", "Base", "MadeLater"];

const FAMILY: [(&str, &str); 9] = [
    ("Stranger", ROOT),
    ("Base", ROOT),
    ("Target", "Base"),
    ("Peer", "Base"),
    ("Worker", "Target"),
    ("Idle", "Target"),
    ("Near", "Target"),
    ("Spare", "Target"),
    ("Far", "Near"),
];

/// The selectors that compilers and runtimes have fast paths for. Several share one path, which
/// overriding any of them turns off, so no two of those are in one scenario.
const FAST_PATHS: [[(Sign, &str, Had); 2]; 3] = [
    [(Sign::Instance, "init", Had::Nothing), (Sign::Instance, "retain", NothingUnsent)],
    [(Sign::Class, "alloc", Had::Nothing), (Sign::Instance, "release", NothingUnsent)],
    [
        (Sign::Class, "allocWithZone:", NothingUnsent),
        (Sign::Instance, "autorelease", NothingUnsent),
    ],
];

pub(super) fn combinations() -> Vec<Combination> {
    let hows = [How::LateCategory, How::Exchange, How::Add, How::Replace];
    let moments = |class| {
        let initializes = [class, "Base", "Near"].map(Moment::InitializeOf);
        // To the root, `Base` and `Near` are both subclasses.
        let initializes = initializes.into_iter().take(if class == ROOT { 2 } else { 3 });
        [Moment::Main, Moment::Load].into_iter().chain(initializes)
    };
    let selectors = [None].into_iter().chain(FAST_PATHS.map(Some));
    let all = iproduct!(hows, ["Target", ROOT], [false, true], selectors);
    let all = all.flat_map(|(how, class, is_warm, fast_paths)| {
        moments(class).map(move |moment| Combination { how, class, moment, is_warm, fast_paths })
    });
    all.filter(|it| it.fast_paths.is_none() || it.moment == Moment::Main).collect()
}

/// A selector that is to change.
#[derive(Clone)]
struct Changed {
    sign: Sign,
    selector: Name,
    had: Had,
}

impl Changed {
    fn of(&self, class: &str) -> MethodRef {
        MethodRef::new(self.sign, class, self.selector.clone())
    }

    fn method(&self, prefix: &str) -> Method {
        Method::new(self.sign, format_smolstr!("{prefix}{}", self.selector))
    }
}

impl Combination {
    /// Unless it `is_full_size`, it has only some of its selectors, and chance varies it further.
    pub(super) fn scenario(self, rng: &mut Rng, is_full_size: bool) -> Scenario {
        let mut selectors = self.selectors();
        if !is_full_size {
            rng.shuffle(&mut selectors);
            selectors.truncate(rng.between(1..=2));
            selectors.sort_by_key(|it| it.sign);
        }
        let mut scenario = self.define(&selectors);

        // One change at a time, since the next might flush what this one has left stale.
        let together = |a: &Changed, b: &Changed| self.how == How::LateCategory && a.sign == b.sign;
        let mut steps = Vec::new();
        for changed in selectors.chunk_by(together) {
            let copies =
                changed.iter().filter(|it| it.had == Had::Copy).map(|it| it.of(self.class));
            steps.extend(copies.map(|it| Step::Add(it.clone(), it)));
            let routes = if self.is_warm { &WARM[..] } else { &[] };
            let sent =
                changed.iter().filter(|it| !matches!(it.had, NothingUnsent | InheritedUnsent));
            steps.extend(self.messages(sent, routes));
            steps.push(self.change(&changed[0]));
            steps.extend(self.messages(changed, routes));
        }
        if self.is_warm && self.moment != Moment::Main {
            // No two threads may race to initialize a class. `Near` has had a message, and nothing
            // else needs the other two.
            let to = |class| Step::Thread(selectors[0].of(class));
            steps.extend(["Near", "Worker", "Stranger"].map(to));
        }

        match self.moment {
            Moment::Main => {
                unit(&mut scenario, self.class, "").push(initialize());
                scenario.main = steps;
            }
            Moment::Load => {
                unit(&mut scenario, "Far", "Loader").push(Method { body: steps, ..load() })
            }
            Moment::InitializeOf(class) => {
                steps.extend((!is_full_size && rng.chance(20)).then_some(Step::Throw));
                unit(&mut scenario, class, "").push(Method { body: steps, ..initialize() });
                // A subclass that inherited the body would make the change again.
                for (heir, _) in FAMILY.iter().filter(|(_, superclass)| *superclass == class) {
                    unit(&mut scenario, heir, "").push(initialize());
                }
                // The message that sets it off must see the change too.
                let changed = &selectors[rng.below(selectors.len())];
                scenario.main.push(Step::Send(changed.of(rng.one_of(&["Near", "Far"]))));
            }
        }
        self.ask_afterwards(rng, &selectors, &mut scenario);
        scenario
    }

    fn selectors(self) -> Vec<Changed> {
        let new = |(sign, it, had): (_, &str, _)| Changed { sign, selector: it.into(), had };
        if let Some(selectors) = self.fast_paths {
            return selectors.map(new).into();
        }
        let mut hads = vec![Had::Nothing, Had::Category, Had::Fallback];
        // The root inherits nothing, and has methods only from categories.
        if self.class != ROOT {
            hads.extend([Had::Own, Had::Inherited, Had::Copy]);
            hads.extend(self.is_warm.then_some(InheritedUnsent));
        }
        let sides = [(Sign::Instance, "run"), (Sign::Class, "make")];
        let all = iproduct!(sides, hads.into_iter().enumerate());
        let all =
            all.map(|((sign, verb), (at, had))| new((sign, &format_smolstr!("{verb}{at}"), had)));
        all.filter(|it| (it.sign, it.had) != (Sign::Instance, Had::Fallback)).collect()
    }

    fn define(self, selectors: &[Changed]) -> Scenario {
        let class = |(name, superclass): (&str, &str)| Unit {
            superclass: (superclass != ROOT).then(|| superclass.into()),
            ..Unit::class(name)
        };
        let mut scenario = Scenario::new(FAMILY.map(class).into(), Vec::new());
        scenario.runtime_classes = ["Made", "MadeLater"].map(|it| (it.into(), "Far".into())).into();
        for changed in selectors {
            let owners: &[_] = match changed.had {
                Had::Nothing | NothingUnsent => &[],
                Had::Inherited | Had::Copy | InheritedUnsent => &[("Base", "")],
                Had::Own => &[(self.class, "")],
                Had::Category => &[(self.class, ""), (self.class, "Hiding")],
                Had::Fallback => &[(ROOT, "")],
            };
            let sign = if changed.had == Had::Fallback { Sign::Instance } else { changed.sign };
            for (class, category) in owners {
                unit(&mut scenario, class, category).push(Method { sign, ..changed.method("") });
            }
            for sign in self.signs(changed) {
                let body = vec![Step::SendSuper(changed.selector.clone())];
                let method = Method { sign, body, ..changed.method("super_") };
                unit(&mut scenario, "Near", "").push(method);
            }
            if self.how != How::LateCategory {
                unit(&mut scenario, self.class, "").push(changed.method("new_"));
                continue;
            }
            let plugin = plugin(changed.sign);
            if scenario.links.insert(plugin.into(), vec![APP.into()]).is_none() {
                let own = if self.moment == Moment::Main { initialize() } else { load() };
                let (image, methods) = (plugin.into(), vec![own]);
                scenario.units.push(Unit { image, methods, ..Unit::category(self.class, plugin) });
            }
            unit(&mut scenario, self.class, plugin).push(changed.method(""));
        }
        scenario
    }

    fn change(self, changed: &Changed) -> Step {
        let [to, from] = ["", "new_"]
            .map(|it| MethodRef::new(changed.sign, self.class, changed.method(it).selector));
        match self.how {
            How::LateCategory => Step::Dlopen(plugin(changed.sign).into()),
            How::Exchange => Step::Exchange(to, from),
            How::Add => Step::Add(to, from),
            How::Replace => Step::Replace(to, from),
        }
    }

    fn ask_afterwards(self, rng: &mut Rng, selectors: &[Changed], scenario: &mut Scenario) {
        let mut messages = self.messages(selectors, &[COLD.map(Route::To), WARM].concat());
        rng.shuffle(&mut messages);
        scenario.main.extend(messages);
        let named = |class| selectors.iter().map(move |it| it.of(class));
        scenario.main.extend(named(self.class).map(Step::Implementations));
        if self.is_warm {
            let body = named("Far").chain(named("Worker").take(1)).map(Step::Thread).collect();
            unit(scenario, "Stranger", "").push(Method { body, ..Method::new(Sign::Class, "ask") });
            scenario.main.push(send(Sign::Class, "Stranger", "ask"));
        }
    }

    /// The root's instance methods answer classes too.
    fn signs(self, changed: &Changed) -> Vec<Sign> {
        let is_shared =
            self.class == ROOT && changed.sign == Sign::Instance && self.fast_paths.is_none();
        if is_shared { SIGNS.into() } else { vec![changed.sign] }
    }

    fn messages<'a>(
        self,
        selectors: impl IntoIterator<Item = &'a Changed>,
        routes: &[Route],
    ) -> Vec<Step> {
        let signed =
            selectors.into_iter().flat_map(|it| iproduct!([it], self.signs(it))).collect_vec();
        let message = |(route, (changed, sign)): (&Route, (&Changed, Sign))| {
            let is_unanswered = changed.had == NothingUnsent && self.class != ROOT;
            match route {
                Route::To("Base" | "Peer") if is_unanswered => None,
                Route::To(class) => Some(send(sign, *class, changed.selector.clone())),
                Route::Super => Some(send(sign, "Near", changed.method("super_").selector)),
                Route::Source if self.how != How::Exchange => None,
                Route::Source => Some(send(sign, "Far", changed.method("new_").selector)),
            }
        };
        iproduct!(routes, signed).filter_map(message).collect()
    }
}

/// Each side has a plugin of its own, since attaching to one side may flush the other.
fn plugin(sign: Sign) -> &'static str {
    if sign == Sign::Instance { "Plugin" } else { "Extra" }
}

/// The methods of a class, or of this category, which is made if need be. The root's go into one.
fn unit<'a>(scenario: &'a mut Scenario, class: &str, category: &str) -> &'a mut Vec<Method> {
    let category = if category.is_empty() && class == ROOT { "Own" } else { category };
    let is_it =
        |it: &Unit| it.class == class && it.category.as_deref().unwrap_or_default() == category;
    let index = scenario.units.iter().position(is_it).unwrap_or_else(|| {
        scenario.units.push(Unit::category(class, category));
        scenario.units.len() - 1
    });
    &mut scenario.units[index].methods
}
