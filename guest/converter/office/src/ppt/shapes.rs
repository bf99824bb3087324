//! The shapes of a PPT slide or of its notes.

use super::look::{self, CLIENT_DATA, Look, PLACEHOLDER, SLIDE_DRAWING, frame};
use super::text::{Block, RunContext, gather};
use crate::container::{Bytes, OleStream};
use crate::flow::{Flow, Table};
use crate::locked::Keystream;
use crate::meter::{Meter, check_depth};
use crate::office_art::{self, DRAWING, GROUP, Record, SHAPE};
use crate::slides::{Frame, Shape};
use satchel_document::{Style, SymbolFont};
use satchel_io::Result;

const OBJECT_REFERENCE: u16 = 3009;
const OUTLINE_REFERENCE: u16 = 3998;
const TEXT_BOX: u16 = 0xf00d;
const TABLE_PROPERTY: u16 = 0x39f;
/// The placeholders of the date, the slide's number and the header.
const FURNITURE: [u8; 3] = [7, 8, 10];

/// Takes a shape, whether it is a title, and the area that it covers.
type Add<'a> = &'a mut dyn FnMut(Shape, bool, Option<Frame>);

pub struct Shapes<'a, 'o> {
    pub meter: &'a Meter<'a>,
    pub pictures: Vec<Record<'a>>,
    pub picture_stream: Option<OleStream<'o>>,
    pub fonts: Vec<Option<SymbolFont>>,
    /// That of the open slide, as far as it is drawn.
    pub look: Look,
    /// The ids of the objects that it shows.
    pub objects: Vec<u32>,
    pub keys: Option<Keystream>,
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
            let own = if member.kind == GROUP { member.child(SHAPE) } else { member };
            let outer = flow.enter_hidden_if(look::is_hidden(own));
            let (mut is_title, mut group) = (false, None);
            if member.kind == GROUP {
                // Its members have coordinates of their own, so they start without a backdrop.
                let (mut members, backdrop) = (Vec::new(), std::mem::take(&mut self.look.backdrop));
                self.group(member, depth + 1, outline, flow, &mut |shape, _, _| {
                    members.extend(Some(shape).filter(|shape| !shape.blocks.is_empty()));
                })?;
                self.look.backdrop = backdrop;
                match own.property(TABLE_PROPERTY).is_some_and(|flags| flags & 1 != 0) {
                    true => write_table(members, flow)?,
                    false => {
                        group = Some(Shape::group(frame(own), look::inner_frame(own), members))
                    }
                }
            } else if !FURNITURE.contains(&own.child(CLIENT_DATA).child(PLACEHOLDER).body.u8_at(4))
            {
                flow.background = self.look.background(own);
                let context = RunContext { fonts: &self.fonts, look: &self.look };
                is_title = write_text(own.child(TEXT_BOX), outline, &context, flow)?;
                if flow.shows_object(Style::PLAIN) {
                    self.write_picture(own, flow)?;
                    let object = own.child(CLIENT_DATA).child(OBJECT_REFERENCE).body;
                    self.objects.extend((!object.is_empty()).then(|| object.u32_at(0)));
                }
            }
            flow.enclosing_marks = outer;
            self.look.paint(member);
            let shape = Shape::new(frame(own), flow.end_capture());
            add(group.unwrap_or(shape), is_title, self.look.cover(member));
        }
        Ok(())
    }

    fn write_picture(&mut self, shape: Record, flow: &mut Flow) -> Result<()> {
        let Some(index) = shape.picture_index() else { return Ok(()) };
        let Some(entry) = self.pictures.get(index) else { return Ok(()) };
        let fetch = |offset| match (&mut self.picture_stream, &self.keys) {
            (Some(stream), None) => office_art::load(stream, offset),
            (Some(stream), Some(keys)) => office_art::load_encrypted_picture(stream, offset, keys),
            (None, _) => Ok(Vec::new()),
        };
        flow.write_picture(&index.to_string(), || entry.picture(self.meter, fetch))
    }
}

/// Writes a text box, and tells whether it is a title.
fn write_text(
    text_box: Record,
    outline: &[Block],
    context: &RunContext,
    flow: &mut Flow,
) -> Result<bool> {
    let mut blocks = Vec::new();
    for record in text_box.children() {
        flow.hold(0)?;
        match record.kind {
            OUTLINE_REFERENCE => blocks.extend(outline.get(record.body.size_at(0))),
            _ => gather(record, &mut blocks),
        }
    }
    blocks.iter().try_for_each(|block| block.write(context, flow))?;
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
