//! Forms and images. An image's bytes are not touched here: only its place is noted.

use super::{Interpreter, Resources};
use crate::matrix::{Matrix, area, intersection};
use crate::page_content::{Image, Pixels};
use crate::syntax::{
    Dict, Entry, Object, Parser, Stream, Token, is_regular, is_space, unescape_name,
};
use satchel_document::Paint;
use std::rc::Rc;

/// Real files nest a few deep.
const MAX_FORM_DEPTH: usize = 28;
/// A form that is stored in no more bytes than this is kept decoded.
const SMALL_FORM: u64 = 2048;
/// What drawing a form costs, in bytes of instructions.
const FORM_COST: usize = 128;

/// The short keys of an inline image.
const INLINE_KEYS: [(&str, &str); 8] = [
    ("W", "Width"),
    ("H", "Height"),
    ("BPC", "BitsPerComponent"),
    ("CS", "ColorSpace"),
    ("F", "Filter"),
    ("DP", "DecodeParms"),
    ("D", "Decode"),
    ("IM", "ImageMask"),
];

impl Interpreter<'_> {
    pub(super) fn draw_object(&mut self, operands: &[Token]) {
        let Some(Token::Name(name)) = operands.last() else { return };
        let entry = self.resources.objects.raw(unescape_name(name));
        let object = self.document.resolve(entry);
        let Some(stream) = object.stream() else {
            if !entry.is_null() && self.document.is_rebuilt() {
                self.document.note_loss();
            }
            return;
        };
        if self.marks.is_hidden() || self.shared.layers.hides(self.document, stream.dict.raw("OC"))
        {
            return;
        }
        match self.document.get(&stream.dict, "Subtype").bytes() {
            b"Image" => self.place_image(stream.dict.clone(), Pixels::Stream(Rc::clone(stream))),
            b"Form" => self.draw_form(stream, self.form_matrix(stream).then(&self.state.matrix)),
            _ => {}
        }
    }

    /// Draws an annotation's appearance so that it fills `target`, in the page's own space.
    pub fn draw_appearance(&mut self, form: &Rc<Stream>, target: [f32; 4]) {
        let Some(own) = self.document.numbers(&form.dict, "BBox") else { return };
        let (from, to) = (self.form_matrix(form).bounds(own), Matrix::IDENTITY.bounds(target));
        if area(&from) > 0. {
            let x = (to.right - to.left) / (from.right - from.left);
            let y = (to.bottom - to.top) / (from.bottom - from.top);
            let fit = Matrix([x, 0., 0., y, to.left - from.left * x, to.top - from.top * y]);
            self.draw_form(form, self.form_matrix(form).then(&fit.then(&self.page_matrix)));
        }
    }

    /// Whether an annotation lies on a layer that is off.
    pub fn hides(&self, annotation: &Dict) -> bool {
        self.shared.layers.hides(self.document, annotation.raw("OC"))
    }

    pub(super) fn form_matrix(&self, form: &Stream) -> Matrix {
        self.document.numbers(&form.dict, "Matrix").map_or(Matrix::IDENTITY, Matrix)
    }

    /// Draws a form or a pattern's cell. `matrix` leads from its space to the reader's page.
    pub(super) fn draw_form(&mut self, form: &Rc<Stream>, matrix: Matrix) {
        let document = self.document;
        if self.forms.len() >= MAX_FORM_DEPTH || self.forms.contains(&form.id) {
            return document.note_loss();
        }
        if !self.charge(FORM_COST) {
            return;
        }
        let own = Some(document.dict(&form.dict, "Resources")).filter(|own| !own.is_empty());
        let resources =
            own.map_or_else(|| self.resources.clone(), |own| Resources::new(document, own));
        let resources = std::mem::replace(&mut self.resources, resources);
        if self.resources.fonts.is_empty() {
            self.resources.fonts = resources.fonts.clone();
        }
        let saved = (std::mem::take(&mut self.saved), std::mem::take(&mut self.excess_saves));
        let (state, marks) = (self.state.clone(), self.marks.depth());
        let matrices = (self.text_matrix, self.line_matrix, self.base_matrix);
        (self.state.matrix, self.base_matrix) = (matrix, matrix);
        if form.dict.has("Group") {
            self.state.brushes.enter_group();
        }
        let frame = document.numbers(&form.dict, "BBox").map(|it| self.state.matrix.bounds(it));
        if let Some(frame) = frame.filter(|frame| area(frame) > 0.) {
            self.state.visible = intersection(&frame, &self.state.visible);
        }
        self.forms.push(form.id);
        match self.small_form(form) {
            Some(bytes) => _ = self.run(&bytes, true),
            None => self.run_streams(std::slice::from_ref(form)),
        }
        self.forms.pop();
        self.close_marks(marks);
        (self.resources, self.state, (self.saved, self.excess_saves)) = (resources, state, saved);
        (self.text_matrix, self.line_matrix, self.base_matrix) = matrices;
    }

    /// A small form's instructions, from the cache if they are there. `None` for a large one.
    fn small_form(&self, form: &Stream) -> Option<Rc<[u8]>> {
        const MAX_DECODED: u64 = 64 << 10;
        let document = self.document;
        self.shared.forms.get(form.id).or_else(|| {
            document.get(&form.dict, "Length").int().filter(|it: &u64| *it <= SMALL_FORM)?;
            let reader =
                std::io::Read::take(document.tolerate(document.decoded(form))?, MAX_DECODED);
            let bytes: Rc<[u8]> = document.tolerate(document.drain(Box::new(reader)))?.into();
            ((bytes.len() as u64) < MAX_DECODED).then(|| {
                self.shared.forms.insert(form.id, Rc::clone(&bytes), bytes.len() + 64);
                bytes
            })
        })
    }

    /// Takes the image after `BI`, and returns its length, or `None` if its end is not in sight.
    pub(super) fn draw_inline_image(&mut self, bytes: &[u8], is_last: bool) -> Option<usize> {
        let mut parser = Parser::new(bytes, self.document.limits.pdf.max_object_values);
        let dict = self.document.tolerate(parser.entries()).unwrap_or_default();
        if parser.lexer.next()? != Token::Word(b"ID") {
            return Some(parser.lexer.at).filter(|_| !parser.lexer.is_at_end());
        }
        let start = parser.lexer.at + 1;
        let dict = self.expand_keys(&dict);
        let data = bytes.get(start..)?;
        let length = inline_length(data, unfiltered_length(&dict).unwrap_or(0), is_last)?;
        self.document.spend(256);
        if !self.marks.is_hidden() {
            self.place_image(dict, Pixels::Inline(data[..length].into()));
        }
        Some(start + length + 2)
    }

    /// An inline image's dictionary as an image object would have it.
    fn expand_keys(&self, short: &Dict) -> Dict {
        let entry = |(key, value): &Entry| {
            let long = INLINE_KEYS.iter().find(|(short, _)| short.as_bytes() == &**key);
            (long.map_or_else(|| key.clone(), |(_, long)| long.as_bytes().into()), value.clone())
        };
        let dict = Dict::new(short.entries().iter().map(entry).collect());
        match self.resource("ColorSpace", &[Token::Name(dict.raw("ColorSpace").bytes())]) {
            Object::Null => dict,
            named => dict.with("ColorSpace", named),
        }
    }

    fn place_image(&mut self, dict: Dict, pixels: Pixels) {
        let matrix = self.state.matrix;
        let rect = intersection(&matrix.bounds([0., 0., 1., 1.]), &self.state.visible);
        if area(&rect) > 0. {
            self.add_painted_area(rect, Paint::Unknown, false);
            self.content.add_image(Image { dict, pixels, matrix, rect, alt: self.marks.alt() });
        }
    }
}

