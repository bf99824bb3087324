//! What each model takes and charges, and how each format writes it.

mod choose;
mod format;
mod pricing;
mod profile;
mod table;
mod tokens;

pub use choose::choose;
pub use format::{FilePart, Format};
pub use pricing::Pricing;
pub use profile::Provider;
pub use tokens::TokenCounter;
