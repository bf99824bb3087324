//! The order in which a person reads a slide's shapes. Files list them in the order of drawing.

use super::Frame;
use super::grid::with_tables;
use satchel_document::Block;
use std::ops::Range;

/// The share of a frame's length, at each end, that may overlap a neighbour without joining it.
const SLIGHT_OVERLAP: f64 = 0.1;
/// The box under a heading is more than this many times as high as the heading's.
const MIN_BODY_HEIGHT: f64 = 1.5;

#[derive(Default)]
pub struct Shape {
    pub frame: Option<Frame>,
    pub blocks: Vec<Block>,
    /// For a group: where each shape in it stands, and which of the blocks are that one's.
    pub(super) members: Vec<(Frame, Range<usize>)>,
}

impl Shape {
    pub fn new(frame: Option<Frame>, blocks: Vec<Block>) -> Self {
        Self { frame, blocks, members: Vec::new() }
    }

    /// `inner` is its frame in the coordinates of its members.
    pub fn group(frame: Option<Frame>, inner: Option<Frame>, members: Vec<Self>) -> Self {
        let mut group = Self::new(frame, Vec::new());
        for member in ordered(members) {
            let start = group.blocks.len();
            let places = member.parts().into_iter().filter_map(|(place, blocks)| {
                Some((place.moved(inner?, frame?)?, start + blocks.start..start + blocks.end))
            });
            group.members.extend(places);
            group.blocks.extend(member.blocks);
        }
        group
    }

    /// Its members, or else itself.
    pub(super) fn parts(&self) -> Vec<(Frame, Range<usize>)> {
        match self.frame {
            Some(frame) if self.members.is_empty() => vec![(frame, 0..self.blocks.len())],
            _ => self.members.clone(),
        }
    }
}

pub fn in_reading_order(shapes: Vec<Shape>) -> Vec<Block> {
    ordered(shapes).flat_map(|shape| shape.blocks).collect()
}

/// Cuts the slide into horizontal bands where no shape crosses, and each band into columns. Bands
/// are read from the top, their columns from the left, and each column downwards. A band of
/// headings is joined to the band below, so that each heading stays with its text. Shapes that have
/// no place come last.
fn ordered(shapes: Vec<Shape>) -> impl Iterator<Item = Shape> {
    let (placed, unplaced): (Vec<_>, Vec<_>) =
        with_tables(shapes).into_iter().partition(|s| s.frame.is_some());
    let mut bands: Vec<Vec<Shape>> = Vec::new();
    for band in split(placed, |frame| (frame.top, frame.height)) {
        match bands.last_mut() {
            Some(above) if heads(above, &band) => above.extend(band),
            _ => bands.push(band),
        }
    }
    let columns = bands.into_iter().flat_map(|band| split(band, |frame| (frame.left, frame.width)));
    let ordered = columns.flat_map(|mut column| {
        column.sort_by(|a, b| frame(a).top.total_cmp(&frame(b).top));
        column
    });
    ordered.chain(unplaced)
}

fn frame(shape: &Shape) -> Frame {
    shape.frame.unwrap_or_default()
}

/// Groups the shapes that overlap along one axis. Frames are often larger than their text, so a
/// slight overlap does not count.
fn split(mut shapes: Vec<Shape>, span: fn(Frame) -> (f64, f64)) -> Vec<Vec<Shape>> {
    shapes.sort_by(|a, b| span(frame(a)).0.total_cmp(&span(frame(b)).0));
    let (mut groups, mut reach): (Vec<Vec<Shape>>, _) = (Vec::new(), f64::MIN);
    for shape in shapes {
        let (start, length) = span(frame(&shape));
        match groups.last_mut() {
            Some(group) if start + length * SLIGHT_OVERLAP < reach => group.push(shape),
            _ => groups.push(vec![shape]),
        }
        reach = reach.max(start + length * (1.0 - SLIGHT_OVERLAP));
    }
    groups
}

/// Whether a band holds a heading for each of the taller shapes in the band below it.
fn heads(above: &[Shape], below: &[Shape]) -> bool {
    const MAX_COLUMNS: usize = 8;
    let is_over = |heading: Frame, body: Frame| {
        let offset = (heading.left + heading.width / 2.0) - (body.left + body.width / 2.0);
        offset.abs() < body.width / 2.0 && body.height > MIN_BODY_HEIGHT * heading.height
    };
    (2..=MAX_COLUMNS).contains(&above.len())
        && above.len() == below.len()
        && above.iter().all(|heading| below.iter().any(|body| is_over(frame(heading), frame(body))))
}
