//! JPEG, which the decoder scales by 1/2, 1/4 or 1/8 as it goes, or else gives row by row.

use super::{Job, Rows};
use crate::errors::{damaged, explain_jpeg};
use satchel_codecs::jpeg;
use satchel_codecs::progressive::to_baseline;
use satchel_io::{BlockCache, Result, memory::MemorySource, read_all};
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::{DecoderOptions, JpegScale};

/// Bytes for each pixel that a JPEG is scaled to, and as many again for what is made of it.
const SCALED_BYTES: u64 = 6;
const SCALES: [(u32, JpegScale); 3] =
    [(8, JpegScale::Eighth), (4, JpegScale::Quarter), (2, JpegScale::Half)];

impl<'a> Job<'a> {
    pub(super) fn jpeg(&self) -> Result<Rows<'a>> {
        // In bytes: a coefficient has two, and they are counted in quarters.
        let coefficients = self.header.pixels() * self.header.buffered_quarter_samples / 2;
        if coefficients <= self.memory / 2 {
            return self.decode_jpeg(self.cache, coefficients);
        }
        self.check_memory(self.cache.size() * 2)?;
        let progressive = read_all(self.cache.source(), self.memory, "image")?;
        let baseline = to_baseline(&progressive, self.memory - self.cache.size(), self.budget)?;
        drop(progressive);
        // The dropped bytes still count: the gap that they leave is too small to hold the pixels.
        let held = baseline.capacity() as u64 + self.cache.size();
        let source = MemorySource::new(baseline);
        self.decode_jpeg(&BlockCache::small(&source), held)
    }

    /// `held` bytes are taken while it is decoded.
    fn decode_jpeg(&self, cache: &BlockCache, held: u64) -> Result<Rows<'a>> {
        self.budget.spend(self.header.pixels() + cache.size())?;
        let fits = |by: u32| {
            held + self.header.pixels() / u64::from(by * by) * SCALED_BYTES <= self.memory
        };
        let scale = SCALES.into_iter().find(|(by, _)| *by <= self.reduction() && fits(*by));
        let options = DecoderOptions::default()
            .set_max_width(u16::MAX.into())
            .set_max_height(u16::MAX.into())
            .set_strict_mode(true)
            .jpeg_set_scale(scale.map(|(_, scale)| scale));
        let mut decoder = jpeg::open(cache.reader(0), options).map_err(explain_jpeg)?;
        if self.header.buffered_quarter_samples == 0
            && decoder.buffers_all_coefficients() == Some(true)
        {
            self.check_memory(self.header.pixels() * SCALED_BYTES)?;
        }
        let is_grey = decoder.input_colorspace() == Some(ColorSpace::Luma);
        let (space, channels) = if is_grey { (ColorSpace::Luma, 1) } else { (ColorSpace::RGB, 3) };
        decoder.set_options(options.jpeg_set_out_colorspace(space));
        let (width, height) =
            decoder.output_dimensions().ok_or_else(|| damaged("it has no size"))?;
        let size = (width as u32, height as u32);
        if scale.is_some() {
            let pixels = jpeg::decode(&mut decoder).map_err(explain_jpeg)?;
            drop(decoder);
            return self.scale(pixels, size, channels);
        }
        let (mut rows, mut row) = (self.rows(size, channels, held), vec![0; width * channels]);
        let mut lines = decoder.scanline_output();
        while !rows.scaler.is_done()
            && jpeg::read_row(&mut lines, &mut row).map_err(explain_jpeg)?
        {
            rows.push(&mut row)?;
        }
        Ok(rows)
    }
}
