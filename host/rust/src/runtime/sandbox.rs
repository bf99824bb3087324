//! What any instance may reach: the handles that it was given, its memory, and the monitor.

use super::watch::{Patience, Watch};
use super::wit::{monitor, types, upload_source, workspace};
use crate::source::TRANSFER_BYTES;
use crate::stores::{Entry, Folder, Sink, Workspace};
use crate::{Code, Error, Progress, Result, UploadSource};
use parking_lot::Mutex;
use std::sync::{Arc, atomic::Ordering::Relaxed};
use wasmtime::component::{HasSelf, Linker, Resource, ResourceTable};
use wasmtime::{Engine, ResourceLimiter, Store, Trap, UpdateDeadline};

/// Far more functions than a component has, and little of the host's memory.
const MAX_TABLE_ELEMENTS: usize = 1 << 20;
/// Each may be an open file.
const MAX_HANDLES: usize = 1 << 14;

pub type FolderHandle = Arc<dyn Folder>;

/// Shared, so that one instance can lend it to another. Empty once it is finished.
#[derive(Clone)]
pub struct SinkHandle(Arc<Mutex<Option<Box<dyn Sink>>>>);

impl SinkHandle {
    pub fn new(sink: Box<dyn Sink>) -> Self {
        Self(Arc::new(Mutex::new(Some(sink))))
    }

    pub fn finish(&self) -> Result<()> {
        self.0.lock().take().ok_or_else(finished)?.finish()
    }
}

pub fn finished() -> Error {
    Error::new(Code::Conflict, "The file is already finished.")
}

pub struct Sandbox {
    pub table: ResourceTable,
    pub watch: Arc<Watch>,
    /// Epoch milliseconds.
    pub deadline: Option<u64>,
    /// Only `files` has it: a preprocessor reaches no session.
    pub workspace: Option<Arc<dyn Workspace>>,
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
        let (memory, was_refused_memory, last_words) = (0, false, None);
        Self {
            table,
            watch,
            deadline: None,
            workspace: None,
            memory,
            was_refused_memory,
            last_words,
        }
    }

    pub fn add_to_linker<T: AsMut<Self>>(linker: &mut Linker<T>) -> wasmtime::Result<()> {
        types::add_to_linker::<T, HasSelf<Self>>(linker, Self::enter)?;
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
        let mut patience = Patience::default();
        store.epoch_deadline_callback(move |mut store| {
            let Self { watch, deadline, .. } = store.data_mut().as_mut();
            if deadline.is_some() {
                patience.check(watch, *deadline)?;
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

impl upload_source::Host for Sandbox {}

impl upload_source::HostSource for Sandbox {
    fn size(&mut self, source: Resource<UploadSource>) -> wasmtime::Result<u64> {
        Ok(self.table.get(&source)?.size())
    }

    fn read(&mut self, source: Resource<UploadSource>, at: u64, length: u32) -> Result<Vec<u8>> {
        if length as usize > TRANSFER_BYTES {
            return Err(Error::new(Code::InvalidArgument, "A read may ask for 1 MiB at most."));
        }
        self.table.get(&source)?.range(at..at.saturating_add(length.into()))
    }

    fn local_path(&mut self, source: Resource<UploadSource>) -> wasmtime::Result<Option<String>> {
        Ok(self.table.get(&source)?.local_path().and_then(|path| path.to_str()).map(Into::into))
    }

    fn drop(&mut self, source: Resource<UploadSource>) -> wasmtime::Result<()> {
        Ok(self.table.delete(source).map(drop)?)
    }
}

impl workspace::Host for Sandbox {
    fn session_folder(&mut self, session_id: String) -> Result<Resource<FolderHandle>> {
        let refusal = || Error::new(Code::Forbidden, "A preprocessor may not open a session.");
        let folder = self.workspace.as_ref().ok_or_else(refusal)?.session_folder(&session_id)?;
        Ok(self.table.push(folder)?)
    }

    fn session_path(&mut self, session_id: String) -> wasmtime::Result<String> {
        Ok(self.workspace.as_ref().map(|all| all.session_path(&session_id)).unwrap_or_default())
    }
}

impl workspace::HostFolder for Sandbox {
    fn open(&mut self, of: Resource<FolderHandle>, path: String) -> Result<Resource<UploadSource>> {
        let source = self.table.get(&of)?.open(&path)?;
        Ok(self.table.push(source)?)
    }

    fn create(&mut self, of: Resource<FolderHandle>, path: String) -> Result<Resource<SinkHandle>> {
        let sink = self.table.get(&of)?.create(&path)?;
        Ok(self.table.push(SinkHandle::new(sink))?)
    }

    fn list(&mut self, of: Resource<FolderHandle>, path: String) -> Result<Vec<Entry>> {
        self.table.get(&of)?.list(&path)
    }

    fn remove(&mut self, of: Resource<FolderHandle>, path: String) -> Result<()> {
        self.table.get(&of)?.remove(&path)
    }

    fn subfolder(
        &mut self,
        of: Resource<FolderHandle>,
        path: String,
    ) -> Result<Resource<FolderHandle>> {
        let folder = self.table.get(&of)?.subfolder(&path)?;
        Ok(self.table.push(folder)?)
    }

    fn drop(&mut self, folder: Resource<FolderHandle>) -> wasmtime::Result<()> {
        Ok(self.table.delete(folder).map(drop)?)
    }
}

impl workspace::HostSink for Sandbox {
    fn write(&mut self, sink: Resource<SinkHandle>, bytes: Vec<u8>) -> Result<()> {
        self.table.get(&sink)?.0.lock().as_mut().ok_or_else(finished)?.write(&bytes)
    }

    fn finish(&mut self, sink: Resource<SinkHandle>) -> Result<()> {
        self.table.get(&sink)?.finish()
    }

    fn drop(&mut self, sink: Resource<SinkHandle>) -> wasmtime::Result<()> {
        Ok(self.table.delete(sink).map(drop)?)
    }
}
