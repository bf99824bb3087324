//! Read-only SQL over files of cells, on SQLite.
//!
//! No table is imported. Each is a virtual table that streams its file, so that a query costs one
//! pass, and memory only for what it sorts or joins. What does not fit spills to a scratch folder.

mod answer;
mod engine;
mod functions;
#[cfg(target_arch = "wasm32")]
mod libc;
mod query;
mod scan;
mod spill;
mod vfs;

pub use query::{Query, Surroundings, TOO_MUCH_WORK};

use satchel_io::Error;
use std::cell::RefCell;

thread_local! {
    /// SQLite passes on only a code for what failed in a callback, so the cause waits here.
    static FAILURE: RefCell<Option<Error>> = const { RefCell::new(None) };
}

fn note_failure(error: Error) {
    FAILURE.with_borrow_mut(|failure| _ = failure.get_or_insert(error));
}
