//! A few vectors side by side, of the widest kind that the machine has. Code that uses them holds
//! no closures, which would be compiled without those instructions.

use rten_simd::Isa;
use rten_simd::ops::BitOps;

/// Three, because the networks' numbers of channels are multiples of three.
pub const VECTORS: usize = 3;

pub type Vectors<I> = [<I as Isa>::F32; VECTORS];

#[inline(always)]
pub fn load<I: Isa>(isa: I, numbers: &[f32]) -> Vectors<I> {
    let ops = isa.f32();
    let (numbers, mut vectors) = (&numbers[..ops.len() * VECTORS], [ops.zero(); VECTORS]);
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = ops.load(&numbers[index * ops.len()..]);
    }
    vectors
}

#[inline(always)]
pub fn store<I: Isa>(isa: I, vectors: Vectors<I>, numbers: &mut [f32]) {
    let ops = isa.f32();
    for (index, vector) in vectors.into_iter().enumerate() {
        ops.store(vector, &mut numbers[index * ops.len()..]);
    }
}
