//! Rewrites a progressive JPEG as a baseline one, without loss (ITU-T T.81, annex G).
//!
//! A progressive file goes over the picture in a dozen scans, so decoders keep every coefficient
//! until the last: 73 MB for 24 megapixels. But each scan runs from top to bottom. With a reader
//! open on each, a row of blocks can be finished and written before the next is begun.
//!
//! A block is 8 by 8 samples, as 64 coefficients: the first is called DC, and the others AC. A unit
//! (MCU) is the blocks of all colour components that cover one patch of the picture.

mod huffman;
mod scan;
mod writer;

use crate::jpeg::marker::*;
use huffman::Table;
use satchel_io::{Budget, Error, Result};
use scan::Scan;
use std::rc::Rc;
use writer::Writer;

/// Encoders write about ten.
const MAX_SCANS: usize = 100;
const WORK_PER_BLOCK: u64 = 8;

/// Coefficients, in the order in which they are coded.
type Block = [i16; 64];

/// A colour channel, and its blocks in the present row of units.
struct Component {
    id: u8,
    /// Blocks across and down in one unit.
    sampling: (usize, usize),
    /// Blocks across and down that hold a part of the picture.
    extent: (usize, usize),
    blocks: Vec<Block>,
}

#[derive(Default)]
struct Frame {
    components: Vec<Component>,
    /// Across and down.
    units: (usize, usize),
}

impl Frame {
    fn read(header: &[u8]) -> Option<Self> {
        let [8, h1, h0, w1, w0, count @ 1..=4, ref list @ ..] = *header else { return None };
        let [width, height] = [[w1, w0], [h1, h0]].map(|it| usize::from(u16::from_be_bytes(it)));
        let list = list.as_chunks::<3>().0.get(..count.into())?;
        let sampling = |[_, factors, _]: &[u8; 3]| match count {
            1 => (1, 1),
            _ => (usize::from(factors >> 4).clamp(1, 4), usize::from(factors & 15).clamp(1, 4)),
        };
        let most = list.iter().map(sampling).fold((1, 1), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        let units = (width.div_ceil(most.0 * 8), height.div_ceil(most.1 * 8));
        let component = |entry: &[u8; 3]| {
            let sampling @ (across, down) = sampling(entry);
            let extent =
                ((width * across).div_ceil(most.0 * 8), (height * down).div_ceil(most.1 * 8));
            Component {
                id: entry[0],
                sampling,
                extent,
                blocks: vec![[0; 64]; units.0 * across * down],
            }
        };
        Some(Self { components: list.iter().map(component).collect(), units })
    }

    /// The blocks of a component in the unit at `column`, as indices.
    fn unit(&self, component: usize, column: usize) -> impl Iterator<Item = usize> + use<> {
        let ((across, down), units) = (self.components[component].sampling, self.units.0);
        (0..across * down).map(move |at| (at / across * units + column) * across + at % across)
    }
}

/// Fails as `limit-exceeded` if the result would have more than `max_bytes`.
pub fn to_baseline(jpeg: &[u8], max_bytes: u64, budget: &Budget) -> Result<Vec<u8>> {
    let damaged = || Error::corrupt("The image is damaged: its scans cannot be read.");
    let mut head = Vec::with_capacity((jpeg.len() / 2 * 3).min(max_bytes as usize));
    let (mut frame, mut scans) = parse(jpeg, &mut head).ok_or_else(damaged)?;
    let ids: Vec<_> = frame.components.iter().map(|component| component.id).collect();
    let mut writer = Writer::begin(head, &ids);
    for row in 0..frame.units.1 {
        let blocks: usize = frame.components.iter().map(|it| it.blocks.len()).sum();
        budget.spend((blocks * scans.len()) as u64 * WORK_PER_BLOCK)?;
        frame.components.iter_mut().for_each(|component| component.blocks.fill([0; 64]));
        for scan in &mut scans {
            scan.read_row(&mut frame, row).ok_or_else(damaged)?;
        }
        for column in 0..frame.units.0 {
            for (index, component) in frame.components.iter().enumerate() {
                frame.unit(index, column).for_each(|at| writer.block(index, &component.blocks[at]));
            }
        }
        if writer.size() > max_bytes {
            return Err(Error::limit_exceeded(
                "A progressive JPEG of this size takes more memory than allowed (maxImageMemory).",
            ));
        }
    }
    Ok(writer.finish())
}

/// Opens the scans, and writes the segments that the baseline file keeps to `head`.
fn parse<'a>(jpeg: &'a [u8], head: &mut Vec<u8>) -> Option<(Frame, Vec<Scan<'a>>)> {
    head.extend([0xff, START_OF_IMAGE]);
    let (mut frame, mut scans, mut restart_interval) = (None, Vec::new(), 0);
    let mut tables: [Rc<Table>; 8] = Default::default();
    let mut rest = jpeg.get(2..)?;
    loop {
        rest = &rest[next_marker(rest)?..];
        let [_, marker, high, low, ..] = *rest else { break };
        if marker == END_OF_IMAGE {
            break;
        }
        let segment;
        (segment, rest) =
            rest.split_at_checked(2 + usize::from(u16::from_be_bytes([high, low])))?;
        let body = segment.get(4..)?;
        match marker {
            PROGRESSIVE_FRAME if frame.is_none() => {
                frame = Some(Frame::read(body)?);
                head.extend([0xff, EXTENDED_FRAME].iter().chain(&segment[2..]));
            }
            HUFFMAN_TABLES => Table::read_all(body, &mut tables)?,
            RESTART_INTERVAL => restart_interval = u16::from_be_bytes(*body.first_chunk()?),
            START_OF_SCAN if scans.len() < MAX_SCANS => {
                let data = &rest[..next_marker(rest)?];
                scans.push(Scan::open(body, data, frame.as_ref()?, &tables, restart_interval)?);
            }
            START_OF_SCAN => return None,
            // The last two tell the colour space.
            QUANTIZATION_TABLES | JFIF | ADOBE => head.extend(segment),
            _ => {}
        }
    }
    frame.zip(Some(scans).filter(|scans| !scans.is_empty()))
}

/// Restart markers and stuffed bytes are part of a scan's data.
fn next_marker(bytes: &[u8]) -> Option<usize> {
    let is_marker = |at: &usize| {
        !matches!(bytes.get(at + 1), None | Some(0 | FIRST_RESTART..=LAST_RESTART | 0xff))
    };
    memchr::memchr_iter(0xff, bytes).find(is_marker)
}
