use crate::file::{
    Container, File, art, assert_lines, picture_entry, picture_options, u16s, u32s, utf16,
};

pub fn record(kind: u16, fields: &[Vec<u8>]) -> Vec<u8> {
    [u16s(&[kind, fields.concat().len() as u16]), fields.concat()].concat()
}

pub fn string(text: &str) -> Vec<u8> {
    [u16s(&[text.len() as u16]), vec![0], text.into()].concat()
}

/// `name` is the sheet's, with its length.
pub fn workbook(version: u16, name: &[u8], globals: &[Vec<u8>], cells: &[Vec<u8>]) -> File {
    let (begin, end) = (record(0x809, &[u16s(&[version])]), record(0x0a, &[]));
    let head = |offset| {
        let sheet = record(0x85, &[u32s(&[offset]), vec![0, 0], name.into()]);
        [begin.clone(), globals.concat(), sheet, end.clone()].concat()
    };
    let stream = [head(head(0).len() as u32), begin.clone(), cells.concat(), end.clone()];
    File::new(media::XLS, Container::Ole).with("Workbook", stream.concat())
}

pub fn sample() -> File {
    let globals = [
        record(0x41e, &[u16s(&[164]), string("00000")]),
        record(0xe0, &[u16s(&[0, 0])]),
        record(0xe0, &[u16s(&[0, 164])]),
        record(0xeb, &[art(0xf000, 0, &[art(0xf001, 1, &[picture_entry()])])]),
        // The string changes from narrow to wide where its record is continued.
        record(0xfc, &[u32s(&[1, 1]), u16s(&[6]), b"\0Zip ".into()]),
        record(0x3c, &[vec![1], utf16("番号")]),
    ];
    let cells = [
        record(0xfd, &[u16s(&[0, 0, 0]), u32s(&[0])]),
        record(0x06, &[u16s(&[0, 1, 0, 0, 0, 0, 0xffff])]),
        record(0x207, &[string("Sum")]),
        record(
            0xbd,
            &[u16s(&[1, 0, 1]), u32s(&[501 << 2 | 2]), u16s(&[0]), u32s(&[7 << 2 | 2]), u16s(&[1])],
        ),
        record(0x203, &[u16s(&[2, 0, 0]), (0.1f64 + 0.2).to_le_bytes().into()]),
        record(0x205, &[u16s(&[2, 1, 0]), vec![0, 0]]),
        record(0xec, &[art(0xf002, 0, &[art(0xf003, 0, &[art(0xf004, 0, &[picture_options()])])])]),
        record(0x5d, &[u16s(&[0x15, 18, 0x19, 5])]),
        record(0x1b6, &[u16s(&[0, 0, 0, 0, 0, 5])]),
        record(0x3c, &[b"\0Check".into()]),
        record(0x1c, &[u16s(&[1, 0, 0, 5]), string("Ann")]),
    ];
    workbook(0x600, b"\x04\0Data", &globals, &cells)
}

#[test]
fn cells_notes_and_pictures_are_read() {
    assert_lines(
        &sample().markdown(),
        &[
            "## Data",
            "| Zip 番号 | Sum |",
            "| --- | --- |",
            "| 00501 | 7 |",
            "| 0.3 | FALSE |",
            "- Comment on A2 by Ann: Check",
            "![](images/image-1.png)",
        ],
    );
}

#[test]
fn excel_95_text_follows_its_code_page() {
    let label = record(0x204, &[u16s(&[0, 0, 0, 2]), b"\xc4\xe0".into()]);
    let file = workbook(0x500, b"\x01A", &[record(0x42, &[u16s(&[1251])])], &[label]);
    assert_lines(&file.markdown(), &["## A", "Да"]);
}
