//! Makes a [`Satchel`].

use crate::runtime::{Converter, Files, Services};
use crate::stores::{BlobStore, DataFolder, FolderBlobStore, Journal, MemoryFolder};
use crate::stores::{SqliteJournal, Workspace, random_name};
use crate::{
    Code, Error, Options, Preprocessor, Result, Satchel, UploadSource, builtins,
    leases::renew_leases, runs::Runs, worker::Alarm,
};
use std::{fs::File, num::NonZero, path::Path, sync::Arc, thread};

const DEFAULT_MAX_MEMORY: u64 = 256 << 20;
/// More runs than this seldom help, and each may take the whole memory cap.
const MAX_DEFAULT_CONCURRENCY: usize = 8;

/// Configures a [`Satchel`].
#[derive(Default)]
#[must_use]
pub struct Builder {
    workspace: Option<Arc<dyn Workspace>>,
    journal: Option<Arc<dyn Journal>>,
    blobs: Option<Arc<dyn BlobStore>>,
    lock: Option<File>,
    preprocessors: Option<Vec<Arc<dyn Preprocessor>>>,
    fonts: Vec<UploadSource>,
    settings: Options,
    max_memory: Option<u64>,
    concurrency: Option<NonZero<usize>>,
    threads: Option<NonZero<usize>>,
    files: Option<Files>,
}

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

impl Builder {
    /// Keeps all three stores in a folder, which is made if it is missing. Fails as
    /// [`Code::Conflict`](crate::Code) while another `Satchel` has it.
    pub fn data_folder(mut self, path: impl AsRef<Path>) -> Result<Self> {
        let DataFolder { workspace, journal, blobs, lock } = DataFolder::open(path.as_ref())?;
        self.lock = Some(lock);
        Ok(self.workspace(workspace).journal(journal).blob_store(blobs))
    }

    /// Where the sessions' files are.
    pub fn workspace(self, workspace: impl Workspace + 'static) -> Self {
        Self { workspace: Some(Arc::new(workspace)), ..self }
    }

    /// Where events are recorded. Only one `Satchel` at a time may use a journal, unless that
    /// [is shared](Journal::is_shared).
    pub fn journal(self, journal: impl Journal + 'static) -> Self {
        Self { journal: Some(Arc::new(journal)), ..self }
    }

    /// Where stored uploads and large artifacts are.
    pub fn blob_store(self, blobs: impl BlobStore + 'static) -> Self {
        Self { blobs: Some(Arc::new(blobs)), ..self }
    }

    /// A file goes to the first that takes its type and role. The list replaces the built-in
    /// formats unless it includes [`builtins`].
    pub fn preprocessors(self, list: impl IntoIterator<Item = Arc<dyn Preprocessor>>) -> Self {
        Self { preprocessors: Some(list.into_iter().collect()), ..self }
    }

    /// TrueType or OpenType files, for drawing text whose own font is not in its file, and for
    /// characters that the fonts of a new PDF lack.
    pub fn fonts(self, fonts: impl IntoIterator<Item = UploadSource>) -> Self {
        Self { fonts: fonts.into_iter().collect(), ..self }
    }

    /// The timeout, limits and other options that hold where a call gives none.
    pub fn settings(self, settings: Options) -> Self {
        Self { settings, ..self }
    }

    /// Bytes of linear memory for all the instances of one call together: 256 MiB unless set.
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { max_memory: Some(bytes), ..self }
    }

    /// How many uploads are processed at once: unless set, one for each core, from 2 to 8. One that
    /// waits for a preprocessor of yours counts only against its own session.
    pub fn concurrency(self, runs: NonZero<usize>) -> Self {
        Self { concurrency: Some(runs), ..self }
    }

    /// How many members of one archive or mail are converted at once: unless set, one for each
    /// core. They share the [memory](Self::max_memory), and each needs 16 MiB of it.
    pub fn threads(self, threads: NonZero<usize>) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Runs this in place of the embedded `files` component: `satchel.wasm`, say, or a
    /// composition of your own. Preprocessors inside it have no deadline but their work budget.
    pub fn component(self, wasm: &[u8]) -> Result<Self> {
        Ok(Self { files: Some(Files::load(wasm)?), ..self })
    }

    /// Loads the components. That takes some seconds the first time on a machine; the compiled
    /// code is then cached in `SATCHEL_CACHE_DIR`, or in the user's cache folder.
    pub fn build(self) -> Result<Satchel> {
        // In a composition, a plugin may stand between the pipeline and the built-ins.
        let threads =
            if self.files.is_some() { 0 } else { self.threads.map_or_else(cores, NonZero::get) };
        let files = match self.files {
            Some(files) => files,
            // The converter too, so that compiling it does not count against a file's deadline.
            None => Converter::supervised().and_then(|_| Files::built_in())?,
        };
        let concurrency = self
            .concurrency
            .map_or_else(|| cores().clamp(2, MAX_DEFAULT_CONCURRENCY), NonZero::get);
        let is_shared = self.journal.as_ref().is_some_and(|journal| journal.is_shared());
        if is_shared && (self.workspace.is_none() || self.blobs.is_none()) {
            let message =
                "A shared journal needs a workspace and a blob store that are shared too.";
            return Err(Error::new(Code::InvalidArgument, message));
        }
        let settings =
            if is_shared { self.settings.set("hostId", random_name()?) } else { self.settings };
        let services = Services {
            workspace: self.workspace.unwrap_or_else(|| Arc::new(MemoryFolder::new())),
            journal: match self.journal {
                Some(journal) => journal,
                None => Arc::new(SqliteJournal::in_memory()?),
            },
            blobs: self.blobs.unwrap_or_else(|| Arc::new(FolderBlobStore::default())),
            preprocessors: self.preprocessors.unwrap_or_else(builtins),
            fonts: self.fonts,
            settings,
            max_memory: self.max_memory.unwrap_or(DEFAULT_MAX_MEMORY),
            threads,
            runs: Runs::new(concurrency),
            alarm: Alarm::default(),
        };
        let services = Arc::new(services);
        if is_shared {
            renew_leases(files.clone(), &services)?;
        }
        Ok(Satchel { files, services, _lock: self.lock.map(Arc::new) })
    }
}
