//! From character codes to text.

use crate::build::*;
use satchel_io::flag;

/// A page that shows `string` in a font. `7 0 R` in the font is a stream with `data`.
pub fn page(font: &str, data: &[u8], string: &str) -> Pdf {
    let mut pdf = Pdf::default();
    (3..7).for_each(|_| _ = pdf.add("null"));
    pdf.stream("", data);
    pdf.page(
        &format!("BT /F1 12 Tf 72 600 Td {string} Tj ET"),
        &format!("/Font<</F1<<{font}>>>>"),
        "",
    );
    pdf
}

fn shown(font: &str, data: &[u8], string: &str) -> String {
    page(font, data, string).convert().text()
}

pub fn composite(encoding: &str, descendant: &str) -> String {
    format!(
        "/Subtype/Type0/Encoding {encoding}/DescendantFonts[<</W[1[500 500]3 9 500]{descendant}>>]"
    )
}

pub const TO_UNICODE: &[u8] = b"1 beginbfchar <0001> <00660069> endbfchar \
    2 beginbfrange <0002> <0003> <0061> <0004> <0005> [<D83DDE00> <00E9>] endbfrange";

/// A TrueType font whose glyphs 1 to 3 are `Жук`, and the symbol codes 0xF001 to 0xF003.
pub fn true_type() -> Vec<u8> {
    let maxp = "00005000 0004";
    let records = "0000 0002 0003 0000 00000014 0003 000a 00000024";
    let symbols = "0006 0010 0000 f001 0003 0001 0002 0003";
    let unicode = "000c 0000 00000034 00000000 00000003 \
        00000416 00000416 00000001 0000043a 0000043a 00000003 00000443 00000443 00000002";
    let tables = "636d6170 00000000 0000002c 00000058 6d617870 00000000 00000084 00000006";
    unhex(&format!("00010000 0002 0020 0001 0000 {tables} {records} {symbols} {unicode} {maxp}"))
}

/// A CFF font whose codes 1 and 2 are the glyphs named `O` and `K`.
pub fn compact() -> Vec<u8> {
    let top = "0001 01 01 0d 1c001f0f 1c002410 1c002811";
    unhex(&format!(
        "01000401 0001 01 01 02 41 {top} 0000 0000 00 0030 002c 00 02 01 02 0003 01 01020304 0e0e0e"
    ))
}

#[test]
fn standard_encodings() {
    assert_eq!(
        shown("/Encoding/WinAnsiEncoding", b"", r"(\223caf\351\224 - 5\200)"),
        "“café” - 5€"
    );
    assert_eq!(shown("/Encoding/MacRomanEncoding", b"", r"(\322caf\216\323 a-b)"), "“café” a-b");
    assert_eq!(shown("/BaseFont/Times-Roman", b"", r"(it's \256ne-ish)"), "it’s fine-ish");
    assert_eq!(shown("/BaseFont/Symbol", b"", "(abg)"), "αβγ");
    assert_eq!(shown("/BaseFont/Wingdings-Regular/Encoding/WinAnsiEncoding", b"", r"(\374)"), "✓");
}

#[test]
fn glyph_names() {
    let font = "/Encoding<</Differences[1/Aacute/uni0416/f_i/a.sc/u1F600/summationdisplay/Bsmall 65/G41]>>";
    assert_eq!(shown(font, b"", "<0102030405060741>"), "ÁЖfia😀∑bA");
}

#[test]
fn names_of_arabic_forms() {
    let font = "/Encoding<</Differences[1/aleffinal/behinitial]>>";
    assert_eq!(shown(font, b"", "<0102>"), "با");
}

#[test]
fn standard_widths_tell_a_gap_from_a_join() {
    // In Helvetica at 10 points, "Wil" is 13.88 wide.
    for (step, expected) in [(13.9, "Wilma"), (17., "Wil ma")] {
        let mut pdf = Pdf::default();
        pdf.page(&format!("BT /F1 10 Tf 72 600 Td (Wil) Tj {step} 0 Td (ma) Tj ET"), "", "");
        assert_eq!(pdf.convert().text(), expected);
    }
}

#[test]
fn to_unicode() {
    let font = composite("/Identity-H", "") + "/ToUnicode 7 0 R";
    assert_eq!(shown(&font, TO_UNICODE, "<00010002000300040005>"), "fiab😀é");
    assert_eq!(shown("/Encoding/WinAnsiEncoding/ToUnicode 7 0 R", TO_UNICODE, "<020378>"), "abx");
}

#[test]
fn predefined_and_embedded_cmaps() {
    let japan = "/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)>>";
    assert_eq!(shown(&composite("/90ms-RKSJ-H", ""), b"", "<4182a082a2>"), "Aあい");
    assert_eq!(shown(&composite("/GBK-EUC-H", ""), b"", "<d6d0cec4>"), "中文");
    assert_eq!(shown(&composite("/UniKS-UCS2-H", ""), b"", "<d55cae00>"), "한글");
    assert_eq!(shown(&composite("/Identity-V", japan), b"", "<034b034d034f>"), "あいう");
    let own = b"1 begincodespacerange <00> <ff> endcodespacerange 1 begincidrange <01> <09> 843 endcidrange";
    assert_eq!(shown(&composite("7 0 R", japan), own, "<0103>"), "あい");
}

