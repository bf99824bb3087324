//! Draws the first page of a PDF, with hayro.

use crate::fonts::{self, Font};
use crate::{Flaws, Job, missing_glyphs};
use hayro::hayro_interpret::font::FontQuery;
use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning, TransformExt};
use hayro::hayro_syntax::{Pdf, page::Page};
use hayro::kurbo::Affine;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};
use hayro::{RenderCache, RenderSettings};
use satchel_io::{Error, Result};
use satchel_pixels::{Picture, Size};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The picture is filled in bands, so that only one is ever held with its alpha.
const BAND_ROWS: u32 = 256;

/// What hayro tells while it works.
#[derive(Default)]
struct Notes {
    flaws: Flaws,
    /// The fonts that were asked for because the file lacks them.
    stand_ins: Vec<Font>,
}

#[derive(Clone, Default)]
struct SharedNotes(Arc<Mutex<Notes>>);

impl SharedNotes {
    fn lock(&self) -> MutexGuard<'_, Notes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Returns the page's longer side in points too.
pub fn draw(bytes: Vec<u8>, job: &mut Job) -> Result<(Picture, f32)> {
    let damaged = || Error::corrupt("The page is damaged.");
    let pdf = Pdf::new(bytes).map_err(|_| damaged())?;
    let page = pdf.pages().first().ok_or_else(damaged)?;
    let (width, height) = page.render_dimensions();
    let size = job.size_for(width, height)?;
    let (mut scene, mut flaws, missing) = compose(page, size, None);
    if let Some(font) = job.fonts.best_for(&missing)? {
        drop(scene);
        (scene, flaws, _) = compose(page, size, Some(font));
    }
    job.flaws.extend(flaws);
    Ok((rasterize(&scene, size), width.max(height)))
}

/// The page's shapes, what they lack, and the characters that no stand-in font had.
fn compose<'a>(
    page: &'a Page<'a>,
    size: Size,
    stand_in: Option<Font>,
) -> (RenderContext, Flaws, BTreeSet<char>) {
    let notes = SharedNotes::default();
    let settings = settings(&notes, stand_in);
    let (width, height) = page.render_dimensions();
    let [x, y] = [size.0 as f32 / width, size.1 as f32 / height].map(f64::from);
    let transform = Affine::scale_non_uniform(x, y) * page.initial_transform(true).to_kurbo();
    let mut scene = RenderContext::new(size.0 as u16, size.1 as u16);
    // Hinting costs time, and moves strokes that a reader of the picture should see as they are.
    let style = RenderSettings { hinting: false, ..RenderSettings::default() };
    hayro::render_into(page, &RenderCache::new(), &settings, &style, &mut scene, transform);
    scene.flush();
    let Notes { mut flaws, stand_ins } = std::mem::take(&mut *notes.lock());
    let missing = missing_glyphs::missing_characters(page, settings, &stand_ins);
    flaws.extend((!missing.is_empty()).then_some(fonts::MISSING));
    (scene, flaws, missing)
}

fn settings(notes: &SharedNotes, stand_in: Option<Font>) -> InterpreterSettings {
    let (for_fonts, for_warnings) = (notes.clone(), notes.clone());
    let resolve_font = move |query: &FontQuery| {
        let standard = match query {
            FontQuery::Standard(standard) => *standard,
            FontQuery::Fallback(wanted) => wanted.pick_standard_font(),
        };
        let is_symbolic = matches!(standard.postscript_name(), "Symbol" | "ZapfDingbats");
        let font = stand_in.clone().filter(|_| !is_symbolic);
        let font = font.unwrap_or_else(|| standard.get_font_data().0);
        for_fonts.lock().stand_ins.push(Arc::clone(&font));
        Some((font, 0))
    };
    let warn = move |warning| {
        for_warnings.lock().flaws.insert(match warning {
            InterpreterWarning::UnsupportedFont => "Some text is missing: its font is damaged.",
            InterpreterWarning::ImageDecodeFailure => "An image is missing: it is damaged.",
            _ => "An annotation is missing.",
        });
    };
    InterpreterSettings {
        font_resolver: Arc::new(resolve_font),
        warning_sink: Arc::new(warn),
        ..InterpreterSettings::default()
    }
}

fn rasterize(scene: &RenderContext, size @ (width, height): Size) -> Picture {
    let mut samples = Vec::with_capacity(satchel_pixels::area(size) as usize * 3);
    let mut band = Pixmap::new(width as u16, BAND_ROWS.min(height) as u16);
    let mut resources = Resources::default();
    for top in (0..height).step_by(BAND_ROWS as usize) {
        let settings = RasterizerSettings {
            target_init: TargetInit::Clear(WHITE),
            offset: (0, -(top as i32)),
            ..RasterizerSettings::default()
        };
        scene.render_with(&mut band, &mut resources, settings);
        let pixels = band.data().iter().take(((height - top) * width) as usize);
        samples.extend(pixels.flat_map(|pixel| [pixel.r, pixel.g, pixel.b]));
    }
    Picture { size, channels: 3, samples }
}
