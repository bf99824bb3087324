//! Scales a picture down as its rows arrive, so that the large one is never held.

use image::RgbImage;

/// Averages the source pixels that each target pixel covers, weighted by how much it covers.
pub(crate) struct Shrinker {
    from: (u32, u32),
    to: (u32, u32),
    rows_seen: u32,
    /// The current source row at the target's width.
    narrowed: Vec<f32>,
    /// The target row that is being summed up.
    sums: Vec<f32>,
    pixels: Vec<u8>,
}

impl Shrinker {
    /// `to` must be no larger than `from`.
    pub fn new(from: (u32, u32), to: (u32, u32)) -> Self {
        let row = vec![0.0; to.0 as usize * 3];
        let pixels = Vec::with_capacity(row.len() * to.1 as usize);
        Self { from, to, rows_seen: 0, narrowed: row.clone(), sums: row, pixels }
    }

    /// Takes a row of grey, grey and alpha, RGB or RGBA. What is transparent shows white.
    pub fn push(&mut self, row: &[u8], channels: usize) {
        if self.rows_seen == self.from.1 {
            return;
        }
        match channels {
            1 => self.narrow(row, |[grey]| [f32::from(grey); 3]),
            2 => self.narrow(row, |[grey, alpha]| [on_white(grey, alpha); 3]),
            3 => self.narrow(row, |rgb: [u8; 3]| rgb.map(f32::from)),
            _ => self.narrow(row, |[r, g, b, alpha]| [r, g, b].map(|it| on_white(it, alpha))),
        }
        let (from, to) = (u64::from(self.from.1), u64::from(self.to.1));
        let room = from - u64::from(self.rows_seen) * to % from;
        let (inside, beyond) = shares(room, from, to);
        self.rows_seen += 1;
        for (sum, value) in self.sums.iter_mut().zip(&self.narrowed) {
            *sum += value * inside;
            if room <= to {
                self.pixels.push((*sum + 0.5) as u8);
                *sum = value * beyond;
            }
        }
    }

    /// `None` if rows are missing.
    pub fn finish(self) -> Option<RgbImage> {
        RgbImage::from_raw(self.to.0, self.to.1, self.pixels)
    }

    fn narrow<const N: usize>(&mut self, row: &[u8], colour: impl Fn([u8; N]) -> [f32; 3]) {
        let (from, to) = (u64::from(self.from.0), u64::from(self.to.0));
        let mut targets = self.narrowed.as_chunks_mut::<3>().0.iter_mut();
        let (mut sum, mut room) = ([0.0; 3], from);
        for pixel in row.as_chunks::<N>().0 {
            let (colour, (inside, beyond)) = (colour(*pixel), shares(room, from, to));
            sum = [0, 1, 2].map(|channel| sum[channel] + colour[channel] * inside);
            if room <= to {
                let Some(target) = targets.next() else { return };
                (*target, sum) = (sum, colour.map(|value| value * beyond));
                room += from;
            }
            room -= to;
        }
    }
}

/// A source pixel is `to` units long and a target pixel `from`. With `room` units left in a target
/// pixel, these are the source pixel's weights in that one and in the next.
#[inline]
fn shares(room: u64, from: u64, to: u64) -> (f32, f32) {
    let (inside, unit) = (room.min(to), 1.0 / from as f32);
    (inside as u32 as f32 * unit, (to - inside) as u32 as f32 * unit)
}

fn on_white(value: u8, alpha: u8) -> f32 {
    255.0 - f32::from(255 - value) * f32::from(alpha) / 255.0
}

/// The largest size in the same proportions, no larger than `size`, whose edges fit `max_edge`.
pub(crate) fn fitted((width, height): (u32, u32), max_edge: u32) -> (u32, u32) {
    let longest = u64::from(width.max(height).max(1));
    let edge = longest.min(max_edge.into());
    let scale = |side: u32| ((u64::from(side) * edge + longest / 2) / longest).max(1) as u32;
    (scale(width), scale(height))
}