#[test]
fn embedded_programs() {
    let with = |key: &str| format!("/FontDescriptor<</Flags 4/{key} 7 0 R>>");
    let type1 = b"/Encoding 256 array 0 1 255 {1 index exch /.notdef put} for dup 1 /H put dup 2 /i put readonly def";
    assert_eq!(shown(&with("FontFile"), type1, "<0102>"), "Hi");
    assert_eq!(shown(&with("FontFile3"), &compact(), "<0102>"), "OK");
    assert_eq!(
        shown(&format!("/Subtype/TrueType{}", with("FontFile2")), &true_type(), "<010203>"),
        "Жук"
    );
    assert_eq!(
        shown(&composite("/Identity-H", &with("FontFile2")), &true_type(), "<000100020003>"),
        "Жук"
    );
}

#[test]
fn type_3_bitmap_fonts_of_tex() {
    let font = "/Subtype/Type3/FontMatrix[.012 0 0 .012 0 0]/FirstChar 97/Widths[40 44]\
        /Encoding<</Differences[97/a97/a98]>>";
    assert_eq!(shown(font, b"", "(abba)"), "abba");
}

#[test]
fn text_that_cannot_be_decoded_is_flagged_and_not_written() {
    let widths = "500 ".repeat(70);
    let subset = format!(
        "/Subtype/TrueType/FirstChar 1/LastChar 70/Widths[{widths}]/FontDescriptor<</Flags 4/FontFile2 7 0 R>>"
    );
    let private = composite("/Identity-H", "") + "/ToUnicode 7 0 R";
    let cases = [
        page(&composite("/Identity-H", ""), b"", "<002400250026>"),
        page(&subset, b"", "<0102214142>"),
        page(&subset.replace("Char 1", "Char 33"), b"", "<2122232224>"),
        page(&private, b"1 beginbfrange <0000> <00ff> <e000> endbfrange", "<00410042>"),
        page("/Encoding<</Differences[65/g17/g93]>>", b"", "(ABAB, BA.)"),
    ];
    for converted in cases.map(|pdf| pdf.convert()) {
        assert_eq!(converted.text(), "*[Page 1 has text that cannot be decoded and needs OCR.]*");
        assert!(converted.outcome.has(flag::NEEDS_OCR));
    }
}

#[test]
fn a_stray_unknown_symbol_only_warns() {
    let converted = page("/Encoding<</Differences[1/g17]>>", b"", r"(Readable text\1)").convert();
    assert_eq!(
        (converted.text().as_str(), converted.warnings()),
        ("Readable text", vec!["glyphs-omitted"])
    );
    assert!(!converted.outcome.has(flag::NEEDS_OCR));
}

#[test]
fn a_subset_of_arial_is_read_by_its_glyph_order_if_the_widths_agree() {
    let font =
        |widths: &str| composite("/Identity-H", &format!("/BaseFont/ABCDEF+ArialMT/W[{widths}]"));
    let string = "<002b0048004f00530004>";
    assert_eq!(
        shown(&font("3[278 278]43[722]72[556]79[222]81[556 556 556]"), b"", string),
        "Help!"
    );
    assert!(
        shown(&font("3[278 278]43[500]72[556]79[222]81[556 556 556]"), b"", string).contains("OCR")
    );
}

#[test]
fn publishers_fonts_of_signs_give_the_signs_that_are_shown() {
    let font = |name: &str, differences: &str| {
        format!(
            "/BaseFont/ABCDEF+{name}/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[{differences}]>>"
        )
    };
    assert_eq!(shown(&font("AdvP4C4E74", "1/C20"), b"", r"(\360\274\336\001)"), "(=)≤");
    assert_eq!(shown(&font("AdvPS7DA6", ""), b"", "(2,m)"), "−<μ");
    assert_eq!(shown(&font("AdvP4C4E51", ""), b"", "(5:7)"), "5.7");
    assert_eq!(shown(&font("MathematicalPi-One", "1/H11006/H9252"), b"", r"(\001\002)"), "±β");
    assert_eq!(shown(&font("Greek", "1/betatwo"), b"", r"(\001)"), "β");
    // A whole font has these letters too, and means them.
    assert_eq!(shown(&font("Times", "188/onequarter 222/Thorn 240/eth"), b"", r"(\274 f)"), "¼ f");
}

#[test]
fn a_comma_as_wide_as_an_equals_sign_is_not_believed() {
    let font = "/BaseFont/AdvP999/Encoding/WinAnsiEncoding/FirstChar 44/Widths[833]";
    let converted = page(font, b"", "(p,1)").convert();
    assert_eq!((&*converted.text(), converted.warnings()), ("p\u{fffd}1", vec!["glyphs-omitted"]));
}

#[test]
fn a_bitmap_font_that_names_its_glyphs_by_their_codes_is_read_by_those() {
    let font = "/Subtype/Type3/ToUnicode 7 0 R/Encoding<</Differences[2/A2 65/BT 99/CR 101/CT]>>";
    assert_eq!(shown(font, b"1 beginbfchar <63> <000d> endbfchar", r"(A\002ce)"), "Afice");
}

#[test]
fn one_unreadable_sign_that_is_repeated_needs_no_ocr() {
    let marks = r"\001".repeat(40);
    let font = "/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[1/mark]>>";
    let converted = page(font, b"", &format!("(Ships and their cargo {marks})")).convert();
    assert_eq!(converted.warnings(), ["glyphs-omitted"]);
}
