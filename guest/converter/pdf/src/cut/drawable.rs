//! Cuts one page for the renderer, which holds its input whole and decodes images at full size.

use super::resample::ImageDemands;
use super::writer::Writer;
use super::{Cutter, load};
use crate::content::{Interpreter, Shared};
use crate::file::{Document, PageEntry, Pages};
use crate::matrix::{Matrix, bounds};
use crate::page_content::PageContent;
use crate::syntax::Object;
use satchel_io::{
    Budget, Drawing, Error, Options, PageSet, Region, Result, SinkWriter, Source, Warning,
};
use satchel_layout::Rect;
use std::collections::BTreeSet;

/// What the writer needs to know of the picture that the page is to become.
pub struct Drawable {
    pub demands: ImageDemands,
    /// What the picture will lack, as sentences.
    pub flaws: BTreeSet<&'static str>,
}

/// Writes the page and the region that `options` choose. The caller finishes `out`.
pub fn cut_page(
    source: &dyn Source,
    max_edge: u32,
    options: &Options,
    budget: &Budget,
    out: &mut SinkWriter,
) -> Result<Vec<Warning>> {
    let document = &Document::open(source, options, budget)?;
    let number = options.first_page();
    let pages = Pages::find(document, Some(&PageSet::range(number, number)))?;
    let entry = pages.chosen.first().ok_or_else(|| Pages::cap_error(document))?;
    write_page(document, entry, options.region.unwrap_or(Region::WHOLE), max_edge, out)
}

pub fn write_page(
    document: &Document,
    entry: &PageEntry,
    region: Region,
    max_edge: u32,
    out: &mut SinkWriter,
) -> Result<Vec<Warning>> {
    let losses = document.losses();
    let page = load(document, entry)?;
    let (shared, mut content) = (Shared::new(document), PageContent::default());
    // This finds where each image lies, and ends a page whose forms multiply without end.
    Interpreter::new(document, &shared, &page, &mut content).draw_page(&page);
    if let Some(limit) = content.cut_short {
        return Err(Error::limit_exceeded(format!("The page is too large to draw ({limit}).")));
    }
    let (matrix, whole) = Matrix::of_page(document, &page);
    let [left, top, right, bottom] = region.sides().map(|share| share as f32);
    let (width, height) = (whole.right, whole.bottom);
    let shown = Rect {
        left: left * width,
        top: top * height,
        right: right * width,
        bottom: bottom * height,
    };
    let own = bounds(
        [(shown.left, shown.top), (shown.right, shown.bottom)].map(|it| matrix.inverse_point(it)),
    );
    let corners = [own.left, own.top, own.right, own.bottom].map(|at| Object::Real(at.into()));
    let page_box = Object::Array(corners.into());
    let page = page.with("MediaBox", page_box.clone()).with("CropBox", page_box);

    let mut writer = Writer::new(document, out)?;
    let demands = ImageDemands::new(&content.images, &shown, max_edge);
    writer.drawable = Some(Drawable { demands, flaws: BTreeSet::new() });
    drop((shared, content));
    let mut cutter = Cutter::new(document, writer);
    let number = cutter.writer.reserve(entry.id());
    cutter.page(&page, number)?;
    cutter.finish(&[number])?;
    let mut flaws = cutter.writer.drawable.map(|it| it.flaws).unwrap_or_default();
    if document.losses() > losses {
        flaws.insert("The page is damaged, and some of it may be missing.");
    }
    if document.is_xfa_form() {
        flaws.insert("The PDF is an XFA form, whose own pages cannot be drawn.");
    }
    Ok(flaws.into_iter().map(Drawing::flaw).collect())
}

impl Writer<'_> {
    pub fn note_flaw(&mut self, flaw: &'static str) {
        if let Some(drawable) = &mut self.drawable {
            drawable.flaws.insert(flaw);
        }
    }
}
