//! Documents and slides as people write them, without the styles and tables that are meant for it.

use crate::docx::{document, item, p, r, table};
use crate::file::{Container, File, assert_lines, convert};
use crate::pptx::{presentation, shape};
use satchel_io::flag;

const BODY: &str = "The tenant pays on the first day of each month.";

fn bold(text: &str) -> String {
    format!("<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>{text}</w:t></w:r></w:p>")
}

#[test]
fn a_bold_line_above_a_text_is_its_heading() {
    let body = [bold("Rent"), p(BODY), bold("4.2 Deposit."), p(BODY)];
    assert_lines(&document(&body.concat()).markdown(), &["## Rent", BODY, "## 4.2 Deposit.", BODY]);
    let rtf = format!(r"{{\rtf1 {{\b Rent\par}}{BODY}\par}}");
    let rtf = File::new(media::RTF, Container::Bare).with("", rtf);
    assert_lines(&rtf.markdown(), &["## Rent", BODY]);
}

#[test]
fn warnings_captions_and_signatures_stay_bold() {
    for text in ["Never sign this.", "Table 2 Costs", "Dear tenant,"] {
        let markdown = document(&(bold(text) + &p(BODY))).markdown();
        assert_lines(&markdown, &[&format!("**{text}**"), BODY]);
    }
    let signature = [bold("The Landlord"), p("Oslo"), bold("The Tenant")];
    assert_lines(
        &document(&signature.concat()).markdown(),
        &["**The Landlord**", "Oslo", "**The Tenant**"],
    );
}

#[test]
fn tables_stand_alone_where_another_only_places_them() {
    let month = |name| table(&[&[&p(name), &p("Tu")], &[&p("1"), &p("2")], &[&p("8"), &p("9")]]);
    let markdown = document(&table(&[&[&month("May"), &month("June")]])).markdown();
    let rest = ["| --- | --- |", "| 1 | 2 |", "| 8 | 9 |"];
    assert_lines(&markdown, &[&["| May | Tu |"][..], &rest, &["| June | Tu |"], &rest].concat());
}

#[test]
fn a_cell_shows_the_number_of_its_empty_paragraph() {
    let number = item(1, 0, "");
    let body =
        table(&[&[&p("No."), &p("Check")], &[&number, &p("Exits")], &[&number, &p("Alarm")]]);
    let lines = ["| No. | Check |", "| --- | --- |", "| 1. | Exits |", "| 2. | Alarm |"];
    assert_lines(&document(&body).markdown(), &lines);
}

#[test]
fn text_boxes_that_line_up_with_figures_are_a_table() {
    let boxes = |texts: &[&str]| {
        let boxes = texts.iter().enumerate().map(|(at, text)| {
            let (left, top) = (at % 2 * 100, at / 2 * 15);
            shape(&crate::pptx::at(left as u32, top as u32, 10), text)
        });
        boxes.collect::<String>()
    };
    let slide = |texts: [&str; 6]| presentation(&[&boxes(&texts)]).markdown();
    let table = slide(["City", "Cars", "Oslo", "356", "Pune", "69"]);
    assert!(
        table.contains("| City | Cars |\n| --- | --- |\n| Oslo | 356 |\n| Pune | 69 |"),
        "{table}"
    );
    let last_row =
        [(0, "Rome"), (100, "7")].map(|(left, text)| shape(&crate::pptx::at(left, 0, 10), text));
    let frames = r#"<a:off x="0" y="30"/><a:ext cx="140" cy="10"/><a:chOff x="0" y="0"/><a:chExt cx="140" cy="10"/>"#;
    let group = format!(
        "<p:grpSp><p:grpSpPr><a:xfrm>{frames}</a:xfrm></p:grpSpPr>{}</p:grpSp>",
        last_row.concat()
    );
    let grouped = presentation(&[&(boxes(&["City", "Cars", "Oslo", "356"]) + &group)]).markdown();
    assert!(grouped.contains("| Oslo | 356 |\n| Rome | 7 |"), "{grouped}");
    let diagram = slide(["Plan", "Do", "Check", "Act", "Learn", "Teach"]);
    assert!(!diagram.contains('|'), "{diagram}");
}

#[test]
fn a_document_that_is_cut_off_gives_what_it_has() {
    let lines = (0..3000u32)
        .map(|n| format!("<w:p>{}</w:p>", r(&format!("Line {}", n.wrapping_mul(2_654_435_761)))));
    let bytes = document(&lines.collect::<String>()).bytes();
    let converted = convert(&bytes[..bytes.len() * 3 / 4], media::DOCX, &[]).unwrap();
    assert!(converted.markdown.starts_with("Line 0\n\nLine 2654435761\n"));
    assert!(
        converted.markdown.lines().last().unwrap().contains("cut off"),
        "{}",
        converted.markdown
    );
    assert!(converted.outcome.has(flag::TRUNCATED));

    let bytes = presentation(&[&shape("", "First"), &shape("", "Second")]).bytes();
    let cut = bytes.windows(9).position(|it| it == b"ppt/2.xml").unwrap();
    let converted = convert(&bytes[..cut], media::PPTX, &[]).unwrap();
    assert!(converted.markdown.contains("First") && converted.outcome.has(flag::TRUNCATED));
}
