//! A host in memory, in which any call can be made to fail.

mod batch;
mod blobs;
mod faults;
mod journal;
mod prepare;
mod workspace;

pub use blobs::MemoryBlobs;
pub use faults::{Fault, Faults, Gap};
pub use journal::MemoryJournal;
use satchel_host::{
    Body, Control, Description, Host, Monitor, Owner, Prepare, Preprocessor, Preprocessors,
    Progress, Run,
};
use satchel_io::{
    Artifact, Context, Error, Folder, Outcome, Properties, Result, Source, gather, names, role,
};
use std::cell::{Cell, RefCell};
use std::{collections::BTreeMap, rc::Rc};
pub use workspace::MemoryWorkspace;

/// The runs that are held, each with whether it was told to stop.
type Runs = Rc<RefCell<BTreeMap<Owner, bool>>>;
type Process = dyn Fn(&dyn Source, &str, &Context, &dyn Folder) -> Result<Outcome>;

/// Every import. The clock moves only when it is set or slept on.
pub struct MemoryHost {
    pub faults: Faults,
    pub workspace: MemoryWorkspace,
    pub journal: MemoryJournal,
    pub blobs: MemoryBlobs,
    pub prepare: Rc<dyn Prepare>,
    pub clock: Rc<Cell<u64>>,
    /// The earliest time that `wake` was asked for.
    pub alarm: Cell<Option<u64>>,
    /// What it answers for the preprocessor `builtins`; 0 turns batches off.
    pub width: Cell<usize>,
    /// The jobs of all batches so far.
    pub batched: Cell<usize>,
    settings: RefCell<Properties>,
    preprocessors: RefCell<Vec<Scripted>>,
    runs: Runs,
    seed: Cell<u64>,
}

impl Default for MemoryHost {
    fn default() -> Self {
        let faults = Faults::default();
        Self {
            workspace: MemoryWorkspace::new(&faults),
            journal: MemoryJournal::new(&faults),
            blobs: MemoryBlobs::new(&faults),
            faults,
            prepare: Rc::new(prepare::SoundFiles),
            clock: Rc::new(Cell::new(1_800_000_000_000)),
            alarm: Cell::default(),
            width: Cell::new(2),
            batched: Cell::default(),
            settings: RefCell::default(),
            preprocessors: RefCell::default(),
            runs: Rc::default(),
            seed: Cell::new(1),
        }
    }
}

impl MemoryHost {
    pub fn host(&self) -> Host<'_> {
        Host {
            workspace: &self.workspace,
            journal: &self.journal,
            blobs: &self.blobs,
            control: self,
            monitor: self,
            preprocessors: self,
            batch: self,
            prepare: &*self.prepare,
            workbench: &prepare::SoundFiles,
        }
    }

    /// Makes the stores hold what those of `other` do.
    pub fn restore(&self, other: &Self) {
        let folders = |host: &Self| {
            [&host.workspace.root, &host.blobs.stored, &host.blobs.parts].map(Clone::clone)
        };
        for (own, other) in folders(self).iter().zip(folders(other)) {
            own.remove("").unwrap();
            for path in other.paths() {
                own.write_file(&path, &other.bytes(&path).unwrap()).unwrap();
            }
        }
        self.journal.restore(&other.journal);
        self.blobs.refs_made.set(other.blobs.refs_made.get());
        self.clock.set(other.clock.get());
        self.seed.set(other.seed.get());
    }

    /// Sets one of the host's settings.
    pub fn set(&self, name: &str, value: impl ToString) {
        self.settings.borrow_mut().push((name.into(), value.to_string()));
    }

    /// Adds a preprocessor to the end of the list. With no `roles` it takes all.
    pub fn preprocess(
        &self,
        name: &str,
        mime_types: &[&str],
        roles: &[&str],
        process: impl Fn(&dyn Source, &str, &Context, &dyn Folder) -> Result<Outcome> + 'static,
    ) {
        let own = |all: &[&str]| all.iter().map(|one| (*one).to_owned()).collect();
        let description =
            Description { name: name.into(), mime_types: own(mime_types), roles: own(roles) };
        let (faults, process) = (self.faults.clone(), Rc::new(process));
        self.preprocessors.borrow_mut().push(Scripted { description, faults, process });
    }
}

