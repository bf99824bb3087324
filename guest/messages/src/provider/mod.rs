//! What each model takes and charges, and how each format writes it.

mod choose;
mod format;
mod pricing;
mod profile;
mod table;
mod tokens;

pub(crate) use choose::choose;
pub(crate) use format::{Envelope, FilePart, Format};
pub(crate) use pricing::Pricing;
pub(crate) use profile::Provider;
pub(crate) use tokens::TokenCounter;
