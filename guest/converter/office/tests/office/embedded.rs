//! Files inside documents, sheets and slides.

use crate::doc::{self, PLAIN};
use crate::file::{Container, File, art, convert, u16s, u32s};
use crate::{docx, odf, ppt, pptx, rtf, xls, xlsx};
use satchel_io::{flag, role};

fn old_workbook() -> File {
    xls::workbook(
        0x600,
        b"\x01\0A",
        &[],
        &[xls::record(0x204, &[u16s(&[0, 0, 0]), xls::string("Pump")])],
    )
}

pub fn samples() -> [File; 9] {
    let (new, old) = (
        xlsx::workbook(&xlsx::rows("Pump")).with("[Content_Types].xml", "<Types/>").bytes(),
        old_workbook(),
    );
    let wrapped = File::new(media::OLE, Container::Ole).with("Package", &new).bytes();
    let object =
        |id| format!(r#"<w:p><w:r><w:object><o:OLEObject r:id="{id}"/></w:object></w:r></w:p>"#);
    let runs: [doc::Run; 3] = [
        ("\x13EMBED Excel", b"", PLAIN),
        ("\x14", b"\x0a\x08\x01\x03\x6a\x07\0\0\0", PLAIN),
        ("\x15\r", b"", PLAIN),
    ];
    let data = [u32s(&[0x501, 2, 0, 0, 0, old.bytes().len() as u32]), old.bytes()].concat();
    let digits: String = data.iter().map(|byte| format!("{byte:02x}")).collect();
    let on_sheet = xls::record(0x5d, &[u16s(&[0x15, 4, 8, 1, 9, 6, 0]), u32s(&[0xab])]);
    let on_slide = art(0xf004, 0, &[art(0xf011, 0, &[art(3009, 0, &[u32s(&[5])])])]);
    let list = art(1033, 0, &[art(4044, 0, &[art(4035, 0, &[u32s(&[0, 0, 5, 0, 4])])])]);
    [
        docx::document(&object("package")).with("word/embeddings/Costs.xlsx", &new),
        docx::document(&object("oleObject")).with("word/embeddings/object.bin", wrapped),
        doc::document(&runs, 0, &[]).with("ObjectPool/_7/Workbook", &old.parts[0].1),
        rtf::document(&format!(r"{{\object\objemb{{\*\objdata {digits}}}}}\par")),
        odf::text(r#"<draw:frame><draw:object-ole xlink:href="./Object 1"/></draw:frame>"#).with("Object 1", old.bytes()),
        xlsx::workbook("").linking(xlsx::SHEET, &[("package", "/Costs.xlsx")]).with("Costs.xlsx", &new),
        xls::workbook(0x600, b"\x01\0A", &[], &[on_sheet]).with("MBD000000AB/Workbook", &old.parts[0].1),
        pptx::presentation(&[r#"<p:graphicFrame><p:oleObj r:id="package"/><p:oleObj r:id="package"/></p:graphicFrame>"#])
            .with("ppt/Costs.xlsx", &new),
        ppt::presentation(&[on_slide], list, art(4113, 0, &[old.bytes()])),
    ]
}

#[test]
fn an_embedded_workbook_is_one_member_that_can_be_read() {
    for (index, file) in samples().iter().enumerate() {
        let converted = file.convert(&[]).unwrap();
        let members: Vec<_> = converted.outcome.with_role(role::MEMBER).collect();
        assert_eq!((members.len(), converted.outcome.insertions.len()), (1, 1), "sample {index}");
        let inner =
            convert(&converted.folder.bytes(&members[0].path).unwrap(), &members[0].mime_type, &[]);
        assert!(inner.unwrap().markdown.ends_with("\nPump\n"), "sample {index}");
    }
}

#[test]
fn a_packaged_file_is_listed_in_its_place_under_a_safe_name() {
    let packaged = [
        u32s(&[0]),
        u16s(&[2]),
        b"../a.txt\0C:\\a.txt\0".into(),
        u32s(&[0x3_0000, 0, 2]),
        b"hi".into(),
    ];
    let object = File::new(media::OLE, Container::Ole).with("\u{1}Ole10Native", packaged.concat());
    let body = docx::p("Before")
        + r#"<w:p><w:r><w:object><o:OLEObject r:id="oleObject"/></w:object></w:r></w:p>"#
        + &docx::p("After");
    let file = docx::document(&body).with("word/embeddings/object.bin", object.bytes());
    file.check(&[], &["Before", "- a.txt (2B)", "After"], &[]);

    let converted = file.convert(&[("limits.maxLegacyBytes", "1000")]).unwrap();
    assert!(converted.outcome.has(flag::TRUNCATED) && converted.markdown.ends_with("After\n"));
}
