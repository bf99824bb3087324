//! Sets paragraphs of each kind.

use super::{BODY, PALE_INK, RULE_COLOUR, RULE_WIDTH, Setter, Strip};
use satchel_document::{Block, Marker, Role, Style, Text, check_box};
use satchel_io::Result;
use satchel_typeset::{Colour, Look};

const HEADING_SIZES: [f32; 6] = [21.0, 15.5, 12.5, 11.0, 10.5, 10.5];
const HEADING_INK: Colour = [0x1b, 0x2f, 0x4e];
const CODE_GROUND: Colour = [0xf3, 0xf4, 0xf6];
const CODE_PADDING: f32 = 6.0;
const NOTE: Look = Look { size: 8.5, leading: 1.35, ..BODY };
pub const PARAGRAPH_GAP: f32 = 8.0;
const ITEM_GAP: f32 = 3.0;
const INDENT: f32 = 22.0;
/// Between an item's marker and its text.
const MARKER_GAP: f32 = 6.0;
const BULLETS: [&str; 2] = ["•", "–"];
/// Of a page's height, so that a heading still fits above a picture.
const PICTURE_SHARE: f32 = 0.8;
/// The same for a picture in a footnote.
const NOTE_PICTURE_SHARE: f32 = 0.2;
/// In ems of a heading: the room above it.
const HEADING_GAP: f32 = 1.1;
/// The share of its usual gap that a block keeps under a heading, to which it belongs.
const AFTER_HEADING: f32 = 0.6;
/// In ems: large type needs less room between its lines.
const HEADING_LEADING: f32 = 1.3;
/// The lines of a code block.
const CODE: Look = Look { size: 9.8, leading: 1.3, style: Style::CODE, ..BODY };
/// The backgrounds of its lines overlap by this, or some viewers would show seams.
const CODE_OVERLAP: f32 = 0.4;

impl Setter<'_> {
    pub(super) fn paragraph(
        &mut self,
        role: &Role,
        text: &Text,
        before: Option<&Block>,
    ) -> Result<Vec<Strip>> {
        let before = match before {
            Some(Block::Paragraph(role, _)) => Some(role),
            _ => None,
        };
        let (mut strips, gap) = match role {
            Role::Heading { level, .. } => {
                (self.heading(*level, text)?, HEADING_SIZES[usize::from(*level) - 1] * HEADING_GAP)
            }
            Role::Item { depth, marker } => {
                let is_next = matches!(before, Some(Role::Item { .. }));
                (self.item(*depth, marker, text)?, if is_next { ITEM_GAP } else { PARAGRAPH_GAP })
            }
            Role::Quote => (self.quote(text)?, PARAGRAPH_GAP),
            Role::Code { .. } => (self.code(text.as_str())?, PARAGRAPH_GAP),
            _ => (self.lines(text, BODY, 0.0)?, PARAGRAPH_GAP),
        };
        strips[0].gap =
            if matches!(before, Some(Role::Heading { .. })) { gap * AFTER_HEADING } else { gap };
        // A page neither ends with a paragraph's first line, nor starts with its last.
        if let Some(last) = strips.len().checked_sub(2) {
            strips[0].keeps_with_next = true;
            strips[last].keeps_with_next = true;
        }
        Ok(strips)
    }

    pub(super) fn rule(&self) -> Strip {
        let boxes = vec![([0.0, PARAGRAPH_GAP / 2.0, self.width, RULE_WIDTH], RULE_COLOUR)];
        Strip { gap: PARAGRAPH_GAP, height: PARAGRAPH_GAP, boxes, ..Strip::default() }
    }

    pub(super) fn note(&mut self, number: usize) -> Result<Vec<Strip>> {
        let mut text = Text::styled(&number.to_string(), Style::SUPERSCRIPT);
        text.push("\u{a0}", Style::PLAIN);
        text.append(&self.document.notes[number - 1].1);
        let lines = self.shape(&text, NOTE, NOTE_PICTURE_SHARE)?.lines(self.width);
        Ok(lines.into_iter().map(|line| Strip::of_line(line, 0.0)).collect())
    }

    /// The indent is on the side where the text starts.
    fn lines(&mut self, text: &Text, look: Look, indent: f32) -> Result<Vec<Strip>> {
        let paragraph = self.shape(text, look, PICTURE_SHARE)?;
        let strip = |line: satchel_typeset::Line| {
            let left =
                if paragraph.is_right_to_left { self.width - indent - line.width } else { indent };
            Strip::of_line(line, left)
        };
        Ok(paragraph.lines(self.width - indent).into_iter().map(strip).collect())
    }

    fn heading(&mut self, level: u8, text: &Text) -> Result<Vec<Strip>> {
        let size = HEADING_SIZES[usize::from(level) - 1];
        let look = Look { size, leading: HEADING_LEADING, style: Style::BOLD, colour: HEADING_INK };
        let mut strips = self.lines(text, look, 0.0)?;
        strips.iter_mut().for_each(|strip| strip.keeps_with_next = true);
        strips[0].heading = Some((level, text.as_str().replace('\n', " ")));
        Ok(strips)
    }

    fn item(&mut self, depth: u8, marker: &Marker, text: &Text) -> Result<Vec<Strip>> {
        let indent = INDENT * (f32::from(depth) + 1.0);
        let mut strips = self.lines(text, BODY, indent)?;
        let marker = match marker {
            Marker::Continuation => return Ok(strips),
            Marker::Number(number) => format!("{number}."),
            Marker::Task { done } => check_box(*done).into(),
            _ => BULLETS[usize::from(depth) % BULLETS.len()].into(),
        };
        let marker = self.shape(&marker.as_str().into(), BODY, 0.0)?.lines(self.width).remove(0);
        let (first, left, _) = &strips[0].lines[0];
        let left = if *left == indent {
            indent - MARKER_GAP - marker.width
        } else {
            self.width - indent + MARKER_GAP
        };
        let top = first.height - marker.height;
        strips[0].lines.insert(0, (marker, left, top));
        Ok(strips)
    }

    fn quote(&mut self, text: &Text) -> Result<Vec<Strip>> {
        let mut strips = self.lines(text, Look { colour: PALE_INK, ..BODY }, INDENT * 0.7)?;
        // A bar runs down beside it.
        for strip in &mut strips {
            strip.boxes.push(([2.0, 0.0, 2.2, strip.height], RULE_COLOUR));
        }
        Ok(strips)
    }

    fn code(&mut self, code: &str) -> Result<Vec<Strip>> {
        let mut strips = Vec::new();
        for line in code.lines() {
            let paragraph = self.shape(&line.replace('\t', "    ").as_str().into(), CODE, 0.0)?;
            let lines = paragraph.lines(self.width - 2.0 * CODE_PADDING);
            strips.extend(lines.into_iter().map(|line| Strip::of_line(line, CODE_PADDING)));
        }
        let (_, _, top) = &mut strips[0].lines[0];
        *top = CODE_PADDING;
        let last = strips.len() - 1;
        strips[0].height += CODE_PADDING;
        strips[last].height += CODE_PADDING;
        for strip in &mut strips {
            strip.boxes.push(([0.0, 0.0, self.width, strip.height + CODE_OVERLAP], CODE_GROUND));
        }
        Ok(strips)
    }
}
