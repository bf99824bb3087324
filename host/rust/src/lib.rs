//! File handling for AI agents: takes uploads, turns them into Markdown and artifacts, survives
//! restarts, and hands files to models within their limits.
//!
//! The rules and the parsers are WebAssembly components, which this crate embeds and runs
//! under wasmtime. A file is parsed in an instance of its own, with a memory cap and a deadline.
//! Calls block; from async code, make them on a blocking thread.
//!
//! # Convert a file
//!
//! ```
//! use satchel::{Options, UploadSource};
//!
//! let file = UploadSource::from_bytes("city;people\nOslo;717710\n");
//! let converted = satchel::convert(file, "cities.csv", &Options::new())?;
//! assert!(converted.markdown.contains("| Oslo | 717710 |"));
//! # Ok::<(), satchel::Error>(())
//! ```
//!
//! # Keep uploads
//!
//! ```
//! use satchel::{FileInfo, Options, Satchel, Status};
//!
//! # let data = tempfile::tempdir()?;
//! let satchel = Satchel::builder().data_folder(&data)?.build()?;
//! let worker = satchel.start_worker()?;
//!
//! let uploads = satchel.session("s1").uploads();
//! let upload = uploads.add(FileInfo::new("notes.txt"), &b"Buy milk."[..], &Options::new())?;
//! let upload = uploads.process(&upload.id)?;
//! assert_eq!(upload.status, Status::Ready);
//! assert!(uploads.attachment_block(&[&upload.id])?.contains("Buy milk."));
//!
//! worker.drain();
//! # Ok::<(), satchel::Error>(())
//! ```

#![deny(missing_docs)]

mod blocks;
mod builder;
mod clock;
mod contract;
mod convert;
mod error;
mod leases;
mod making;
mod messages;
mod names;
// A link to the crate of the guest, as `wit` is one, so that the package needs no other of ours.
#[path = "networks/lib.rs"]
mod networks;
mod ocr;
mod options;
mod outcome;
mod pictures;
mod preprocessor;
mod routes;
mod runs;
mod runtime;
mod satchel;
mod session;
mod source;
pub mod stores;
mod upload;
mod uploads;
mod worker;

pub use blocks::{Block, Blocks, Chunk, Items, Location, PageBox};
pub use builder::Builder;
pub use convert::{Conversion, Converted, Stats, convert};
pub use error::{Error, Result};
pub use making::MadeFile;
pub use messages::{Documents, FileReport, Ingested, InlinedRun, Resolved};
pub use messages::{ToolDefinition, ToolResult, Tools, Turn};
pub use names::{Capability, Code, Delivery, Format, Provider, Role, Status};
pub use ocr::{OcrModels, ocr};
pub use options::Options;
pub use outcome::{Artifact, Outcome};
pub use pictures::Picture;
pub use preprocessor::{Description, Job, Preprocessor, builtins, load_preprocessors};
pub use routes::{Access, Content, Request, Response};
pub use runtime::exports::tools::SentFile;
pub use runtime::exports::transfer::{Dropped, TurnFile, TurnImage};
pub use runtime::exports::uploads::Parts;
pub use runtime::leave_stuck_conversions_behind;
pub use runtime::wit::types::{Insertion, Progress, Warning};
pub use satchel::Satchel;
pub use session::Session;
pub use source::{Source, UploadSource};
pub use upload::{FileInfo, Upload, UploadPage};
pub use uploads::Uploads;
pub use worker::{Load, Worker};

/// Runs the samples of the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Manual;
