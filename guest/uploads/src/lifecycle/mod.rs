//! The operations on uploads and sessions.

mod answers;
mod blobs;
mod derived;
mod erase;
mod file;
mod fork;
mod gate;
mod intake;
mod lease;
mod memo;
mod parts;
mod query;
mod roj;
mod run;
mod schedule;
mod snapshot;

pub use file::{FileInfo, check_file_size};
pub use gate::SESSION_CLOSING;
pub use intake::START_FAILED;
pub use lease::Lease;
pub use memo::Memo;
pub use parts::Parts;
pub use query::UploadPage;
pub use schedule::{recover, run_due};
