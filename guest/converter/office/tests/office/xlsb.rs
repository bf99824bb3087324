use crate::file::{Container, File, assert_lines, u16s, u32s, utf16};

pub fn record(kind: u16, fields: &[Vec<u8>]) -> Vec<u8> {
    let varying = |number: usize| match number {
        ..128 => vec![number as u8],
        _ => vec![number as u8 | 0x80, (number >> 7) as u8],
    };
    [varying(kind.into()), varying(fields.concat().len()), fields.concat()].concat()
}

pub fn string(text: &str) -> Vec<u8> {
    [u32s(&[text.encode_utf16().count() as u32]), utf16(text)].concat()
}

pub fn sample() -> File {
    let styles = [
        record(44, &[u16s(&[164]), string("0.0%")]),
        record(47, &[u16s(&[0xffff, 14])]),
        record(617, &[]),
        record(47, &[u16s(&[0, 0])]),
        record(47, &[u16s(&[0, 164])]),
        record(618, &[]),
    ];
    let cells = [
        record(0, &[u32s(&[0])]),
        record(7, &[u32s(&[0, 0, 0])]),
        record(6, &[u32s(&[1, 0]), string("Share")]),
        record(15, &[u32s(&[0]), vec![1]]),
        record(0, &[u32s(&[1])]),
        record(2, &[u32s(&[0, 0, 1250 << 2 | 3])]),
        record(9, &[u32s(&[1, 1]), 0.125f64.to_le_bytes().into()]),
        record(3, &[u32s(&[2, 0]), vec![7]]),
        record(494, &[u32s(&[0, 0, 1, 1]), string("hyperlink")]),
    ];
    let comments = [
        record(632, &[string("Ann")]),
        record(635, &[u32s(&[0, 1, 1, 1, 1])]),
        record(637, &[vec![0], string("Check")]),
    ];
    File::new(media::XLSB, Container::Zip)
        .linking("", &[("officeDocument", "xl/workbook.bin")])
        .linking(
            "xl/workbook.bin",
            &[("worksheet", "1.bin"), ("styles", "styles.bin"), ("sharedStrings", "strings.bin")],
        )
        .linking("xl/1.bin", &[("comments", "comments.bin"), ("hyperlink", "https://example.com")])
        .with(
            "xl/workbook.bin",
            record(156, &[u32s(&[1, 1]), string("worksheet"), string("Données")]),
        )
        .with("xl/strings.bin", record(19, &[vec![0], string("Größe")]))
        .with("xl/styles.bin", styles.concat())
        .with("xl/1.bin", cells.concat())
        .with("xl/comments.bin", comments.concat())
}

#[test]
fn binary_parts_read_like_xml_ones() {
    assert_lines(
        &sample().markdown(),
        &[
            "## Données (hidden)",
            "| Größe | [Share](https://example.com) | TRUE |",
            "| --- | --- | --- |",
            "| 12.5 | 12.5% | #DIV/0! |",
            "- Comment on B2 by Ann: Check",
        ],
    );
}
