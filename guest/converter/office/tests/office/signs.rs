//! What a figure needs to be read right: raised digits, symbol fonts, strikes and form values.

use crate::doc::{self, PLAIN};
use crate::file::{File, art, u16s, u32s, utf16};
use crate::{docx, odf, ppt, pptx, rtf};

#[test]
fn raised_struck_and_symbol_runs_read_alike_in_every_format() {
    let word = r#"<w:p><w:r><w:t>10</w:t></w:r><w:r><w:rPr><w:position w:val="6"/></w:rPr><w:t>5</w:t></w:r>
        <w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t> &#xf0b3;m </w:t></w:r>
        <w:r><w:rPr><w:dstrike/></w:rPr><w:t>old</w:t></w:r></w:p>"#;
    let runs: [doc::Run; 4] = [
        ("10", b"", PLAIN),
        ("5", b"\x48\x2a\x01", PLAIN),
        (" \u{f0b3}m ", b"\x4f\x4a\0\0", PLAIN),
        ("old\r", b"\x53\x2a\x01", PLAIN),
    ];
    let fonts = [u16s(&[1, 0]), vec![53], vec![0; 39], utf16("Symbol\0")].concat();
    let open = r#"<text:p>10<text:span text:style-name="raised">5</text:span><text:span
        text:style-name="symbol"> &#xf0b3;m </text:span><text:span text:style-name="struck">old</text:span></text:p>"#;
    let slide = r#"<p:sp><p:txBody><a:p><a:r><a:t>10</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>5</a:t></a:r>
        <a:r><a:rPr><a:latin typeface="Symbol"/></a:rPr><a:t> &#xf0b3;m </a:t></a:r>
        <a:r><a:rPr strike="sngStrike"/><a:t>old</a:t></a:r></a:p></p:txBody></p:sp>"#;
    let old_slide = ppt::runs(
        0,
        &[
            ("10", 0, vec![]),
            ("5", 1 << 19, u16s(&[30])),
            (" \u{f0b3}m ", 1 << 16, u16s(&[0])),
            ("old", 0x100, u16s(&[0x100])),
        ],
    );
    let slide_fonts = art(1010, 0, &[art(2005, 0, &[art(4023, 0, &[utf16("Symbol\0")])])]);
    for file in [
        docx::document(word),
        doc::document(&runs, 0, &[(15, fonts)]),
        rtf::document(r"10{\up6 5}{\f2  \'b3m }{\strike old}\par"),
        odf::text(open),
        pptx::presentation(&[slide]),
        ppt::presentation(&[old_slide], slide_fonts, Vec::new()),
        odf::document(
            media::ODP,
            "presentation",
            &format!("<draw:page><draw:rect>{open}</draw:rect></draw:page>"),
        ),
    ] {
        let markdown = file.markdown();
        assert_eq!(
            markdown.lines().last(),
            Some("10<sup>5</sup> ≥μ ~~old~~"),
            "{}",
            file.mime_type
        );
    }
}

/// A checked box, and a list whose second entry is chosen.
pub fn forms() -> [File; 4] {
    let field = |data| {
        format!(
            r#"<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar><w:fldChar w:fldCharType="end"/><w:t> </w:t></w:r>"#
        )
    };
    let word = field("<w:checkBox><w:checked/></w:checkBox>")
        + &field(
            r#"<w:ddList><w:default w:val="1"/><w:listEntry w:val="Small"/><w:listEntry w:val="Large"/></w:ddList>"#,
        );
    let data = |bits: u16, entries: Vec<u8>| {
        let mut data =
            [u32s(&[100]), u16s(&[6]), u32s(&[!0]), u16s(&[bits]), u16s(&[0; 15]), entries]
                .concat();
        data.resize(100, 0);
        data
    };
    let runs: [doc::Run; 5] = [
        ("\x13FORMCHECKBOX", b"", PLAIN),
        ("\x01", b"\x06\x08\x01\x03\x6a\0\0\0\0", PLAIN),
        ("\x15 \x13FORMDROPDOWN", b"", PLAIN),
        ("\x01", b"\x06\x08\x01\x03\x6a\x64\0\0\0", PLAIN),
        ("\x15\r", b"", PLAIN),
    ];
    let stream =
        [data(1 | 1 << 2, Vec::new()), data(2 | 1 << 2, doc::strings(&["Small", "Large"]))]
            .concat();
    let rich = r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}} {\field{\*\fldinst
FORMDROPDOWN{\*\formfield{\fftype2\ffres1{\*\ffl Small}{\*\ffl Large}}}}}\par";
    let open = r#"<office:forms><form:checkbox form:id="a" form:current-state="checked"/><form:listbox form:id="b">
        <form:option form:label="Small" form:selected="true"/><form:option form:label="Large" form:current-selected="true"/>
        </form:listbox></office:forms><text:p><draw:control draw:control="a"/><draw:control draw:control="b"/></text:p>"#;
    [
        docx::document(&format!("<w:p>{word}</w:p>")),
        doc::document(&runs, 0, &[]).with("Data", stream),
        rtf::document(rich),
        odf::text(open),
    ]
}

#[test]
fn a_form_shows_its_ticks_and_its_choices() {
    forms().iter().for_each(|file| file.check(&[], &["☒ Large"], &[]));
}
