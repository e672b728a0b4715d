//! The dynamic loader's part: which images load together, and in which order they start.
//! It follows dyld 4.

use std::collections::VecDeque;
use std::mem::replace;

/// One process's images, which are numbered from zero.
pub struct Loader {
    links: Vec<Vec<Link>>,
    listed: Vec<bool>,
    links_listed: Vec<bool>,
    /// Listed images that only delay-init links reach. The runtime has not been told of them.
    delayed: Vec<usize>,
    needed: Vec<bool>,
    entered: Vec<bool>,
}

/// One image's load command for another.
#[derive(Clone, Copy)]
pub struct Link {
    /// The library.
    pub image: usize,
    /// The library need not start first, which lets two libraries link each other.
    pub is_upward: bool,
    /// The library waits for its first use, unless an ordinary link reaches it too.
    pub is_delayed: bool,
}

/// A depth-first walk over links.
#[derive(Default)]
pub struct Walk {
    /// Each image on the path, and which of its links is next.
    path: Vec<(usize, usize)>,
    /// The targets of upward links, which are walked last.
    upward: VecDeque<usize>,
    /// Delayed images that the walk has gone through without starting them.
    passed: Vec<usize>,
}

impl Loader {
    /// For images whose links are all ordinary.
    pub fn new(links: Vec<Vec<usize>>) -> Loader {
        let ordinary = |image| Link { image, is_upward: false, is_delayed: false };
        Loader::with_links(
            links.into_iter().map(|images| images.into_iter().map(ordinary).collect()).collect(),
        )
    }

    /// Takes each image's links, in the order of its load commands.
    pub fn with_links(links: Vec<Vec<Link>>) -> Loader {
        let none = vec![false; links.len()];
        Loader {
            links,
            listed: none.clone(),
            links_listed: none.clone(),
            delayed: Vec::new(),
            needed: none.clone(),
            entered: none,
        }
    }

    /// Loads an image and what it links. Returns the new images in the order that their
    /// categories attach, which is the reverse of the loader's list.
    pub fn load(&mut self, image: usize) -> Vec<usize> {
        self.list(image);
        self.mark_needed(image);
        let mut batch: Vec<usize> = self.delayed.extract_if(.., |it| self.needed[*it]).collect();
        batch.reverse();
        batch
    }

    /// Whether the image is linked, but waits for its first use.
    pub fn is_delayed(&self, image: usize) -> bool {
        self.listed[image] && !self.needed[image]
    }

    /// Links of every kind give an image its place in the list (`loadDependents`). Each image
    /// counts as delayed until it is found to be needed.
    fn list(&mut self, image: usize) {
        let mut list = |image: usize| {
            if !replace(&mut self.listed[image], true) {
                self.delayed.push(image);
            }
        };
        list(image);
        let mut unexpanded = vec![image];
        while let Some(image) = unexpanded.pop() {
            if !replace(&mut self.links_listed[image], true) {
                let linked = self.links[image].iter().map(|link| link.image);
                linked.clone().for_each(&mut list);
                unexpanded.extend(linked.rev());
            }
        }
    }

    /// Follows every link that is not delay-init (`recursiveMarkNonDelayed`).
    fn mark_needed(&mut self, image: usize) {
        let mut unmarked = vec![image];
        while let Some(image) = unmarked.pop() {
            if !replace(&mut self.needed[image], true) {
                let links = self.links[image].iter().filter(|link| !link.is_delayed);
                unmarked.extend(links.map(|link| link.image));
            }
        }
    }

    /// Begins to start an image. One that has started, or is starting, is left alone.
    pub fn start(&mut self, image: usize) -> Walk {
        let mut walk = Walk::default();
        self.enter(&mut walk, image);
        walk
    }

    /// The next image whose `+load`s are due. Those may start other images before the walk
    /// reaches them, so it cannot be planned ahead.
    pub fn next(&mut self, walk: &mut Walk) -> Option<usize> {
        loop {
            let Some((image, index)) = walk.path.pop() else {
                let upward = walk.upward.pop_front()?;
                self.enter(walk, upward);
                continue;
            };
            match self.links[image].get(index).copied() {
                None if self.is_delayed(image) => {}
                None => return Some(image),
                Some(link) => {
                    walk.path.push((image, index + 1));
                    if link.is_upward {
                        walk.upward.push_back(link.image);
                    } else {
                        self.enter(walk, link.image);
                    }
                }
            }
        }
    }

    fn enter(&mut self, walk: &mut Walk, image: usize) {
        if self.is_delayed(image) {
            if !walk.passed.contains(&image) {
                walk.passed.push(image);
                walk.path.push((image, 0));
            }
        } else if !replace(&mut self.entered[image], true) {
            walk.path.push((image, 0));
        }
    }
}
