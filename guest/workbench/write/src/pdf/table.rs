//! Sets a table, which goes on under its header on each page.

use super::blocks::PARAGRAPH_GAP;
use super::pages::Pages;
use super::{BODY, RULE_COLOUR, Setter, Strip};
use crate::columns::{self, MIN_SCALE};
use pulldown_cmark::Alignment;
use satchel_document::{Row, Style};
use satchel_io::Result;
use satchel_typeset::{Colour, Line, Look};
use std::{collections::VecDeque, rc::Rc};

const SIZE: f32 = 9.5;
/// Around a cell's text, in ems.
const PADDING: (f32, f32) = (0.55, 0.32);
const HEADER_GROUND: Colour = [0xe9, 0xed, 0xf3];
const RULE: f32 = 0.5;
/// Of a page's height. A higher row may be cut by a page's end, and a higher header does not repeat.
const UNCUT_SHARE: f32 = 0.3;

fn look(size: f32, is_header: bool) -> Look {
    Look { size, leading: 1.35, style: Style::PLAIN.with(Style::BOLD, is_header), ..BODY }
}

impl Setter<'_> {
    pub(super) fn scale_to_fit(&mut self, rows: &[Row]) -> Result<f32> {
        Ok(columns::scale_to_fit(&self.measure(rows)?, self.width))
    }

    fn measure(&mut self, rows: &[Row]) -> Result<Vec<(f32, f32)>> {
        let mut columns = vec![(SIZE, SIZE); rows[0].len()];
        for (index, row) in rows.iter().enumerate() {
            for (cell, column) in row.iter().zip(&mut columns) {
                let (word, line) =
                    self.shape(&cell.content, look(SIZE, index == 0), UNCUT_SHARE / 2.0)?.widths();
                *column = (column.0.max(word), column.1.max(line));
            }
        }
        let padding = 2.0 * PADDING.0 * SIZE;
        Ok(columns.into_iter().map(|(word, line)| (word + padding, line + padding)).collect())
    }

    pub(super) fn table(
        &mut self,
        rows: &[Row],
        alignments: &[Alignment],
        pages: &mut Pages,
    ) -> Result<()> {
        let measured = self.measure(rows)?;
        let scale = columns::scale_to_fit(&measured, self.width).max(MIN_SCALE);
        let measured: Vec<_> =
            measured.iter().map(|(word, line)| (word * scale, line * scale)).collect();
        let columns: Vec<_> = columns::share(&measured, self.width)
            .into_iter()
            .zip(alignments.iter().copied())
            .collect();
        let mut header = None;
        for (index, row) in rows.iter().enumerate() {
            let mut strips = self.row(row, &columns, look(SIZE * scale, index == 0))?;
            if index == 0 {
                header = Some(Rc::new(strips[0].clone())).filter(|_| strips.len() == 1);
                (strips[0].gap, strips[0].keeps_with_next) = (PARAGRAPH_GAP, rows.len() > 1);
            } else {
                strips.iter_mut().for_each(|strip| strip.header.clone_from(&header));
            }
            strips.into_iter().try_for_each(|strip| pages.add(strip, self))?;
        }
        pages.add(Strip { gap: PARAGRAPH_GAP / 2.0, ..Strip::default() }, self)
    }

    /// A row as one strip, or as several if it is so tall that a page's end may cut it.
    fn row(&mut self, row: &Row, columns: &[(f32, Alignment)], look: Look) -> Result<Vec<Strip>> {
        let (side, above) = (PADDING.0 * look.size, PADDING.1 * look.size);
        let mut cells = Vec::<VecDeque<Line>>::new();
        for (cell, (width, _)) in row.iter().zip(columns) {
            let paragraph = self.shape(&cell.content, look, UNCUT_SHARE / 2.0)?;
            cells.push(paragraph.lines((width - 2.0 * side).max(1.0)).into());
        }
        let mut strips = Vec::new();
        while cells.iter().any(|lines| !lines.is_empty()) {
            let (mut strip, mut left) = (Strip::default(), 0.0);
            for (lines, (width, alignment)) in cells.iter_mut().zip(columns) {
                let mut top = if strips.is_empty() { above } else { 0.0 };
                while let Some(line) = lines
                    .pop_front_if(|it| top <= above || top + it.height < UNCUT_SHARE * self.height)
                {
                    let share = match alignment {
                        Alignment::Right => 1.0,
                        Alignment::Center => 0.5,
                        _ => 0.0,
                    };
                    let (x, height) =
                        (left + side + share * (width - 2.0 * side - line.width), line.height);
                    strip.lines.push((line, x, top));
                    top += height;
                }
                (strip.height, left) = (strip.height.max(top), left + width);
            }
            strips.push(strip);
        }
        let last = strips.len() - 1;
        strips[last].height += above;
        self.draw_grid(&mut strips, columns, look.style.has(Style::BOLD));
        Ok(strips)
    }

    /// Adds the rules around the cells of a row, and the shading of a header.
    fn draw_grid(&self, strips: &mut [Strip], columns: &[(f32, Alignment)], is_header: bool) {
        let last = strips.len() - 1;
        let horizontal = |y: f32| ([0.0, y - RULE / 2.0, self.width, RULE], RULE_COLOUR);
        for (index, Strip { boxes, height, .. }) in strips.iter_mut().enumerate() {
            if is_header {
                boxes.push(([0.0, 0.0, self.width, *height], HEADER_GROUND));
            }
            let vertical = |x: f32| ([x - RULE / 2.0, 0.0, RULE, *height], RULE_COLOUR);
            let mut x = 0.0;
            boxes.push(vertical(x));
            for (width, _) in columns {
                x += width;
                boxes.push(vertical(x));
            }
            if index == 0 {
                boxes.push(horizontal(0.0));
            }
            if index == last {
                boxes.push(horizontal(*height));
            }
        }
    }
}
