//! Rules for properties, protocols and ivars.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::answers::documented_lookups;
use super::observations::{Conformance, MemberListing, Observations};
use super::rule::Level::{Documented, Objc4};
use super::verdict::{Judgement, require};
use super::winner::attach_order;
use super::{Rule, sources};
use crate::scenario::List::{self, ClassProperties, Ivars, Properties, Protocols};
use crate::scenario::program::Target;
use crate::scenario::{Feature, Name, Sign, Unit, ivar_name};
use crate::trace::Event;

pub(super) const CATEGORY_ADDS_MEMBERS: Rule = Rule {
    id: "category-adds-members",
    level: Documented,
    statement: "A loaded category's properties, class properties and protocols appear in its \
        class's lists. From then on, and not before, the class and its subclasses conform to \
        those protocols.",
    source: sources::COPY_LISTS,
    needs: &[Feature::List(Properties), Feature::List(Protocols)],
    check: |seen, verdict| {
        for listing in seen.member_listings.iter().filter(|listing| listing.list != Ivars) {
            let names =
                listing.loaded_categories.iter().flat_map(|it| declared(it.source, listing.list));
            require_listed(verdict, listing, names);
        }
        for (asked, adopter) in adopters(seen).filter(|(_, it)| *it != Adopter::Class) {
            let due = if adopter == Adopter::Category { Event::YES } else { Event::NO };
            let is_right = *seen.event(asked.line) == due;
            require!(verdict, is_right, [asked.line], "the answer should be `{due}`");
        }
    },
};

pub(super) const CATEGORY_ADDS_NO_STORAGE: Rule = Rule {
    id: "category-adds-no-storage",
    level: Documented,
    statement: "A category's property brings no ivar and no getter.",
    source: sources::CUSTOMIZING,
    needs: &[Feature::List(Ivars)],
    check: |seen, verdict| {
        for listing in seen.member_listings.iter().filter(|listing| listing.list == Ivars) {
            let own: FxHashSet<Name> = seen.program.declarations(listing.class).ivars().collect();
            if !listing.loaded_categories.is_empty() {
                let added = listing.names.iter().find(|&&name| !own.contains(name));
                let (lines, name) = (listing.lines.clone(), added.iter().format(""));
                require!(verdict, added.is_none(), lines, "`{name}` should not exist");
            }
        }
        // A getter prints nothing. So one that no class declares shows as a missing line, where
        // `unrecognized` or a method's line was due.
        for message in seen.messages.iter().filter(|it| is_category_property(seen, it.target)) {
            verdict.require_answer(seen, message, !message.lacks_its_line());
        }
    },
};

pub(super) const EXTENSION_IS_PART_OF_CLASS: Rule = Rule {
    id: "extension-is-part-of-class",
    level: Documented,
    statement: "A class extension's properties, with their ivars and getters, and its protocols \
        are the class's own from the start, as those of its `@interface` are.",
    source: sources::CUSTOMIZING,
    needs: &[Feature::List(Properties), Feature::List(Protocols), Feature::List(Ivars)],
    check: |seen, verdict| {
        for listing in &seen.member_listings {
            let class = seen.program.declarations(listing.class);
            require_listed(verdict, listing, in_extension(class, listing.list));
        }
        for message in documented_lookups(seen) {
            // The oldest method is the class's own, and if that prints nothing it is a getter.
            let Some(nearest) = message.nearest else { continue };
            let (own, name) =
                (nearest.oldest(), seen.program.selectors[message.target.selector].name);
            if own.is_silent() && own.unit.source.extension.properties.contains(name) {
                verdict.require_answer(seen, message, message.is_answered_in(nearest));
            }
        }
        for (asked, _) in adopters(seen).filter(|(_, it)| *it == Adopter::Class) {
            let is_right = *seen.event(asked.line) == Event::YES;
            require!(verdict, is_right, [asked.line], "the answer should be `yes`");
        }
    },
};

