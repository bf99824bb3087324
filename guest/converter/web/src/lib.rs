//! Web pages, and the notebooks that hold pieces of them.

pub mod html;
pub mod notebook;
pub mod picture;
