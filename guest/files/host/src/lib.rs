//! What the host provides. Each trait mirrors the interface of the same name in `wit/`, which
//! states its contract.

pub mod digest;

use satchel_io::{
    Context, File, Folder, Outcome, Properties, QueryAnswer, QueryTable, Result, Sink, Source,
};
use satchel_io::{Drawing, ImageInfo, ImageTarget, PdfInfo, PlannedPage, Warning};
use std::any::Any;

/// All the imports, as one value to pass around.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub workspace: &'a dyn Workspace,
    pub journal: &'a dyn Journal,
    pub blobs: &'a dyn BlobStore,
    pub control: &'a dyn Control,
    pub monitor: &'a dyn Monitor,
    pub preprocessors: &'a dyn Preprocessors,
    pub batch: &'a dyn Batch,
    pub prepare: &'a dyn Prepare,
    pub workbench: &'a dyn Workbench,
}

/// Whose bytes or run something is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    pub session_id: String,
    pub upload_id: String,
}

/// How far a stage has come. A `total` of 0 is unknown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub stage: String,
    pub done: u64,
    pub total: u64,
}

pub trait Workspace {
    fn session_folder(&self, session_id: &str) -> Result<Box<dyn Folder>>;
    fn session_path(&self, session_id: &str) -> String;
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LogId {
    pub session_id: String,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Log {
    pub version: u64,
    pub events: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    pub events: Vec<String>,
    pub replace: bool,
    pub tag: String,
    pub due_at: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DueLog {
    pub id: LogId,
    pub due_at: u64,
}

pub trait Journal {
    fn read(&self, id: &LogId) -> Result<Log>;
    fn append(&self, id: &LogId, version: u64, change: &Change) -> Result<bool>;
    fn names(
        &self,
        session_id: &str,
        tag: Option<&str>,
        after: &str,
        limit: u32,
    ) -> Result<Vec<String>>;
    fn due(&self, limit: u32) -> Result<Vec<DueLog>>;
}

/// One part of a blob, being written.
pub trait Part {
    fn write(&mut self, bytes: &[u8]) -> Result<()>;

    /// Returns the receipt.
    fn finish(self: Box<Self>) -> Result<String>;
}

pub trait BlobStore {
    fn new_ref(&self, owner: &Owner) -> Result<String>;
    fn open(&self, owner: &Owner, blob_ref: &str) -> Result<Box<dyn Source>>;
    fn create(&self, owner: &Owner, blob_ref: &str, length: Option<u64>) -> Result<Box<dyn Sink>>;
    fn release(&self, owner: &Owner, blob_refs: &[String]) -> Result<()>;
    fn begin_parts(&self, owner: &Owner, blob_ref: &str) -> Result<String>;
    fn create_part(
        &self,
        owner: &Owner,
        blob_ref: &str,
        token: &str,
        number: u32,
        length: u64,
    ) -> Result<Box<dyn Part>>;
    fn complete_parts(
        &self,
        owner: &Owner,
        blob_ref: &str,
        token: &str,
        receipts: &[String],
    ) -> Result<()>;
    fn abort_parts(&self, owner: &Owner, blob_ref: &str, token: &str) -> Result<()>;
}

/// The right to work on one upload, until it is dropped.
pub type Run = Box<dyn Any>;

pub trait Control {
    fn now(&self) -> u64;
    fn random(&self, length: u32) -> Vec<u8>;
    fn settings(&self) -> Properties;
    fn wake(&self, session_id: &str, at: u64) -> Result<()>;
    fn begin_run(&self, owner: &Owner, alone: bool) -> Result<Option<Run>>;
    fn stop_run(&self, owner: &Owner);
    fn run_progress(&self, owner: &Owner) -> Option<Progress>;
    fn sleep(&self, milliseconds: u32);
}

pub trait Monitor {
    fn report(&self, progress: &Progress) -> Result<()>;
}

/// A stream of unknown length.
pub trait Body {
    /// Between 1 and `max` bytes, or none at the end.
    fn next(&self, max: u32) -> Result<Vec<u8>>;

    /// How much to ask for at a time. A call holds a few such chunks while it waits for a sender,
    /// and many may wait at once.
    fn chunk_bytes(&self) -> u32 {
        32 << 10
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Description {
    pub name: String,
    pub mime_types: Vec<String>,
    /// Empty means all.
    pub roles: Vec<String>,
}

pub trait Preprocessor {
    fn describe(&self) -> Description;
    fn process(
        &self,
        source: &dyn Source,
        mime_type: &str,
        context: &Context,
        folder: &dyn Folder,
    ) -> Result<Outcome>;
}

pub trait Preprocessors {
    /// In the order in which they are asked.
    fn list(&self) -> Vec<Box<dyn Preprocessor>>;

    /// `extra-formats.read`. Without it, such a file stays an asset.
    fn read_extra(
        &self,
        _source: &dyn Source,
        _mime_type: &str,
        _context: &Context,
        _folder: &dyn Folder,
    ) -> Option<Result<Outcome>> {
        None
    }
}

pub enum Input {
    Bytes(Vec<u8>),
    Stored(Box<dyn Source>),
}

pub struct BatchJob {
    pub input: Input,
    pub mime_type: String,
    pub context: Context,
    pub folder: Box<dyn Folder>,
}

/// A file's size, and its bytes unless they are more than was asked for.
pub type Found = Result<(u64, Vec<u8>)>;
/// A job's outcome, and the files that it has not written. None if it failed.
pub type Answer = Option<(Outcome, Vec<File>)>;

pub trait Batch {
    fn read_files(&self, folder: &dyn Folder, wanted: &[(String, u32)]) -> Result<Vec<Found>>;
    fn write_files(&self, folder: &dyn Folder, files: &[File]) -> Result<()>;
    fn width(&self, preprocessor: usize) -> usize;
    fn process_all(&self, jobs: Vec<BatchJob>, room: usize) -> Result<Vec<Answer>>;
}

/// Mirrors `prepare`, `pages` and `render` in `wit/`, which states their contracts.
pub trait Prepare {
    /// Counts a PDF's pages, and says whether it is sound.
    fn inspect_pdf(&self, source: &dyn Source, options: &[(String, String)]) -> Result<PdfInfo>;

    /// Writes the chosen pages as a sound, unencrypted PDF, and returns how many they are.
    fn cut_pdf(
        &self,
        source: &dyn Source,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<u32>;

    /// Describes an image.
    fn inspect_image(&self, source: &dyn Source, options: &[(String, String)])
    -> Result<ImageInfo>;

    /// Writes an upright PNG or JPEG that fits the target, and describes it.
    fn fit_image(
        &self,
        source: &dyn Source,
        target: &ImageTarget,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<ImageInfo>;

    /// Writes the stored values of a workbook, a CSV file or JSON records.
    fn store_cells(
        &self,
        source: &dyn Source,
        mime_type: &str,
        options: &[(String, String)],
        scratch: &dyn Folder,
        sink: &mut dyn Sink,
    ) -> Result<()>;

    /// Of a PDF or an image.
    fn count_pages(&self, source: &dyn Source, options: &[(String, String)]) -> Result<u32>;

    /// Writes one page of a PDF for [`draw`](Self::draw), and returns what it lacks.
    fn cut_page(
        &self,
        source: &dyn Source,
        max_edge: u32,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<Vec<Warning>>;

    /// Writes such a page, or a drawing, as a PNG or a JPEG.
    fn draw(
        &self,
        source: &dyn Source,
        target: &ImageTarget,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<Drawing>;
}

/// `wit/sql.wit` and `wit/author.wit`.
pub trait Workbench {
    fn query(
        &self,
        statement: &str,
        tables: Vec<QueryTable>,
        options: &[(String, String)],
        scratch: &dyn Folder,
    ) -> Result<QueryAnswer>;

    fn write_document(
        &self,
        markdown: &str,
        mime_type: &str,
        pictures: Vec<Box<dyn Source>>,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<String>;

    fn write_result(
        &self,
        statement: &str,
        mime_type: &str,
        tables: Vec<QueryTable>,
        options: &[(String, String)],
        scratch: &dyn Folder,
        sink: &mut dyn Sink,
    ) -> Result<QueryAnswer>;

    fn edit_pdf(
        &self,
        pages: &[PlannedPage],
        fields: &str,
        files: Vec<Box<dyn Source>>,
        options: &[(String, String)],
        sink: Option<&mut dyn Sink>,
    ) -> Result<String>;
}
