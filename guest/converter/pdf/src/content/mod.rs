//! Runs a page's drawing instructions, and notes the glyphs, shapes and images that they paint.
//!
//! The instructions are in postfix form: operands, then an operator of one to three letters, such
//! as `Tj` (show text), `cm` (change the matrix) or `Do` (draw an image or a form). A form is a
//! stream of instructions that can be drawn many times. `Interpreter::execute` lists the operators.

mod brush;
mod layers;
mod marked;
mod objects;
mod operations;
mod path;
mod pattern;
mod text;

pub use brush::paint_of;

use crate::cache::Cache;
use crate::file::Document;
use crate::font::Fonts;
use crate::matrix::{EVERYWHERE, Matrix, intersection};
use crate::page_content::PageContent;
use crate::structure::{PageTags, Structure};
use crate::syntax::{Dict, Id, Object, Token, unescape_name};
use crate::visibility::PaintedArea;
use brush::Brushes;
use layers::Layers;
use marked::Marks;
use path::Path;
use pattern::Pattern;
use satchel_document::Paint;
use satchel_layout::Rect;
use std::collections::BTreeSet;
use std::rc::Rc;
use text::TextState;

/// Deeper saves are counted but not kept.
const MAX_SAVED_STATES: usize = 256;
const FORM_CACHE_BYTES: usize = 1 << 20;

/// What is kept from page to page.
pub struct Shared {
    fonts: Fonts,
    /// The instructions of small forms, which are often drawn many times.
    forms: Cache<Id, Rc<[u8]>>,
    layers: Layers,
    structure: Structure,
}

impl Shared {
    pub fn new(document: &Document) -> Self {
        let (layers, structure) = (Layers::new(document), Structure::new(document));
        Self { fonts: Fonts::new(), forms: Cache::new(FORM_CACHE_BYTES), layers, structure }
    }
}

/// The graphics state, which `q` saves and `Q` restores.
#[derive(Clone)]
struct State {
    /// From user space to the reader's page.
    matrix: Matrix,
    /// The page, within the boxes of the forms being drawn.
    visible: Rect,
    /// The bounds of the clipping path, and whether that is just this box.
    clip: Rect,
    is_clip_box: bool,
    brushes: Brushes,
    /// What fills in place of a colour.
    pattern: Option<Rc<Pattern>>,
    text: TextState,
}

#[derive(Clone, Default)]
struct Resources {
    all: Dict,
    fonts: Dict,
    objects: Dict,
}

impl Resources {
    fn new(document: &Document, all: Dict) -> Self {
        Self { fonts: document.dict(&all, "Font"), objects: document.dict(&all, "XObject"), all }
    }
}

pub struct Interpreter<'a> {
    document: &'a Document<'a>,
    shared: &'a Shared,
    pub content: &'a mut PageContent,
    /// From the page's own space to the reader's.
    pub page_matrix: Matrix,
    /// The same from the space of the innermost form, in which patterns are anchored.
    base_matrix: Matrix,
    resources: Resources,
    state: State,
    saved: Vec<State>,
    /// How many saves are open beyond `MAX_SAVED_STATES`.
    excess_saves: usize,
    text_matrix: Matrix,
    line_matrix: Matrix,
    path: Path,
    marks: Marks,
    tags: PageTags<'a>,
    /// The forms being drawn, each by the one before.
    forms: Vec<Id>,
    /// The patterns that this page has drawn.
    patterns: BTreeSet<Id>,
    /// What is left of `maxPageBytes`.
    bytes_left: u64,
    /// The instructions being run, of the page and of those forms.
    held_bytes: usize,
    scratch: Vec<u8>,
}

impl<'a> Interpreter<'a> {
    /// Empties `content` for the page.
    pub fn new(
        document: &'a Document,
        shared: &'a Shared,
        page: &Dict,
        content: &'a mut PageContent,
    ) -> Self {
        let (matrix, visible) = Matrix::of_page(document, page);
        content.reset(visible.right, visible.bottom);
        Self {
            document,
            shared,
            content,
            page_matrix: matrix,
            base_matrix: matrix,
            resources: Resources::new(document, document.dict(page, "Resources")),
            state: State {
                matrix,
                visible,
                clip: EVERYWHERE,
                is_clip_box: true,
                brushes: Brushes::default(),
                pattern: None,
                text: TextState::default(),
            },
            saved: Vec::new(),
            excess_saves: 0,
            text_matrix: Matrix::IDENTITY,
            line_matrix: Matrix::IDENTITY,
            path: Path::default(),
            marks: Marks::default(),
            tags: shared.structure.for_page(document, page),
            forms: Vec::new(),
            patterns: BTreeSet::new(),
            bytes_left: document.limits.pdf.max_page_bytes,
            held_bytes: 0,
            scratch: Vec::new(),
        }
    }

