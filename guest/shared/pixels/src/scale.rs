//! Crops and scales a picture as its rows arrive, so that the large one is never held.

use crate::{Picture, Size};
use satchel_io::Region;

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub left: u32,
    pub top: u32,
    pub size: Size,
}

impl Window {
    /// The pixels that `region` covers in a picture of this size: at least one.
    pub fn of(region: Region, (width, height): Size) -> Self {
        let span = |from: f64, to: f64, length: u32| {
            let [from, to] = [from, to].map(|share| (share * f64::from(length)).round() as u32);
            let start = from.min(length.saturating_sub(1));
            (start, to.saturating_sub(start).max(1))
        };
        let [left, top, right, bottom] = region.sides();
        let ((left, width), (top, height)) = (span(left, right, width), span(top, bottom, height));
        Self { left, top, size: (width, height) }
    }
}

/// The largest size in the same proportions, no larger than `size`, whose edges fit `max_edge`.
pub fn fitted((width, height): Size, max_edge: u32) -> Size {
    let longest = u64::from(width.max(height).max(1));
    let edge = longest.min(max_edge.into());
    let scale = |side: u32| ((u64::from(side) * edge + longest / 2) / longest).max(1) as u32;
    (scale(width), scale(height))
}

/// Averages the source pixels that each target pixel covers, weighted by how much of them it
/// covers.
///
/// To keep the weights whole numbers, lengths are counted in units: when `m` pixels are scaled to
/// `n`, a source pixel is `n` units long and a target pixel `m`. Source rows are added up first,
/// which is a plain loop over bytes. The slower sum along a row is then done only once for each row
/// of the target.
pub struct Scaler {
    window: Window,
    rows_seen: u32,
    /// The target row that is being summed up, at the window's width.
    sums: Vec<f32>,
    /// The units that this row still lacks.
    room: u32,
    picture: Picture,
}

impl Scaler {
    /// For pixels of one to four channels.
    pub fn new(window: Window, to: Size, channels: usize) -> Self {
        let samples = Vec::with_capacity(crate::area(to) as usize * channels);
        Self {
            window,
            rows_seen: 0,
            sums: vec![0.; window.size.0 as usize * channels],
            room: window.size.1,
            picture: Picture { size: to, channels, samples },
        }
    }

    /// How many of the next rows lie above the window.
    pub fn rows_above(&self) -> u32 {
        self.window.top.saturating_sub(self.rows_seen)
    }

    /// Passes over rows above the window.
    pub fn skip(&mut self, rows: u32) {
        self.rows_seen += rows.min(self.rows_above());
    }

    /// Whether no further row would count.
    pub fn is_done(&self) -> bool {
        self.rows_seen >= self.window.top + self.window.size.1
    }

    /// Takes the next row of the whole picture.
    pub fn push(&mut self, row: &[u8]) {
        let start = self.window.left as usize * self.picture.channels;
        let Some(row) = row.get(start..start + self.sums.len()) else { return };
        if self.rows_above() > 0 || self.is_done() {
            return self.skip(1);
        }
        self.rows_seen += 1;
        if self.picture.size == self.window.size {
            return self.picture.samples.extend_from_slice(row);
        }
        let mut left = self.picture.size.1;
        while left > 0 {
            let taken = left.min(self.room);
            let weight = taken as f32;
            self.sums.iter_mut().zip(row).for_each(|(sum, it)| *sum += f32::from(*it) * weight);
            (left, self.room) = (left - taken, self.room - taken);
            if self.room == 0 {
                self.end_row();
            }
        }
    }

    /// `None` if rows are missing.
    pub fn finish(self) -> Option<Picture> {
        self.is_done().then_some(self.picture)
    }

    fn end_row(&mut self) {
        match self.picture.channels {
            1 => self.narrow::<1>(),
            2 => self.narrow::<2>(),
            3 => self.narrow::<3>(),
            _ => self.narrow::<4>(),
        }
        self.sums.fill(0.);
        self.room = self.window.size.1;
    }

    fn narrow<const N: usize>(&mut self) {
        let (from, to) = (self.window.size.0, self.picture.size.0);
        let unit = 1. / crate::area(self.window.size) as f32;
        let (mut sum, mut room) = ([0.; N], from);
        for pixel in self.sums.as_chunks::<N>().0 {
            let mut left = to;
            while left >= room {
                let mean = |at: usize| ((sum[at] + pixel[at] * room as f32) * unit + 0.5) as u8;
                self.picture.samples.extend_from_slice(&std::array::from_fn::<_, N, _>(mean));
                (sum, left, room) = ([0.; N], left - room, from);
            }
            sum = std::array::from_fn(|at| sum[at] + pixel[at] * left as f32);
            room -= left;
        }
    }
}

impl Picture {
    pub fn scaled(&self, to: Size) -> Self {
        let mut scaler = Scaler::new(Window::of(Region::WHOLE, self.size), to, self.channels);
        self.samples.chunks_exact(self.row_bytes()).for_each(|row| scaler.push(row));
        scaler.picture
    }
}
