use crate::archives::{gzip, tar, zip};
use crate::{images, mail, notebooks};
use image::ImageFormat;
use satchel_io::memory::MemorySource;

fn sniff(name: &str, bytes: impl Into<Vec<u8>>) -> String {
    media::sniff(&MemorySource::new(bytes), name, None).unwrap()
}

#[test]
fn the_bytes_overrule_the_name() {
    let package = |part| zip(&[("[Content_Types].xml", b"x"), (part, b"x")]);
    let files: [(Vec<u8>, &str); 15] = [
        (b"%PDF-1.7\n".into(), media::PDF),
        (images::halves(2, 2, ImageFormat::Png), media::PNG),
        ([&images::halves(99, 99, ImageFormat::Bmp)[..54], &[200; 9000]].concat(), media::BMP),
        (package("word/document.xml"), media::DOCX),
        (package("xl/workbook.xml"), media::XLSX),
        (zip(&[("word/notes.txt", b"x")]), media::ZIP),
        (tar(&[("a", b"x")]), media::TAR),
        (gzip(b"x"), media::GZIP),
        (mail::msg(), media::MSG),
        (mail::outlook(&[("EncryptedPackage", vec![1])]), media::OLE),
        (mail::EML.into(), media::EML),
        (notebooks::NOTEBOOK.into(), media::NOTEBOOK),
        (b"<!DOCTYPE html><p>Not found".into(), media::HTML),
        (b"{\\rtf1 a}".into(), media::RTF),
        (b"a\tb\n1\t2\n".into(), media::TSV),
    ];
    for (bytes, mime_type) in files {
        for name in ["file", "a.jpg", "a.pdf", "a.xls"] {
            assert_eq!(sniff(name, bytes.clone()), mime_type, "{name}");
        }
    }
}

#[test]
fn the_name_and_the_declared_type_break_ties() {
    assert_eq!(sniff("a.md", "<p>Starts with %PDF-1.4 obj</p>"), media::MARKDOWN);
    assert_eq!(sniff("a.txt", "BM is a note\nFrom: me"), media::TEXT);
    assert_eq!(sniff("a.txt", "<div> is a block"), media::TEXT);
    assert_eq!(sniff("a.docx", [0, 1, 2, 3]), media::DOCX);
    assert_eq!(sniff("a.txt", [0, 1, 2, 3]), media::BINARY);
    let declared = |name, it| media::sniff(&MemorySource::new("a"), name, Some(it)).unwrap();
    assert_eq!(declared("a.csv", media::XLS), media::CSV);
    assert_eq!(declared("blob", "Text/CSV; charset=utf-8"), media::CSV);
}

#[test]
fn a_misleading_name_is_reported() {
    assert!(crate::convert("a.pdf", "<html>Please sign in").warns("is text/html"));
    assert_eq!(crate::convert("a.txt", "a\tb\n1\t2\n").outcome.warnings, []);
}
