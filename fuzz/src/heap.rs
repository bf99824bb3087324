//! Makes too much memory a finding. libFuzzer sees allocations only through a sanitizer.

use std::alloc::{GlobalAlloc, Layout, System};
use std::{backtrace::Backtrace, cell::Cell, process::abort};

/// Half of an isolate.
const MAX_BYTES: usize = 64 << 20;

thread_local! {
    static HELD: Cell<usize> = const { Cell::new(0) };
    static CEILING: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Aborts if `read` ever holds more than [`MAX_BYTES`].
pub fn bounded(read: impl FnOnce()) {
    CEILING.set(HELD.get() + MAX_BYTES);
    read();
    CEILING.set(usize::MAX);
}

fn resize(old: usize, new: usize) {
    HELD.set(HELD.get().saturating_sub(old).saturating_add(new));
    if HELD.get() > CEILING.get() {
        // The backtrace takes memory too.
        CEILING.set(usize::MAX);
        eprintln!("Out of memory for {new} bytes:\n{}", Backtrace::force_capture());
        abort();
    }
}

struct Bounded;

// SAFETY: every call is passed on to the system's allocator unchanged, and none unwinds.
unsafe impl GlobalAlloc for Bounded {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        resize(0, layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        resize(layout.size(), size);
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        resize(layout.size(), 0);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Bounded = Bounded;
