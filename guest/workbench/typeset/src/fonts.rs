//! Finds a font for each character, and shapes text in it.

use harfrust::{
    Buffer, Direction, Feature, ShapeOptions, ShapePlan, ShapePlanKey, ShaperFont, Tag,
};
use satchel_document::Style;
use satchel_io::{Code, Error, Result, Source, read_all};
use std::sync::Arc;

/// Indices among the built-in faces, after the regular, bold, italic and bold italic ones.
const MONOSPACED: usize = 4;
/// It has arrows, ticks and signs of maths, and Hebrew and Arabic.
const SYMBOLS: usize = 5;

pub(crate) struct Face {
    pub drawn: krilla::text::Font,
    shaped: harfrust::Font,
    plans: Vec<ShapePlan>,
}

pub struct Fonts<'a> {
    faces: Vec<Face>,
    /// The host's. One for Chinese has 20 MB, so they are read only when a character is missing.
    unread: &'a [&'a dyn Source],
    bytes_left: u64,
}

impl<'a> Fonts<'a> {
    pub fn new(files: &'a [&'a dyn Source], max_bytes: u64) -> Self {
        use notosans::{BOLD_ITALIC_TTF, BOLD_TTF, ITALIC_TTF, REGULAR_TTF};
        let (monospaced, symbols) = (dejavu::sans_mono::regular(), dejavu::sans::regular());
        let built_in = [REGULAR_TTF, BOLD_TTF, ITALIC_TTF, BOLD_ITALIC_TTF, monospaced, symbols];
        let faces = built_in.into_iter().filter_map(|bytes| Face::new(Arc::new(bytes))).collect();
        Self { faces, unread: files, bytes_left: max_bytes }
    }

    /// The index of the face. That of the character before is kept for a space or a combining mark.
    pub(crate) fn choose(
        &mut self,
        character: char,
        style: Style,
        before: Option<usize>,
    ) -> Result<usize> {
        let text = usize::from(style.has(Style::BOLD)) + 2 * usize::from(style.has(Style::ITALIC));
        let usual = if style.has(Style::CODE) { MONOSPACED } else { text };
        let keeps_face = matches!(character, ' ' | '\u{300}'..='\u{36f}' | '\u{200c}' | '\u{200d}');
        let preferred = before.filter(|_| keeps_face).into_iter().chain([usual, text]);
        loop {
            let mut all = preferred.clone().chain(SYMBOLS..self.faces.len());
            if let Some(face) = all.find(|face| self.faces[*face].has(character)) {
                return Ok(face);
            }
            let Some(file) = self.unread.split_off_first() else {
                let (shown, code) = (character.escape_debug(), u32::from(character));
                return Err(Error::unsupported(format!(
                    "No font has the character {shown} (U+{code:04X}). Leave it out, or have the host add a font."
                )));
            };
            match read_all(*file, self.bytes_left, "font") {
                Err(error) if error.code == Code::TooLarge => {}
                bytes => {
                    self.bytes_left -= file.size();
                    self.faces.extend(Face::new(Arc::new(bytes?)));
                }
            }
        }
    }

    pub(crate) fn face(&mut self, index: usize) -> &mut Face {
        &mut self.faces[index]
    }
}

impl Face {
    fn new(bytes: Arc<dyn AsRef<[u8]> + Send + Sync>) -> Option<Self> {
        let drawn = krilla::text::Font::new(bytes.clone().into(), 0)?;
        Some(Self { drawn, shaped: harfrust::Font::new(bytes, 0)?, plans: Vec::new() })
    }

    fn has(&self, character: char) -> bool {
        self.shaped.charmap().map_unicode(character).is_some_and(|glyph| glyph.to_u32() != 0)
    }

    /// The glyphs, from left to right.
    pub fn shape(&mut self, text: &str, is_right_to_left: bool) -> Result<Buffer> {
        // Some programs cannot find or copy a word that has a ligature.
        let features = [Feature::new(Tag::new(b"liga"), 0, ..)];
        let direction =
            if is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight };
        let mut buffer = Buffer::new();
        buffer.push_str(text);
        buffer.set_direction(direction);
        buffer.guess_segment_properties();
        let key = ShapePlanKey::new(&self.shaped, buffer.script(), direction).features(&features);
        let plan = self.plans.iter().position(|plan| key.matches(plan)).unwrap_or_else(|| {
            self.plans.push(ShapePlan::new(
                &self.shaped,
                direction,
                buffer.script(),
                None,
                &features,
            ));
            self.plans.len() - 1
        });
        let options = ShapeOptions::new().features(&features).plan(Some(&self.plans[plan]));
        let shaped = harfrust::shape(&ShaperFont::new(&self.shaped), &mut buffer, options);
        shaped.map_err(|_| Error::unsupported("A font of the host cannot be used."))?;
        Ok(buffer)
    }
}
