//! Files in a session: how they are stored, found again, checked and made fit for a model.

mod memo;
mod rendition;
mod store;
mod stored;
mod subject;
mod workspace;

pub(crate) use memo::Memo;
pub(crate) use rendition::{Facts, Rendition};
pub(crate) use store::{fingerprint, store, store_payload};
pub(crate) use stored::{StoredFile, verify};
pub(crate) use subject::{Address, Origin, Subject, Text};
pub(crate) use workspace::{INBOX, Inbox};
