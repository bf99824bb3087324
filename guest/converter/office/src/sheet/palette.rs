//! The colours that workbooks refer to by number.

use satchel_document::Paint;

/// The first eight never change, and a workbook's own follow them.
const FIXED: [[u8; 3]; 8] = [
    [0, 0, 0],
    [255, 255, 255],
    [255, 0, 0],
    [0, 255, 0],
    [0, 0, 255],
    [255, 255, 0],
    [255, 0, 255],
    [0, 255, 255],
];
const MAX_COLOURS: usize = 64;

/// A workbook's own colours, if it has changed any.
#[derive(Default)]
pub struct Palette(Vec<Paint>);

impl Palette {
    pub fn add(&mut self, colour: Paint) {
        self.0.extend((self.0.len() < MAX_COLOURS).then_some(colour));
    }

    /// A list may start at colour 0 or at colour 8, but always ends at 63.
    pub fn get(&self, number: usize) -> Paint {
        let own = number
            .saturating_add(self.0.len())
            .checked_sub(MAX_COLOURS)
            .and_then(|at| self.0.get(at));
        let usual = (number < 2 * FIXED.len()).then(|| Paint::rgb(FIXED[number % FIXED.len()]));
        own.copied().or(usual).unwrap_or(Paint::Unknown)
    }
}

/// A colour that is made lighter or darker by a share from -1 to 1.
pub fn tinted(paint: Paint, tint: f64) -> Paint {
    let Paint::Solid(colour) = paint else { return paint };
    let towards = if tint < 0.0 { 0.0 } else { 255.0 };
    let mix = |channel: u8| f64::from(channel) + (towards - f64::from(channel)) * tint.abs();
    Paint::rgb(colour.0.map(|channel| mix(channel).round() as u8))
}
