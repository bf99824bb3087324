//! The text operators.

use super::{Interpreter, numbers};
use crate::font::{CachedCodes, Char, Font};
use crate::matrix::{EVERYWHERE, Matrix, NOWHERE, Point};
use crate::page_content::PageContent;
use crate::syntax::{Object, Token, unescape_name};
use satchel_document::Paint;
use satchel_layout::{Direction, Face, Glyph, Packed, Page, Rect};
use std::ops::Range;
use std::rc::Rc;

/// Text within ten degrees of an axis runs along it. This is the tangent of that angle.
const MAX_SLANT: f32 = 0.18;
/// The tangents of the least and the steepest tilt that is made level: 1.5 and 45 degrees.
const TILTS: Range<f32> = 0.026..1.;
/// Each so many bytes of a glyph's text count as one more glyph towards `maxPageGlyphs`.
const GLYPH_BYTES: usize = 8;
/// The text rendering modes, which `Tr` sets.
const FILL: u8 = 0;
const STROKE: u8 = 1;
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
    /// Whether the text is repeated all over an area, and so belongs to no line.
    pub is_watermark: bool,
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
            is_watermark: false,
        }
    }
}

/// Draws the glyphs of one instruction.
struct Pen {
    /// The glyph at the start, with the advance of one em.
    first: Glyph,
    /// Where one unit along the line leads on the page.
    step: Point,
    /// Glyphs that start outside of this are left out.
    visible: Rect,
    /// How many more glyphs the page may take.
    room: i64,
    /// How far along the line the pen is, and where the last visible glyph ends.
    distance: f32,
    end: Option<f32>,
}

/// What is left of an instruction: of the string that is being drawn, and after it.
#[derive(Clone, Copy)]
struct Rest<'a> {
    bytes: &'a [u8],
    operands: &'a [Token<'a>],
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

    /// Of a set of graphics parameters, only the font and the opacity matter here.
    pub(super) fn set_parameters(&mut self, operands: &[Token]) {
        let parameters = self.document.resolve(&self.resource("ExtGState", operands)).dict();
        self.set_opacity(&parameters);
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
        let Self { document, shared, content, state, marks, .. } = self;
        if state.text.font.is_none() {
            state.text.font = Some(shared.fonts.get(document, &Object::Null));
        }
        let (text, Some(font)) = (&state.text, &state.text.font) else { return };
        let mut pen = text.pen(font, &self.text_matrix.then(&state.matrix));
        pen.first.tag = marks.tag();
        if !marks.is_hidden() && content.cut_short.is_none() {
            let (Rect { left, top, right, bottom }, margin) = (state.visible, pen.first.size);
            pen.visible = Rect {
                left: left - margin,
                top: top - margin,
                right: right + margin,
                bottom: bottom + margin,
            };
        }
        // A glyph that stands for a long text counts as several.
        let taken = content.page.glyph_count() + content.page.long_text_bytes() / GLYPH_BYTES;
        pen.room = document.limits.pdf.max_page_glyphs.min(i64::MAX as u64) as i64 - taken as i64;
        let start = content.page.glyph_count();
        let (mut decoder, mut operands) = (font.decoder(), operands);
        while let Some(operand) = operands.split_off_first() {
            let Some(bytes) = operand.string(&mut self.scratch) else {
                pen.move_back(operand, text);
                continue;
            };
            decoder.begin(bytes);
            let mut rest = Rest { bytes, operands };
            while !rest.bytes.is_empty() {
                let (known, page) = (decoder.known(), &mut content.page);
                match font.code_bytes {
                    Some(1) => pen.draw_cached::<1>(&mut rest, known, text, page),
                    Some(2) => pen.draw_cached::<2>(&mut rest, known, text, page),
                    _ => {}
                }
                if !rest.bytes.is_empty()
                    && let Some(char) = decoder.next(document, &mut rest.bytes)
                {
                    pen.draw(char, text, content);
                }
            }
            operands = &operands[operands.len() - rest.operands.len()..];
        }
        if pen.room < 0 {
            content.cut_short = Some("maxPageGlyphs");
        }
        if let Some(end) = pen.end {
            let (across, down) = pen.step;
            if down != 0. && TILTS.contains(&(down.abs() / across)) && !text.is_watermark {
                content.page.tilt_from(start, down.atan2(across));
            }
            content.has_text_layer |= text.mode == INVISIBLE;
            let ink = match (text.mode, state.brushes.fill()) {
                (INVISIBLE, _) => Paint::Unset,
                (FILL, fill) => fill,
                (STROKE, _) => state.brushes.stroke(),
                (FILL_AND_STROKE, fill) if fill == state.brushes.stroke() => fill,
                _ => Paint::Unknown,
            };
            // A pattern's text is in many places, of which this is only one.
            let (ink, clip) =
                if text.is_watermark { (Paint::Unknown, EVERYWHERE) } else { (ink, state.clip) };
            let ((x, y), first) = (pen.place(end), pen.first);
            content.visibility.add_run(
                start,
                ink,
                clip,
                Rect::new(first.x, first.y, x, y).grown(first.size),
            );
            marks.note_glyphs(pen.first, pen.place(end));
        }
        let Pen { distance, .. } = pen;
        let (x, y) = if font.is_vertical { (0., distance) } else { (distance * text.stretch, 0.) };
        self.text_matrix.shift(x, y);
    }
}

impl Pen {
    #[inline]
    fn place(&self, distance: f32) -> Point {
        (self.first.x + distance * self.step.0, self.first.y + distance * self.step.1)
    }

    /// Applies a number of a `TJ` array, which is in thousandths of an em.
    #[inline(always)]
    fn move_back(&mut self, by: &Token, text: &TextState) {
        self.distance -= by.number().unwrap_or(0.) * text.size * 0.001;
    }

