//! Files in a session: how they are stored, found again, checked and made fit for a model.

mod address;
mod inbox;
mod rendition;
mod scratch;
mod store;
mod stored;
mod subject;
mod text;

pub(crate) use address::Address;
pub(crate) use inbox::Inbox;
pub(crate) use rendition::{Facts, Fidelity, Rendition};
pub(crate) use store::{fingerprint, store, store_payload};
pub(crate) use stored::{StoredFile, verify};
pub(crate) use subject::{Origin, Subject};
pub(crate) use text::{Text, caveat_line, clause};
