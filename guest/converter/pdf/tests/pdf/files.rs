//! Cross references, updates, recovery, filters and ranged reading.

use crate::build::*;
use satchel_io::memory::{MemoryFolder, MemorySource};
use satchel_io::{Budget, Code, Context, Error, Options, Result, Source, flag};
use std::cell::Cell;

fn start_of_xref(file: &[u8]) -> String {
    String::from_utf8_lossy(file).lines().nth_back(1).unwrap().into()
}

#[test]
fn reads_tables_and_streams_of_references() {
    let pdf = Pdf::with_texts(&["One", "Two"]);
    for file in [pdf.bytes(), pdf.packed()] {
        let converted = convert(&file, Options::default()).unwrap();
        assert_eq!(converted.markdown, "<!-- page 1 -->\n\nOne\n\n<!-- page 2 -->\n\nTwo\n");
        assert_eq!((converted.outcome.pages, converted.warnings()), (Some(2), vec![]));
        assert!(!inspect(&file, Options::default()).unwrap().damaged);
    }
}

#[test]
fn the_newest_update_wins_also_after_a_repair() {
    let mut file = Pdf::with_texts(&["Old"]).bytes();
    let previous = format!("/Prev {}", start_of_xref(&file));
    append(&mut file, &[(3, stream("", show("New").as_bytes()))], &previous);
    assert_eq!(text(&file), "New");
    assert_eq!(text(&file[..file.len() - 30]), "New");
}

#[test]
fn a_hybrid_file_places_by_its_stream_what_its_table_calls_free() {
    let mut file = Pdf::with_texts(&["Hybrid"]).packed();
    let (hidden, start) = (start_of_xref(&file), file.len());
    let table = "xref\n4 1\n0000000000 00001 f \ntrailer";
    file.extend(
        format!("{table}<</Root 1 0 R/XRefStm {hidden}>>\nstartxref\n{start}\n%%EOF").bytes(),
    );
    let converted = convert(&file, Options::default()).unwrap();
    assert_eq!((converted.text().as_str(), converted.warnings()), ("Hybrid", vec![]));
}

#[test]
fn recovers_from_wrong_offsets_and_lengths() {
    let pdf = Pdf::with_texts(&["Found"]);
    for file in [pdf.bytes(), pdf.packed()] {
        let damaged = [
            [b"Content-Type: application/pdf\r\n\r\n", &file[..]].concat(),
            replace(&file, "3 0 obj", "\n\n% shifted\n3 0 obj"),
            replace(&file, "startxref", "lost"),
            replace(&file, "/Length 3", "/Length 1"),
        ];
        for file in damaged {
            let converted = convert(&file, Options::default()).unwrap();
            assert_eq!(converted.text(), "Found");
            assert!(!converted.outcome.has(flag::TRUNCATED));
            assert!(inspect(&file, Options::default()).unwrap().damaged);
        }
    }
}

#[test]
fn a_cut_off_file_gives_its_first_pages_and_says_so() {
    let file = Pdf::with_texts(&["One", "Two", "Three"]).bytes();
    let converted =
        convert(&file[..position(&file, "Three").unwrap()], Options::default()).unwrap();
    assert!(converted.text().starts_with("One Two"));
    assert!(converted.outcome.has(flag::TRUNCATED));
}

#[test]
fn a_lost_page_is_named_and_the_others_convert() {
    let mut pdf = Pdf::with_texts(&["One"]);
    pdf.page_of("99 0 R", "", "");
    let converted = pdf.convert();
    assert!(converted.text().starts_with("One") && converted.text().contains("Page 2 is damaged"));
    assert!(converted.outcome.has(flag::TRUNCATED));
}

#[test]
fn what_has_no_page_is_corrupt() {
    for file in [&b"%PDF-1.4\n"[..], b"<html>Not found</html>", &Pdf::default().bytes()] {
        assert_eq!(convert(file, Options::default()).err().unwrap().code, Code::Corrupt);
    }
}

#[test]
fn chooses_pages() {
    let file = Pdf::with_texts(&["One", "Two", "Three", "Four"]).bytes();
    let converted = convert(&file, options(&[("pages", "2,4-9")])).unwrap();
    assert_eq!(converted.markdown, "<!-- page 2 -->\n\nTwo\n\n<!-- page 4 -->\n\nFour\n");
    assert_eq!(converted.outcome.pages, Some(4));
    assert_eq!(
        convert(&file, options(&[("pages", "5")])).err().unwrap().code,
        Code::InvalidArgument
    );
}

fn base85(bytes: &[u8]) -> Vec<u8> {
    let group = |chunk: &[u8]| {
        let value = (0..4).fold(0, |sum, at| sum << 8 | u32::from(*chunk.get(at).unwrap_or(&0)));
        [4, 3, 2, 1, 0].map(|power| (value / 85u32.pow(power) % 85) as u8 + b'!')[..=chunk.len()]
            .to_vec()
    };
    bytes.chunks(4).flat_map(group).chain(*b"~>").collect()
}

