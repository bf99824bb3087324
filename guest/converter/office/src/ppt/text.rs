//! The text of a PPT shape.

use crate::container::{Bytes, Cursor, utf16};
use crate::flow::Flow;
use crate::office_art::Record;
use satchel_document::{Marker, Role, Style, Text};
use satchel_io::Result;

const HEADER: u16 = 3999;
const WIDE_TEXT: u16 = 4000;
const STYLES: u16 = 4001;
const NARROW_TEXT: u16 = 4008;

const TITLES: [u32; 2] = [0, 6];
/// The kinds of text that have bullets unless they say otherwise.
const BODIES: [u32; 3] = [1, 7, 8];

/// The mask and size of each field of a paragraph's style, between its bullet and its tab stops.
const FIELDS: [(u32, usize); 11] = [
    (0x80, 2),
    (0x10, 2),
    (0x40, 2),
    (0x20, 4),
    (0x800, 2),
    (0x1000, 2),
    (0x2000, 2),
    (0x4000, 2),
    (0x100, 2),
    (0x400, 2),
    (0x8000, 2),
];
const TAB_STOPS: u32 = 0x10_0000;
const LAST_FIELDS: [u32; 3] = [0x1_0000, 0xe_0000, 0x20_0000];

#[derive(Clone, Copy, Default)]
pub struct Block<'a> {
    kind: u32,
    text: Record<'a>,
    styles: &'a [u8],
}

/// Adds a record to the blocks, of which a header starts a new one.
pub fn gather<'a>(record: Record<'a>, blocks: &mut Vec<Block<'a>>) {
    match (record.kind, blocks.last_mut()) {
        (HEADER, _) => blocks.push(Block { kind: record.body.u32_at(0), ..Block::default() }),
        (WIDE_TEXT | NARROW_TEXT, Some(block)) => block.text = record,
        (STYLES, Some(block)) => block.styles = record.body,
        _ => {}
    }
}

impl Block<'_> {
    pub fn is_title(&self) -> bool {
        TITLES.contains(&self.kind)
    }

    pub fn write(&self, flow: &mut Flow) -> Result<()> {
        flow.hold(self.text.body.len())?;
        flow.draft.budget.spend(self.text.body.len() as u64)?;
        let all = match self.text.kind {
            WIDE_TEXT => utf16(self.text.body),
            _ => self.text.body.iter().map(|byte| char::from(*byte)).collect(),
        };
        // A lone asterisk stands for the slide's number or the date.
        if all == "*" {
            return Ok(());
        }
        let (mut styles, mut units_left, mut role) = (Cursor(self.styles), 0, Role::Body);
        for line in all.split('\r') {
            if units_left == 0 {
                units_left = styles.u32() as usize;
                role = self.role(&mut styles);
            }
            units_left = units_left.saturating_sub(line.encode_utf16().count() + 1);
            flow.paragraph(role.clone(), &Text::styled(line, Style::PLAIN))?;
        }
        Ok(())
    }

    /// Reads the style of a run of paragraphs.
    fn role(&self, fields: &mut Cursor) -> Role {
        let (depth, mask) = (fields.u16().min(8) as u8, fields.u32());
        let bullet = if mask & 0xf == 0 { 0 } else { fields.u16() };
        fields.take(FIELDS.iter().filter(|(bit, _)| mask & bit != 0).map(|(_, size)| size).sum());
        let tab_stops = if mask & TAB_STOPS == 0 { 0 } else { usize::from(fields.u16()) };
        fields
            .take(4 * tab_stops + 2 * LAST_FIELDS.iter().filter(|bits| mask & **bits != 0).count());
        let has_bullet = if mask & 1 == 0 { BODIES.contains(&self.kind) } else { bullet & 1 != 0 };
        Role::Body.listed(depth, has_bullet.then_some(Marker::Bullet))
    }
}