    pub fn draw_page(&mut self, page: &Dict) {
        let start = self.state.clone();
        self.run_streams(&self.document.contents(page));
        self.close_marks(0);
        self.state = start;
    }

    #[inline]
    fn execute(&mut self, operator: &[u8], operands: &[Token]) {
        match operator {
            b"TJ" | b"Tj" => self.show(operands),
            [b'T', which] => self.set_text(*which, operands),
            b"BT" => (self.text_matrix, self.line_matrix) = (Matrix::IDENTITY, Matrix::IDENTITY),
            b"'" | b"\"" => self.show_on_next_line(operands),
            b"q" if self.saved.len() < MAX_SAVED_STATES => self.saved.push(self.state.clone()),
            b"q" => self.excess_saves += 1,
            b"Q" if self.excess_saves > 0 => self.excess_saves -= 1,
            b"Q" => {
                if let Some(state) = self.saved.pop() {
                    self.state = state;
                }
            }
            b"cm" => {
                if let Some(matrix) = numbers(operands) {
                    self.state.matrix = Matrix(matrix).then(&self.state.matrix);
                }
            }
            b"m" | b"l" | b"c" | b"v" | b"y" | b"h" | b"re" => {
                self.path.build(operator[0], operands, &self.state.matrix);
            }
            b"S" | b"s" | b"f" | b"F" | b"f*" | b"B" | b"B*" | b"b" | b"b*" | b"n" => {
                self.paint(operator[0]);
            }
            b"W" | b"W*" => self.path.is_clip = true,
            b"g" | b"rg" | b"k" | b"sc" | b"scn" | b"G" | b"RG" | b"K" | b"SC" | b"SCN" => {
                self.set_colour(operator, operands);
            }
            b"cs" | b"CS" => self.set_space(operator, operands),
            b"w" => self.state.brushes.line_width = numbers(operands).map_or(1., |[width]| width),
            b"sh" => self.add_painted_area(EVERYWHERE, Paint::Unknown, false),
            b"gs" => self.set_parameters(operands),
            b"Do" => self.draw_object(operands),
            b"BMC" | b"BDC" => self.open_mark(operands),
            b"EMC" => self.close_mark(),
            _ => {}
        }
    }

    /// The entry, as written, that the last operand names in one kind of resources.
    fn resource(&self, kind: &str, operands: &[Token]) -> Object {
        let Some(Token::Name(name)) = operands.last() else { return Object::Null };
        self.document.dict(&self.resources.all, kind).raw(unescape_name(name)).clone()
    }

    /// Notes an area as painted, as far as it is not clipped.
    fn add_painted_area(&mut self, rect: Rect, paint: Paint, is_box: bool) {
        let State { clip, visible, is_clip_box, .. } = &self.state;
        let rect = intersection(&rect, &intersection(clip, visible));
        if !self.marks.is_hidden() && !self.state.text.is_watermark {
            self.content.visibility.paint(PaintedArea {
                rect,
                paint,
                is_box: is_box && *is_clip_box,
            });
        }
    }

    fn paint(&mut self, operator: u8) {
        self.add_painted_areas(operator);
        if self.path.is_clip {
            self.state.clip = intersection(&self.state.clip, &self.path.bounds());
            self.state.is_clip_box &= self.path.is_box();
        }
        if self.marks.is_hidden() {
            return self.path.clear();
        }
        let grey = (self.state.brushes.grey * 255.).round() as u8;
        self.path.paint(operator, grey, self.line_width(), self.content);
        let pattern = self.state.pattern.clone().filter(|_| path::fills(operator));
        let filling = pattern.map(|pattern| (pattern, self.path.bounds()));
        self.path.clear();
        if let Some((pattern, filled)) = filling {
            self.draw_pattern(&pattern, filled);
        }
    }
}

/// The last `N` operands, if they are numbers.
#[inline]
fn numbers<const N: usize>(operands: &[Token]) -> Option<[f32; N]> {
    let mut numbers = [0.; N];
    for (number, operand) in numbers.iter_mut().zip(operands.last_chunk::<N>()?) {
        *number = operand.number()?;
    }
    Some(numbers)
}
