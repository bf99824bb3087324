//! The text operators.

use super::{Interpreter, numbers};
use crate::font::Font;
use crate::matrix::{Matrix, Point};
use crate::syntax::{Object, Token, unescape_name};
use satchel_layout::{Direction, Face, Glyph};
use std::rc::Rc;

/// The tangent of ten degrees.
const SLANT: f32 = 0.18;
const GLYPH_BYTES: usize = 8;
const FILL_AND_STROKE: u8 = 2;
const INVISIBLE: u8 = 3;

#[derive(Clone)]
pub struct TextState {
    font: Option<Rc<Font>>,
    size: f32,
    char_spacing: f32,
    word_spacing: f32,
    stretch: f32,
    leading: f32,
    rise: f32,
    mode: u8,
}

impl Default for TextState {
    fn default() -> Self {
        Self {
            font: None,
            size: 1.,
            char_spacing: 0.,
            word_spacing: 0.,
            stretch: 1.,
            leading: 0.,
            rise: 0.,
            mode: 0,
        }
    }
}

/// What is the same for all glyphs of one instruction.
struct Line {
    /// The glyph at the start, with the advance of one em.
    first: Glyph,
    /// Where one unit along the line leads on the page.
    step: Point,
}

impl Interpreter<'_> {
    /// Runs an operator whose name is `T` and `which`.
    pub(super) fn set_text(&mut self, which: u8, operands: &[Token]) {
        let text = &mut self.state.text;
        match (which, numbers(operands)) {
            (b'd' | b'D', _) => {
                let Some([x, y]) = numbers(operands) else { return };
                text.leading = if which == b'D' { -y } else { text.leading };
                self.move_line(x, y);
            }
            (b'm', _) => {
                self.line_matrix = numbers(operands).map_or(self.line_matrix, Matrix);
                self.text_matrix = self.line_matrix;
            }
            (b'*', _) => self.move_line(0., -self.state.text.leading),
            (b'f', Some([size])) => {
                let [.., Token::Name(name), _] = operands else { return };
                let entry = self.resources.fonts.raw(unescape_name(name));
                (text.font, text.size) = (Some(self.shared.fonts.get(self.document, entry)), size);
            }
            (b'c', Some([value])) => text.char_spacing = value,
            (b'w', Some([value])) => text.word_spacing = value,
            (b'z', Some([value])) => text.stretch = value / 100.,
            (b'L', Some([value])) => text.leading = value,
            (b's', Some([value])) => text.rise = value,
            (b'r', Some([value])) => text.mode = value as u8,
            _ => {}
        }
    }

    /// Of a set of graphics parameters, only the font matters here.
    pub(super) fn set_parameters(&mut self, operands: &[Token]) {
        let parameters = self.document.resolve(&self.resource("ExtGState", operands)).dict();
        if let [font, size] = self.document.get(&parameters, "Font").array() {
            self.state.text.font = Some(self.shared.fonts.get(self.document, font));
            self.state.text.size = size.number().unwrap_or(1.);
        }
    }

    fn move_line(&mut self, x: f32, y: f32) {
        self.line_matrix.shift(x, y);
        self.text_matrix = self.line_matrix;
    }

    pub(super) fn show_on_next_line(&mut self, operands: &[Token]) {
        let Some((string, spacing)) = operands.split_last() else { return };
        if let Some([word, char]) = numbers(spacing) {
            (self.state.text.word_spacing, self.state.text.char_spacing) = (word, char);
        }
        self.move_line(0., -self.state.text.leading);
        self.show(&[*string]);
    }

    /// Shows the strings among the operands, moving back by the numbers between them.
    pub(super) fn show(&mut self, operands: &[Token]) {
        let Self { document, shared, sheet, state, marks, .. } = self;
        let font = &*Rc::clone(
            state.text.font.get_or_insert_with(|| shared.fonts.get(document, &Object::Null)),
        );
        let (text, visible) = (&state.text, state.visible);
        let Line { mut first, step } = text.line(font, &self.text_matrix.then(&state.matrix));
        first.tag = marks.tag();
        // A glyph that stands for a long text counts as several.
        let taken = sheet.page.glyph_count().max(sheet.page.text().len() / GLYPH_BYTES);
        let room = document.limits.pdf.max_page_glyphs.saturating_sub(taken as u64);
        let is_shown = !marks.is_hidden() && sheet.cut_short.is_none();
        let margin = first.size;
        let (mut distance, mut count, mut last) = (0., 0, None);
        for operand in operands {
            let Some(bytes) = operand.string(&mut self.scratch) else {
                distance -= operand.number().unwrap_or(0.) * text.size / 1000.;
                continue;
            };
            font.decode(document, bytes, |char| {
                let (x, y) = (first.x + distance * step.0, first.y + distance * step.1);
                distance += char.width * text.size + text.char_spacing;
                if char.is_space {
                    distance += text.word_spacing;
                }
                let is_inside = x >= visible.left - margin
                    && x <= visible.right + margin
                    && y >= visible.top - margin
                    && y <= visible.bottom + margin;
                if !(is_shown && is_inside) {
                    return;
                }
                let glyph = Glyph { x, y, advance: char.width.abs() * first.advance, ..first };
                last = Some(glyph);
                count += 1 + (char.text.len() / GLYPH_BYTES) as u64;
                if char.text.is_empty() {
                    sheet.unreadable += 1;
                } else if count <= room {
                    sheet.page.push(char.text, glyph);
                }
            });
        }
        if count > room {
            sheet.cut_short = Some("maxPageGlyphs");
        }
        if let Some(last) = last {
            sheet.has_hidden_text |= text.mode == INVISIBLE;
            marks.note_glyphs(first, last);
        }
        let (x, y) = if font.is_vertical { (0., distance) } else { (distance * text.stretch, 0.) };
        self.text_matrix.shift(x, y);
    }
}

impl TextState {
    fn line(&self, font: &Font, matrix: &Matrix) -> Line {
        let length = |(x, y): Point| (x * x + y * y).sqrt();
        let (across, up) = (matrix.vector(1., 0.), matrix.vector(0., 1.));
        let step = if font.is_vertical { up } else { matrix.vector(self.stretch, 0.) };
        let height = (across.0 * up.1 - across.1 * up.0).abs() / length(across).max(f32::EPSILON);
        let (x, y) = matrix.point(0., self.rise);
        let sign = if font.is_vertical == (self.size < 0.) { 1. } else { -1. };
        let direction = match direction((step.0 * sign, step.1 * sign)) {
            Direction::Down if font.is_vertical => Direction::Vertical,
            other => other,
        };
        let face = Face { bold: font.face.bold || self.mode == FILL_AND_STROKE, ..font.face };
        let (advance, size) =
            (length(step) * self.size.abs(), height * self.size.abs() * font.scale);
        Line { first: Glyph { x, y, advance, size, direction, face, tag: None }, step }
    }
}

fn direction((x, y): Point) -> Direction {
    match (y.abs() <= x.abs() * SLANT, x.abs() <= y.abs() * SLANT) {
        (true, _) if x >= 0. => Direction::Right,
        (true, _) => Direction::Left,
        (_, true) if y > 0. => Direction::Down,
        (_, true) => Direction::Up,
        _ => Direction::Slanted,
    }
}
