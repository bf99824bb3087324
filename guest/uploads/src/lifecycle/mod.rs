//! The operations on uploads and sessions.

mod answers;
mod atomic;
mod blobs;
mod checkpoint;
mod derived;
mod erase;
mod expiry;
mod file;
mod fork;
mod gate;
mod intake;
mod lease;
mod life;
mod memo;
mod migrate;
mod parts;
mod process;
mod query;
mod queue;
mod quota;
mod retry;
mod roj;
mod run;
mod schedule;
mod snapshot;

pub(crate) use atomic::Footprint;
pub use atomic::OVERTAKEN;
pub use file::{FileInfo, check_file_size};
pub use gate::SESSION_CLOSING;
pub use intake::{LEAST_SIZE, START_FAILED};
pub use lease::Lease;
pub use memo::Memo;
pub use parts::Parts;
pub use query::UploadPage;
pub use schedule::{recover, run_due};
