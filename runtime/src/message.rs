//! Sending messages, `+initialize`, and exchanging implementations.

use crate::{Class, Imp, Runtime, Sel};

/// What `self` is. Instances live with the embedder: dispatch needs only their class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Receiver {
    /// The class object.
    Class(Class),
    /// An instance of the class.
    Instance(Class),
}

impl Receiver {
    /// The class that the receiver is, or is an instance of.
    pub fn class(self) -> Class {
        let (Receiver::Class(class) | Receiver::Instance(class)) = self;
        class
    }

    /// Where lookup starts.
    #[inline]
    pub fn isa(self) -> Class {
        match self {
            Receiver::Class(class) => class.metaclass(),
            Receiver::Instance(class) => class,
        }
    }
}

/// The embedder, which runs method bodies. They may use the runtime as they please.
pub trait Host {
    /// Unwinds through the runtime to whoever called it.
    type Error;

    /// Runs an implementation.
    fn call(
        &mut self,
        runtime: &mut Runtime,
        imp: Imp,
        receiver: Receiver,
        sel: Sel,
    ) -> Result<(), Self::Error>;

    /// Handles a message that no method answers.
    fn forward(
        &mut self,
        runtime: &mut Runtime,
        receiver: Receiver,
        sel: Sel,
    ) -> Result<(), Self::Error>;
}

impl Runtime {
    /// Sends a message, after `+initialize` if it is the class's first (`objc_msgSend`).
    #[inline]
    pub fn send<H: Host>(
        &mut self,
        host: &mut H,
        receiver: Receiver,
        sel: Sel,
    ) -> Result<(), H::Error> {
        self.dispatch(host, receiver, receiver.isa(), sel)
    }

    /// Sends `[super sel]` from a method of `current`, which for a class method is a metaclass
    /// (`objc_msgSendSuper2`). It initializes the superclass, and not the receiver's class.
    pub fn send_super<H: Host>(
        &mut self,
        host: &mut H,
        receiver: Receiver,
        current: Class,
        sel: Sel,
    ) -> Result<(), H::Error> {
        match self.superclass(current) {
            Some(superclass) => self.dispatch(host, receiver, superclass, sel),
            None => host.forward(self, receiver, sel),
        }
    }

    /// Swaps what the two methods that lookup finds run (`method_exchangeImplementations`).
    /// If either is missing, changes nothing and returns `false`.
    pub fn exchange(&mut self, first: (Class, Sel), second: (Class, Sel)) -> bool {
        let find = |(class, sel)| self.classes.find(class, sel);
        let (Some((first_owner, first_imp)), Some((second_owner, second_imp))) =
            (find(first), find(second))
        else {
            return false;
        };
        for (owner, sel, imp) in
            [(first_owner, first.1, second_imp), (second_owner, second.1, first_imp)]
        {
            self.classes[owner].methods.set_winner(sel, imp);
            self.classes.flush_caches(owner);
        }
        true
    }

    #[inline]
    fn dispatch<H: Host>(
        &mut self,
        host: &mut H,
        receiver: Receiver,
        start: Class,
        sel: Sel,
    ) -> Result<(), H::Error> {
        // Only initialized classes cache anything, so a hit needs no other check.
        match self.classes[start].cache.get(sel) {
            Some(imp) => host.call(self, imp, receiver, sel),
            None => self.dispatch_uncached(host, receiver, start, sel),
        }
    }

    /// `lookUpImpOrForward`.
    #[inline(never)]
    fn dispatch_uncached<H: Host>(
        &mut self,
        host: &mut H,
        receiver: Receiver,
        start: Class,
        sel: Sel,
    ) -> Result<(), H::Error> {
        // Before the lookup, whose answer `+initialize` may change.
        if !self.is_initialized(start) {
            self.initialize(host, start.non_meta())?;
        }
        let Some(imp) = self.look_up_and_cache(start, sel) else {
            return host.forward(self, receiver, sel);
        };
        host.call(self, imp, receiver, sel)
    }

    /// `initializeNonMetaClass`, as a loop so that a deep chain needs no stack.
    fn initialize<H: Host>(&mut self, host: &mut H, class: Class) -> Result<(), H::Error> {
        let sel = self.selector("initialize");
        let ancestry = self.classes.ancestry(class);
        let chain: Vec<Class> = ancestry.take_while(|&class| !self.is_initialized(class)).collect();
        for class in chain.into_iter().rev() {
            // A superclass's `+initialize` may have messaged this class meanwhile.
            if std::mem::replace(&mut self.classes[class].initialize_sent, true) {
                continue;
            }
            if let Some(imp) = self.look_up_and_cache(class.metaclass(), sel) {
                host.call(self, imp, Receiver::Class(class), sel)?;
            }
        }
        Ok(())
    }

    /// Trusts the superclasses' caches, or initializing a chain would climb it once per class.
    fn look_up_and_cache(&mut self, class: Class, sel: Sel) -> Option<Imp> {
        let imp = self.classes.ancestry(class).find_map(|class| {
            let data = &self.classes[class];
            data.cache.get(sel).or_else(|| data.methods.winner(sel))
        })?;
        self.classes.fill_cache(class, sel, imp);
        Some(imp)
    }
}
