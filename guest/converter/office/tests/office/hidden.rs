//! Text that nobody can see, in documents and slides.

use crate::doc::{self, CELL, PLAIN};
use crate::file::{File, LEFT_OUT, art, u16s, u32s};
use crate::{docx, odf, ppt, pptx, rtf};

const WHITE: &str = r#"<w:color w:val="FFFFFF"/>"#;

fn run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

/// A hidden word and a white one, then white text on a dark band.
pub fn documents() -> [File; 4] {
    let docx = format!(
        r#"<w:p>{}{}{}</w:p><w:p><w:pPr><w:shd w:val="clear" w:fill="003366"/></w:pPr>{}</w:p>"#,
        run("", "Seen "),
        run("<w:vanish/>", "one "),
        run(WHITE, "two"),
        run(WHITE, "Band")
    );
    let white = b"\x70\x68\xff\xff\xff\0";
    let band = b"\0\0\x4d\xc6\x0a\0\0\0\xff\0\x33\x66\0\0\0";
    let runs: [doc::Run; 5] = [
        ("Seen ", b"", PLAIN),
        ("one ", b"\x3c\x08\x01", PLAIN),
        ("two", white, PLAIN),
        ("\r", b"", PLAIN),
        ("Band\r", white, band),
    ];
    let rtf = r"{\colortbl;\red255\green255\blue255;\red0\green51\blue102;}Seen {\v one }{\cf1 two}\par
\cbpat2\cf1 Band\par";
    let odt = r#"<text:p>Seen <text:span text:style-name="unseen">one </text:span><text:span
        text:style-name="white">two</text:span></text:p><text:p text:style-name="dark">Band</text:p>"#;
    [docx::document(&docx), doc::document(&runs, 0, &[]), rtf::document(rtf), odf::text(odt)]
}

