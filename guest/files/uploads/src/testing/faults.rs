//! Makes a chosen host call go wrong, and lets other calls run between two host calls.

use satchel_io::{Error, Result};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The call fails and has no effect.
    Refuse,
    /// The call takes effect, but its answer is lost.
    LoseAnswer,
    /// The process dies: neither this call nor a later one has any effect.
    Kill,
}

/// Why a call gives others a chance to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    BeforeHostCall,
    /// It cannot go on until another call has.
    Waiting,
}

type Scheduler = Rc<dyn Fn(Gap)>;

#[derive(Default)]
struct State {
    scheduler: RefCell<Option<Scheduler>>,
    /// Whether each call fails, as in an outage.
    is_down: Cell<bool>,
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

    pub fn set_down(&self, is_down: bool) {
        self.0.is_down.set(is_down);
    }

    /// Has `scheduler` called at every gap.
    pub fn schedule(&self, scheduler: Option<Scheduler>) {
        self.0.scheduler.replace(scheduler);
    }

    /// Tells whether anything else could run.
    pub(super) fn gap(&self, gap: Gap) -> bool {
        let scheduler = self.0.scheduler.borrow().clone();
        scheduler.map(|scheduler| scheduler(gap)).is_some()
    }

    pub(super) fn call<T>(&self, effect: impl FnOnce() -> Result<T>) -> Result<T> {
        self.gap(Gap::BeforeHostCall);
        let number = self.0.calls.replace(self.calls() + 1);
        let fault = self.0.planned.get().filter(|(at, _)| *at == number).map(|(_, fault)| fault);
        match fault {
            _ if self.is_dead() || self.0.is_down.get() => {}
            None => return effect(),
            Some(Fault::Refuse) => {}
            Some(Fault::LoseAnswer) => drop(effect()),
            Some(Fault::Kill) => self.0.is_dead.set(true),
        }
        Err(Error::storage("A planned fault struck."))
    }
}
