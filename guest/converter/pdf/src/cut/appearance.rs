//! Gives an appearance to fields and annotations that leave it to the viewer. The renderer draws
//! only those that have one.

use super::typeset::{Setting, typeset};
use super::{Cutter, dict, name};
use crate::annotations::comment_text;
use crate::fields::{COMB_FLAG, MULTILINE_FLAG, field_value, inherited};
use crate::file::Document;
use crate::markup::{lines, rgb};
use crate::matrix::Matrix;
use crate::syntax::{Dict, Object};
use satchel_io::Result;
use satchel_layout::{Rect, Value};

const BLACK: [f32; 3] = [0.; 3];
const YELLOW: [f32; 3] = [1., 1., 0.];
/// The handles of a quarter circle's curve, as a share of its radius.
const KAPPA: f32 = 0.5523;
/// Where a line through or under text is drawn, as a share of the text's height.
const STRIKE_HEIGHT: f32 = 0.45;
const UNDERLINE_HEIGHT: f32 = 0.1;
/// A tick's font size as a share of its box, and in ems the way from its origin to its middle.
const TICK_SIZE: f32 = 0.8;
const TICK_MIDDLE: (f32, f32) = (0.42, 0.35);

impl Cutter<'_> {
    /// Returns `kept`, which is the copy of `annotation`, with an appearance if it needs one.
    pub(super) fn with_appearance(&mut self, annotation: &Dict, kept: Dict) -> Result<Dict> {
        let document = self.document;
        let corners =
            document.numbers(annotation, "Rect").filter(|_| self.writer.drawable.is_some());
        let Some(corners) = corners else { return Ok(kept) };
        // In the page's own space, where `top` is the lower edge.
        let rect = Matrix::IDENTITY.bounds(corners);
        let mut painter =
            Painter { document, annotation, rect, corners, out: String::new(), lacks_text: false };
        let stated = document.get(&document.dict(annotation, "AP"), "N");
        match document.get(annotation, "Subtype").bytes() {
            // A check box or a radio button has an appearance for each state.
            b"Widget" if !stated.is_null() && stated.stream().is_none() => {
                let shown = Some(document.get(annotation, "AS")).filter(|state| !state.is_null());
                let state = shown.unwrap_or_else(|| inherited(document, annotation, "V"));
                // A box that is off often has none.
                return Ok(match stated.dict().raw(state.bytes()) {
                    Object::Null => kept.with("AP", Object::Null),
                    _ => kept.with("AS", Object::Name(state.bytes().into())),
                });
            }
            b"Widget" => painter.field(!stated.is_null()),
            subtype if stated.is_null() => painter.markup(subtype),
            _ => {}
        }
        if painter.lacks_text && stated.is_null() {
            self.writer.note_flaw("A field or an annotation lacks some of what it shows.");
        }
        if painter.out.is_empty() || (painter.lacks_text && !stated.is_null()) {
            return Ok(kept);
        }
        let form = self.writer.reserve(None);
        self.writer.write_stream(form, &painter.form(), painter.out.as_bytes())?;
        Ok(kept.with("AP", dict([("N", Object::Ref(form))])))
    }
}

struct Painter<'a> {
    document: &'a Document<'a>,
    annotation: &'a Dict,
    rect: Rect,
    corners: [f32; 4],
    /// Instructions, in the page's own space.
    out: String,
    lacks_text: bool,
}

