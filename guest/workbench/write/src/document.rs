//! What all formats are written from.

use crate::parse::Parsed;
use pulldown_cmark::Alignment;
use satchel_document::{Block, Role, Row, Run, Text};
use satchel_io::{Error, Limits, Result, Source, read_all};
use satchel_markdown::picture_targets;
use satchel_tables::{Column, Kind};
use std::collections::HashMap;

/// A pixel is a 96th of an inch.
const POINTS_PER_PIXEL: f32 = 0.75;
/// Word allows no more.
const MAX_COLUMNS: usize = 63;
/// A picture's size is looked for in this much of its start.
const HEADER_BYTES: usize = 64 << 10;

/// What a document needs beside its text.
pub struct Setting<'a> {
    /// A PNG or a JPEG for each of the Markdown's picture targets.
    pub pictures: &'a [&'a dyn Source],
    pub fonts: &'a [&'a dyn Source],
    /// Its width and height, in points.
    pub paper: (f32, f32),
    pub limits: &'a Limits,
}

pub struct Document<'a> {
    pub blocks: Vec<Block>,
    /// In the order of their first references, each with its label.
    pub notes: Vec<(String, Text)>,
    pub pictures: Vec<Picture<'a>>,
    pub setting: &'a Setting<'a>,
    note_numbers: HashMap<String, usize>,
    /// By the index of a table's block.
    alignments: HashMap<usize, Vec<Alignment>>,
}

pub struct Picture<'a> {
    pub target: String,
    pub file: &'a dyn Source,
    pub is_png: bool,
    pixels: (f32, f32),
}

impl<'a> Document<'a> {
    pub fn parse(markdown: &str, setting: &'a Setting) -> Result<Self> {
        let Parsed { mut blocks, mut notes, alignments } = Parsed::of(markdown);
        let (mut used, mut note_numbers) = (Vec::new(), HashMap::new());
        for (_, run) in blocks.iter().flat_map(texts).flat_map(Text::runs) {
            if let Run::Note(label) = run
                && let Some((label, text)) = notes.remove_entry(&**label)
            {
                used.push((label.clone(), text));
                note_numbers.insert(label, used.len());
            }
        }
        // Nothing leads to the others, but they must not be lost.
        for (label, note) in notes {
            let mut text = Text::from(&*format!("{label}: "));
            text.append(&note);
            blocks.push(Block::body(text));
        }
        let pictures = picture_targets(markdown).into_iter().zip(setting.pictures);
        let pictures =
            pictures.map(|(target, file)| Picture::new(target, *file)).collect::<Result<_>>()?;
        Ok(Self { blocks, notes: used, pictures, setting, note_numbers, alignments })
    }

    /// From 1.
    pub fn note_number(&self, label: &str) -> Option<usize> {
        self.note_numbers.get(label).copied()
    }

    /// With its index.
    pub fn picture(&self, target: &str) -> Option<(usize, &Picture<'a>)> {
        self.pictures.iter().enumerate().find(|(_, picture)| picture.target == target)
    }

    pub fn title(&self) -> Option<&str> {
        self.blocks.iter().find_map(|block| match block {
            Block::Paragraph(Role::Heading { .. }, text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// Each with the index of its block.
    pub fn tables(&self) -> impl Iterator<Item = (usize, &[Row])> {
        self.blocks.iter().enumerate().filter_map(|(index, block)| match block {
            Block::Table(rows) => Some((index, &rows[..])),
            _ => None,
        })
    }

    /// For each column of the table at this index. Unless the Markdown says, numbers stand right.
    pub fn alignments(&self, index: usize, rows: &[Row]) -> Vec<Alignment> {
        let stated = self.alignments.get(&index).map_or(&[][..], |all| all);
        let align = |(at, column): (usize, Column)| match (stated.get(at), column.kind) {
            (None | Some(Alignment::None), Kind::Integer | Kind::Real) => Alignment::Right,
            (None | Some(Alignment::None), _) => Alignment::Left,
            (Some(stated), _) => *stated,
        };
        typed_columns(rows).into_iter().enumerate().map(align).collect()
    }

    /// For a format with pages.
    pub fn check_table_widths(&self) -> Result<()> {
        match self.tables().any(|(_, rows)| rows[0].len() > MAX_COLUMNS) {
            true => Err(Error::unsupported(format!(
                "A table of over {MAX_COLUMNS} columns fits no page. Write it as XLSX."
            ))),
            false => Ok(()),
        }
    }
}

/// A table has a header, and all of its rows are as long as that.
pub fn typed_columns(rows: &[Row]) -> Vec<Column> {
    Column::infer(
        (0..rows[0].len()).map(|at| rows[1..].iter().map(move |row| row[at].content.as_str())),
    )
}

fn texts(block: &Block) -> Vec<&Text> {
    match block {
        Block::Paragraph(_, text) => vec![text],
        Block::Table(rows) => rows.iter().flatten().map(|cell| &cell.content).collect(),
        _ => Vec::new(),
    }
}

impl<'a> Picture<'a> {
    fn new(target: String, file: &'a dyn Source) -> Result<Self> {
        let start = file.read(0, HEADER_BYTES)?;
        let size =
            imagesize::blob_size(&start).map_err(|_| Error::corrupt("A picture is damaged."))?;
        let pixels = (size.width.max(1) as f32, size.height.max(1) as f32);
        Ok(Self { target, file, is_png: start.starts_with(b"\x89PNG"), pixels })
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        read_all(self.file, u32::MAX.into(), "picture")
    }

    /// In points: its own, or less if that would not fit.
    pub fn size_within(&self, width: f32, height: f32) -> (f32, f32) {
        let scale = POINTS_PER_PIXEL.min(width / self.pixels.0).min(height / self.pixels.1);
        (self.pixels.0 * scale, self.pixels.1 * scale)
    }
}
