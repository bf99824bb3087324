//! The styles of a DOC file.

use super::file::{File, Structure};
use super::properties::Paragraph;
use crate::container::{Bytes, Cursor};
use crate::flow::{MAX_ANCESTORS, role_of_style};
use satchel_document::Role;

const PARAGRAPH_STYLE: u16 = 1;
const CHARACTER_STYLE: u16 = 2;
const TITLE: u16 = 62;
/// A style refers to another in twelve bits.
const MAX_STYLES: u16 = 0xfff;
/// More than the changes of any real style.
const MAX_CHANGE_BYTES: usize = 1024;

#[derive(Default)]
struct Declared<'a> {
    parent: Option<usize>,
    role: Option<Role>,
    changes: &'a [u8],
    character_changes: &'a [u8],
}

/// What each style gives its paragraphs, by its number.
pub fn read(file: &File) -> Vec<Paragraph> {
    let mut fields = Cursor(file.structure(Structure::Styles));
    let header = sized(&mut fields);
    let count = header.u16_at(0).min(MAX_STYLES);
    let all: Vec<_> =
        (0..count).map(|_| declare(sized(&mut fields), header.u16_at(2).into())).collect();
    let resolve = |style| {
        let chain = std::iter::successors(Some(style), |style: &&Declared| all.get(style.parent?));
        let mut paragraph = Paragraph::default();
        for style in chain.take(MAX_ANCESTORS).collect::<Vec<_>>().into_iter().rev() {
            paragraph.apply(style.changes);
            paragraph.character.apply(style.character_changes);
            paragraph.role = style.role.clone().unwrap_or(paragraph.role);
        }
        paragraph
    };
    all.iter().map(resolve).collect()
}

fn declare(bytes: &[u8], header_bytes: usize) -> Declared<'_> {
    let kind = bytes.u16_at(2) & 0xf;
    if !matches!(kind, PARAGRAPH_STYLE | CHARACTER_STYLE) {
        return Declared::default();
    }
    let mut fields = Cursor(bytes.tail(header_bytes));
    let length = fields.u16().into();
    let (name, _terminator) = (fields.utf16(length), fields.u16());
    let role = match bytes.u16_at(0) & 0xfff {
        level @ 1..=9 => Some(Role::heading(level as u8)),
        TITLE => Some(Role::heading(1)),
        _ => role_of_style(&name),
    };
    let changes = if kind == PARAGRAPH_STYLE { sized(&mut fields) } else { &[] };
    fields.take(changes.len() % 2);
    let character_changes = sized(&mut fields).slice(0, MAX_CHANGE_BYTES);
    let changes = changes.slice(2, MAX_CHANGE_BYTES);
    Declared { parent: Some(usize::from(bytes.u16_at(2) >> 4)), role, changes, character_changes }
}

fn sized<'a>(fields: &mut Cursor<'a>) -> &'a [u8] {
    let length = fields.u16();
    fields.take(length.into())
}
