//! What all guest code stands on: errors, storage traits, limits and the types that pass
//! between the pipeline and a preprocessor.

mod base64_decoder;
mod budget;
mod cache;
mod context;
mod declared;
mod editing;
mod error;
pub mod flag;
mod gather;
pub mod limits;
pub mod memory;
mod meter;
pub mod names;
mod options;
mod outcome;
pub mod pack;
mod pages;
mod place;
mod prepare;
mod query;
mod region;
pub mod role;
pub mod setting;
mod size;
mod storage;
pub mod warning;

pub use base64_decoder::Base64Decoder;
pub use budget::{Budget, Progress};
pub use cache::{BlockCache, SourceReader};
pub use context::Context;
pub use declared::{Declared, Group};
pub use editing::{BOOKMARKS_KEY, LABEL_KEY, PlannedPage};
pub use error::{Code, Error, Result};
pub use gather::gather;
pub use limits::Limits;
pub use meter::{Meter, Metered, piece_too_long};
pub use options::{Chooser, HiddenText, Options, Properties, Revisions, property};
pub use outcome::{Artifact, Insertion, NEEDS_OCR_ENDING, OCR_NAME, Outcome, Spent, Warning};
pub use pages::PageSet;
pub use place::Place;
pub use prepare::{Drawing, ImageInfo, ImageTarget, PdfInfo};
pub use query::{QueryAnswer, QueryTable};
pub use region::Region;
pub use size::{abridged, size_label};
pub use storage::{
    Entry, File, Folder, SMALL_FILE_BYTES, Sink, SinkWriter, Source, TRANSFER_BYTES, copy,
    read_all, read_if_small,
};
