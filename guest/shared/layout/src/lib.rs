//! Turns the glyphs and shapes of a PDF page into blocks.
//!
//! A page goes through these steps, once for each direction that its text runs in:
//!
//! | Step | Module |
//! |---|---|
//! | Glyphs become words, and words spans | `text` |
//! | Running headers, page numbers and line numbers are set aside | `furniture`, `line_numbers` |
//! | Charts, and ruled and tagged tables, are taken out | `table` |
//! | The rest is cut into panels and columns | `panels`, `columns` |
//! | Each column is read as unruled tables, headings, lists, code, formulas and paragraphs | `table`, `flow` |
//! | Paragraphs that a column or a page has cut are brought together | `running_text` |
//! | Pictures and comments are put in, and all is written | `parts` |
//!
//! These terms are used throughout:
//!
//! | Term | Meaning |
//! |---|---|
//! | em | The size of the type at hand. Distances are in ems unless they are said to be in points. |
//! | share | A fraction from 0 to 1. |
//! | frame | The page, turned so that the text of one direction reads from left to right. |
//! | word | Glyphs of one style that touch. |
//! | span | Words on one baseline with no wide gap between them. |
//! | line | The spans at one height within a column: one for running text, several for a table's row. |
//! | sheet | The store of a page's words and their text, into which each span points. |
//! | scene | The sheet, the rules and all else that the steps know of one page in one frame. |
//! | rule | A horizontal or vertical line that is drawn on the page. |
//! | furniture | What is printed around the content: running headers, footers and page numbers. |
//! | drawing order | The order in which the file paints its text. It often follows the reading order. |
//! | part | A finished block with its place on the page. |
//!
//! The numbers in calls of `Budget::spend` estimate what a step costs, in units of work.

mod columns;
mod compose;
mod flow;
mod frame;
mod furniture;
mod geometry;
mod glyphs;
mod line_numbers;
mod page;
mod panels;
mod parts;
mod rules;
mod running_text;
mod scene;
mod shading;
mod sizes;
mod statistics;
mod structure;
mod table;
mod text;
mod tilt;

pub use geometry::Rect;
pub use glyphs::{Packed, ShortText};
pub use page::{
    Bookmark, Comment, Direction, Face, Field, Glyph, Link, Page, Picture, Role, Shape, Tag, Value,
};

use frame::Frame;
use furniture::{Furniture, PageText};
use parts::Part;
use rules::Rules;
use running_text::OpenParagraph;
use satchel_document::Block;
use satchel_draft::Draft;
use satchel_io::{Budget, Result};
use scene::Scene;
use shading::Shading;
use sizes::Sizes;
use structure::Structure;
use table::OpenTable;
use table::lattice::{self, Lattice};
use text::{Sheet, Span, Vocabulary};

/// Pages are sampled in pairs, since left and right pages have different headers.
const SAMPLED_PAIRS: usize = 6;
/// In points: the size of type that is assumed where there is no text to measure.
const DEFAULT_TYPE_SIZE: f32 = 10.0;
/// Turned text of no more spans may be a stamp in the margin, which is written only once.
const MAX_STAMP_SPANS: usize = 2;

/// Stores the picture with this id and gives its path, or `None` to leave it out.
pub type StorePicture<'a> = dyn FnMut(&mut Draft, usize) -> Result<Option<String>> + 'a;

/// Lays out one document: [`sample`](Self::sample) some pages, then [`write`](Self::write) each.
#[derive(Default)]
pub struct Layout {
    sheet: Sheet,
    sizes: Sizes,
    furniture: Furniture,
    vocabulary: Vocabulary,
    /// The table that the last page ended in.
    open_table: Option<OpenTable>,
    open_paragraph: Option<OpenParagraph>,
}

/// The text of a page that runs in one direction.
struct Layer {
    frame: Frame,
    spans: Vec<Span>,
    /// The lines that are drawn, in this frame.
    drawn: Rules,
    shading: Shading,
    /// Whether it is not the main text, and so has no headings.
    is_aside: bool,
}

impl Layout {
    /// Which pages to sample, as ascending indices into the `count` pages to be written.
    pub fn pages_to_sample(count: usize) -> Vec<usize> {
        if count <= 2 * SAMPLED_PAIRS {
            return (0..count).collect();
        }
        let pair = |index| [0, 1].map(|page| index * (count / SAMPLED_PAIRS) + page);
        (0..SAMPLED_PAIRS).flat_map(pair).collect()
    }

    /// Learns type sizes and running headers from a page. Only its glyphs are looked at.
    pub fn sample(&mut self, page: &Page, budget: &Budget) -> Result<()> {
        if let Some(Layer { frame, spans, .. }) = self.read(page, budget)?.first() {
            self.sizes.learn(&self.sheet, spans);
            self.furniture
                .learn(PageText { sheet: &self.sheet, frame: *frame, number: page.number }, spans);
        }
        Ok(())
    }

