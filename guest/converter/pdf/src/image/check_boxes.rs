//! Check boxes that are small images: a square frame with paper inside it, and perhaps a mark.

use super::Raster;
use crate::file::Document;
use crate::page_content::{Image, PageContent};
use satchel_io::Result;
use satchel_layout::{Field, Value};
use std::ops::Range;

/// In points, with its margin.
const SIDES: Range<f32> = 7.0..26.;
const MAX_PIXELS: f32 = 160.;
/// The longer side is at most so many times the shorter.
const MAX_STRETCH: f32 = 1.25;
/// One such image may be a logo, and very many are a pattern.
const COUNTS: Range<usize> = 2..100;
/// A darker pixel is ink.
const INK: u8 = 176;
/// As shares of the frame's side: where its lines are looked for, and where the paper inside them.
const FRAME_INSET: f32 = 0.03;
const PAPER_INSET: f32 = 0.22;
/// The share of ink that a side has at least, and that a mark has inside the frame.
const SOLID: f32 = 0.85;
const MARKED: Range<f32> = 0.06..0.6;

/// Gives the page a field for each of them.
pub fn read(document: &Document, content: &mut PageContent) {
    let is_square = |a: f32, b: f32| a.max(b) < MAX_STRETCH * a.min(b);
    let is_small = |image: &&Image| {
        let (width, height) = (image.rect.width(), image.rect.height());
        let pixels = |key| document.get(&image.dict, key).number().unwrap_or(f32::MAX);
        SIDES.contains(&width)
            && is_square(width, height)
            && pixels("Width").max(pixels("Height")) <= MAX_PIXELS
    };
    let small: Vec<&Image> = content.images.iter().filter(is_small).collect();
    let field = |image: &&Image| {
        let is_ticked = Ink::of(document, image).ok()?.is_ticked()?;
        Some(Field { rect: image.rect, value: Value::Check(is_ticked) })
    };
    if !COUNTS.contains(&small.len()) {
        return;
    }
    let fields: Vec<Field> = small.iter().filter_map(field).collect();
    if COUNTS.contains(&fields.len()) {
        content.page.fields.extend(fields);
    }
}

/// For each row, whether each pixel is ink.
struct Ink(Vec<Vec<bool>>);

impl Ink {
    fn of(document: &Document, image: &Image) -> Result<Self> {
        let mut raster = Raster::open(document, &image.pixels, &image.dict, true)?;
        // A JPEG may be larger than its dictionary says.
        raster.shrink(raster.width.max(raster.height).div_ceil(MAX_PIXELS as usize));
        let (channels, mut rows) = (raster.channels(), Vec::new());
        for _ in 0..raster.height {
            let pixels = raster.next_row()?.chunks(channels);
            rows.push(pixels.map(|pixel| pixel.iter().any(|it| *it < INK)).collect());
        }
        Ok(Self(rows))
    }

    /// `None` if the image shows no check box. The bounds of all its ink are taken for the frame.
    /// It is a box if the four sides are solid, there is paper just inside at least three of them,
    /// and the middle is not mostly ink. It is ticked if the middle has some.
    fn is_ticked(&self) -> Option<bool> {
        let rows = &self.0;
        let has_ink = |row: &Vec<bool>| row.contains(&true);
        let (top, bottom) = (rows.iter().position(has_ink)?, rows.iter().rposition(has_ink)?);
        let left = rows.iter().filter_map(|row| row.iter().position(|it| *it)).min()?;
        let right = rows.iter().filter_map(|row| row.iter().rposition(|it| *it)).max()?;
        // The share of ink in a part of the frame.
        let ink = |across: [f32; 2], down: [f32; 2]| {
            let pixels = |[from, to]: [f32; 2], start: usize, end: usize| {
                let at = |share: f32| start + (share * (end - start) as f32).round() as usize;
                at(from)..=at(to)
            };
            let part = rows[pixels(down, top, bottom)]
                .iter()
                .flat_map(|row| &row[pixels(across, left, right)]);
            part.clone().filter(|it| **it).count() as f32 / part.count() as f32
        };
        let sides = |inset: f32, along: [f32; 2]| {
            [inset, 1. - inset]
                .into_iter()
                .flat_map(move |at| [ink(along, [at, at]), ink([at, at], along)])
        };
        let is_framed = sides(FRAME_INSET, [0., 1.]).all(|share| share > SOLID);
        let has_paper = sides(PAPER_INSET, [0.5, 0.5]).filter(|share| *share == 0.).count() > 2;
        let inner = ink([PAPER_INSET, 1. - PAPER_INSET], [PAPER_INSET, 1. - PAPER_INSET]);
        (is_framed && has_paper && inner < MARKED.end).then_some(MARKED.contains(&inner))
    }
}
