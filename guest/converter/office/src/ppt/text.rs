//! The text of a PPT shape.

use super::look::Look;
use crate::container::{Bytes, Cursor, utf16};
use crate::flow::Flow;
use crate::office_art::Record;
use satchel_document::{Marker, Paint, Role, Style, SymbolFont, SymbolFonts, Text};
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

/// The flags of a run, each with the mark that it sets. LibreOffice alone writes the last.
const FLAGS: [(u32, Style); 3] = [(1, Style::BOLD), (2, Style::ITALIC), (0x100, Style::STRIKE)];
const SHADOW_OR_RELIEF: u32 = 0x210;
/// The masks of the fields that follow a run's flags, in their order.
const FONT: u32 = 1 << 16;
const OTHER_FONTS: [u32; 2] = [1 << 21, 1 << 22];
const SYMBOL_FONT: u32 = 1 << 23;
const SIZE: u32 = 1 << 17;
const COLOUR: u32 = 1 << 18;
const OFFSET: u32 = 1 << 19;

/// What runs refer to by number.
pub struct RunContext<'a> {
    pub fonts: &'a [Option<SymbolFont>],
    pub look: &'a Look,
}

/// A stretch of characters that look alike.
#[derive(Default)]
struct Run {
    units_left: usize,
    style: Style,
    fonts: SymbolFonts,
}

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

    pub fn write(&self, context: &RunContext, flow: &mut Flow) -> Result<()> {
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
        // The styles of all paragraphs come first, then those of the characters.
        let (mut styles, mut units_left, mut role) = (Cursor(self.styles), 0, Role::Body);
        let mut roles = Vec::new();
        for line in all.split('\r') {
            if units_left == 0 {
                units_left = styles.u32() as usize;
                role = self.role(&mut styles);
            }
            units_left = units_left.saturating_sub(line.encode_utf16().count() + 1);
            flow.hold(0)?;
            roles.push(role.clone());
        }
        let mut run = Run::default();
        for (line, role) in all.split('\r').zip(roles) {
            let (mut text, mut words) = (Text::new(), String::new());
            for character in line.chars().chain(['\r']) {
                if run.units_left == 0 {
                    flow.push(&mut text, &std::mem::take(&mut words), run.style, None)?;
                    run = Run::read(&mut styles, context, flow.background);
                }
                run.units_left = run.units_left.saturating_sub(character.len_utf16());
                words.push(run.fonts.draw(character));
            }
            flow.push(&mut text, words.trim_end_matches('\r'), run.style, None)?;
            flow.paragraph(role, &text)?;
        }
        Ok(())
    }

    /// Reads the style of a run of paragraphs. A mask says which of its fields are there, and all
    /// but the depth and the bullet are skipped.
    fn role(&self, fields: &mut Cursor) -> Role {
        let (depth, mask) = (fields.u16().min(8) as u8, fields.u32());
        let bullet = if mask & 0xf == 0 { 0 } else { fields.u16() };
        fields.take(FIELDS.iter().filter(|(bit, _)| mask & bit != 0).map(|(_, size)| size).sum());
        let tab_stops = if mask & TAB_STOPS == 0 { 0 } else { usize::from(fields.u16()) };
        let last_fields = LAST_FIELDS.iter().filter(|bits| mask & **bits != 0).count();
        fields.take(4 * tab_stops + 2 * last_fields);
        let has_bullet = if mask & 1 == 0 { BODIES.contains(&self.kind) } else { bullet & 1 != 0 };
        Role::Body.listed(depth, has_bullet.then_some(Marker::Bullet))
    }
}

impl Run {
    fn read(fields: &mut Cursor, context: &RunContext, background: Paint) -> Self {
        let units_left = if fields.0.is_empty() { usize::MAX } else { fields.u32() as usize };
        let mask = fields.u32();
        let mut field = |bits: u32, bytes| (mask & bits != 0).then(|| fields.take(bytes));
        let flags = mask & field(0xffff, 2).map_or(0, |it| it.u16_at(0).into());
        let font_at = |it: &[u8]| *context.fonts.get(usize::from(it.u16_at(0)))?;
        let for_letters = field(FONT, 2).and_then(font_at);
        let _ = OTHER_FONTS.map(|bit| field(bit, 2));
        let for_private_range = field(SYMBOL_FONT, 2).and_then(font_at);
        field(SIZE, 2);
        let colour = field(COLOUR, 4).map(|it| context.look.text_colour(it.array(0)));
        let offset = field(OFFSET, 2).map_or(0, |it| it.u16_at(0).cast_signed());
        let is_invisible =
            flags & SHADOW_OR_RELIEF == 0 && colour.is_some_and(|it| it.is_lost_on(background));
        let style = FLAGS
            .iter()
            .fold(Style::PLAIN, |style, (flag, mark)| style.with(*mark, flags & flag != 0));
        let style = style
            .with(Style::SUPERSCRIPT, offset > 0)
            .with(Style::SUBSCRIPT, offset < 0)
            .with(Style::HIDDEN, is_invisible);
        Self { units_left, style, fonts: SymbolFonts { for_letters, for_private_range } }
    }
}