impl Painter<'_> {
    fn form(&self) -> Object {
        let font = |base, encoding| {
            dict([
                ("Type", name("Font")),
                ("Subtype", name("Type1")),
                ("BaseFont", name(base)),
                ("Encoding", encoding),
            ])
        };
        let fonts = dict([
            ("Text", font("Helvetica", name("WinAnsiEncoding"))),
            ("Signs", font("ZapfDingbats", Object::Null)),
        ]);
        let opacity =
            Object::Real(self.document.get(self.annotation, "CA").number().unwrap_or(1.).into());
        let states = dict([
            ("Own", dict([("CA", opacity.clone()), ("ca", opacity.clone())])),
            ("Marker", dict([("ca", opacity), ("BM", name("Multiply"))])),
        ]);
        dict([
            ("Subtype", name("Form")),
            ("BBox", Object::Array(self.corners.map(|at| Object::Real(at.into())).into())),
            ("Resources", dict([("Font", fonts), ("ExtGState", states)])),
        ])
    }

    /// Appends numbers and the operator that takes them.
    fn put(&mut self, numbers: &[f32], operator: &str) {
        self.out.extend(numbers.iter().map(|number| format!("{number:.3} ")));
        self.out.extend([operator, "\n"]);
    }

    fn line_width(&self) -> f32 {
        let stated = self.document.get(&self.document.dict(self.annotation, "BS"), "W").number();
        stated
            .or_else(|| self.document.items(self.annotation, "Border").get(2)?.number())
            .unwrap_or(1.)
    }

    fn paint(
        &mut self,
        fill: Option<[f32; 3]>,
        stroke: Option<[f32; 3]>,
        path: impl FnOnce(&mut Self),
    ) {
        let stroke = stroke.filter(|_| self.line_width() > 0.);
        self.put(&fill.unwrap_or(BLACK), "rg");
        self.put(&stroke.unwrap_or(BLACK), "RG");
        self.put(&[self.line_width()], "w");
        path(self);
        let operator = match (fill, stroke) {
            (None, None) => "n",
            (None, Some(_)) => "S",
            (Some(_), None) => "f",
            (Some(_), Some(_)) => "B",
        };
        self.put(&[], operator);
    }

    fn frame(&mut self) {
        let (Rect { left, top, right, bottom }, width) = (self.rect, self.line_width());
        self.put(
            &[left + width / 2., top + width / 2., right - left - width, bottom - top - width],
            "re",
        );
    }

    fn ellipse(&mut self) {
        let (Rect { left, top, right, bottom }, width) = (self.rect, self.line_width());
        let (x, y) = (left.midpoint(right), top.midpoint(bottom));
        let (across, down) = ((right - left - width) / 2., (bottom - top - width) / 2.);
        self.put(&[x + across, y], "m");
        for [a, b] in [[1., 0.], [0., 1.], [-1., 0.], [0., -1.]] {
            let points = [[a - b * KAPPA, b + a * KAPPA], [a * KAPPA - b, b * KAPPA + a], [-b, a]];
            self.put(points.map(|[u, v]| [x + u * across, y + v * down]).as_flattened(), "c");
        }
    }

    fn polyline(&mut self, numbers: &Object) {
        let numbers: Vec<_> = numbers.array().iter().filter_map(Object::number).collect();
        if self.document.spend(numbers.len() * 16) {
            let points = numbers.as_chunks::<2>().0.iter().enumerate();
            points.for_each(|(index, point)| self.put(point, if index == 0 { "m" } else { "l" }));
        }
    }

    fn markup(&mut self, subtype: &[u8]) {
        let (document, annotation) = (self.document, self.annotation);
        let (colour, fill) = (rgb(document, annotation, "C"), rgb(document, annotation, "IC"));
        let marked = lines(document, annotation, self.corners, &Matrix::IDENTITY);
        self.put(&[], if subtype == b"Highlight" { "/Marker gs" } else { "/Own gs" });
        let outline = colour.or(Some(BLACK));
        match subtype {
            b"Link" => self.out.clear(),
            b"Highlight" => self.paint(colour.or(Some(YELLOW)), None, |it| {
                for Rect { left, top, right, bottom } in marked {
                    it.put(&[left, top, right - left, bottom - top], "re");
                }
            }),
            b"Underline" | b"Squiggly" | b"StrikeOut" => self.paint(None, outline, |it| {
                let height = if subtype == b"StrikeOut" { STRIKE_HEIGHT } else { UNDERLINE_HEIGHT };
                for Rect { left, top, right, bottom } in marked {
                    it.put(&[left, top + (bottom - top) * height], "m");
                    it.put(&[right, top + (bottom - top) * height], "l");
                }
            }),
            b"Square" | b"Redact" => {
                self.paint(fill.filter(|_| subtype == b"Square"), outline, Self::frame)
            }
            b"Circle" => self.paint(fill, outline, Self::ellipse),
            b"Line" => self.paint(None, outline, |it| it.polyline(&document.get(annotation, "L"))),
            b"PolyLine" => {
                self.paint(None, outline, |it| it.polyline(&document.get(annotation, "Vertices")))
            }
            b"Polygon" => self.paint(fill, outline, |it| {
                it.polyline(&document.get(annotation, "Vertices"));
                it.put(&[], "h");
            }),
            b"Ink" => self.paint(None, outline, |it| {
                document.items(annotation, "InkList").iter().for_each(|stroke| it.polyline(stroke));
            }),
            b"Text" | b"Caret" => self.paint(colour.or(Some(YELLOW)), Some(BLACK), Self::frame),
            b"FreeText" => {
                self.paint(colour, None, Self::frame);
                self.text(&comment_text(document, annotation), MULTILINE_FLAG);
            }
            b"Stamp" => {
                self.paint(None, outline, Self::frame);
                self.text(&String::from_utf8_lossy(document.get(annotation, "Name").bytes()), 0);
            }
            _ => self.lacks_text = true,
        }
    }

    fn field(&mut self, has_appearance: bool) {
        let (document, annotation) = (self.document, self.annotation);
        // A program that fills a form sets this, and may leave the old appearances.
        let is_stale =
            document.get(&self.form_dictionary(), "NeedAppearances").bool() == Some(true);
        let (look, value) = (document.dict(annotation, "MK"), field_value(document, annotation));
        if has_appearance
            && !(is_stale && matches!(&value, Some(Value::Text(it)) if !it.is_empty()))
        {
            return;
        }
        self.paint(rgb(document, &look, "BG"), rgb(document, &look, "BC"), Self::frame);
        match value {
            Some(Value::Text(text)) => {
                self.text(&text, inherited(document, annotation, "Ff").int().unwrap_or(0))
            }
            Some(Value::Check(true)) => {
                let Rect { left, top, right, bottom } = self.rect;
                let size = (right - left).min(bottom - top) * TICK_SIZE;
                self.put(&[], &format!("0 g BT /Signs {size:.3} Tf"));
                let x = left.midpoint(right) - size * TICK_MIDDLE.0;
                let y = top.midpoint(bottom) - size * TICK_MIDDLE.1;
                // In ZapfDingbats, `4` is a tick.
                self.put(&[x, y], "Td (4) Tj ET");
            }
            _ => {}
        }
    }

    fn form_dictionary(&self) -> Dict {
        self.document.dict(&self.document.catalog(), "AcroForm")
    }

    fn text(&mut self, text: &str, flags: u32) {
        let document = self.document;
        let entry = |key| match inherited(document, self.annotation, key) {
            Object::Null => document.get(&self.form_dictionary(), key),
            annotation => annotation,
        };
        let Rect { left, top, right, bottom } = self.rect;
        let (width, height) = (right - left, bottom - top);
        let (matrix, size) = match document.get(&document.dict(self.annotation, "MK"), "R").int() {
            Some(90) => ([0., 1., -1., 0., right, top], (height, width)),
            Some(180) => ([-1., 0., 0., -1., right, bottom], (width, height)),
            Some(270) => ([0., -1., 1., 0., left, bottom], (height, width)),
            _ => ([1., 0., 0., 1., left, top], (width, height)),
        };
        let setting = Setting {
            size,
            style: entry("DA").text(),
            alignment: entry("Q").number().unwrap_or(0.).clamp(0., 2.) / 2.,
            wraps: flags & MULTILINE_FLAG != 0,
            cells: entry("MaxLen").int().filter(|count| flags & COMB_FLAG != 0 && *count > 0),
        };
        if document.spend(text.len() * 256) {
            let (instructions, is_whole) = typeset(text, &setting);
            self.put(&matrix, "cm");
            self.put(&[], &instructions);
            self.lacks_text |= !is_whole;
        }
    }
}