    /// Writes a page's blocks, without its marker.
    pub fn write(
        &mut self,
        page: &Page,
        draft: &mut Draft,
        store: &mut StorePicture,
    ) -> Result<()> {
        let budget = draft.budget;
        budget.spend(200 * page.tags.len() as u64 + 50 * page.shapes.len() as u64)?;
        let structure = Structure::new(page);
        let mut layers = self.read(page, budget)?.into_iter();
        let Some(main) = layers.next() else { return Ok(()) };
        let (frame, mut turned) = (main.frame, layers.collect::<Vec<_>>());

        let mut parts = self.lay_out(page, main, &mut turned, &structure, budget)?;
        parts::place_pictures_and_comments(&mut parts, page, frame, budget)?;
        if let Some(body) = self.sizes.body() {
            running_text::bridge_pages(&mut parts, page.number, body, &mut self.open_paragraph);
        }
        for layer in turned {
            let may_be_stamp = layer.spans.len() <= MAX_STAMP_SPANS;
            if !may_be_stamp || self.furniture.is_new(&self.sheet.plain(&layer.spans)) {
                parts.extend(self.lay_out(page, layer, &mut [], &structure, budget)?);
            }
        }
        let slanted = text::slanted_text(page);
        if self.furniture.is_new(&slanted) {
            let glyphs = page.slanted_glyphs().map(|(glyph, _)| glyph);
            let rect = Rect::around(glyphs.map(|it| Rect::point(it.x, it.y).grown(it.size)));
            parts.push(Part::at(Block::body(&*slanted), page, frame, rect));
        }
        parts.iter().try_for_each(|part| part.write(page, draft, store))
    }

    /// The text of a page by direction, the most used first.
    fn read(&mut self, page: &Page, budget: &Budget) -> Result<Vec<Layer>> {
        self.sheet.clear();
        let mut layers = Vec::new();
        for mut frame in Frame::all(page) {
            let mut shading = Shading::of(page, frame);
            let mut drawn = Rules::drawn(page, frame, &shading.fills);
            let mut spans =
                self.sheet.read(page, &mut frame, &mut drawn, layers.is_empty(), budget)?;
            if frame.is_mirrored {
                shading = Shading::of(page, frame);
                drawn = Rules::drawn(page, frame, &shading.fills);
            }
            line_numbers::remove(&self.sheet, &mut spans, frame.sides());
            self.vocabulary.learn(&self.sheet);
            layers.push(Layer { frame, spans, drawn, shading, is_aside: !layers.is_empty() });
        }
        Ok(layers)
    }

    /// The parts of one layer. Text of the `turned` layers that stands in its tables is taken along.
    fn lay_out(
        &mut self,
        page: &Page,
        Layer { frame, mut spans, drawn, shading, is_aside }: Layer,
        turned: &mut [Layer],
        structure: &Structure,
        budget: &Budget,
    ) -> Result<Vec<Part>> {
        if self.sizes.is_typed() {
            self.sheet.clear_code_style();
        }
        let is_slide = page.width > page.height;
        let mut body = self.sizes.body_among(&self.sheet, &spans, is_slide);
        if is_aside {
            body = spans.iter().map(|span| span.size).fold(body, f32::max);
        }
        let page_text = PageText { sheet: &self.sheet, frame, number: page.number };
        let [header, mut footer] = self.furniture.remove(page_text, &mut spans, body);
        spans.extend(header);

        self.sheet.strike(&spans, &drawn.horizontal, budget)?;
        let rules = drawn.with_shading(&shading);
        let mut lattices = lattice::lattices(&drawn, false, budget)?;
        lattices.extend(lattice::lattices(&rules, true, budget)?);
        for layer in turned {
            self.take_turned_cells(layer, frame, &lattices, &mut spans, budget)?;
        }

        let (sheet, vocabulary) = (&self.sheet, &self.vocabulary);
        let scene = Scene {
            page,
            frame,
            sheet,
            rules: &rules,
            drawings: &rules::drawings(page, frame),
            spent_before: budget.spent().work,
            structure,
            vocabulary,
            budget,
        };
        let open = self.open_table.take_if(|_| !is_aside).filter(|open| open.is_before(page));
        let panels = panels::find(&scene, &drawn, &shading.fills, &spans)?;
        let (mut parts, open) =
            compose::compose(&scene, spans, &lattices, &panels, &self.sizes, body, open)?;
        if !is_aside {
            self.open_table = open;
        }
        let footer_lines = text::lines(&mut footer);
        parts.extend(footer_lines.iter().map(|line| compose::footer_part(&scene, line)));
        Ok(parts)
    }

    /// The headers of a table's narrow columns are often turned on their side. This moves the spans
    /// of a turned `layer` that stand in a lattice to the `spans` of the main `frame`.
    fn take_turned_cells(
        &mut self,
        layer: &mut Layer,
        frame: Frame,
        lattices: &[Lattice],
        spans: &mut Vec<Span>,
        budget: &Budget,
    ) -> Result<()> {
        budget.spend((layer.spans.len() * lattices.len()) as u64)?;
        layer.spans.retain(|span| {
            let rect = frame.rect(layer.frame.page_rect(span.rect));
            let is_inside = lattices.iter().any(|lattice| lattice.rect.contains(rect));
            spans.extend(is_inside.then(|| self.sheet.move_upright(*span, rect)));
            !is_inside
        });
        Ok(())
    }
}