/// White text on the slide and on a black box, then text under such a box.
pub fn slides() -> [File; 3] {
    let fill = |colour| format!(r#"<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>"#);
    let text = |top, colour, text| {
        let run = format!("<a:r><a:rPr>{}</a:rPr><a:t>{text}</a:t></a:r>", fill(colour));
        format!(
            "<p:sp><p:spPr>{}</p:spPr><p:txBody><a:p>{run}</a:p></p:txBody></p:sp>",
            pptx::at(0, top, 10)
        )
    };
    let black = |top| {
        format!(
            r#"<p:sp><p:spPr>{}<a:prstGeom prst="rect"/>{}</p:spPr></p:sp>"#,
            pptx::at(0, top, 10),
            fill("000000")
        )
    };
    let background = format!("<p:bg><p:bgPr>{}</p:bgPr></p:bg>", fill("FFFFFF"));
    let pptx = [
        background,
        text(0, "FFFFFF", "one"),
        black(20),
        text(20, "FFFFFF", "Band"),
        text(40, "FF0000", "two"),
        black(40),
    ];

    let white = |top, text| ppt::runs(top, &[(text, 1 << 18, vec![255, 255, 255, 0xfe])]);
    let black = |top| {
        art(
            0xf004,
            0,
            &[
                art(0xf00a, 1, &[]),
                art(0xf00b, 1, &[u16s(&[0x181]), u32s(&[0])]),
                ppt::anchor(top, 0),
            ],
        )
    };
    let ppt = [
        white(0, "one"),
        black(20),
        white(20, "Band"),
        ppt::runs(40, &[("two", 0, vec![])]),
        black(40),
    ];

    let at = |top| format!(r#"svg:x="0cm" svg:y="{top}cm" svg:width="9cm" svg:height="1cm""#);
    let text = |top, style, text| {
        let text = format!(
            r#"<draw:text-box><text:p text:style-name="{style}">{text}</text:p></draw:text-box>"#
        );
        format!("<draw:frame {}>{text}</draw:frame>", at(top))
    };
    let black = |top| format!(r#"<draw:rect draw:style-name="black" {}/>"#, at(top));
    let odp =
        [text(0, "white", "one"), black(2), text(2, "white", "Band"), text(4, "", "two"), black(4)];
    let odp = format!(r#"<draw:page draw:master-page-name="M">{}</draw:page>"#, odp.concat());
    [
        pptx::presentation(&[&pptx.concat()]),
        ppt::presentation(&ppt, Vec::new(), Vec::new()),
        odf::document(media::ODP, "presentation", &odp)
            .with("styles.xml", r#"<styles><style:master-page style:name="M"/></styles>"#),
    ]
}

#[test]
fn hidden_and_white_words_are_left_out_and_white_on_dark_stays() {
    for file in documents() {
        file.check(&[], &["Seen", "Band", LEFT_OUT], &["hidden-text"]);
    }
    for file in slides() {
        file.check(&[], &["<!-- slide 1 -->", "Band", LEFT_OUT], &["hidden-text"]);
    }
}

#[test]
fn they_can_be_kept_marked() {
    let (keep, notice) =
        (&[("hiddenText", "keep")], "*[Text that nobody can see is marked as hidden.]*");
    for file in documents() {
        file.check(keep, &["Seen <hidden>one two</hidden>", "Band", notice], &["hidden-text"]);
    }
    for file in slides() {
        let lines =
            ["<!-- slide 1 -->", "<hidden>one</hidden>", "Band", "<hidden>two</hidden>", notice];
        file.check(keep, &lines, &["hidden-text"]);
    }
}

#[test]
fn text_under_a_black_marker_is_left_out() {
    let marked =
        format!("<w:p>{}{}</w:p>", run("", "Sum "), run(r#"<w:highlight w:val="black"/>"#, "750"));
    let runs: [doc::Run; 3] =
        [("Sum ", b"", PLAIN), ("750", b"\x0c\x2a\x01", PLAIN), ("\r", b"", PLAIN)];
    let rtf = r"{\colortbl;\red0\green0\blue0;}Sum {\highlight1 750}\par";
    for file in [docx::document(&marked), doc::document(&runs, 0, &[]), rtf::document(rtf)] {
        file.check(&[], &["Sum", LEFT_OUT], &["hidden-text"]);
    }
}

#[test]
fn white_text_stays_where_something_may_lie_behind_it() {
    let white = format!("<w:p>{}</w:p>", run(WHITE, "Cover"));
    let shaded_row = b"\0\0\x16\x24\x01\x17\x24\x01\x09\xd6\x02\x20\0";
    let cell: [doc::Run; 2] = [("Cover\x07", b"\x42\x2a\x08", CELL), ("\x07", b"", shaded_row)];
    let colours = r"{\colortbl;\red255\green255\blue255;\red0\green0\blue0;}";
    for file in [
        docx::document(&format!(
            r#"{white}<w:p><w:r><w:drawing><wp:anchor behindDoc="1"/></w:drawing></w:r></w:p>"#
        )),
        docx::document(&format!(r#"<w:background w:color="000000"/>{white}"#)),
        docx::document(&format!(
            "<w:p><w:r><w:pict><w:txbxContent>{white}</w:txbxContent></w:pict></w:r></w:p>"
        )),
        docx::document(&docx::table(&[&[&format!(
            r#"<w:tcPr><w:shd w:fill="222222"/></w:tcPr>{white}"#
        )]])),
        docx::document(&format!("<w:p>{}</w:p>", run(&format!("{WHITE}<w:outline/>"), "Cover"))),
        doc::document(&cell, 0, &[]),
        rtf::document(&format!(r"{colours}{{\cf1 Cover}}\par{{\shp{{\*\shpinst\shpfblwtxt1}}}}")),
        rtf::document(&format!(r"{colours}\trowd\clcbpat2\cellx9\intbl\cf1 Cover\cell\row")),
        odf::text(
            r#"<draw:frame><draw:text-box><text:p text:style-name="white">Cover</text:p></draw:text-box></draw:frame>"#,
        ),
    ] {
        file.check(&[], &["Cover"], &[]);
    }
}

#[test]
fn a_shape_that_is_switched_off_is_hidden_and_an_animated_cover_hides_nothing() {
    let off = pptx::shape(r#"<p:cNvPr hidden="1"/>"#, "one") + &pptx::shape("", "Seen");
    pptx::presentation(&[&off]).check(
        &[],
        &["<!-- slide 1 -->", "Seen", LEFT_OUT],
        &["hidden-text"],
    );
    let frame = pptx::at(0, 0, 10);
    let quiz = pptx::shape(&frame, "Answer")
        + &format!(
            r#"<p:sp><p:spPr>{frame}<a:prstGeom prst="rect"/><a:solidFill><a:prstClr val="black"/>
        </a:solidFill></p:spPr></p:sp><p:timing><p:spTgt/></p:timing>"#
        );
    pptx::presentation(&[&quiz]).check(&[], &["<!-- slide 1 -->", "Answer"], &[]);
}
