//! What SQLite's archive expects of the program around it.

use rusqlite::ffi;
use std::alloc::{self, Layout};
use std::ffi::{c_int, c_void};

// The little of the C library that comes with the archive.
#[link(name = "wasmuslibc")]
unsafe extern "C" {}

/// A block's size stands in so many bytes before it, which keeps the block aligned too.
const HEADER_BYTES: usize = 8;

fn layout(size: usize) -> Layout {
    Layout::from_size_align(size.saturating_add(HEADER_BYTES), HEADER_BYTES)
        .expect("SQLite asks for less than 2 GiB")
}

/// # Safety
/// `start` is null, or has the layout for `size`.
unsafe fn hand_out(start: *mut u8, size: usize) -> *mut u8 {
    if start.is_null() {
        return start;
    }
    unsafe {
        start.cast::<usize>().write(size);
        start.add(HEADER_BYTES)
    }
}

/// # Safety
/// `block` came from [`hand_out`].
unsafe fn take_back(block: *mut u8) -> (*mut u8, Layout) {
    let start = unsafe { block.sub(HEADER_BYTES) };
    (start, layout(unsafe { start.cast::<usize>().read() }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rust_sqlite_wasm_malloc(size: usize) -> *mut u8 {
    unsafe { hand_out(alloc::alloc(layout(size)), size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn rust_sqlite_wasm_free(block: *mut u8) {
    if !block.is_null() {
        unsafe {
            let (start, layout) = take_back(block);
            alloc::dealloc(start, layout);
        }
    }
}

/// SQLite never passes null.
#[unsafe(no_mangle)]
unsafe extern "C" fn rust_sqlite_wasm_realloc(block: *mut u8, size: usize) -> *mut u8 {
    unsafe {
        let (start, old) = take_back(block);
        hand_out(alloc::realloc(start, old, layout(size).size()), size)
    }
}

/// There is no time zone, so `localtime` is an error.
#[unsafe(no_mangle)]
extern "C" fn rust_sqlite_wasm_localtime(_: *const c_void) -> *const c_void {
    std::ptr::null()
}

#[unsafe(no_mangle)]
extern "C" fn sqlite3_os_init() -> c_int {
    crate::vfs::register()
}

#[unsafe(no_mangle)]
extern "C" fn sqlite3_os_end() -> c_int {
    ffi::SQLITE_OK
}
