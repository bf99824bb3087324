//! PDFs. Blocks are set as strips across the page, which are then dealt out to pages.

mod blocks;
mod pages;
mod table;

use crate::columns::MIN_SCALE;
use crate::document::Document;
use krilla::image::Image;
use pages::Pages;
use satchel_document::{Block, Style, Text};
use satchel_io::{Result, SinkWriter};
use satchel_typeset::{Colour, Fonts, Inserts, Line, Look, Paragraph, Picture, load_image};
use std::rc::Rc;

/// In points, as all lengths here are.
const MARGIN: f32 = 66.0;
const INK: Colour = [0x16, 0x19, 0x1d];
const PALE_INK: Colour = [0x4a, 0x52, 0x60];
const RULE_COLOUR: Colour = [0xc4, 0xca, 0xd3];
const BODY: Look = Look { size: 10.5, leading: 1.45, style: Style::PLAIN, colour: INK };
/// Of the rule between blocks, and of the one above footnotes.
const RULE_WIDTH: f32 = 0.6;

/// As much of a block as never leaves its page: mostly one line, or one row.
#[derive(Clone, Default)]
struct Strip {
    /// Above it, unless it starts a page.
    gap: f32,
    height: f32,
    /// Each with its left and its top, in the strip. Boxes have a width and a height too.
    lines: Vec<(Line, f32, f32)>,
    boxes: Vec<([f32; 4], Colour)>,
    keeps_with_next: bool,
    /// Its level and title, for the outline.
    heading: Option<(u8, String)>,
    /// What stands above it if it starts a page.
    header: Option<Rc<Strip>>,
}

impl Strip {
    fn of_line(line: Line, left: f32) -> Self {
        Self { height: line.height, lines: vec![(line, left, 0.0)], ..Self::default() }
    }
}

/// Sets the blocks of a document as strips.
struct Setter<'a> {
    document: &'a Document<'a>,
    fonts: Fonts<'a>,
    images: Vec<Image>,
    /// Inside the margins.
    width: f32,
    height: f32,
}

/// The document's pictures and notes, as one paragraph refers to them.
struct DocumentInserts<'a> {
    document: &'a Document<'a>,
    images: &'a [Image],
    /// The width and the height that a picture may take.
    room: (f32, f32),
}

impl Inserts for DocumentInserts<'_> {
    fn picture(&self, target: &str) -> Option<Picture> {
        let Self { document, images, room: (width, height) } = self;
        let (index, picture) = document.picture(target)?;
        let (width, height) = picture.size_within(*width, *height);
        Some(Picture { image: images.get(index)?.clone(), width, height })
    }

    fn note_number(&self, label: &str) -> Option<usize> {
        self.document.note_number(label)
    }
}

pub fn write(document: &Document, out: &mut SinkWriter) -> Result<String> {
    document.check_table_widths()?;
    let setting = document.setting;
    let images = document
        .pictures
        .iter()
        .map(|picture| load_image(picture.bytes()?))
        .collect::<Result<_>>()?;
    let fonts = Fonts::new(setting.fonts, setting.limits.convert.max_image_memory);
    let (width, height) = (setting.paper.0 - 2.0 * MARGIN, setting.paper.1 - 2.0 * MARGIN);
    let mut setter = Setter { document, fonts, images, width, height };
    for (_, rows) in document.tables() {
        if setter.width == width && setter.scale_to_fit(rows)? < MIN_SCALE {
            (setter.width, setter.height) = (height, width);
        }
    }
    let mut pages = Pages::default();
    for (index, block) in document.blocks.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| &document.blocks[index]);
        match block {
            Block::Paragraph(role, text) => {
                let strips = setter.paragraph(role, text, before)?;
                strips.into_iter().try_for_each(|strip| pages.add(strip, &mut setter))?;
            }
            Block::Table(rows) => {
                setter.table(rows, &document.alignments(index, rows), &mut pages)?
            }
            _ => pages.add(setter.rule(), &mut setter)?,
        }
    }
    let (bytes, count) = pages.finish(&mut setter)?;
    out.put(&bytes)?;
    Ok(format!(" It has {count} page{}.", if count == 1 { "" } else { "s" }))
}

impl Setter<'_> {
    /// A picture in it takes no more than this share of a page's height.
    fn shape(&mut self, text: &Text, look: Look, picture_share: f32) -> Result<Paragraph> {
        let room = (self.width, self.height * picture_share);
        let inserts = DocumentInserts { document: self.document, images: &self.images, room };
        Paragraph::new(text, look, &mut self.fonts, &inserts)
    }
}
