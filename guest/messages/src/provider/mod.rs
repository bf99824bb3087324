//! What each provider takes, and how each format writes it.

mod format;
mod table;
mod tokens;

pub(crate) use format::{Envelope, FilePart, Format};
pub(crate) use table::Provider;
pub(crate) use tokens::{Pricing, text_tokens};
