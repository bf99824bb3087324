//! Pictures and scans. Each test image is white on its left and black on its right.

use crate::build::*;
use satchel_io::{flag, role};

const FULL_PAGE: &str = "600 0 0 600 0 0 cm /I Do";
/// Sixteen rows in Group 4: two runs of eight, then fifteen times the same.
const FAX: &str = "3317 ffffff f0 010010";
const JPEG_2000: &str = "ff4fff5100290000000000100000001000000000000000000000001000000010000000000000000000010701 \
    01ff52000c00000001000104040001ff5c00074040484850ff64000500012dff90000a0000000000520001ff \
    93df81c82217808525901485387500c2226dc60060414f69479b0fcd87e6c3f361f9b0fcd87e6c3f361f9b0f \
    cd87e6c3f361f9b0fcd87e6c3f361f9b0fcfc014221a0f283fffd9";

fn halves(white: &[u8], black: &[u8], side: usize) -> Vec<u8> {
    [white.repeat(side / 2), black.repeat(side / 2)].concat().repeat(side)
}

fn jpeg(white: &[u8], black: &[u8], colour: jpeg_encoder::ColorType) -> Vec<u8> {
    let mut bytes = Vec::new();
    jpeg_encoder::Encoder::new(&mut bytes, 100)
        .encode(&halves(white, black, 16), 16, 16, colour)
        .unwrap();
    bytes
}

fn grey_jpeg() -> Vec<u8> {
    jpeg(&[255], &[0], jpeg_encoder::ColorType::Luma)
}

fn jbig2() -> Vec<u8> {
    let page = "00000000 30 00 01 00000013 00000010 00000010 00000000 00000000 00 0000";
    let region = "00000001 26 00 01 0000001b 00000010 00000010 00000000 00000000 00 01";
    unhex(&format!("{page} {region} {FAX}"))
}

pub fn encodings() -> Vec<(&'static str, Vec<u8>)> {
    let cmyk = jpeg(&[0; 4], &[0, 0, 0, 255], jpeg_encoder::ColorType::Cmyk);
    vec![
        ("/ColorSpace/DeviceRGB/Filter/FlateDecode", deflate(&halves(&[255; 3], &[0; 3], 16))),
        ("/ColorSpace/DeviceCMYK", halves(&[0; 4], &[0, 0, 0, 255], 16)),
        ("/ColorSpace/DeviceGray/Decode[1 0]", halves(&[0], &[255], 16)),
        ("/BitsPerComponent 16", halves(&[255; 2], &[0; 2], 16)),
        (
            "/BitsPerComponent 4/ColorSpace[/Indexed/DeviceRGB 1<000000ffffff>]",
            halves(&[0x11], &[0], 8).repeat(2),
        ),
        ("/BitsPerComponent 1/ImageMask true", [255, 0].repeat(16)),
        ("/BitsPerComponent 1/Filter/CCITTFaxDecode/DecodeParms<</K -1/Columns 16>>", unhex(FAX)),
        ("/BitsPerComponent 1/Filter/JBIG2Decode", jbig2()),
        ("/Filter/JPXDecode", unhex(JPEG_2000)),
        ("/ColorSpace/DeviceCMYK/Decode[1 0 1 0 1 0 1 0]/Filter/DCTDecode", cmyk),
    ]
}

pub fn page(entries: &str, bytes: &[u8], content: &str) -> Pdf {
    let mut pdf = Pdf::default();
    pdf.stream(&format!("/Subtype/Image/Width 16/Height 16/BitsPerComponent 8{entries}"), bytes);
    pdf.page(content, "/XObject<</I 3 0 R>>", "");
    pdf
}

/// Whether the PNG of page 1 is light at its top left, top right, bottom left and bottom right.
fn corners(pdf: &Pdf) -> [bool; 4] {
    let converted = pdf.convert();
    let png = converted
        .folder
        .bytes("scans/page-1.png")
        .unwrap_or_else(|| panic!("{:?}", converted.outcome));
    let mut decoder = png::Decoder::new(std::io::Cursor::new(png));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let row = reader.next_frame(&mut pixels).unwrap().line_size;
    [0, row - 1, pixels.len() - row, pixels.len() - 1].map(|at| pixels[at] > 127)
}

#[test]
fn every_encoding_becomes_a_png() {
    for (entries, bytes) in encodings() {
        assert_eq!(
            corners(&page(entries, &bytes, FULL_PAGE)),
            [true, false, true, false],
            "{entries}"
        );
    }
}

