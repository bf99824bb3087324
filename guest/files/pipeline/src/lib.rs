//! Offers a file to the preprocessors, then each of its artifacts in turn, under one budget.

mod allowance;
mod batch;
mod candidates;
mod check;
mod failure;
mod index;
mod join;
mod joined;
mod links;
mod offer;
pub mod pictures;
mod scans;
mod slice;
mod spending;
mod walk;

pub use check::remark;
pub use failure::Failure;
pub use index::{Indexed, open_index};
pub use join::Child;
pub use offer::accepts;
pub use slice::{Checkpoint, Frame, Slice, Tally};

use satchel_host::Host;
use satchel_io::{
    Artifact, Code, Context, Error, Folder, Limits, Options, Outcome, Result, Source, names,
    property, setting,
};

/// The folder that holds, under each artifact's path, what was made of that artifact.
pub const CONVERTED: &str = "converted";

/// The folder for what is made of an artifact, inside that of its parent.
fn home_of(artifact: &Artifact) -> String {
    format!("{CONVERTED}/{}", artifact.path)
}

/// What became of a file.
#[derive(Debug)]
pub struct Conversion {
    /// The sniffed type, which is known even if the file then fails.
    pub mime_type: String,
    pub outcome: Result<Outcome>,
}

/// Converts one file, with no session and no journal. `wit/pipeline.wit` lists the options.
pub fn convert(
    host: Host,
    source: &dyn Source,
    filename: &str,
    options: &[(String, String)],
    folder: &dyn Folder,
) -> Conversion {
    let options = [&host.control.settings(), options].concat();
    let sniffed = property::<String>(&options, setting::MIME_TYPE)
        .and_then(|declared| media::sniff(source, filename, declared.as_deref()));
    let mime_type = sniffed.clone().unwrap_or_else(|_| media::BINARY.into());
    let outcome = sniffed.and_then(|mime_type| {
        let job = Job::new(host, &names::safe_name(filename), &options)?;
        walk::Walk::new(&job, None).upload(source, &mime_type, folder)
    });
    Conversion { mime_type, outcome }
}

/// Whether an error ends the run, and not only the artifact that met it.
fn is_fatal(error: &Error) -> bool {
    matches!(error.code, Code::Cancelled | Code::Storage)
}

/// None for an error that concerns only one artifact.
fn unless_fatal<T>(result: Result<T>) -> Result<Option<T>> {
    result.map(Some).or_else(|error| if is_fatal(&error) { Err(error) } else { Ok(None) })
}

/// Removes what a failed try has written. If the store refuses the path, the next try will say so.
fn clear(folder: &dyn Folder, path: &str) -> Result<()> {
    unless_fatal(folder.remove(path)).map(drop)
}

/// Where an upload keeps what must outlast one run. A plain conversion has none.
pub trait Ledger {
    /// Takes charge of blobs that a preprocessor has written.
    fn hold(&self, blob_refs: Vec<String>) -> Result<()>;

    /// Writes a kept answer's files into `folder` again.
    fn recall(&self, key: &str, folder: &dyn Folder) -> Result<Option<Outcome>>;

    /// Keeps an answer, whose files are in `folder`.
    fn keep(&self, key: &str, answer: &Outcome, folder: &dyn Folder) -> Result<()>;

    /// The folder is about to change, so that no run could go on from the checkpoint.
    fn forget_checkpoint(&self) -> Result<()>;
}

/// One run of the pipeline.
pub struct Job<'a> {
    host: Host<'a>,
    pub context: Context,
    pub ledger: Option<&'a dyn Ledger>,
    /// Files in the folder that no artifact may claim to be.
    pub reserved: Vec<&'a str>,
    /// Whether a slice that was cut off may have written files since the checkpoint.
    pub has_leftovers: bool,
}

impl<'a> Job<'a> {
    /// The time limit counts from this call.
    pub fn new(host: Host<'a>, filename: &str, options: &[(String, String)]) -> Result<Self> {
        let mut context = Context::new(filename, Options::from_properties(options)?);
        let timeout = context.options.timeout_ms;
        context.deadline = timeout.map(|timeout| host.control.now().saturating_add(timeout));
        Ok(Self { host, context, ledger: None, reserved: Vec::new(), has_leftovers: false })
    }

    fn limits(&self) -> &Limits {
        &self.context.options.limits
    }

    /// Only an upload has somewhere to keep a checkpoint.
    fn can_pause(&self) -> bool {
        self.ledger.is_some()
    }

    /// Goes on from `checkpoint`, until all is done or the slice's work is.
    pub fn run_slice(
        mut self,
        source: &dyn Source,
        mime_type: &str,
        folder: &dyn Folder,
        checkpoint: Option<Checkpoint>,
    ) -> Result<Slice> {
        let earlier_ms = checkpoint.as_ref().map_or(0, |it| it.tally.elapsed_ms);
        self.context.deadline = self.context.deadline.map(|at| at.saturating_sub(earlier_ms));
        let started = self.host.control.now();
        let walk = walk::Walk::new(&self, checkpoint);
        let outcome = walk.upload(source, mime_type, folder);
        // The time of Satchel's own OCR does not count towards the time limit.
        let started = started.saturating_add(walk.spending.ocr_ms());
        let Some(mut checkpoint) = walk.into_checkpoint() else { return outcome.map(Slice::Last) };
        checkpoint.tally.elapsed_ms += self.host.control.now().saturating_sub(started);
        Ok(Slice::Paused(checkpoint))
    }
}
