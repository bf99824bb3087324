//! Lossy WebP, of which only the planes are held: a byte and a half for each pixel.

use super::{Job, Rows, ycbcr::Matrix};
use crate::errors::damaged;
use image_webp::{DecodingError, vp8::Vp8Decoder};
use satchel_io::Result;
use std::io::Read;

/// The codec's planes are whole blocks of this many pixels wide.
const BLOCK: usize = 16;
const BT_601: u16 = 6;

impl<'a> Job<'a> {
    pub(super) fn lossy_webp(&self, (start, length): (u64, u64)) -> Result<Rows<'a>> {
        // The frame's own header has the width and the height, in 14 bits each.
        let side = |bytes: &[u8; 2]| u32::from(u16::from_le_bytes(*bytes) & 0x3fff);
        let sides: Vec<_> = self.cache.read(start + 6, 4)?.as_chunks().0.iter().map(side).collect();
        if sides != [self.header.width, self.header.height] {
            return Err(damaged("its sizes disagree"));
        }
        let held = self.check_memory(self.header.pixels() * 3 / 2 + length * 2)?;
        self.budget.spend(self.header.pixels() * super::WORK_PER_PIXEL)?;
        let frame = Vp8Decoder::decode_frame(self.cache.reader(start).take(length));
        let frame = frame.map_err(|error| match error {
            DecodingError::IoError(error) => error.into(),
            other => damaged(other),
        })?;
        let (matrix, width) = (Matrix::new(BT_601, false), usize::from(frame.width));
        let stride = width.next_multiple_of(BLOCK);
        let (mut rows, mut row) =
            (self.rows(self.header.size(), 3, held as u64), vec![0; width * 3]);
        for (y, luma) in frame.ybuf.chunks_exact(stride).enumerate() {
            let [blue, red] = [&frame.ubuf, &frame.vbuf].map(|it| &it[y / 2 * stride / 2..]);
            for (x, pixel) in row.as_chunks_mut().0.iter_mut().enumerate() {
                *pixel = matrix.rgb([luma[x], blue[x / 2], red[x / 2]]);
            }
            rows.push(&mut row)?;
        }
        Ok(rows)
    }
}
