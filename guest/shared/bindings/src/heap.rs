//! The allocator: dlmalloc, as in the standard library, except that it uses the memory that the
//! module already has before it grows that. A wasm memory can never shrink. This way a host can
//! hand a used one to a new call or to another component, and it stays as small as the largest of
//! them needs.

use crate::monitor;
use crate::spare_blocks::{Class, SpareBlocks};
use core::arch::wasm32::{memory_grow, memory_size};
use dlmalloc::{Allocator, Dlmalloc};
use satchel_io::Code;
use std::alloc::{GlobalAlloc, Layout};
use std::cell::UnsafeCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const PAGE_BYTES: usize = 1 << 16;
/// Before a block this large is allocated, the spare blocks are freed, since they may split the
/// free memory into pieces that are too small for it.
const LARGE_BYTES: usize = 256 << 10;

unsafe extern "C" {
    /// The linker puts it after the stack and the statics.
    static __heap_base: u8;
}

static HEAP_BYTES: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static HEAP: Heap = Heap(UnsafeCell::new(Blocks {
    all: Dlmalloc::new_with_allocator(Pages),
    spare: SpareBlocks::new(),
}));

/// No byte from this address on is in use. For a host that sets a waiting call's memory aside.
#[unsafe(no_mangle)]
extern "C" fn satchel_heap_end() -> usize {
    (&raw const __heap_base) as usize + HEAP_BYTES.load(Relaxed)
}

/// The lowest address in use: the stack lies first in the memory, and grows downwards.
#[unsafe(no_mangle)]
extern "C" fn satchel_stack_end() -> usize {
    let local = 0_u8;
    std::hint::black_box(&raw const local) as usize
}

struct Pages;

// SAFETY: each range that is handed out lies in the memory, and after all earlier ones.
unsafe impl Allocator for Pages {
    fn alloc(&self, size: usize) -> (*mut u8, usize, u32) {
        let start = satchel_heap_end();
        let fits = start.checked_add(size).is_some_and(|end| {
            let missing = end.div_ceil(PAGE_BYTES).saturating_sub(memory_size(0));
            missing == 0 || memory_grow(0, missing) != usize::MAX
        });
        if !fits {
            return (std::ptr::null_mut(), 0, 0);
        }
        HEAP_BYTES.fetch_add(size, Relaxed);
        (start as *mut u8, size, 0)
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        std::ptr::null_mut()
    }

    fn free_part(&self, _: *mut u8, _: usize, _: usize) -> bool {
        false
    }

    fn free(&self, _: *mut u8, _: usize) -> bool {
        false
    }

    fn can_release_part(&self, _: u32) -> bool {
        false
    }

    fn allocates_zeros(&self) -> bool {
        false
    }

    fn page_size(&self) -> usize {
        PAGE_BYTES
    }
}

struct Blocks {
    all: Dlmalloc<Pages>,
    spare: SpareBlocks,
}

impl Blocks {
    /// The allocator, ready to be asked for this size.
    fn for_size(&mut self, size: usize) -> &mut Dlmalloc<Pages> {
        if size >= LARGE_BYTES {
            // SAFETY: each came from the allocator with this size.
            self.spare.release(|block, size| unsafe { self.all.free(block, size, 1) });
        }
        &mut self.all
    }

    #[inline(never)]
    unsafe fn allocate(&mut self, size: usize, align: usize) -> *mut u8 {
        checked(unsafe { self.for_size(size).malloc(size, align) })
    }

    #[inline(never)]
    unsafe fn free(&mut self, memory: *mut u8, size: usize, align: usize) {
        unsafe { self.all.free(memory, size, align) }
    }
}

struct Heap(UnsafeCell<Blocks>);

// SAFETY: a component has one thread.
unsafe impl Sync for Heap {}

/// Tells the host if an allocation has failed, since that traps without running the panic hook.
#[inline]
fn checked(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        let message = "The file needs more memory than allowed.";
        monitor::last_words(Code::LimitExceeded.as_str(), message);
    }
    memory
}

/// What is asked of the allocator, so that a small block can serve its whole class.
#[inline(always)]
fn block_bytes(layout: Layout) -> usize {
    Class::of(layout).map_or(layout.size(), Class::bytes)
}

// SAFETY: each block comes from dlmalloc and goes back with the same size. The heap is never entered
// twice, since reporting allocates nothing.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (blocks, size) = (unsafe { &mut *self.0.get() }, block_bytes(layout));
        let spare = Class::of(layout).and_then(|class| blocks.spare.take(class));
        spare.unwrap_or_else(|| unsafe { blocks.allocate(size, layout.align()) })
    }

    #[inline(never)]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let grown = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        match (Class::of(layout), Class::of(grown)) {
            (Some(old), Some(new)) if old == new => memory,
            (None, None) => {
                let all = unsafe { &mut *self.0.get() }.for_size(size);
                checked(unsafe { all.realloc(memory, layout.size(), layout.align(), size) })
            }
            _ => unsafe {
                let moved = self.alloc(grown);
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(memory, size.min(layout.size()));
                    self.dealloc(memory, layout);
                }
                moved
            },
        }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        let blocks = unsafe { &mut *self.0.get() };
        if !Class::of(layout).is_some_and(|class| unsafe { blocks.spare.keep(memory, class) }) {
            unsafe { blocks.free(memory, block_bytes(layout), layout.align()) }
        }
    }
}
