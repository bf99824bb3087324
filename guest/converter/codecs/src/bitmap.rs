//! Black and white pictures, and the fax coding of them.

pub use hayro_ccitt::EncodingMode;

/// Packed rows in which a set bit is white.
pub struct Bitmap {
    pub bytes: Vec<u8>,
    pub width: usize,
    /// The rows that have been decoded.
    pub rows: usize,
}

/// How a fax is coded.
pub struct Fax {
    pub mode: EncodingMode,
    pub has_end_of_block: bool,
    pub has_ends_of_line: bool,
    pub has_aligned_rows: bool,
}

impl Bitmap {
    pub fn white(width: usize, height: usize) -> Self {
        Self { bytes: vec![u8::MAX; width.div_ceil(8) * height], width, rows: 0 }
    }

    pub fn height(&self) -> usize {
        self.bytes.len() / self.width.div_ceil(8)
    }

    pub fn invert(&mut self) {
        self.bytes.iter_mut().for_each(|byte| *byte = !*byte);
    }

    /// In the row that is being decoded.
    fn blacken(&mut self, from: usize, to: usize) {
        let Some(row) = self.bytes.chunks_exact_mut(self.width.div_ceil(8)).nth(self.rows) else {
            return;
        };
        let (mut x, to) = (from, to.min(self.width));
        while x < to {
            let count = (8 - x % 8).min(to - x);
            row[x / 8] &= !(u8::MAX << (8 - count) >> (x % 8));
            x += count;
        }
    }

    /// The rows before any damage are kept.
    pub fn decode_fax(&mut self, bytes: &[u8], fax: Fax) {
        let settings = hayro_ccitt::DecodeSettings {
            columns: self.width as u32,
            rows: self.height() as u32,
            end_of_block: fax.has_end_of_block,
            end_of_line: fax.has_ends_of_line,
            rows_are_byte_aligned: fax.has_aligned_rows,
            encoding: fax.mode,
            strict: false,
            cancel: None,
        };
        _ = hayro_ccitt::decode(bytes, self, &settings);
    }
}

impl hayro_ccitt::Decoder for Bitmap {
    fn push_row(&mut self, changes: &[u32]) {
        for span in changes.chunks(2) {
            self.blacken(span[0] as usize, span.get(1).map_or(self.width, |end| *end as usize));
        }
        self.rows += 1;
    }
}

/// Gives each sample of 1, 2 or 4 bits a byte: an index as it is, and any other stretched to the
/// full range.
pub fn unpack(packed: &[u8], bits: usize, is_index: bool, out: &mut Vec<u8>) {
    let most = u8::MAX >> (8 - bits);
    let stretch = if is_index { 1 } else { u8::MAX / most };
    out.clear();
    out.resize(packed.len() * 8 / bits, 0);
    if bits == 1 {
        for (samples, byte) in out.as_chunks_mut().0.iter_mut().zip(packed) {
            *samples = (BITS_AS_BYTES[usize::from(*byte)] * u64::from(stretch)).to_le_bytes();
        }
        return;
    }
    for (samples, byte) in out.chunks_exact_mut(8 / bits).zip(packed) {
        for (sample, shift) in samples.iter_mut().zip((0..8).step_by(bits).rev()) {
            *sample = (byte >> shift & most) * stretch;
        }
    }
}

/// For each byte, its bits from the highest on as the bytes of a number.
static BITS_AS_BYTES: [u64; 256] = {
    let (mut table, mut at) = ([0; 256], 0);
    while at < 256 * 8 {
        table[at / 8] |= ((at as u64 / 8) >> (7 - at % 8) & 1) << (at % 8 * 8);
        at += 1;
    }
    table
};
