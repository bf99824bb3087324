//! The rules of uploads: the lifecycle, `meta.json` and the attachment block.
//!
//! A [`Session`] holds the operations of `wit/uploads.wit`. All that must be trusted lives in the
//! journal; the workspace, which the agent can write, only ever receives copies.

mod ids;
mod journal;
mod lifecycle;
mod session;
#[cfg(feature = "testing")]
pub mod testing;
mod view;

pub use ids::{check_id, percent_encode};
pub use lifecycle::{
    Ancestor, FileInfo, LEAST_SIZE, Lease, Memo, Parts, SESSION_CLOSING, START_FAILED, SentRequest,
    UploadPage, check_file_size, recover, renew_lease, run_due,
};
pub use session::{DOCUMENTS, IMAGES, INBOX, MODEL_COPIES, Session, UPLOADS};
pub use view::{Status, Upload, caveats};
