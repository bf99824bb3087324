//! Lays a transparent picture on a backdrop against which its ink shows.

use crate::{Picture, times};

const WHITE: u8 = 255;
const GREY: u8 = 128;
const DARK: u8 = 48;
/// Below this alpha a pixel shows mostly the backdrop.
const CLEAR: u8 = 64;
/// Ink that is lighter than this in every colour vanishes on white.
const LIGHT_INK: u32 = 215;
/// Ink that is darker than this vanishes on the dark backdrop.
const DARK_INK: u32 = 90;
/// Light or dark ink counts if it makes up one part in so many of the edges, as one word may.
const NOTABLE_SHARE: u64 = 10;

impl Picture {
    /// Whether a backdrop would show through anywhere.
    pub fn is_transparent(&self) -> bool {
        let mut alphas = self.samples.iter().skip(self.channels - 1).step_by(self.channels);
        self.has_alpha() && alphas.any(|alpha| *alpha < u8::MAX)
    }

    /// The picture without its alpha.
    pub fn on_backdrop(mut self) -> Self {
        if !self.has_alpha() {
            return self;
        }
        let backdrop = if self.is_transparent() { self.backdrop() } else { WHITE };
        match self.channels {
            2 => blend::<2>(&mut self.samples, backdrop),
            _ => blend::<4>(&mut self.samples, backdrop),
        }
        Self { channels: self.channels - 1, ..self }
    }

    /// The grey against which all ink shows. Only ink next to a transparent pixel counts, since ink
    /// on other ink shows on any backdrop.
    fn backdrop(&self) -> u8 {
        let (mut light, mut dark, mut all) = (0, 0, 0);
        let is_clear = |pixel: &[u8]| pixel[self.channels - 1] < CLEAR;
        for row in self.samples.chunks_exact(self.row_bytes()) {
            for pair in row.windows(self.channels * 2).step_by(self.channels) {
                let (ink, other) = pair.split_at(self.channels);
                if is_clear(ink) == is_clear(other) {
                    continue;
                }
                let [colours @ .., alpha] = (if is_clear(ink) { other } else { ink }) else {
                    continue;
                };
                let mut levels = colours.iter().map(|it| u32::from(*it) * 255 / u32::from(*alpha));
                light += u64::from(levels.clone().all(|level| level > LIGHT_INK));
                dark += u64::from(levels.all(|level| level < DARK_INK));
                all += 1;
            }
        }
        match [light, dark].map(|count| count * NOTABLE_SHARE > all) {
            [false, _] => WHITE,
            [true, false] => DARK,
            [true, true] => GREY,
        }
    }
}

fn blend<const N: usize>(samples: &mut Vec<u8>, backdrop: u8) {
    let count = samples.len() / N;
    for index in 0..count {
        let pixel = samples.as_chunks::<N>().0[index];
        let behind = times(backdrop, !pixel[N - 1]);
        let shown = pixel.map(|colour| colour.saturating_add(behind));
        samples[index * (N - 1)..][..N - 1].copy_from_slice(&shown[..N - 1]);
    }
    samples.truncate(count * (N - 1));
}
