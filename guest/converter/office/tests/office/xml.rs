//! The forms that XML can take, as the body of a document.

use crate::docx::{self, p};
use crate::file::{File, assert_lines, utf16};
use satchel_io::flag;

fn part(xml: impl AsRef<[u8]>) -> File {
    docx::document("").with("word/main.xml", xml)
}

fn encodings(xml: &str) -> [Vec<u8>; 3] {
    [xml.into(), utf16(xml), xml.encode_utf16().flat_map(u16::to_be_bytes).collect()]
}

#[test]
fn any_prefix_and_encoding_read_alike() {
    let xml = "<ns0:document><body><x:p><r><t>Grüße &#x1F600;</t></r></x:p></body></ns0:document>";
    for bytes in encodings(xml).into_iter().chain(encodings(&format!("\u{feff}{xml}"))) {
        assert_lines(&part(bytes).markdown(), &["Grüße 😀"]);
    }
}

#[test]
fn quotes_and_spaces_in_a_tag_hide_nothing() {
    for attributes in [
        r#"a="1 > 0" descr="Duck""#,
        r#"a='"' descr='Duck' b="'>""#,
        r#"a="/>" b="descr='no'" wp:descr="Duck" "#,
        "xmlns:descr=\"no\"\r\n\tnodescr=\"no\" descr\n=\t\"&#68;uck\"",
    ] {
        let drawing = format!(r#"<drawing><docPr {attributes}/><blip r:embed="none"/></drawing>"#);
        let file = docx::document(&format!("<p\n><r>{drawing}</r\n></p >"));
        assert_lines(&file.markdown(), &["[Image: Duck]"]);
    }
}

#[test]
fn no_token_is_torn_where_a_read_ends() {
    let text = "é😀 &lt;&#233; & <![CDATA[1<2]]>]<!-- <t>no</t> --><?no a>b?>.";
    let piece =
        format!(r#"<w:p><w:pStyle a='>'/><w:r><w:t xml:space="preserve">{text}</w:t></w:r></w:p>"#);
    // Reads end at each place in a piece, as its start moves.
    for shift in 0..piece.len() {
        let padding = " ".repeat((64 << 10) - piece.len() + shift - "<document>".len());
        let xml = format!("<document>{padding}{piece}</document>");
        assert_lines(&part(xml).markdown(), &["é😀 <é & 1<2]."]);
    }
}

#[test]
fn a_tag_may_be_longer_than_many_reads() {
    let body = format!(r#"<w:p w:rsid="{}"/>{}"#, "é>".repeat(300_000), p("After"));
    assert_lines(&docx::document(&body).markdown(), &["After"]);
}

#[test]
fn entities_are_not_expanded() {
    let entities = r#"<!ENTITY a "<p>]>"><!-- it's --><!ENTITY b "&a;&a;">"#;
    let xml = format!("<!DOCTYPE d [{entities}]><document>{}</document>", p("&b;&#0;&#xd800;"));
    assert_eq!(part(xml).markdown(), "\\&b;\n");
}

#[test]
fn bytes_that_are_no_text_end_the_part_and_say_so() {
    let kept = format!("<document>{}", p("Kept"));
    let converted =
        part([kept.as_bytes(), b"<p>\xff</p></document>"].concat()).convert(&[]).unwrap();
    assert!(
        converted.markdown.starts_with("Kept\n") && converted.markdown.contains("not valid XML")
    );
    assert!(converted.outcome.has(flag::TRUNCATED));
}
