//! Files in a session: how they are stored, found again, checked and made fit for a model.

mod inbox;
mod rendition;
mod scratch;
mod store;
mod stored;
mod subject;

pub(crate) use inbox::Inbox;
pub(crate) use rendition::{Facts, Rendition};
pub(crate) use store::{fingerprint, store, store_payload};
pub(crate) use stored::{StoredFile, verify};
pub(crate) use subject::{Address, Origin, Subject, Text};
