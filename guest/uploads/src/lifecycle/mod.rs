//! The operations on uploads and sessions.

mod answers;
mod blobs;
mod documents;
mod erase;
mod file;
mod fork;
mod gate;
mod intake;
mod lease;
mod parts;
mod query;
mod roj;
mod run;
mod schedule;

pub use documents::Fingerprint;
pub use file::FileInfo;
pub use gate::SESSION_CLOSING;
pub use intake::START_FAILED;
pub use lease::Lease;
pub use parts::Parts;
pub use query::UploadPage;
pub use schedule::{recover, run_due};
