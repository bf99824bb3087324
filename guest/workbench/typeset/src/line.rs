//! A line that is set, and can be drawn anywhere.

use crate::Colour;
use crate::paragraph::{Content, Paragraph, Span};
use krilla::color::rgb;
use krilla::geom::{PathBuilder, Point, Rect, Size, Transform};
use krilla::{paint::Fill, surface::Surface, text::KrillaGlyph};
use satchel_document::Style;
use std::{ops::Range, rc::Rc};
use unicode_bidi::BidiInfo;

/// In ems: from a line's middle down to its baseline, and how far scripts and rules lie above that.
const BASELINE_DROP: f32 = 0.36;
const SUPERSCRIPT_RISE: f32 = 0.5;
const SUBSCRIPT_RISE: f32 = -0.2;
const STRIKE_RISE: f32 = 0.3;
const UNDERLINE_RISE: f32 = -0.12;
const RULE_WIDTH: f32 = 0.05;

#[derive(Clone)]
struct Piece {
    span: Span,
    glyphs: Vec<KrillaGlyph>,
    left: f32,
    width: f32,
}

#[derive(Clone)]
pub struct Line {
    text: Rc<str>,
    /// From left to right.
    pieces: Vec<Piece>,
    pub width: f32,
    pub height: f32,
    /// From its top.
    baseline: f32,
}

impl Line {
    /// A picture that is wider than `room` shrinks.
    pub(crate) fn new(paragraph: &Paragraph, atoms: Range<usize>, room: f32) -> Self {
        let stretches: Vec<_> =
            paragraph.atoms[atoms].chunk_by(|one, next| one.span == next.span).collect();
        let levels: Vec<_> = stretches.iter().map(|it| paragraph.spans[it[0].span].level).collect();
        let (size, height) = (paragraph.look.size, paragraph.look.size * paragraph.look.leading);
        let baseline = height / 2.0 + size * BASELINE_DROP;
        let mut line =
            Self { text: paragraph.text.clone(), pieces: Vec::new(), width: 0.0, height, baseline };
        for atoms in BidiInfo::reorder_visual(&levels).into_iter().map(|index| stretches[index]) {
            let mut span = paragraph.spans[atoms[0].span].clone();
            let mut glyphs: Vec<_> = atoms.iter().map(|atom| atom.glyph.clone()).collect();
            let mut width = atoms.iter().map(|atom| atom.width).sum::<f32>();
            if span.level.is_rtl() {
                glyphs.reverse();
            }
            if let Content::Picture(picture) = &mut span.content {
                width = width.min(room);
                (picture.height, picture.width) = (picture.height * width / picture.width, width);
                line.baseline = line.baseline.max(picture.height);
            }
            line.pieces.push(Piece { span, glyphs, left: line.width, width });
            line.width += width;
        }
        line.height += line.baseline - baseline;
        line
    }

    /// The numbers of the footnotes that it refers to.
    pub fn notes(&self) -> impl Iterator<Item = usize> {
        self.pieces.iter().filter_map(|piece| piece.span.note)
    }

    /// Its links, each with its box when the line is drawn at this place.
    pub fn links(&self, left: f32, top: f32) -> impl Iterator<Item = (Rect, &str)> {
        self.pieces.iter().filter_map(move |it| {
            let rect = Rect::from_xywh(left + it.left, top, it.width, self.height)?;
            Some((rect, it.span.link.as_deref()?))
        })
    }

    pub fn draw(&self, surface: &mut Surface, left: f32, top: f32) {
        for Piece { span, glyphs, left: offset, width } in &self.pieces {
            let (x, baseline) = (left + offset, top + self.baseline);
            match &span.content {
                Content::Glyphs(font) => {
                    let rise = if span.style.has(Style::SUPERSCRIPT) {
                        SUPERSCRIPT_RISE
                    } else if span.style.has(Style::SUBSCRIPT) {
                        SUBSCRIPT_RISE
                    } else {
                        0.0
                    };
                    let y = baseline - rise * span.size;
                    set_colour(surface, span.colour);
                    surface.draw_glyphs(
                        Point::from_xy(x, y),
                        glyphs,
                        font.clone(),
                        &self.text,
                        span.size,
                        false,
                    );
                    let rules = [
                        (Style::STRIKE | Style::DELETED, STRIKE_RISE),
                        (Style::INSERTED, UNDERLINE_RISE),
                    ];
                    for (_, rise) in rules.iter().filter(|(style, _)| span.style.has(*style)) {
                        fill_box(
                            surface,
                            [x, y - rise * span.size, *width, RULE_WIDTH * span.size],
                            span.colour,
                        );
                    }
                }
                Content::Picture(picture) => {
                    let Some(size) = Size::from_wh(picture.width, picture.height) else { continue };
                    surface
                        .push_transform(&Transform::from_translate(x, baseline - picture.height));
                    surface.draw_image(picture.image.clone(), size);
                    surface.pop();
                }
                Content::None => {}
            }
        }
    }
}

fn set_colour(surface: &mut Surface, [red, green, blue]: Colour) {
    surface.set_fill(Some(Fill {
        paint: rgb::Color::new(red, green, blue).into(),
        ..Fill::default()
    }));
}

pub fn fill_box(surface: &mut Surface, [left, top, width, height]: [f32; 4], colour: Colour) {
    let mut path = PathBuilder::new();
    if let Some(rect) = Rect::from_xywh(left, top, width, height) {
        path.push_rect(rect);
    }
    set_colour(surface, colour);
    if let Some(path) = path.finish() {
        surface.draw_path(&path);
    }
}
