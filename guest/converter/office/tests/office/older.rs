//! Sheets of Excel 2 to 4, and the formats that are refused by name.

use crate::file::{Container, File, assert_lines, u16s};
use satchel_io::Code;

fn record(kind: u16, fields: &[&[u8]]) -> Vec<u8> {
    let body = fields.concat();
    [u16s(&[kind, body.len() as u16]), body].concat()
}

/// `version` is the high byte of the first record: 0 for Excel 2, 2 for Excel 3 and 4 for Excel 4.
pub fn sheet(version: u16) -> File {
    let (newer, style): (_, &[u8]) = if version == 0 { (0, &[0; 3]) } else { (0x200, &[0; 2]) };
    let label = |row, column, text: &[u8]| {
        let length = u16s(&[text.len() as u16]);
        record(newer + 4, &[&u16s(&[row, column]), style, &length[..style.len().abs_diff(4)], text])
    };
    let records = [
        record(version << 8 | 9, &[&u16s(&[0, 0x10])]),
        record(0x42, &[&u16s(&[1251])]),
        // Column by column, as some exporters write.
        label(0, 0, b"City"),
        label(1, 0, b"\xce\xec\xf1\xea"),
        label(0, 1, b"Sum"),
        record(newer + 3, &[&u16s(&[1, 1]), style, &12.5f64.to_le_bytes()]),
        record(0x0a, &[]),
    ];
    File::new(media::XLS, Container::Bare).with("", records.concat())
}

#[test]
fn a_bare_sheet_is_read_in_its_code_page() {
    for version in [0, 2, 4] {
        let lines = ["## Sheet1", "| City | Sum |", "| --- | --- |", "| Омск | 12.5 |"];
        assert_lines(&sheet(version).markdown(), &lines);
    }
}

#[test]
fn what_stays_unread_is_named_with_a_better_format() {
    let bare =
        |mime_type, bytes: &[u8]| File::new(mime_type, Container::Bare).with("", bytes.repeat(200));
    let files = [
        (bare(media::DOC, b"\xdb\xa5\x2d\0"), "Word for Windows 1 or 2", "DOCX"),
        (bare(media::XLS, b"\x09\x04\x06\0\0\0\0\x01"), "Excel 4", "XLSX"),
        (File::new(media::OLE, Container::Ole).with("VisioDocument", "x"), "Visio 2010", "VSDX"),
        (
            File::new(media::IWORK, Container::Zip).with("index.xml", "x"),
            "before 2013",
            "today's iWork",
        ),
    ];
    for (file, format, better) in files {
        let error = file.convert(&[]).err().unwrap();
        assert_eq!(error.code, Code::Unsupported, "{error}");
        assert!(error.message.contains(format) && error.message.contains(better), "{error}");
    }
}
