//! What converts files: one at a time, or many in a batch.

use satchel_io::{Context, File, Folder, Outcome, Result, Source};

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

/// `wit/batch.wit`: many small files in one call, since on a distant store each call is a request.
pub trait Batch {
    fn read_files(&self, folder: &dyn Folder, wanted: &[(String, u32)]) -> Result<Vec<Found>>;
    fn write_files(&self, folder: &dyn Folder, files: &[File]) -> Result<()>;
    /// How many files of a batch this preprocessor converts at a time; 0 if it takes no batch.
    fn width(&self, preprocessor: usize) -> usize;
    fn process_all(&self, jobs: Vec<BatchJob>, room: usize) -> Result<Vec<Answer>>;
}
