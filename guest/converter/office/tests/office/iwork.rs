//! Pages and Keynote. Numbers is tested in `tests/js`, on the files of another program.

use crate::file::{Container, File, assert_lines};
use satchel_io::Code;

fn varint(number: u64) -> Vec<u8> {
    match number {
        0..0x80 => vec![number as u8],
        _ => [vec![number as u8 | 0x80], varint(number >> 7)].concat(),
    }
}

fn number(field: u64, value: u64) -> Vec<u8> {
    [varint(field << 3), varint(value)].concat()
}

fn bytes(field: u64, value: impl AsRef<[u8]>) -> Vec<u8> {
    let value = value.as_ref();
    [&varint(field << 3 | 2), &varint(value.len() as u64), value].concat()
}

fn link(field: u64, id: u64) -> Vec<u8> {
    bytes(field, number(1, id))
}

/// A table of a story: from which character on which object holds. 0 is none.
fn changes(field: u64, entries: &[(u64, u64)]) -> Vec<u8> {
    let entry = |&(start, id): &(u64, u64)| {
        bytes(1, [number(1, start), if id == 0 { Vec::new() } else { link(2, id) }].concat())
    };
    bytes(field, entries.iter().flat_map(entry).collect::<Vec<_>>())
}

/// Each object has an id, a kind and fields.
fn file(objects: &[(u64, u64, &[Vec<u8>])]) -> File {
    let archive = objects.iter().flat_map(|(id, kind, fields)| {
        let fields = fields.concat();
        let about = [number(1, *kind), number(3, fields.len() as u64)].concat();
        let header = [number(1, *id), bytes(2, about)].concat();
        [varint(header.len() as u64), header, fields].concat()
    });
    let block = snap::raw::Encoder::new().compress_vec(&archive.collect::<Vec<_>>()).unwrap();
    let part = [&((block.len() as u32) << 8).to_le_bytes()[..], &block].concat();
    File::new(media::IWORK, Container::Zip).with("Index/Document.iwa", part)
}

pub fn document() -> File {
    let body = [
        bytes(3, "Häfen 😀\nShips rose.\u{e}\nOne\nTwo"),
        changes(5, &[(0, 4), (9, 5)]),
        changes(7, &[(22, 7)]),
        changes(8, &[(15, 6), (19, 0)]),
        changes(16, &[(20, 8)]),
    ];
    file(&[
        (1, 10_000, &[link(4, 3)]),
        (3, 2001, &body),
        (
            4,
            2022,
            &[bytes(
                1,
                [bytes(1, "Kapitel"), bytes(2, "text-1-paragraphstyle-Heading 1")].concat(),
            )],
        ),
        (5, 2022, &[bytes(1, bytes(1, "Body"))]),
        (6, 2021, &[bytes(11, number(1, 1))]),
        (7, 2023, &[number(11, 3)]),
        (8, 2008, &[link(2, 9)]),
        (9, 2001, &[bytes(3, "Counted twice.")]),
    ])
}

pub fn show() -> File {
    file(&[
        (1, 1, &[link(2, 3)]),
        (3, 2, &[bytes(3, [link(2, 4), link(2, 5)].concat())]),
        (4, 4, &[link(2, 6)]),
        // It is skipped, and holds itself.
        (5, 4, &[link(1, 5), link(2, 7), number(4, 1)]),
        (6, 5, &[link(5, 8), link(7, 8), link(27, 10)]),
        (7, 5, &[link(7, 12)]),
        (8, 7, &[bytes(1, link(2, 9))]),
        (9, 2001, &[bytes(3, "Harbour")]),
        (10, 15, &[link(1, 11)]),
        (11, 2001, &[bytes(3, "Speak slowly.")]),
        (12, 2011, &[link(2, 13)]),
        (13, 2001, &[bytes(3, "Spare")]),
    ])
}

#[test]
fn a_document_has_headings_emphasis_lists_and_notes() {
    let lines = ["# Häfen 😀", "Ships **rose**.[^1]", "1. One", "2. Two", "[^1]: Counted twice."];
    assert_lines(&document().markdown(), &lines);
}

#[test]
fn a_show_has_titles_notes_and_skipped_slides() {
    let lines = [
        "<!-- slide 1 -->",
        "## Harbour",
        "**Speaker notes:**",
        "Speak slowly.",
        "<!-- slide 2 -->",
        "*[This slide is hidden.]*",
        "Spare",
    ];
    assert_lines(&show().markdown(), &lines);
}

#[test]
fn a_locked_file_is_refused_by_name() {
    let error = document().with(".iwpv2", "x").convert(&[]).err().unwrap();
    assert!(
        error.code == Code::Unsupported && error.message.contains("a password of Pages"),
        "{error}"
    );
}
