//! Formulas that binary workbooks keep as tokens.

use crate::file::{File, u16s, u32s};
use crate::{xls, xlsb};
use satchel_document::Position;
use satchel_io::memory::{MemoryFolder, MemorySource};
use satchel_io::{Budget, Context, Folder, Options};
use satchel_tables::{Catalog, Rows};

/// Of the first sheet, each after its address.
fn formulas(file: &File, mime_type: &str) -> Vec<String> {
    let (source, folder) = (MemorySource::new(file.bytes()), MemoryFolder::default());
    let context = Context::new("file", Options::default());
    let (budget, sink) =
        (Budget::unwatched(&context.options.limits), folder.create("cells").unwrap());
    satchel_formats::store_cells(&source, mime_type, &context, &folder, &budget, sink).unwrap();
    let cells = folder.open("cells").unwrap();
    let catalog = Catalog::of(&*cells).unwrap().unwrap();
    let (mut rows, mut found) = (Rows::new(catalog.sheets[0].parts[0].0.clone()), Vec::new());
    while let Some(row) = rows.next(&*cells).unwrap() {
        found.extend(row.cells().map(|it| {
            format!("{}{}", Position { row: row.number, column: it.column }, it.formula)
        }));
    }
    found
}

#[test]
fn xls_tokens_become_text_and_a_shared_formula_moves_with_its_cell() {
    let cell = |row, tokens: &[u8]| {
        let result = [u16s(&[row, 1, 0]), 2_f64.to_le_bytes().into(), vec![0; 6]].concat();
        xls::record(0x06, &[result, u16s(&[tokens.len() as u16]), tokens.into()])
    };
    let like_first = [1, 0, 0, 1, 0];
    // The cell to the left, times $A$1.
    let shared = [&[0x4c, 0, 0, 0xff, 0xc0][..], &[0x44, 0, 0, 0, 0, 0x05]].concat();
    // B1:B2, SUM, 1, ROUND.
    let rounded =
        [&[0x25, 0, 0, 1, 0, 1, 0xc0, 1, 0xc0][..], &[0x19, 0x10, 0, 0, 0x1e, 1, 0, 0x41, 27, 0]]
            .concat();
    let cells = [
        cell(0, &like_first),
        xls::record(0x4bc, &[vec![0; 8], u16s(&[shared.len() as u16]), shared]),
        cell(1, &like_first),
        cell(2, &rounded),
        cell(3, &[0x03]),
    ];
    assert_eq!(
        formulas(&xls::workbook(0x600, b"\x01\0S", &[], &cells), media::XLS),
        [
            "B1=A1*$A$1",
            "B2=A2*$A$1",
            "B3=ROUND(SUM(B1:B2),1)",
            "B4=(a formula that cannot be shown)"
        ]
    );
}

#[test]
fn xlsb_tokens_have_wider_rows() {
    let tokens =
        [vec![0x44], u32s(&[99_999]), u16s(&[0xc002]), vec![0x17, 1, 0, b'x', 0, 0x08]].concat();
    let result = [u32s(&[0, 0]), xlsb::string("ax"), u16s(&[0])].concat();
    let cells = [
        xlsb::record(0, &[u32s(&[0])]),
        xlsb::record(8, &[result, u32s(&[tokens.len() as u32]), tokens, u32s(&[0])]),
    ];
    let file = xlsb::sample().with("xl/1.bin", cells.concat());
    assert_eq!(formulas(&file, media::XLSB), ["A1=C100000&\"x\""]);
}
