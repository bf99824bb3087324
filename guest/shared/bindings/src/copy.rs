//! Copies bytes. An engine runs `memory.copy` by a call out of the module, which costs more than
//! copying a word or a table's cell does. So the build replaces each `memory.copy` whose length is
//! not a constant by a call of this.

use core::arch::wasm32::v128;
use std::ptr::copy;

/// Copies as pieces of one type, which may overlap. All are read before the first is written.
#[inline(always)]
unsafe fn copy_pieces<T: Copy, const N: usize>(to: *mut u8, from: *const u8, offsets: [usize; N]) {
    let pieces = offsets.map(|at| unsafe { from.add(at).cast::<T>().read_unaligned() });
    for (at, piece) in offsets.into_iter().zip(pieces) {
        unsafe { to.add(at).cast::<T>().write_unaligned(piece) };
    }
}

/// # Safety
/// As for [`copy`].
#[unsafe(no_mangle)]
unsafe extern "C" fn satchel_copy(to: *mut u8, from: *const u8, length: usize) {
    unsafe {
        match length {
            0 => {}
            1..4 => copy_pieces::<u8, _>(to, from, [0, length / 2, length - 1]),
            4..16 => {
                let step = length / 8 * 4;
                copy_pieces::<u32, _>(to, from, [0, step, length - 4 - step, length - 4]);
            }
            16..=64 => {
                let step = usize::from(length > 32) * 16;
                copy_pieces::<v128, _>(to, from, [0, step, length - 16 - step, length - 16]);
            }
            _ => copy(from, to, length),
        }
    }
}
