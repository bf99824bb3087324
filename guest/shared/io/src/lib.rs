//! What all guest code stands on: errors, storage traits, limits and the types that pass
//! between the pipeline and a preprocessor.

mod budget;
mod cache;
mod error;
pub mod limits;
pub mod memory;
mod meter;
pub mod names;
mod options;
mod outcome;
mod pages;
mod prepare;
mod storage;

pub use budget::{Budget, Progress};
pub use cache::{BlockCache, SourceReader};
pub use error::{Code, Error, Result};
pub use limits::Limits;
pub use meter::{Meter, Metered, piece_too_long};
pub use options::{Context, Options, Properties, property};
pub use outcome::{Artifact, Insertion, Outcome, Spent, Warning, flag, role};
pub use pages::PageSet;
pub use prepare::{ImageInfo, ImageTarget, PdfInfo};
pub use storage::{Entry, Folder, Sink, SinkWriter, Source, TRANSFER_BYTES, copy, read_all};
