//! Blocks as users get them.

use crate::Page;
use crate::place::{PageBox, Section, joined_boxes, walk};
use satchel_document::index::Kind;
use satchel_io::Result;
use satchel_markdown::{Reader, plain_text};
use serde::Serialize;

#[derive(Serialize)]
struct Block<'a> {
    r#type: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<u8>,
    text: String,
    /// A picture's path or URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    src: Option<String>,
    start: u64,
    end: u64,
    #[serde(flatten)]
    section: &'a Section,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cells: Option<String>,
    boxes: Vec<PageBox>,
}

pub fn list(reader: &Reader, cursor: u64, page: &mut Page) -> Result<()> {
    walk(reader, cursor, |entry, section| {
        let bytes = reader.bytes(entry.span.clone())?;
        let mut plain = plain_text(entry.kind, &String::from_utf8_lossy(&bytes));
        let lines = plain.text.trim_start_matches('\n').lines();
        let lines = lines.filter(|line| entry.kind == Kind::Code || !line.is_empty());
        let block = Block {
            r#type: type_name(entry.kind),
            level: entry.kind.heading_level(),
            text: lines.collect::<Vec<_>>().join("\n"),
            src: plain.links.pop().filter(|_| entry.kind == Kind::Image).map(|(_, target)| target),
            start: entry.span.start,
            end: entry.span.start + bytes.trim_ascii_end().len() as u64,
            section,
            page: entry.page,
            cells: entry.origin.cells.map(|cells| cells.to_string()),
            boxes: joined_boxes(entry.kind, &entry.origin.areas),
        };
        Ok(page.add(block.start, &block))
    })
}

fn type_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Heading(_) | Kind::Sheet | Kind::Member => "heading",
        Kind::Item => "item",
        Kind::Quote => "quote",
        Kind::Code => "code",
        Kind::Math => "math",
        Kind::Note => "note",
        Kind::Notice => "notice",
        Kind::Image => "image",
        Kind::Table => "table",
        Kind::Paragraph | Kind::Rule | Kind::Page | Kind::Slide | Kind::Blank => "paragraph",
    }
}
