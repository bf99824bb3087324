//! Sets a field's value in lines that fit its widget.

use crate::field::{COMB, DROP_DOWN, Field, Filling, Kind, MULTILINE, PASSWORD};
use crate::frame::Frame;
use satchel_document::Style;
use satchel_io::{Error, Result};
use satchel_typeset::{Fonts, Line, Look, NoInserts, Paragraph};

/// Between a widget's edge and its text, in points.
const PADDING: f32 = 2.0;
const LEADING: f32 = 1.2;
/// The size of the text where the field leaves that to the viewer.
const USUAL_SIZE: f32 = 11.0;
/// Text shrinks no further to fit.
const MIN_SIZE: f32 = 4.0;
/// A field that states a larger size is taken to state none.
const MAX_SIZE: f32 = 200.0;
/// Text that does not fit is tried again at this share of its size.
const SHRINK: f32 = 0.92;

/// A line with its place in the widget.
pub struct PlacedLine {
    pub line: Line,
    pub left: f32,
    pub top: f32,
    pub is_highlighted: bool,
}

type Lines = Vec<PlacedLine>;

pub struct Setter<'a, 'f> {
    pub frame: &'a Frame,
    pub look: Look,
    /// The share of a line's spare room that goes before it.
    pub share: f32,
    pub fonts: &'a mut Fonts<'f>,
}

impl Setter<'_, '_> {
    /// The lines that show what a text field or a list holds.
    pub fn value(
        &mut self,
        field: &Field,
        filling: &Filling,
        max_length: Option<usize>,
    ) -> Result<Lines> {
        let is_drop_down = field.flags & DROP_DOWN != 0;
        match filling {
            Filling::Chosen(chosen) if !is_drop_down => self.list(field, chosen),
            Filling::Chosen(chosen) => {
                self.text(field, chosen.first().map_or("", |at| &field.choices[*at].label))
            }
            Filling::Text(text) if field.flags & PASSWORD != 0 => {
                self.text(field, &"•".repeat(text.chars().count()))
            }
            Filling::Text(text) => match max_length.filter(|_| field.flags & COMB != 0) {
                Some(cells) => self.comb(text, cells),
                None if field.kind == Kind::List && !is_drop_down => self.list(field, &[]),
                None => self.text(field, text),
            },
        }
    }

    fn lines(&mut self, text: &str, size: f32, width: f32) -> Result<Vec<Line>> {
        let look = Look { size, ..self.look };
        Ok(Paragraph::new(&text.into(), look, self.fonts, &NoInserts)?.lines(width))
    }

    /// It shrinks until all of it shows.
    fn text(&mut self, field: &Field, text: &str) -> Result<Lines> {
        let Frame { width, height, .. } = *self.frame;
        let wraps = field.kind == Kind::Text && field.flags & MULTILINE != 0;
        let room = width - 2.0 * PADDING;
        let mut size = self.look.size.min(height.max(MIN_SIZE));
        while size >= MIN_SIZE || text.is_empty() {
            let lines = self.lines(&text.replace("\r\n", "\n").replace('\r', "\n"), size, room)?;
            let needed = lines.len() as f32 * size * LEADING;
            if lines.len() == 1 || (wraps && needed <= height - PADDING) {
                let top = if wraps && needed < height - PADDING {
                    PADDING
                } else {
                    (height - needed) / 2.0
                };
                let place = |(index, line): (u16, Line)| {
                    let left = PADDING + (room - line.width) * self.share;
                    let top = top + f32::from(index) * size * LEADING;
                    PlacedLine { line, left, top, is_highlighted: false }
                };
                return Ok((0..=u16::MAX).zip(lines).map(place).collect());
            }
            size *= SHRINK;
        }
        Err(Error::invalid_argument(format!(
            "The text is too long to show in the field {:?}.",
            field.name
        )))
    }

    /// A cell for each character.
    fn comb(&mut self, text: &str, cells: usize) -> Result<Lines> {
        let (cell, size) = (self.frame.width / cells as f32, self.look.size.min(self.frame.height));
        let start = ((cells.saturating_sub(text.chars().count())) as f32 * self.share).floor();
        let place = |(index, character): (usize, char)| {
            let line = self.lines(&character.to_string(), size, f32::MAX)?.remove(0);
            let left = (start + index as f32 + 0.5) * cell - line.width / 2.0;
            let top = (self.frame.height - line.height) / 2.0;
            Ok(PlacedLine { line, left, top, is_highlighted: false })
        };
        text.chars().enumerate().map(place).collect()
    }

    /// As many choices as fit, with the first that is chosen among them.
    fn list(&mut self, field: &Field, chosen: &[usize]) -> Result<Lines> {
        let (size, step) = (self.look.size, self.look.size * LEADING);
        let count = ((self.frame.height - PADDING) / step).max(1.0) as usize;
        let first = chosen.iter().min().map_or(0, |first| (first + 1).saturating_sub(count));
        let place = |(index, choice): (usize, &crate::field::Choice)| {
            let line = self.lines(&choice.label, size, f32::MAX)?.remove(0);
            let top = 1.0 + (index - first) as f32 * step;
            Ok(PlacedLine { line, left: PADDING, top, is_highlighted: chosen.contains(&index) })
        };
        field.choices.iter().enumerate().skip(first).take(count).map(place).collect()
    }

    pub fn tick(&mut self) -> Result<Lines> {
        let Frame { width, height, .. } = *self.frame;
        let line = self.lines("✓", width.min(height), f32::MAX)?.remove(0);
        let (left, top) = ((width - line.width) / 2.0, (height - line.height) / 2.0);
        Ok(vec![PlacedLine { line, left, top, is_highlighted: false }])
    }
}

/// From instructions such as `/Helv 9 Tf 0 0 0.5 rg`.
pub fn look(style: &str) -> Look {
    let words: Vec<_> = style.split_whitespace().collect();
    let operands = |operator: &str, count: usize| -> Option<Vec<f32>> {
        let end = words.iter().rposition(|word| *word == operator)?;
        words[end.checked_sub(count)?..end].iter().map(|word| word.parse().ok()).collect()
    };
    let size =
        operands("Tf", 1).map(|size| size[0]).filter(|size| (MIN_SIZE..MAX_SIZE).contains(size));
    let colour =
        operands("rg", 3).or_else(|| Some(operands("g", 1)?.repeat(3))).unwrap_or(vec![0.0; 3]);
    let colour = [0, 1, 2].map(|part| (colour[part] * 255.0) as u8);
    Look { size: size.unwrap_or(USUAL_SIZE), leading: LEADING, style: Style::PLAIN, colour }
}
