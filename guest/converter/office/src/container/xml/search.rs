//! Searches eight bytes in a step. Most distances in XML are too short to repay a call to `memchr`.

const ONES: u64 = u64::from_le_bytes([1; 8]);
const LOW_BITS: u64 = 0x7f * ONES;

/// Eight bytes. Its tests give a mask with the top bit set in each byte that passes.
#[derive(Clone, Copy)]
pub struct Word(u64);

impl Word {
    /// The bytes from `at`, filled up with one that no test looks for; none at the end.
    #[inline(always)]
    pub fn at(bytes: &[u8], at: usize) -> Option<Self> {
        let rest = bytes.get(at..)?;
        match rest.first_chunk() {
            Some(word) => Some(Self(u64::from_le_bytes(*word))),
            None => Self::last(rest),
        }
    }

    #[cold]
    fn last(rest: &[u8]) -> Option<Self> {
        let word = rest.iter().rfold(u64::MAX, |word, byte| word << 8 | u64::from(*byte));
        (!rest.is_empty()).then_some(Self(word))
    }

    #[inline(always)]
    pub fn equal(self, byte: u8) -> u64 {
        Self(self.0 ^ (u64::from(byte) * ONES)).up_to(0)
    }

    /// `byte` must be ASCII.
    #[inline(always)]
    pub fn up_to(self, byte: u8) -> u64 {
        // Adding carries into a byte's top bit just if its low seven bits are above `byte`.
        !(((self.0 & LOW_BITS) + u64::from(0x7f - byte) * ONES) | self.0 | LOW_BITS)
    }
}

/// The place in its word of the first byte in a mask.
#[inline(always)]
pub fn first(mask: u64) -> usize {
    mask.trailing_zeros() as usize / 8
}

/// The position of the first byte from `at` on that passes `test`.
#[inline(always)]
pub fn find(bytes: &[u8], mut at: usize, test: impl Fn(Word) -> u64) -> Option<usize> {
    loop {
        match test(Word::at(bytes, at)?) {
            0 => at += size_of::<Word>(),
            mask => return Some(at + first(mask)),
        }
    }
}
