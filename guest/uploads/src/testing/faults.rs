//! Makes a chosen host call go wrong.

use satchel_io::{Error, Result};
use std::{cell::Cell, rc::Rc};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The call fails and has no effect.
    Refuse,
    /// The call takes effect, but its answer is lost.
    LoseAnswer,
    /// The process dies: neither this call nor a later one has any effect.
    Kill,
}

#[derive(Default)]
struct State {
    calls: Cell<u64>,
    planned: Cell<Option<(u64, Fault)>>,
    is_dead: Cell<bool>,
}

/// Counts the host's fallible calls. Clones share the count.
#[derive(Clone, Default)]
pub struct Faults(Rc<State>);

impl Faults {
    pub fn calls(&self) -> u64 {
        self.0.calls.get()
    }

    /// Lets `calls` further calls pass, and strikes the next.
    pub fn plan(&self, calls: u64, fault: Fault) {
        self.0.planned.set(Some((self.calls() + calls, fault)));
    }

    pub fn is_dead(&self) -> bool {
        self.0.is_dead.get()
    }

    /// Drops the plan and, after a kill, starts the process again.
    pub fn heal(&self) {
        self.0.planned.set(None);
        self.0.is_dead.set(false);
    }

    pub(super) fn call<T>(&self, effect: impl FnOnce() -> Result<T>) -> Result<T> {
        let number = self.0.calls.replace(self.calls() + 1);
        let fault = self.0.planned.get().filter(|(at, _)| *at == number).map(|(_, fault)| fault);
        match fault {
            _ if self.is_dead() => {}
            None => return effect(),
            Some(Fault::Refuse) => {}
            Some(Fault::LoseAnswer) => drop(effect()),
            Some(Fault::Kill) => self.0.is_dead.set(true),
        }
        Err(Error::storage("A planned fault struck."))
    }
}