/// Writes `markdown` as a preprocessor's whole answer.
pub fn answer(folder: &dyn Folder, markdown: &str) -> Result<Outcome> {
    folder.write_file(names::CONTENT, markdown.as_bytes())?;
    let size = markdown.len() as u64;
    let content = Artifact::new(names::CONTENT, media::MARKDOWN, role::CONTENT, size);
    Ok(Outcome { artifacts: vec![content], ..Outcome::default() })
}

/// Pairs of strings as properties.
pub fn properties(pairs: &[(&str, &str)]) -> Properties {
    pairs.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect()
}

/// A body that comes in chunks of a given size.
pub struct ChunkedBody<'a> {
    rest: Cell<&'a [u8]>,
    chunk_bytes: usize,
}

impl<'a> ChunkedBody<'a> {
    pub fn new(bytes: &'a [u8], chunk_bytes: usize) -> Self {
        Self { rest: Cell::new(bytes), chunk_bytes }
    }
}

impl Body for ChunkedBody<'_> {
    fn next(&self, max: u32) -> Result<Vec<u8>> {
        let rest = self.rest.get();
        let (chunk, rest) = rest.split_at(rest.len().min(self.chunk_bytes).min(max as usize));
        self.rest.set(rest);
        Ok(chunk.to_vec())
    }
}

struct HeldRun(Runs, Owner);

impl Drop for HeldRun {
    fn drop(&mut self) {
        self.0.borrow_mut().remove(&self.1);
    }
}

impl Control for MemoryHost {
    fn now(&self) -> u64 {
        self.clock.get()
    }

    fn random(&self, length: u32) -> Vec<u8> {
        let next = |_| {
            self.seed.set(self.seed.get().wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
            (self.seed.get() >> 56) as u8
        };
        (0..length).map(next).collect()
    }

    fn settings(&self) -> Properties {
        self.settings.borrow().clone()
    }

    fn wake(&self, _session_id: &str, at: u64) -> Result<()> {
        self.faults.call(|| {
            self.alarm.set(Some(self.alarm.get().map_or(at, |set| set.min(at))));
            Ok(())
        })
    }

    fn begin_run(&self, owner: &Owner, _alone: bool) -> Result<Option<Run>> {
        self.faults.call(|| {
            if self.runs.borrow().contains_key(owner) {
                return Ok(None);
            }
            self.runs.borrow_mut().insert(owner.clone(), false);
            Ok(Some(Box::new(HeldRun(Rc::clone(&self.runs), owner.clone())) as Run))
        })
    }

    /// Without a scheduler this cannot wait: the run goes on until it next reports.
    fn stop_run(&self, owner: &Owner) {
        self.runs.borrow_mut().entry(owner.clone()).and_modify(|stopped| *stopped = true);
        let is_stopping = || self.runs.borrow().get(owner) == Some(&true);
        while is_stopping() && self.faults.gap(Gap::Waiting) {}
    }

    fn run_progress(&self, owner: &Owner) -> Option<Progress> {
        self.runs.borrow().get(owner).map(|_| Progress::default())
    }

    fn sleep(&self, milliseconds: u32) {
        self.clock.set(self.clock.get() + u64::from(milliseconds));
        self.faults.gap(Gap::Waiting);
    }
}

impl Monitor for MemoryHost {
    fn report(&self, progress: &Progress) -> Result<()> {
        // Only a caller that waits for another's run reports this stage.
        if progress.stage != "queued" && self.runs.borrow().values().any(|stopped| *stopped) {
            return Err(Error::cancelled("The run was stopped."));
        }
        Ok(())
    }
}

#[derive(Clone)]
struct Scripted {
    description: Description,
    faults: Faults,
    process: Rc<Process>,
}

impl Preprocessor for Scripted {
    fn describe(&self) -> Description {
        self.description.clone()
    }

    fn process(
        &self,
        source: &dyn Source,
        mime_type: &str,
        context: &Context,
        folder: &dyn Folder,
    ) -> Result<Outcome> {
        let convert = |to: &dyn Folder| (self.process)(source, mime_type, context, to);
        self.faults.call(|| match context.may_pack {
            true => Ok(gather(folder.folder("")?, context, 0, convert)?.0),
            false => convert(folder),
        })
    }
}

impl Preprocessors for MemoryHost {
    fn list(&self) -> Vec<Box<dyn Preprocessor>> {
        self.preprocessors.borrow().iter().map(|one| Box::new(one.clone()) as _).collect()
    }
}