    /// The fast path of [`draw`](Self::draw), for codes of `N` bytes on a level line. It stops at
    /// the first code that is not cached, glyph that is not visible, or string that has escapes.
    #[inline(always)]
    fn draw_cached<const N: usize>(
        &mut self,
        rest: &mut Rest,
        known: CachedCodes,
        text: &TextState,
        page: &mut Page,
    ) {
        let Rect { top, bottom, .. } = self.visible;
        if self.step.1 == 0. && (top..=bottom).contains(&self.first.y) && self.room > 0 {
            page.fill(&{ self.first }, |places| {
                let room = self.room.min(places.len() as i64) as usize;
                self.place_cached::<N>(rest, known, text, &mut places[..room])
            });
        }
    }

    /// Calls nothing and is not inlined, so that its values stay in registers.
    #[inline(never)]
    fn place_cached<const N: usize>(
        &mut self,
        rest: &mut Rest,
        known: CachedCodes,
        text: &TextState,
        places: &mut [Packed],
    ) -> usize {
        let Some(find) = known.finder::<N>() else { return 0 };
        let (Rest { mut bytes, mut operands }, mut pen) = (*rest, Self { ..*self });
        // Floats that are not negative order as their bits do, so one integer comparison tests both
        // edges. A glyph left of 0 fails it too, and takes the general path.
        let (left, right) = (pen.visible.left.max(0.).abs().to_bits(), pen.visible.right.to_bits());
        let Some(width) = right.checked_sub(left).filter(|_| pen.visible.right > 0.) else {
            return 0;
        };
        let (room, mut places, mut end) = (places.len(), places.iter_mut(), 0.);
        // Looked up, since a branch at each space would be mispredicted.
        let spacings = std::hint::black_box([0., text.word_spacing]);
        'line: loop {
            while let Some((code, after)) = bytes.split_first_chunk::<N>() {
                let code = code.iter().fold(0, |code, byte| code << 8 | u32::from(*byte));
                let Some((short, ems)) = find(code) else { break 'line };
                let (x, _) = pen.place(pen.distance);
                if x.to_bits().wrapping_sub(left) > width {
                    break 'line;
                }
                let Some(place) = places.next() else { break 'line };
                place.place(x, ems.abs() * pen.first.advance, short);
                let (width, spacing) =
                    (ems * text.size, spacings[usize::from(N == 1 && code == 32)]);
                (bytes, end) = (after, pen.distance + width);
                pen.distance += width + text.char_spacing + spacing;
            }
            match operands {
                _ if !bytes.is_empty() => break,
                [by @ (Token::Int(_) | Token::Real(_)), Token::Literal(next), after @ ..] => {
                    pen.move_back(by, text);
                    (bytes, operands) = (next, after);
                }
                _ => break,
            }
        }
        let count = room - places.len();
        (*rest, self.distance) = (Rest { bytes, operands }, pen.distance);
        self.room -= count as i64;
        self.end = if count > 0 { Some(end) } else { self.end };
        count
    }

    #[inline(never)]
    fn draw(&mut self, char: Char, text: &TextState, content: &mut PageContent) {
        let ((x, y), width) = (self.place(self.distance), char.width * text.size);
        let Rect { left, top, right, bottom } = self.visible;
        if (x >= left) & (x <= right) & (y >= top) & (y <= bottom) {
            self.end = Some(self.distance + width);
            self.room -= 1 + (char.text.len() / GLYPH_BYTES) as i64;
            if char.text.is_empty() {
                content.unreadable += 1;
                content.unreadable_codes |= 1 << (char.code % u64::BITS);
            } else if self.room >= 0 {
                let advance = char.width.abs() * self.first.advance;
                content.drew_unknown_signs |= char.text.contains(char::REPLACEMENT_CHARACTER);
                content.page.push(char.text, Glyph { x, y, advance, ..self.first });
            }
        }
        self.distance +=
            width + text.char_spacing + if char.is_space { text.word_spacing } else { 0. };
    }
}

impl TextState {
    /// A pen at the origin of `matrix`, which leads from text space to the reader's page.
    fn pen(&self, font: &Font, matrix: &Matrix) -> Pen {
        let length = |(x, y): Point| (x * x + y * y).sqrt();
        let (across, up) = (matrix.vector(1., 0.), matrix.vector(0., 1.));
        let step = if font.is_vertical { up } else { matrix.vector(self.stretch, 0.) };
        let height = (across.0 * up.1 - across.1 * up.0).abs() / length(across).max(f32::EPSILON);
        let (x, y) = matrix.point(0., self.rise);
        let sign = if font.is_vertical == (self.size < 0.) { 1. } else { -1. };
        let direction = match direction((step.0 * sign, step.1 * sign)) {
            _ if self.is_watermark => Direction::Slanted,
            Direction::Down if font.is_vertical => Direction::Vertical,
            other => other,
        };
        let face = Face { bold: font.face.bold || self.mode == FILL_AND_STROKE, ..font.face };
        let (advance, size) =
            (length(step) * self.size.abs(), height * self.size.abs() * font.scale);
        let first = Glyph { x, y, advance, size, direction, face, tag: None };
        Pen { first, step, visible: NOWHERE, room: 0, distance: 0., end: None }
    }
}

fn direction((x, y): Point) -> Direction {
    match (y.abs() <= x.abs() * MAX_SLANT, x.abs() <= y.abs() * MAX_SLANT) {
        (true, _) if x >= 0. => Direction::Right,
        (true, _) => Direction::Left,
        (_, true) if y > 0. => Direction::Down,
        (_, true) => Direction::Up,
        _ => Direction::Slanted,
    }
}
