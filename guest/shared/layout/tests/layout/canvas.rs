//! Draws pages in a face whose glyphs are all half an em wide.

use satchel_draft::Draft;
use satchel_io::{Context, Options, Result};
use satchel_layout::{Direction, Face, Glyph, Layout, Page, Rect, Role, Shape, Tag};
use std::cell::RefCell;

pub const PLAIN: Face = Face { bold: false, italic: false, mono: false, small_capitals: false };
pub const BOLD: Face = Face { bold: true, ..PLAIN };
pub const ITALIC: Face = Face { italic: true, ..PLAIN };
pub const MONO: Face = Face { mono: true, ..PLAIN };

/// A page and the pen that writes on it.
pub struct Canvas {
    pub page: Page,
    pub pen: Glyph,
}

impl Canvas {
    pub fn new() -> Self {
        let mut page = Page::default();
        page.reset(600.0, 800.0);
        Self { page, pen: Glyph { size: 10.0, ..Glyph::default() } }
    }

    pub fn font(&mut self, size: f32, face: Face) -> &mut Self {
        (self.pen.size, self.pen.face) = (size, face);
        self
    }

    pub fn at(&mut self, x: f32, y: f32) -> &mut Self {
        (self.pen.x, self.pen.y) = (x, y);
        self
    }

    /// Draws one glyph and moves on.
    pub fn glyph(&mut self, text: &str) -> &mut Self {
        self.pen.advance = self.pen.size / 2.0;
        if text != " " {
            self.page.push(text, self.pen);
        }
        match self.pen.direction {
            Direction::Right | Direction::Slanted => self.pen.x += self.pen.advance,
            Direction::Left => self.pen.x -= self.pen.advance,
            Direction::Down | Direction::Vertical => self.pen.y += self.pen.advance,
            Direction::Up => self.pen.y -= self.pen.advance,
        }
        self
    }

    /// Draws text from where the pen is. Its spaces are only gaps.
    pub fn more(&mut self, text: &str) -> &mut Self {
        text.chars().fold(self, |canvas, c| canvas.glyph(c.encode_utf8(&mut [0; 4])))
    }

    /// Draws lines 1.2 ems apart.
    pub fn text(&mut self, x: f32, y: f32, text: &str) -> &mut Self {
        for (index, line) in text.lines().enumerate() {
            let y = y + 1.2 * self.pen.size * index as f32;
            self.at(x, y).more(line);
        }
        self
    }

    /// Draws cells, parted by `|`, at the given left edges.
    pub fn row(&mut self, lefts: &[f32], y: f32, cells: &str) -> &mut Self {
        lefts.iter().zip(cells.split('|')).fold(self, |canvas, (x, cell)| canvas.text(*x, y, cell))
    }

    pub fn rule(&mut self, x0: f32, y0: f32, x1: f32, y1: f32) -> &mut Self {
        self.page.shapes.push(Shape::Rule(Rect::new(x0, y0, x1, y1)));
        self
    }

    pub fn grid(&mut self, xs: &[f32], ys: &[f32]) -> &mut Self {
        for x in xs {
            self.rule(*x, ys[0], *x, ys[ys.len() - 1]);
        }
        ys.iter().fold(self, |canvas, y| canvas.rule(xs[0], *y, xs[xs.len() - 1], *y))
    }

    /// Adds a structure element, to which the text that follows belongs.
    pub fn tag(&mut self, role: Role, parent: Option<u16>, rank: u32) -> Option<u16> {
        self.pen.tag = Some(self.page.tags.len() as u16);
        self.page.tags.push(Tag { role, parent, rank });
        self.pen.tag
    }

    pub fn markdown(&mut self) -> String {
        markdown(vec![std::mem::take(&mut self.page)])
    }
}

pub fn markdown(pages: Vec<Page>) -> String {
    convert(pages, Options::default()).unwrap()
}

thread_local! {
    /// A format is a plain function, so its pages cannot be captured.
    static PAGES: RefCell<Vec<Page>> = RefCell::default();
}

pub fn convert(mut pages: Vec<Page>, options: Options) -> Result<String> {
    pages.iter_mut().zip(1..).for_each(|(page, number)| page.number = number);
    PAGES.set(pages);
    let format = |_: &dyn satchel_io::Source, draft: &mut Draft| {
        let (pages, mut layout) = (PAGES.take(), Layout::default());
        for index in Layout::pages_to_sample(pages.len()) {
            layout.sample(&pages[index], draft.budget)?;
        }
        let mut store = |_: &mut Draft, id: usize| Ok(Some(format!("{id}.png")));
        pages.iter().try_for_each(|page| layout.write(page, draft, &mut store))
    };
    let context = &Context::new("drawn.pdf", options);
    let (_, folder) = satchel_draft::convert_bytes(format, b"%PDF", "application/pdf", context)?;
    Ok(folder.text("content.md").unwrap().trim_end().into())
}
