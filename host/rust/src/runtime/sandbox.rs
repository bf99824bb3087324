//! What any instance may reach: the handles that it was given, its memory, and the monitor.

use super::Accelerator;
use super::watch::{GracePeriod, Watch};
use super::wit::{accelerator, monitor, types, upload_source, workspace};
use crate::{Code, Error, Progress, Result, stores::Workspace};
use std::sync::{Arc, atomic::Ordering::Relaxed};
use wasmtime::component::{HasSelf, Linker, ResourceTable};
use wasmtime::{Engine, ResourceLimiter, Store, Trap, UpdateDeadline};

/// Far more functions than a component has, and little of the host's memory.
const MAX_TABLE_ELEMENTS: usize = 1 << 20;
/// Each may be an open file.
const MAX_HANDLES: usize = 1 << 14;

pub struct Sandbox {
    pub table: ResourceTable,
    pub watch: Arc<Watch>,
    /// Epoch milliseconds.
    pub deadline: Option<u64>,
    /// Only `files` has it: a preprocessor reaches no session.
    pub workspace: Option<Arc<dyn Workspace>>,
    /// Only `ocr` has it.
    pub accelerator: Option<Arc<Accelerator>>,
    /// Whether any of its requests for memory was refused.
    pub has_lacked_memory: bool,
    memory: u64,
    was_refused_memory: bool,
    last_words: Option<Error>,
}

impl AsMut<Self> for Sandbox {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl Sandbox {
    pub fn new(watch: Arc<Watch>) -> Self {
        let mut table = ResourceTable::new();
        table.set_max_capacity(MAX_HANDLES);
        Self {
            table,
            watch,
            deadline: None,
            workspace: None,
            accelerator: None,
            has_lacked_memory: false,
            memory: 0,
            was_refused_memory: false,
            last_words: None,
        }
    }

    pub fn add_to_linker<T: AsMut<Self>>(linker: &mut Linker<T>) -> wasmtime::Result<()> {
        types::add_to_linker::<T, HasSelf<Self>>(linker, Self::enter)?;
        accelerator::add_to_linker::<T, HasSelf<Self>>(linker, Self::enter)?;
        monitor::add_to_linker::<T, HasSelf<Self>>(linker, Self::enter)?;
        upload_source::add_to_linker::<T, HasSelf<Self>>(linker, Self::enter)?;
        workspace::add_to_linker::<T, HasSelf<Self>>(linker, Self::enter)
    }

    /// The start of an import's call.
    pub fn enter(state: &mut impl AsMut<Self>) -> &mut Self {
        let sandbox = state.as_mut();
        sandbox.watch.counters.host_calls.fetch_add(1, Relaxed);
        sandbox
    }

    /// A store under the memory cap. With a deadline, its code is also ended by force.
    pub fn store<T: AsMut<Self>>(engine: &Engine, state: T) -> Store<T> {
        let mut store = Store::new(engine, state);
        store.limiter(|state| state.as_mut());
        let mut grace = GracePeriod::default();
        store.epoch_deadline_callback(move |mut store| {
            let Self { watch, deadline, .. } = store.data_mut().as_mut();
            if deadline.is_some() {
                grace.check(watch, *deadline)?;
            }
            Ok(UpdateDeadline::Continue(1))
        });
        store.set_epoch_deadline(1);
        store
    }

    /// Says why a call into the instance trapped.
    pub fn explain(&mut self, trap: wasmtime::Error) -> Error {
        if let Some(reason) = trap.downcast_ref::<Error>() {
            return reason.clone();
        }
        match self.last_words.take() {
            Some(words) if words.code != Code::LimitExceeded => words,
            _ if self.was_refused_memory => {
                let mib = self.watch.max_memory >> 20;
                let message = format!("The file needs more than the allowed {mib} MiB of memory.");
                Error::new(Code::LimitExceeded, message)
            }
            words => words.unwrap_or_else(|| {
                let cause = trap.downcast_ref::<Trap>().map(Trap::to_string);
                let cause = cause.unwrap_or_else(|| trap.root_cause().to_string());
                Error::new(Code::Crashed, format!("A component crashed: {cause}."))
            }),
        }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.watch.release(self.memory);
    }
}

impl ResourceLimiter for Sandbox {
    fn memory_growing(
        &mut self,
        from: usize,
        to: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        let more = (to - from) as u64;
        self.was_refused_memory = !self.watch.reserve(more);
        self.has_lacked_memory |= self.was_refused_memory;
        if !self.was_refused_memory {
            self.memory += more;
        }
        Ok(!self.was_refused_memory)
    }

    fn table_growing(&mut self, _: usize, to: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(to <= MAX_TABLE_ELEMENTS)
    }
}

impl types::Host for Sandbox {
    fn convert_error(&mut self, error: Error) -> wasmtime::Result<types::Error> {
        Ok(error.into())
    }
}

impl monitor::Host for Sandbox {
    fn report(&mut self, progress: Progress) -> Result<()> {
        self.watch.report(progress)?;
        self.watch.check(self.deadline)
    }

    fn last_words(&mut self, code: String, message: String) -> wasmtime::Result<()> {
        self.last_words = Some(Error::new(code.as_str().into(), message));
        Ok(())
    }
}
