//! Files to the model: stored documents, and what goes into a request within a provider's limits.
//!
//! `documents` and `messages` mirror the interfaces of those names in `wit/`.

pub mod documents;
pub mod history;
pub mod messages;
pub mod pack;
pub mod reference;
