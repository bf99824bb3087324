//! Shapes a text: chooses a font and a direction for each stretch of it, and finds its glyphs.

use crate::{Colour, Fonts};
use krilla::image::Image;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use satchel_document::{Run, Style, Text};
use satchel_io::Result;
use std::{ops::Range, rc::Rc};
use unicode_bidi::{BidiInfo, Level};

const LINK_COLOUR: Colour = [0x0b, 0x57, 0xd0];
/// Of the size of the text around them.
const SCRIPT_SHARE: f32 = 0.7;
const CODE_SHARE: f32 = 0.9;
/// Stands for a picture among the characters.
const OBJECT: &str = "\u{fffc}";

#[derive(Clone, Copy)]
pub struct Look {
    pub size: f32,
    /// From one baseline to the next, in ems.
    pub leading: f32,
    /// Added to each run's own.
    pub style: Style,
    pub colour: Colour,
}

#[derive(Clone)]
pub struct Picture {
    pub image: Image,
    pub width: f32,
    pub height: f32,
}

/// What a text refers to.
pub trait Inserts {
    fn picture(&self, _target: &str) -> Option<Picture> {
        None
    }

    fn note_number(&self, _label: &str) -> Option<usize> {
        None
    }
}

pub struct NoInserts;

impl Inserts for NoInserts {}

/// A stretch of one font, style and direction.
#[derive(Clone)]
pub(crate) struct Span {
    pub content: Content,
    pub size: f32,
    pub style: Style,
    pub colour: Colour,
    pub link: Option<Rc<str>>,
    pub note: Option<usize>,
    pub level: Level,
}

#[derive(Clone)]
pub(crate) enum Content {
    Glyphs(Font),
    Picture(Picture),
    /// Until it is shaped, and for a line's end.
    None,
}

/// A glyph or a picture.
pub(crate) struct Atom {
    pub glyph: KrillaGlyph,
    pub span: usize,
    pub width: f32,
}

pub struct Paragraph {
    pub(crate) text: Rc<str>,
    pub(crate) look: Look,
    pub(crate) spans: Vec<Span>,
    /// In the order in which they are read.
    pub(crate) atoms: Vec<Atom>,
    pub is_right_to_left: bool,
}

impl Paragraph {
    pub fn new(text: &Text, look: Look, fonts: &mut Fonts, inserts: &dyn Inserts) -> Result<Self> {
        let (text, runs) = spell_out(text, look, inserts);
        let (text, spans, atoms) = (Rc::<str>::from(text), Vec::new(), Vec::new());
        let bidi = BidiInfo::new(&text, None);
        let is_right_to_left = bidi.paragraphs.first().is_some_and(|first| first.level.is_rtl());
        let mut paragraph = Self { text: text.clone(), look, spans, atoms, is_right_to_left };
        for (range, span) in runs {
            let mut stretches = Vec::<(Range<usize>, Option<usize>, Level)>::new();
            for (at, character) in
                text[range.clone()].char_indices().map(|(at, it)| (range.start + at, it))
            {
                let is_drawn = character != '\n' && !matches!(span.content, Content::Picture(_));
                let before = stretches.last().and_then(|(_, face, _)| *face);
                let face =
                    is_drawn.then(|| fonts.choose(character, span.style, before)).transpose()?;
                let (end, level) = (at + character.len_utf8(), bidi.levels[at]);
                match stretches
                    .last_mut()
                    .filter(|last| is_drawn && (last.1, last.2) == (face, level))
                {
                    Some((range, ..)) => range.end = end,
                    None => stretches.push((at..end, face, level)),
                }
            }
            for (range, face, level) in stretches {
                paragraph.add(range, face, Span { level, ..span.clone() }, fonts)?;
            }
        }
        Ok(paragraph)
    }

    fn add(
        &mut self,
        range: Range<usize>,
        face: Option<usize>,
        mut span: Span,
        fonts: &mut Fonts,
    ) -> Result<()> {
        let index = self.spans.len();
        let Some(face) = face.map(|face| fonts.face(face)) else {
            let width =
                if let Content::Picture(picture) = &span.content { picture.width } else { 0.0 };
            let glyph = KrillaGlyph::new(GlyphId::new(0), 0.0, 0.0, 0.0, 0.0, range, None);
            self.atoms.push(Atom { glyph, span: index, width });
            self.spans.push(span);
            return Ok(());
        };
        let buffer = face.shape(&self.text[range.clone()], span.level.is_rtl())?;
        let mut shaped: Vec<_> =
            buffer.glyph_infos().iter().zip(buffer.glyph_positions()).collect();
        if span.level.is_rtl() {
            shaped.reverse();
        }
        let em = face.drawn.units_per_em();
        let mut clusters = shaped.chunk_by(|one, next| one.0.cluster == next.0.cluster).peekable();
        while let Some(cluster) = clusters.next() {
            let end =
                clusters.peek().map_or(range.end, |next| range.start + next[0].0.cluster as usize);
            for (info, position) in cluster {
                let [advance, x, y] = [position.x_advance, position.x_offset, position.y_offset]
                    .map(|it| it as f32 / em);
                let start = range.start + info.cluster as usize;
                let glyph = KrillaGlyph::new(
                    GlyphId::new(info.glyph_id),
                    advance,
                    x,
                    y,
                    0.0,
                    start..end.max(start),
                    None,
                );
                self.atoms.push(Atom { glyph, span: index, width: advance * span.size });
            }
        }
        span.content = Content::Glyphs(face.drawn.clone());
        self.spans.push(span);
        Ok(())
    }
}

/// The characters that are drawn, and how each run of them looks.
fn spell_out(
    text: &Text,
    look: Look,
    inserts: &dyn Inserts,
) -> (String, Vec<(Range<usize>, Span)>) {
    let (mut out, mut runs) = (String::new(), Vec::new());
    for (range, run) in text.runs() {
        let Look { size, style, colour, .. } = look;
        let mut span = Span {
            content: Content::None,
            size,
            style,
            colour,
            link: None,
            note: None,
            level: Level::ltr(),
        };
        let (start, words) = (out.len(), &text.as_str()[range]);
        let mut push = |words: &str| out.extend(words.chars().filter_map(drawn));
        match run {
            Run::Styled { style, link } => {
                (span.style, span.link) = (span.style | *style, link.as_deref().map(Into::into));
                push(words);
            }
            Run::Note(label) => {
                (span.style, span.note) =
                    (span.style | Style::SUPERSCRIPT, inserts.note_number(label));
                push(&span.note.map_or(label.to_string(), |number| number.to_string()));
            }
            Run::Image(target) if let Some(picture) = inserts.picture(target) => {
                span.content = Content::Picture(picture);
                push(OBJECT);
            }
            _ => push(words),
        }
        span.colour = if span.link.is_some() { LINK_COLOUR } else { colour };
        if span.style.has(Style::SUPERSCRIPT | Style::SUBSCRIPT) {
            span.size *= SCRIPT_SHARE;
        }
        if span.style.has(Style::CODE) {
            span.size *= CODE_SHARE;
        }
        runs.push((start..out.len(), span));
    }
    (out, runs)
}

/// None for a character that has no look of its own.
fn drawn(character: char) -> Option<char> {
    match character {
        '\n' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\t' => Some(' '),
        '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => None,
        other => Some(other).filter(|it| !it.is_control()),
    }
}
