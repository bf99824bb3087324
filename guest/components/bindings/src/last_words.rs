//! Tells the host why the guest is about to trap, since a trap itself carries no reason.

use crate::monitor;
use satchel_io::Code;
use std::sync::Once;

/// Every export calls this first: a component has no start-up code of its own.
pub fn report_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        std::panic::set_hook(Box::new(|panic| {
            let cause = panic.payload_as_str().unwrap_or("no reason given");
            let place = panic.location().map(|at| format!(" at {at}")).unwrap_or_default();
            monitor::last_words(Code::Crashed.as_str(), &format!("Panic{place}: {cause}."));
        }));
    });
}

#[cfg(target_arch = "wasm32")]
mod allocator {
    use super::{Code, monitor};
    use std::alloc::{GlobalAlloc, Layout, System};

    /// A failed allocation skips the panic hook.
    struct Reporting;

    #[global_allocator]
    static ALLOCATOR: Reporting = Reporting;

    #[inline]
    fn checked(memory: *mut u8) -> *mut u8 {
        if memory.is_null() {
            let message = "The file needs more memory than allowed.";
            monitor::last_words(Code::LimitExceeded.as_str(), message);
        }
        memory
    }

    // SAFETY: each call goes to the system allocator unchanged, and reporting allocates nothing.
    unsafe impl GlobalAlloc for Reporting {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            checked(unsafe { System.alloc(layout) })
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            checked(unsafe { System.alloc_zeroed(layout) })
        }

        unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            checked(unsafe { System.realloc(memory, layout, size) })
        }

        unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
            unsafe { System.dealloc(memory, layout) }
        }
    }
}
