//! Annotations that change what the text under them says: lines through it, and boxes over it.

use crate::content::{Interpreter, paint_of};
use crate::file::Document;
use crate::matrix::{Matrix, bounds};
use crate::syntax::Dict;
use crate::visibility::{PaintedArea, core};
use satchel_document::{Paint, Style};
use satchel_layout::{Page, Rect};

pub fn apply(
    document: &Document,
    annotation: &Dict,
    corners: [f32; 4],
    interpreter: &mut Interpreter,
) {
    let matrix = interpreter.page_matrix;
    let is_opaque = document.get(annotation, "CA").number().is_none_or(|opacity| opacity >= 1.);
    let appearance = document.get(&document.dict(annotation, "AP"), "N");
    let content = &mut *interpreter.content;
    match (document.get(annotation, "Subtype").bytes(), appearance.stream()) {
        (b"StrikeOut", _) => {
            for rect in lines(document, annotation, corners, &matrix) {
                if document.spend(content.page.glyph_count() / 4) {
                    strike(rect, &mut content.page);
                }
            }
        }
        // A marker pen darkens what is under it, so only a black one hides it.
        (b"Highlight", _)
            if is_opaque && colour(document, annotation, "C").is_lost_on(Paint::BLACK) =>
        {
            for rect in lines(document, annotation, corners, &matrix) {
                content.visibility.paint(PaintedArea { rect, paint: Paint::BLACK, is_box: true });
            }
        }
        (b"Square" | b"Polygon" | b"Line" | b"Ink", Some(form)) if is_opaque => {
            // Its lines are no table's.
            let (shapes, outlines) = (content.page.shapes.len(), content.outlined_letters);
            interpreter.draw_appearance(form, corners);
            interpreter.content.page.shapes.truncate(shapes);
            interpreter.content.outlined_letters = outlines;
        }
        (b"Square", None) if is_opaque => {
            let paint = colour(document, annotation, "IC");
            content.visibility.paint(PaintedArea {
                rect: matrix.bounds(corners),
                paint,
                is_box: true,
            });
        }
        _ => {}
    }
}

/// The stretch of each line of text that an annotation marks.
pub fn lines(
    document: &Document,
    annotation: &Dict,
    corners: [f32; 4],
    matrix: &Matrix,
) -> Vec<Rect> {
    let numbers: Vec<f32> = document
        .get(annotation, "QuadPoints")
        .array()
        .iter()
        .filter_map(|it| it.number())
        .collect();
    document.spend(numbers.len());
    let around =
        |quad: &[f32; 8]| bounds(quad.as_chunks().0.iter().map(|[x, y]| matrix.point(*x, *y)));
    let quads = numbers.as_chunks().0;
    if quads.is_empty() { vec![matrix.bounds(corners)] } else { quads.iter().map(around).collect() }
}

fn strike(rect: Rect, page: &mut Page) {
    let is_struck = |(index, (glyph, _))| rect.holds_center_of(core(&glyph)).then_some(index);
    let struck: Vec<usize> = page.glyphs().enumerate().filter_map(is_struck).collect();
    struck.into_iter().for_each(|index| page.mark(index, Style::STRIKE));
}

fn colour(document: &Document, annotation: &Dict, key: &str) -> Paint {
    rgb(document, annotation, key).map_or(Paint::Unset, paint_of)
}

pub fn rgb(document: &Document, owner: &Dict, key: &str) -> Option<[f32; 3]> {
    let values: Vec<f32> =
        document.get(owner, key).array().iter().take(5).filter_map(|it| it.number()).collect();
    match values[..] {
        [grey] => Some([grey; 3]),
        [red, green, blue] => Some([red, green, blue]),
        [c, m, y, black] => Some([c, m, y].map(|ink| 1. - ink - black)),
        _ => None,
    }
}
