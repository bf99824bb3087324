use crate::file::{Container, File, assert_lines, picture_entry, u16s, u32s, utf16};

const TEXT_OFFSET: u32 = 2048;
const HEADING: &[u8] = b"\x01\0";
pub const PLAIN: &[u8] = b"\0\0";
pub const ITEM: &[u8] = b"\0\0\x0b\x46\x01\0";
pub const CELL: &[u8] = b"\0\0\x16\x24\x01";
pub const ROW: &[u8] = b"\0\0\x16\x24\x01\x17\x24\x01";
const BOLD: &[u8] = b"\x35\x08\x01";
const PICTURE: &[u8] = b"\x03\x6a\0\0\0\0";

/// A stretch of text, with the changes to its characters and to its paragraph.
pub type Run<'a> = (&'a str, &'a [u8], &'a [u8]);

const RUNS: [Run; 11] = [
    ("Überblick\r", b"", HEADING),
    ("Bold", BOLD, PLAIN),
    ("\x02 \x13HYPERLINK \"https://example.com\"\x14site\x15\r", b"", PLAIN),
    ("One\rTwo\r", b"", ITEM),
    ("a\x07b\x07", b"", CELL),
    ("\x07", b"", ROW),
    ("c\x07\x07", b"", CELL),
    ("\x07", b"", ROW),
    ("\x01", PICTURE, PLAIN),
    ("\r", b"", PLAIN),
    ("\x02 A source.\r", b"", PLAIN),
];

/// A page that gives each run the entry at its index.
fn page(bounds: &[u32], slot_bytes: usize, entries: impl Iterator<Item = Vec<u8>>) -> Vec<u8> {
    let (mut slots, mut stored) = (u32s(bounds), Vec::new());
    for entry in entries {
        slots.push(128 + (stored.len() / 2) as u8);
        slots.resize(slots.len() + slot_bytes - 1, 0);
        stored.extend(entry);
        stored.resize(stored.len().next_multiple_of(2), 0);
    }
    slots.resize(256, 0);
    stored.resize(255, 0);
    [slots, stored, vec![bounds.len() as u8 - 1]].concat()
}

fn put(bytes: &mut [u8], at: usize, numbers: &[u32]) {
    bytes[at..at + 4 * numbers.len()].copy_from_slice(&u32s(numbers));
}

/// `notes` is the number of runs at the end that are a footnote, which the third run refers to.
pub fn document(runs: &[Run], notes: usize, more: &[(usize, Vec<u8>)]) -> File {
    let mut ends = vec![0];
    for (text, ..) in runs {
        ends.push(ends[ends.len() - 1] + text.chars().count() as u32);
    }
    let (body, all) = (ends[runs.len() - notes], ends[runs.len()]);
    let bounds: Vec<_> = ends.iter().map(|end| TEXT_OFFSET + 2 * end).collect();
    let style = |id: u16| u16s(&[12, id, 0xfff1, 0, 0, 0, 0]);
    let level = [u32s(&[5]), vec![0; 24], u16s(&[2, 0, b'.'.into()])];
    let structures = [
        (1, [u16s(&[4, 2, 4]), style(0), style(1)].concat()),
        (2, if notes > 0 { [u32s(&[ends[2], body]), u16s(&[1])].concat() } else { Vec::new() }),
        (3, u32s(&[0, all - body])),
        (12, u32s(&[TEXT_OFFSET, bounds[runs.len()], 2])),
        (13, u32s(&[TEXT_OFFSET, bounds[runs.len()], 3])),
        (33, [vec![2], u32s(&[16, 0, all]), u16s(&[0]), u32s(&[TEXT_OFFSET]), u16s(&[0])].concat()),
        (73, [u16s(&[1]), u32s(&[77]), vec![0; 22], vec![1, 0], level.concat()].concat()),
        (74, u32s(&[1, 77, 0, 0, 0, 0])),
    ];
    let (mut main, mut table) = (vec![0; 1024], Vec::new());
    put(&mut main, 0, &[0xc1_a5ec]);
    put(&mut main, 0x4c, &[body, all - body]);
    for (index, bytes) in structures.iter().chain(more) {
        put(&mut main, 0x9a + 8 * index, &[table.len() as u32, bytes.len() as u32]);
        table.extend(bytes);
    }
    main.extend(page(&bounds, 1, runs.iter().map(|run| [&[run.1.len() as u8], run.1].concat())));
    let paragraph = |changes: &[u8]| [&[0, changes.len().div_ceil(2) as u8], changes].concat();
    main.extend(page(&bounds, 13, runs.iter().map(|run| paragraph(run.2))));
    main.extend(runs.iter().flat_map(|run| utf16(run.0)));
    let picture = [u32s(&[8 + picture_entry().len() as u32]), u16s(&[8, 0x64]), picture_entry()];
    File::new(media::DOC, Container::Ole)
        .with("WordDocument", main)
        .with("0Table", table)
        .with("Data", picture.concat())
}

pub fn sample() -> File {
    document(&RUNS, 1, &[])
}

/// A table of wide strings.
pub fn strings(all: &[&str]) -> Vec<u8> {
    let entries = all.iter().flat_map(|text| [u16s(&[text.len() as u16]), utf16(text)].concat());
    [u16s(&[0xffff, all.len() as u16, 0]), entries.collect()].concat()
}

#[test]
fn structure_notes_and_pictures_are_read() {
    assert_lines(
        &sample().markdown(),
        &[
            "# Überblick",
            "**Bold**[^1] [site](https://example.com)",
            "5. One",
            "6. Two",
            "| a | b |",
            "| --- | --- |",
            "| c | |",
            "![](images/image-1.png)",
            "[^1]: A source.",
        ],
    );
}

#[test]
fn word_95_gives_its_plain_text() {
    let mut main = vec![0; 512];
    put(&mut main, 0, &[0x65_a5dc]);
    put(&mut main, 0x18, &[512]);
    put(&mut main, 0x34, &[9]);
    main.extend(b"Caf\xe9\rOld\r");
    let file = File::new(media::DOC, Container::Ole).with("WordDocument", main);
    assert_lines(&file.markdown(), &["Café", "Old"]);
}