/// The length of an inline image's data, which is known only if it is not compressed.
fn unfiltered_length(dict: &Dict) -> Option<usize> {
    let channels = match dict.raw("ColorSpace").bytes() {
        _ if dict.has("Filter") => return None,
        b"RGB" | b"DeviceRGB" => 3,
        b"CMYK" | b"DeviceCMYK" => 4,
        _ => 1,
    };
    let bits = dict.raw("BitsPerComponent").int().unwrap_or(1usize).checked_mul(channels)?;
    let row = bits.checked_mul(dict.raw("Width").int()?)?.div_ceil(8);
    row.checked_mul(dict.raw("Height").int()?)
}

/// Where the `EI` stands that ends an inline image. The image's own bytes can contain these two
/// letters, so one counts only if it is at the expected length or follows a space or the end of hex
/// or JPEG data, and if what follows it looks like instructions.
fn inline_length(data: &[u8], at_least: usize, is_last: bool) -> Option<usize> {
    const LOOK_AHEAD: usize = 12;
    let ends = |at: &usize| {
        let after = &data[at + 2..data.len().min(at + 2 + LOOK_AHEAD)];
        (*at == at_least || is_space(data[at - 1]) || matches!(data[at - 1], b'>' | 0xd9))
            && (is_last || after.len() == LOOK_AHEAD)
            && after.first().is_none_or(|byte| !is_regular(*byte))
            && after.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
    };
    memchr::memmem::find_iter(data.get(at_least..)?, b"EI").map(|at| at + at_least).find(ends)
}
