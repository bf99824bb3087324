//! The index that the writer makes, the indexer for Markdown without one, and a wrong index.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use satchel_document::index::{Entry, IndexWriter, Kind, MAX_ENTRY_BYTES};
use satchel_document::{Area, Block, Cell, Marker, Origin, Role, Text};
use satchel_io::memory::{MemoryFolder, MemorySource};
use satchel_io::{Folder, Limits, Result};
use satchel_markdown::{Reader, Syntax, Writer, plain_text};

const AREA: Area =
    Area { page: 1, left: 72.0, top: 140.5, right: 301.2, bottom: 152.0, text_bytes: 9 };

/// Markdown with every kind of block on each page, and its index.
fn document(pages: u32) -> (Vec<u8>, Vec<u8>) {
    let folder = MemoryFolder::default();
    let index = IndexWriter::new(&folder, "index");
    let mut writer = Writer::new(folder.create("out").unwrap(), Some(index), &Limits::default());
    let row = |number: u32| {
        vec![Cell::new(Text::from(&*format!("row {number}"))), Cell::new("a|b".into())]
    };
    let mut picture = Text::new();
    picture.push_image("A cat", "cat.png");
    for page in 1..=pages {
        let paragraph = |role, text: &str| Block::Paragraph(role, text.into());
        for block in [
            Block::Page(page),
            Block::heading(2, &*format!("Part {page}*2")),
            Block::body("One line\n# and another"),
            paragraph(Role::BULLET, "outer"),
            paragraph(Role::Item { depth: 1, marker: Marker::Number(3) }, "inner"),
            paragraph(Role::Item { depth: 1, marker: Marker::Continuation }, "more"),
            paragraph(Role::Quote, "said\ntwice"),
            Block::code("sh", "# no heading\n\n<!-- page 9 -->"),
            Block::Table((0..700).map(row).collect()),
            paragraph(Role::Math, "x^2"),
            Block::body(picture.clone()),
            Block::Rule,
            paragraph(Role::Notice, "A remark."),
            paragraph(Role::Note { label: "1".into() }, "A note\nof two lines"),
        ] {
            writer
                .block(&block, &Origin { areas: vec![Area { page, ..AREA }], cells: None })
                .unwrap();
        }
    }
    let (size, index) = writer.finish().unwrap();
    index.unwrap().finish(size).unwrap();
    (folder.bytes("out").unwrap(), folder.bytes("index").unwrap())
}

/// The entries, which must cover the text from end to end.
fn entries(text: &[u8], index: Option<&[u8]>) -> Vec<Entry> {
    let (source, index) = (MemorySource::new(text), index.map(MemorySource::new));
    let reader = Reader::new(&source, Syntax::Markdown, index.as_ref().map(|it| it as _)).unwrap();
    let entries: Vec<Entry> = reader.entries().collect::<Result<_>>().unwrap();
    let mut reached = 0;
    for entry in &entries {
        assert_eq!(entry.span.start, reached);
        assert!(entry.span.end <= entry.next && entry.next - reached <= MAX_ENTRY_BYTES);
        reached = entry.next;
    }
    assert_eq!(reached, text.len() as u64);
    entries
}

fn outline(markdown: &str) -> Vec<(Kind, String)> {
    let of = |entry: Entry| {
        let text = &markdown[entry.span.start as usize..entry.span.end as usize];
        (entry.kind, plain_text(entry.kind, text).text.trim().to_owned())
    };
    entries(markdown.as_bytes(), None).into_iter().map(of).collect()
}

#[test]
fn the_indexer_finds_what_the_writer_knew_but_for_the_origins() {
    let (text, index) = document(8);
    let written = entries(&text, Some(&index));
    assert_eq!((&*written[1].title, &written[1].origin.areas[..]), ("Part 1*2", &[AREA][..]));
    assert!(written.iter().filter(|it| it.kind == Kind::Table).count() == 16 && index.len() < 3000);
    for entry in &written {
        let line_feeds =
            text[..entry.span.start as usize].iter().filter(|it| **it == b'\n').count();
        assert_eq!(entry.line, line_feeds as u64 + 1);
    }
    let without_origins: Vec<_> =
        written.into_iter().map(|it| Entry { origin: Origin::NONE, ..it }).collect();
    assert_eq!(entries(&text, None), without_origins);
}

#[test]
fn other_peoples_markdown_has_blocks_too() {
    let markdown = "---\ntitle: x\n---\nTitle\n=====\r\n\r\nText *with*\nmarks\na | b\n-|-\n1 | `2`\n\n\
        1) one\n   ```\n   # code\n   ```\n* two\nlazy\n\n````\n```\n````rust\n~~~~\n# code\n````\n## Two ##\n\n    # indented";
    let expected = [
        (Kind::Rule, ""),
        (Kind::Paragraph, "title: x"),
        (Kind::Rule, ""),
        (Kind::Heading(1), "Title"),
        (Kind::Paragraph, "Text with\nmarks"),
        (Kind::Table, "a\tb\n\n1\t2"),
        (Kind::Item, "one"),
        (Kind::Code, "# code"),
        (Kind::Item, "two\nlazy"),
        (Kind::Code, "```\n````rust\n~~~~\n# code"),
        (Kind::Heading(2), "Two"),
        (Kind::Code, "# indented"),
    ];
    assert_eq!(outline(markdown), expected.map(|(kind, text)| (kind, text.to_owned())));
}

#[test]
fn marks_that_change_the_meaning_stay_in_plain_text() {
    let plain = plain_text(
        Kind::Paragraph,
        r"2\*3 is **10**<sup>5</sup>, not ~~7~~, see [this](https://example.com)",
    );
    assert_eq!(plain.text, "2*3 is 10^5, not ~~7~~, see this");
    assert_eq!(plain.links, [(0, "https://example.com".to_owned())]);
}

#[test]
fn no_text_makes_an_entry_too_long_to_hold() {
    for piece in ["\n", " ", "é", "# ", "a b", "a\n", "|a|\n|-|\n", "- a\n\n"] {
        for start in ["", "```\n", "text\n"] {
            assert!(
                entries((start.to_owned() + &piece.repeat(150_000)).as_bytes(), None).len() > 1
            );
        }
    }
}

#[test]
fn the_index_of_another_text_is_left_aside() {
    let ((text, _), (_, index)) = (document(1), document(2));
    assert_eq!(entries(&text, Some(&index)), entries(&text, None));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_index_hides_no_text(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6)) {
        static DOCUMENT: std::sync::LazyLock<(Vec<u8>, Vec<u8>)> = std::sync::LazyLock::new(|| document(6));
        let mut index = DOCUMENT.1.clone();
        for (at, byte) in changes {
            *at.get_mut(&mut index) = byte;
        }
        entries(&DOCUMENT.0, Some(&index));
    }
}
