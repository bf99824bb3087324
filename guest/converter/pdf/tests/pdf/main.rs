//! The PDF engine on generated files.

mod annotations;
mod build;
mod content;
mod cut;
mod encryption;
mod files;
mod fonts;
mod hidden;
mod images;
mod limits;
mod mutation;
