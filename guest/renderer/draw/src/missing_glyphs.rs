//! Finds the characters that a stand-in font lacks. hayro leaves them blank and gives no warning.

use crate::fonts::Font;
use hayro::hayro_interpret::font::{Glyph, GlyphId, GlyphRun, OutlineGlyph};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, RectExt, SoftMask, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath};
use std::collections::BTreeSet;

/// Goes through the page again if it has text in any of the `stand_ins`.
pub fn missing_characters<'a>(
    page: &'a Page<'a>,
    settings: InterpreterSettings,
    stand_ins: &[Font],
) -> BTreeSet<char> {
    let mut checker = GlyphChecker { stand_ins, seen: BTreeSet::new(), missing: BTreeSet::new() };
    if !stand_ins.is_empty() {
        let (cache, bounds) = (InterpreterCache::new(), page.intersected_crop_box().to_kurbo());
        let mut context = Context::new(Affine::IDENTITY, bounds, &cache, page.xref(), settings);
        interpret_page(page, &mut context, &mut checker);
    }
    checker.missing
}

struct GlyphChecker<'a> {
    stand_ins: &'a [Font],
    /// Fonts and codes.
    seen: BTreeSet<(u128, u32)>,
    missing: BTreeSet<char>,
}

impl GlyphChecker<'_> {
    fn check(&mut self, glyph: &OutlineGlyph) {
        if !self.seen.insert((glyph.identifier().font_key(), glyph.char_code())) {
            return;
        }
        let character = match glyph.as_unicode() {
            Some(BfString::Char(character)) => Some(character),
            Some(BfString::String(text)) => text.chars().next(),
            None => None,
        };
        let is_ink = |it: &char| !it.is_whitespace() && !it.is_control();
        let Some(character) = character.filter(is_ink) else { return };
        let is_stand_in = |font: &Font| {
            let address = |font: &Font| (**font).as_ref().as_ptr();
            glyph.font_data().is_some_and(|own| address(&own.data) == address(font))
        };
        // Past a stand-in's own characters, hayro takes whichever glyph has the code's number.
        let is_foreign = character > LAST_STANDARD_LETTER && character.is_alphabetic();
        let is_wrong =
            |font: &Font| is_stand_in(font) && is_foreign && !crate::fonts::has(font, character);
        let is_blank = glyph.glyph_id() == GlyphId::NOTDEF || glyph.outline().is_empty();
        if is_blank || self.stand_ins.iter().any(is_wrong) {
            self.missing.insert(character);
        }
    }
}

/// The end of Greek, which the standard font Symbol has.
const LAST_STANDARD_LETTER: char = '\u{3ff}';

impl<'a> Device<'a> for GlyphChecker<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, _: DrawProps<'a>, mode: &DrawMode) {
        for glyph in run.glyphs().iter().filter(|_| !matches!(mode, DrawMode::Invisible)) {
            if let Glyph::Outline(glyph) = &**glyph {
                self.check(glyph);
            }
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }
    fn pop_transparency_group(&mut self) {}
}
