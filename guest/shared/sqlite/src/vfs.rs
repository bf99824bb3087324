//! SQLite's view of the world: the caller's files and clock, and nothing else.

use crate::{File, NOW_MS, OPENER, note_failure};
use rusqlite::ffi::{self, SQLITE_OK, sqlite3_file, sqlite3_vfs};
use satchel_io::Result;
use std::ffi::{CStr, c_char, c_int, c_void};

pub const NAME: &CStr = c"satchel";
/// The Julian day of 1970, in milliseconds.
const EPOCH_MS: i64 = 210_866_760_000_000;

#[repr(C)]
struct Handle {
    base: sqlite3_file,
    file: *mut dyn File,
}

static METHODS: ffi::sqlite3_io_methods = ffi::sqlite3_io_methods {
    iVersion: 1,
    xClose: Some(close),
    xRead: Some(read),
    xWrite: Some(write),
    xTruncate: Some(truncate),
    xSync: Some(do_nothing),
    xFileSize: Some(size),
    xLock: Some(do_nothing),
    xUnlock: Some(do_nothing),
    xFileControl: Some(control),
    xSectorSize: Some(unspecified),
    xDeviceCharacteristics: Some(unspecified),
    // SAFETY: the others are optional functions.
    ..unsafe { std::mem::zeroed() }
};

pub fn register() -> c_int {
    let vfs = sqlite3_vfs {
        iVersion: 2,
        szOsFile: size_of::<Handle>() as c_int,
        mxPathname: 64,
        zName: NAME.as_ptr(),
        xOpen: Some(open),
        xFullPathname: Some(full_name),
        xAccess: Some(exists),
        xRandomness: Some(seed),
        xCurrentTimeInt64: Some(now),
        // SAFETY: the others are optional, or called only for a named file that is written.
        ..unsafe { std::mem::zeroed() }
    };
    // SAFETY: it lives as long as the program.
    unsafe { ffi::sqlite3_vfs_register(Box::leak(Box::new(vfs)), 0) }
}

// SAFETY, for all below: SQLite passes a handle of `szOsFile` bytes, which `open` has filled and
// `close` has not yet seen, and buffers of the stated length.

unsafe fn file_of<'a>(handle: *mut sqlite3_file) -> &'a mut (dyn File + 'static) {
    unsafe { &mut *(*handle.cast::<Handle>()).file }
}

fn code_of(outcome: Result<()>) -> c_int {
    match outcome {
        Ok(()) => SQLITE_OK,
        Err(error) => {
            note_failure(error);
            ffi::SQLITE_IOERR
        }
    }
}

unsafe extern "C" fn open(
    _: *mut sqlite3_vfs,
    _: *const c_char,
    handle: *mut sqlite3_file,
    flags: c_int,
    out_flags: *mut c_int,
) -> c_int {
    let Some(opener) = OPENER.get() else { return ffi::SQLITE_CANTOPEN };
    let (base, file) = (sqlite3_file { pMethods: &METHODS }, Box::into_raw(opener()));
    unsafe {
        handle.cast::<Handle>().write(Handle { base, file });
        if let Some(out) = out_flags.as_mut() {
            *out = flags;
        }
    }
    SQLITE_OK
}

/// All files have one name, which is of no use.
unsafe extern "C" fn full_name(
    _: *mut sqlite3_vfs,
    _: *const c_char,
    _: c_int,
    out: *mut c_char,
) -> c_int {
    unsafe { out.copy_from(NAME.as_ptr(), NAME.count_bytes() + 1) };
    SQLITE_OK
}

/// No database has a journal beside it.
unsafe extern "C" fn exists(
    _: *mut sqlite3_vfs,
    _: *const c_char,
    _: c_int,
    out: *mut c_int,
) -> c_int {
    unsafe { *out = 0 };
    SQLITE_OK
}

unsafe extern "C" fn close(handle: *mut sqlite3_file) -> c_int {
    drop(unsafe { Box::from_raw(file_of(handle)) });
    SQLITE_OK
}

unsafe extern "C" fn read(
    handle: *mut sqlite3_file,
    out: *mut c_void,
    length: c_int,
    at: i64,
) -> c_int {
    let (file, out) =
        unsafe { (file_of(handle), std::slice::from_raw_parts_mut(out.cast(), length as usize)) };
    match code_of(file.read(at as u64, out)) {
        SQLITE_OK if at as u64 + length as u64 > file.size() => ffi::SQLITE_IOERR_SHORT_READ,
        code => code,
    }
}

unsafe extern "C" fn write(
    handle: *mut sqlite3_file,
    bytes: *const c_void,
    length: c_int,
    at: i64,
) -> c_int {
    let (file, bytes) =
        unsafe { (file_of(handle), std::slice::from_raw_parts(bytes.cast(), length as usize)) };
    code_of(file.write(at as u64, bytes))
}

unsafe extern "C" fn truncate(handle: *mut sqlite3_file, size: i64) -> c_int {
    unsafe { file_of(handle) }.truncate(size as u64);
    SQLITE_OK
}

unsafe extern "C" fn size(handle: *mut sqlite3_file, out: *mut i64) -> c_int {
    unsafe { *out = file_of(handle).size() as i64 };
    SQLITE_OK
}

extern "C" fn do_nothing(_: *mut sqlite3_file, _: c_int) -> c_int {
    SQLITE_OK
}

extern "C" fn control(_: *mut sqlite3_file, _: c_int, _: *mut c_void) -> c_int {
    ffi::SQLITE_NOTFOUND
}

extern "C" fn unspecified(_: *mut sqlite3_file) -> c_int {
    0
}

/// Only `random()` draws on it.
unsafe extern "C" fn seed(_: *mut sqlite3_vfs, length: c_int, out: *mut c_char) -> c_int {
    let out = unsafe { std::slice::from_raw_parts_mut(out.cast::<u8>(), length as usize) };
    let time = NOW_MS.get().to_le_bytes();
    out.iter_mut().zip(time.iter().cycle()).for_each(|(to, from)| *to = *from);
    length
}

unsafe extern "C" fn now(_: *mut sqlite3_vfs, out: *mut i64) -> c_int {
    unsafe { *out = EPOCH_MS.saturating_add_unsigned(NOW_MS.get()) };
    SQLITE_OK
}
