//! SQLite, with files that its caller provides, a clock that stands still, and bounded memory.

#[cfg(target_arch = "wasm32")]
mod libc;
mod vfs;

use rusqlite::{Connection, OpenFlags, ffi};
use satchel_io::{Error, Result};
use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::sync::Once;

/// Past this much memory, SQLite frees cached pages before it takes more.
const SOFT_HEAP_BYTES: i64 = 20 << 20;
/// Past this, a statement fails.
const HARD_HEAP_BYTES: i64 = 36 << 20;

/// A file that SQLite has opened.
pub trait File {
    fn size(&self) -> u64;
    /// What lies past the end reads as zeros.
    fn read(&mut self, offset: u64, out: &mut [u8]) -> Result<()>;
    fn write(&mut self, offset: u64, bytes: &[u8]) -> Result<()>;
    fn truncate(&mut self, size: u64);
}

/// Makes each file that SQLite asks for, whatever its name.
pub type Opener = fn() -> Box<dyn File>;

thread_local! {
    /// What SQLite takes for the time, since 1970.
    pub static NOW_MS: Cell<u64> = const { Cell::new(0) };
    static OPENER: Cell<Option<Opener>> = const { Cell::new(None) };
    /// SQLite passes on only a code for what failed in a callback, so the cause waits here.
    static FAILURE: RefCell<Option<Error>> = const { RefCell::new(None) };
}

pub fn note_failure(error: Error) {
    FAILURE.with_borrow_mut(|failure| _ = failure.get_or_insert(error));
}

/// The first that was noted since this was last called.
pub fn take_failure() -> Option<Error> {
    FAILURE.take()
}

/// A thread has one connection at a time.
pub fn connect(name: &CStr, flags: OpenFlags, opener: Opener) -> rusqlite::Result<Connection> {
    static SETUP: Once = Once::new();
    SETUP.call_once(|| {
        // SAFETY: these take only numbers, and a name.
        unsafe {
            if ffi::sqlite3_vfs_find(vfs::NAME.as_ptr()).is_null() {
                vfs::register();
            }
            // The limits are the process's, which natively runs many queries at once.
            if cfg!(target_arch = "wasm32") {
                ffi::sqlite3_hard_heap_limit64(HARD_HEAP_BYTES);
                ffi::sqlite3_soft_heap_limit64(SOFT_HEAP_BYTES);
            }
        }
    });
    OPENER.set(Some(opener));
    let mut handle = std::ptr::null_mut();
    // Natively, SQLite may be built for threads. In wasm it is not, which rusqlite's own call refuses.
    // SAFETY: the connection owns the handle, which SQLite gives even if it fails.
    unsafe {
        ffi::sqlite3_open_v2(name.as_ptr(), &mut handle, flags.bits(), vfs::NAME.as_ptr());
        Connection::from_handle_owned(handle)
    }
}
