//! Small blocks that were just freed, by size. A reader frees and takes the same few sizes for every
//! page and cell, and the allocator would join and split them again each time.

use std::alloc::Layout;
use std::ptr::null_mut;

/// dlmalloc rounds the size of a block up to a multiple of this.
const STEP: usize = 8;
/// It keeps so many bytes of each block for itself.
const OVERHEAD: usize = 4;
/// One for each step, which covers blocks of up to a kilobyte.
const CLASSES: usize = 128;
/// The most that is held here, where it is of no use to blocks of other sizes.
const MAX_BYTES: usize = 512 << 10;

/// The blocks that serve a range of sizes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Class(usize);

impl Class {
    #[inline(always)]
    pub fn of(layout: Layout) -> Option<Self> {
        let class = (layout.size() + OVERHEAD - 1) / STEP;
        (class < CLASSES && layout.align() <= STEP).then_some(Self(class))
    }

    /// The size of each of its blocks, which has room for a pointer.
    #[inline(always)]
    pub fn bytes(self) -> usize {
        (self.0 + 1) * STEP - OVERHEAD
    }
}

pub struct SpareBlocks {
    /// Each block starts with the address of the next.
    lists: [*mut u8; CLASSES],
    bytes: usize,
}

impl SpareBlocks {
    pub const fn new() -> Self {
        Self { lists: [null_mut(); CLASSES], bytes: 0 }
    }

    #[inline(always)]
    pub fn take(&mut self, class: Class) -> Option<*mut u8> {
        let block = Some(self.lists[class.0]).filter(|block| !block.is_null())?;
        // SAFETY: `keep` wrote the address, and nobody has had the block since.
        self.lists[class.0] = unsafe { block.cast::<*mut u8>().read() };
        self.bytes -= class.bytes();
        Some(block)
    }

    /// Tells whether there was room.
    ///
    /// # Safety
    /// The block is of this class, and is no longer used.
    #[inline(always)]
    pub unsafe fn keep(&mut self, block: *mut u8, class: Class) -> bool {
        let has_room = self.bytes < MAX_BYTES;
        if has_room {
            unsafe { block.cast::<*mut u8>().write(self.lists[class.0]) };
            self.lists[class.0] = block;
            self.bytes += class.bytes();
        }
        has_room
    }

    /// Hands over every block, with its size.
    pub fn release(&mut self, mut free: impl FnMut(*mut u8, usize)) {
        for class in (0..CLASSES).map(Class) {
            while let Some(block) = self.take(class) {
                free(block, class.bytes());
            }
        }
    }
}
