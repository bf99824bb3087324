//! The shapes of a PPT slide or of its notes.

use super::text::{Block, gather};
use crate::container::{Bytes, OleStream};
use crate::flow::{Flow, Table};
use crate::meter::{Meter, check_depth};
use crate::office_art::{self, DRAWING, GROUP, Record, SHAPE};
use crate::slides::{Frame, Shape, in_reading_order};
use satchel_io::Result;

const SLIDE_DRAWING: u16 = 1036;
const PLACEHOLDER: u16 = 3011;
const OUTLINE_REFERENCE: u16 = 3998;
const TEXT_BOX: u16 = 0xf00d;
const ANCHOR_IN_GROUP: u16 = 0xf00f;
const ANCHOR_ON_SLIDE: u16 = 0xf010;
const CLIENT_DATA: u16 = 0xf011;
const TABLE_PROPERTY: u16 = 0x39f;
/// The placeholders of the date, the slide's number and the header.
const FURNITURE: [u8; 3] = [7, 8, 10];

/// Takes a shape, and whether it is a title.
type Add<'a> = &'a mut dyn FnMut(Shape, bool);

pub struct Shapes<'a, 'o> {
    pub meter: &'a Meter<'a>,
    pub pictures: Vec<Record<'a>>,
    pub picture_stream: Option<OleStream<'o>>,
}

impl Shapes<'_, '_> {
    pub fn read(
        &mut self,
        page: Record,
        outline: &[Block],
        flow: &mut Flow,
        add: Add,
    ) -> Result<()> {
        self.group(page.child(SLIDE_DRAWING).child(DRAWING).child(GROUP), 0, outline, flow, add)
    }

    /// A group's first shape describes the group itself.
    fn group(
        &mut self,
        group: Record,
        depth: usize,
        outline: &[Block],
        flow: &mut Flow,
        add: Add,
    ) -> Result<()> {
        check_depth(self.meter.limits, depth)?;
        for member in group.children().skip(1) {
            flow.hold(0)?;
            flow.begin_capture();
            let (mut own, mut is_title) = (member, false);
            if member.kind == GROUP {
                let mut members = Vec::new();
                self.group(member, depth + 1, outline, flow, &mut |shape, _| members.push(shape))?;
                own = member.child(SHAPE);
                match own.property(TABLE_PROPERTY).is_some_and(|flags| flags & 1 != 0) {
                    true => write_table(members, flow)?,
                    false => flow.replay(in_reading_order(members))?,
                }
            } else if !FURNITURE.contains(&own.child(CLIENT_DATA).child(PLACEHOLDER).body.u8_at(4))
            {
                is_title = write_text(own.child(TEXT_BOX), outline, flow)?;
                self.write_picture(own, flow)?;
            }
            let blocks = flow.end_capture();
            if !blocks.is_empty() {
                add(Shape { frame: frame(own), blocks }, is_title);
            }
        }
        Ok(())
    }

    fn write_picture(&mut self, shape: Record, flow: &mut Flow) -> Result<()> {
        let Some(index) = shape.picture_index() else { return Ok(()) };
        let Some(entry) = self.pictures.get(index) else { return Ok(()) };
        let fetch = |offset| match &mut self.picture_stream {
            Some(stream) => office_art::load(stream, offset),
            None => Ok(Vec::new()),
        };
        flow.write_picture(&index.to_string(), || entry.picture(self.meter, fetch))
    }
}

/// Writes a text box, and tells whether it is a title.
fn write_text(text_box: Record, outline: &[Block], flow: &mut Flow) -> Result<bool> {
    let mut blocks = Vec::new();
    for record in text_box.children() {
        flow.hold(0)?;
        match record.kind {
            OUTLINE_REFERENCE => blocks.extend(outline.get(record.body.size_at(0))),
            _ => gather(record, &mut blocks),
        }
    }
    blocks.iter().try_for_each(|block| block.write(flow))?;
    Ok(blocks.iter().any(Block::is_title))
}

/// A table is a group of boxes, whose places give their rows and columns.
fn write_table(cells: Vec<Shape>, flow: &mut Flow) -> Result<()> {
    let place =
        |cell: &Shape| cell.frame.map_or((0, 0), |frame| (frame.top as i64, frame.left as i64));
    let mut cells: Vec<_> = cells.into_iter().map(|cell| (place(&cell), cell.blocks)).collect();
    cells.sort_by_key(|(place, _)| *place);
    let mut columns: Vec<_> = cells.iter().map(|((_, left), _)| *left).collect();
    columns.sort_unstable();
    columns.dedup();
    let (mut table, mut row, mut filled) = (Table::default(), None, 0);
    for ((top, left), blocks) in cells {
        if row.replace(top) != Some(top) {
            table.end_row(flow)?;
            filled = 0;
        }
        let column = columns.partition_point(|known| *known < left).max(filled);
        table.skip(flow, column - filled)?;
        table.cell(flow, blocks, 1)?;
        filled = column + 1;
    }
    table.finish(flow)
}

fn frame(shape: Record) -> Option<Frame> {
    let anchor =
        shape.children().find(|child| matches!(child.kind, ANCHOR_IN_GROUP | ANCHOR_ON_SLIDE))?;
    let [first, second, right, bottom] = std::array::from_fn(|index| match anchor.body.len() {
        8 => f64::from(anchor.body.u16_at(2 * index).cast_signed()),
        _ => f64::from(anchor.body.u32_at(4 * index).cast_signed()),
    });
    let (left, top) =
        if anchor.kind == ANCHOR_IN_GROUP { (first, second) } else { (second, first) };
    Some(Frame { left, top, width: right - left, height: bottom - top })
}