pub(super) const MEMBERS_NEWEST_FIRST: Rule = Rule {
    id: "members-newest-first",
    level: Objc4,
    statement: "A class lists the properties, class properties and protocols of its newest \
        category first, then its extension's and then its own, each as declared and with \
        duplicates kept. It lists its own ivars and then its extension's.",
    source: sources::ATTACH_LISTS,
    needs: &[Feature::List(Properties), Feature::List(Protocols), Feature::List(Ivars)],
    check: |seen, verdict| {
        for listing in &seen.member_listings {
            let (list, class) = (listing.list, seen.program.declarations(listing.class));
            let categories = if list == Ivars { &[] } else { &listing.loaded_categories[..] };
            let categories = categories.iter().sorted_by_key(|it| Reverse(attach_order(it)));
            let categories = categories.flat_map(|it| declared(it.source, list)).collect();
            let due = match list {
                Ivars => [declared(class, list), in_extension(class, list)].concat(),
                _ => [categories, in_extension(class, list), declared(class, list)].concat(),
            };
            let (is_same, due) = (listing.names.iter().copied().eq(&due), due.iter().format(", "));
            require!(verdict, is_same, listing.lines.clone(), "the list should be [{due}]");
        }
    },
};

/// What a unit's `@interface` declares for a list. For ivars, those that its properties would have.
fn declared(unit: &Unit, list: List) -> Vec<Name> {
    let names = unit.declared(list).iter();
    names.map(|name| if list == Ivars { ivar_name(name) } else { name.clone() }).collect()
}

fn in_extension(class: &Unit, list: List) -> Vec<Name> {
    match list {
        Properties => class.extension.properties.clone(),
        // A scenario's extension cannot declare these.
        ClassProperties => Vec::new(),
        Protocols => class.extension_protocols().cloned().collect(),
        Ivars => class.extension.properties.iter().map(|name| ivar_name(name)).collect(),
    }
}

fn require_listed(
    verdict: &mut Judgement,
    listing: &MemberListing,
    names: impl IntoIterator<Item = Name>,
) {
    let listed: FxHashSet<&Name> = listing.names.iter().copied().collect();
    for name in names {
        let is_listed = listed.contains(&name);
        require!(verdict, is_listed, listing.lines.clone(), "`{name}` should be listed");
    }
}

/// What had adopted a protocol for a class or one of its superclasses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Adopter {
    Nothing,
    Category,
    /// In its `@interface` or its extension.
    Class,
}

/// Each `conforms` step, with what had adopted its protocol by then.
fn adopters<'s>(seen: &'s Observations) -> impl Iterator<Item = (&'s Conformance<'s>, Adopter)> {
    let program = seen.program;
    // The launch loads batch 0, and each `dlopen` the next. `Reverse` keeps the earliest.
    let mut adoptions = FxHashMap::<_, (Adopter, Reverse<usize>)>::default();
    for unit in program.units.iter().filter(|_| !seen.conformances.is_empty()) {
        let Some(batch) = seen.batches[unit.image] else { continue };
        let adopter = if unit.is_category() { Adopter::Category } else { Adopter::Class };
        let adoption = (adopter, Reverse(batch));
        for protocol in unit.source.all_protocols() {
            let first = adoptions.entry((unit.class, protocol)).or_insert(adoption);
            *first = adoption.max(*first);
        }
    }
    seen.conformances.iter().map(move |asked| {
        let all =
            program.ancestry(asked.class).filter_map(|it| adoptions.get(&(it, asked.protocol)));
        let loaded = all.filter(|(_, Reverse(batch))| *batch < asked.batches_loaded);
        (asked, loaded.map(|(adopter, _)| *adopter).max().unwrap_or(Adopter::Nothing))
    })
}

/// Whether a category, on the class or a superclass, declares a property of this name.
fn is_category_property(seen: &Observations, message: Target) -> bool {
    let (program, selector) = (seen.program, &seen.program.selectors[message.selector]);
    let mut extended = selector.declared_by_categories_on.iter();
    message.sign == Sign::Instance && extended.any(|&it| program.is_kind_of(message.class, it))
}