#[test]
fn a_scan_is_copied_and_its_notice_is_the_placeholder() {
    let converted = page("/Filter/DCTDecode", &grey_jpeg(), FULL_PAGE).convert();
    let insertion = converted.outcome.insertions[0];
    let scan = &converted.outcome.artifacts[insertion.artifact as usize];
    assert_eq!((scan.role.as_str(), scan.page), (role::SCAN, Some(1)));
    assert_eq!(converted.folder.bytes(&scan.path).unwrap(), grey_jpeg());
    let placeholder =
        &converted.markdown[insertion.offset as usize..][..insertion.placeholder as usize];
    assert!(placeholder.contains("Page 1 is a scan"));
    assert!(!converted.outcome.has(flag::NEEDS_OCR));
}

#[test]
fn a_scan_that_is_not_extracted_needs_ocr() {
    let off = convert(&page("", &[0; 256], FULL_PAGE).bytes(), options(&[("scans", "false")]));
    for converted in [off.unwrap(), page("/Filter/JPXDecode", b"broken", FULL_PAGE).convert()] {
        assert!(converted.outcome.has(flag::NEEDS_OCR) && converted.text().contains("is a scan"));
        assert_eq!(converted.folder.paths(), ["content.index", "content.md"]);
    }
}

#[test]
fn a_scan_is_turned_as_the_reader_sees_it() {
    let turned = |matrix: &str| {
        corners(&page("/Filter/DCTDecode", &grey_jpeg(), &format!("{matrix} cm /I Do")))
    };
    assert_eq!(turned("0 600 -600 0 600 0"), [false, false, true, true]);
    assert_eq!(turned("0 -600 600 0 0 600"), [true, true, false, false]);
    assert_eq!(turned("-600 0 0 -600 600 600"), [false, true, false, true]);
}

#[test]
fn strips_are_joined_and_masks_applied() {
    let strips = "q 600 0 0 300 0 300 cm /I Do Q -600 0 0 300 600 0 cm /I Do";
    assert_eq!(corners(&page("", &halves(&[255], &[0], 16), strips)), [true, false, false, true]);
    let mut masked = page("/SMask 6 0 R", &[0; 256], FULL_PAGE);
    masked.stream("/Width 2/Height 1/BitsPerComponent 8", [0, 255]);
    assert_eq!(corners(&masked), [true, false, true, false]);
}

#[test]
fn an_image_in_a_pattern_is_a_scan_unless_it_is_a_texture() {
    for (side, scans) in [(600, 1), (250, 0)] {
        let mut pdf = Pdf::default();
        pdf.stream("/Subtype/Image/Width 16/Height 16/BitsPerComponent 8", [0; 256]);
        let cell = format!("/BBox[0 0 1 1]/XStep 1/YStep 1/Matrix[{side} 0 0 {side} 0 0]");
        pdf.stream(&cell, "/I Do");
        pdf.page("/P scn 0 0 600 600 re f", "/XObject<</I 3 0 R>>/Pattern<</P 4 0 R>>", "");
        assert_eq!(pdf.convert().outcome.with_role(role::SCAN).count(), scans);
    }
}

#[test]
fn a_stamp_does_not_hide_a_scan_and_a_text_layer_does() {
    let with = |text: &str| {
        page("", &[0; 256], &format!("q {FULL_PAGE} Q BT /F1 9 Tf {text} Tj ET")).convert()
    };
    let stamped = with("500 20 Td (ABC-0001)");
    assert!(
        stamped.text().contains("ABC-0001") && stamped.outcome.with_role(role::SCAN).count() == 1
    );
    let layered = with("3 Tr 72 400 Td (Recognised)");
    assert_eq!((layered.text().as_str(), layered.outcome.artifacts.len()), ("Recognised", 1));
}

#[test]
fn pictures_are_linked_in_place_without_repeats_or_ornaments() {
    let mut pdf = Pdf::default();
    let mut image =
        |shade| pdf.stream("/Subtype/Image/Width 32/Height 32/BitsPerComponent 8", [shade; 1024]);
    let resources =
        format!("/XObject<</A {} 0 R/Copy {} 0 R/Dot {} 0 R>>", image(1), image(1), image(2));
    let draw = |name: &str| {
        format!(
            "q 8 0 0 8 9 9 cm /Dot Do Q 99 0 0 99 72 400 cm /Figure<</Alt(A chart)>>BDC /{name} Do EMC"
        )
    };
    for (text, name) in [("One", "A"), ("Two", "A"), ("Three", "Copy")] {
        pdf.page(&(show(text) + &draw(name)), &resources, "");
    }
    let converted = pdf.convert();
    assert_eq!(converted.text(), "One ![A chart](images/image-1.png) Two Three");
    assert!(converted.outcome.has(flag::EMBEDDED_IMAGES));
}