#[test]
fn undoes_every_filter_and_predictor() {
    let plain = show("Filtered").into_bytes();
    let hex: String = plain.iter().map(|byte| format!("{byte:02X} ")).collect();
    let lzw = weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8).encode(&plain);
    let runs = [&[254, b' ', plain.len() as u8 - 1], &plain[..], &[128]].concat();
    let before = std::iter::once(&0).chain(&plain);
    let steps: Vec<u8> =
        plain.iter().zip(before).map(|(byte, left)| byte.wrapping_sub(*left)).collect();
    let up: Vec<u8> = steps.iter().flat_map(|step| [2, *step]).collect();
    let paeth: Vec<u8> = steps.iter().flat_map(|step| [4, *step]).collect();
    let cases = [
        ("/ASCIIHexDecode", (hex + ">").into_bytes()),
        ("[/ASCII85Decode/FlateDecode]", base85(&deflate(&plain))),
        ("/ASCII85Decode", base85(&plain)),
        ("/LZWDecode", lzw.unwrap()),
        ("/RunLengthDecode", runs),
        ("/FlateDecode", deflate(&plain)[2..].to_vec()),
        ("/FlateDecode/DecodeParms<</Predictor 2/Columns 99>>", deflate(&steps)),
        (
            "/FlateDecode/DecodeParms<</Predictor 11/Columns 99>>",
            deflate(&[&[1], &steps[..]].concat()),
        ),
        ("/FlateDecode/DecodeParms<</Predictor 12>>", deflate(&up)),
        ("/FlateDecode/DecodeParms<</Predictor 14>>", deflate(&paeth)),
    ];
    for (filter, bytes) in cases {
        let mut pdf = Pdf::default();
        let content = pdf.stream(&format!("/Filter{filter}"), bytes);
        pdf.page_of(&format!("{content} 0 R"), "", "");
        assert_eq!(pdf.convert().text(), "Filtered", "{filter}");
    }
}

/// Counts what is read, and fails once `allowed` bytes have been.
struct Metered {
    bytes: MemorySource,
    read: Cell<u64>,
    allowed: u64,
}

impl Source for Metered {
    fn size(&self) -> u64 {
        self.bytes.size()
    }

    fn read(&self, offset: u64, length: usize) -> Result<Vec<u8>> {
        if self.read.replace(self.read.get() + length as u64) > self.allowed {
            return Err(Error::storage("The store is gone."));
        }
        self.bytes.read(offset, length)
    }
}

fn convert_within(share: u64, options: Options) -> Result<satchel_io::Outcome> {
    let mut pdf = Pdf::default();
    for _ in 0..12 {
        let entries = "/Subtype/Image/Width 1000/Height 1000/BitsPerComponent 8";
        let image = pdf.stream(entries, vec![7; 1_000_000]);
        let content = show("Plate") + "300 0 0 300 72 200 cm /I Do";
        pdf.page(&content, &format!("/XObject<</I {image} 0 R>>"), "");
    }
    let bytes = MemorySource::new(pdf.bytes());
    let source = Metered { allowed: bytes.size() / share, bytes, read: Cell::new(0) };
    let (budget, folder) = (Budget::unwatched(&options.limits), MemoryFolder::default());
    let context = Context::new("plates.pdf", options);
    satchel_draft::convert(satchel_pdf::convert, &source, media::PDF, &context, &folder, &budget)
}

#[test]
fn reads_only_what_it_needs() {
    assert!(
        convert_within(20, options(&[("images", "false")])).unwrap().has(flag::EMBEDDED_IMAGES)
    );
    assert!(convert_within(80, options(&[("images", "false"), ("pages", "6")])).is_ok());
}

#[test]
fn a_failing_store_is_not_taken_for_damage() {
    for share in [10, 60, 200, 1000] {
        assert_eq!(convert_within(share, Options::default()).unwrap_err().code, Code::Storage);
    }
}

#[test]
fn content_that_the_table_forgot_is_searched_for() {
    assert_eq!(text(&replace(&Pdf::with_texts(&["Found"]).bytes(), "00000 n", "00000 f")), "Found");
}

#[test]
fn a_compressed_stream_that_breaks_off_is_flagged() {
    let numbers: String = (0..999).map(|number| format!("{number} w ")).collect();
    let packed = deflate((show("Start") + &numbers).as_bytes());
    let mut pdf = Pdf::default();
    let content = pdf.stream("/Filter/FlateDecode", &packed[..packed.len() / 2]);
    pdf.page_of(&format!("{content} 0 R"), "", "");
    let converted = pdf.convert();
    assert!(converted.text().starts_with("Start") && converted.outcome.has(flag::TRUNCATED));
}

#[test]
fn inspection_sees_damage_in_objects_that_no_page_needs() {
    let mut pdf = Pdf::with_texts(&["Sound"]);
    pdf.stream("", "unused");
    let file = pdf.bytes();
    let entry = format!("{:010} 00000 n", position(&file, "5 0 obj").unwrap());
    let changes = [
        (entry.as_str(), "0000000000 00000 n"),
        ("5 0 obj", "6 0 obj"),
        ("/Length 6", "/Length 3"),
        ("/Size 6", "/Size 4"),
    ];
    for (from, to) in changes {
        assert!(inspect(&replace(&file, from, to), Options::default()).unwrap().damaged, "{to}");
    }
}
