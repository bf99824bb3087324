//! Text that nobody can see, and text that only seems so.

use crate::build::*;

const LEFT_OUT: &str = "*[Text that nobody can see is left out.]*";
const OVER: &str = "70 595 60 16 re";
const RESOURCES: &str = "/ExtGState<</Clear<</ca 0>>/Half<</ca 0.5>>/Full<</ca 1>>/Mix<</BM/Multiply>>>>/XObject<</G 3 0 R>>";
const PICTURE: &str = "q 99 0 0 30 60 590 cm BI/W 1/H 1/BPC 8/CS/G ID x EI Q";

/// `TEXT` stands for the word in question.
fn page(content: &str, annotation: &str) -> Pdf {
    let mut pdf = Pdf::default();
    let group =
        pdf.stream("/Subtype/Form/BBox[0 0 612 792]/Group<<>>", format!("/Full gs {OVER} f"));
    let content =
        format!("BT /F1 12 Tf 72 700 Td (Seen) Tj ET {}", content.replace("TEXT", &show("secret")));
    let resources = RESOURCES.replace("3 0 R", &format!("{group} 0 R"));
    pdf.page(&content, &resources, &format!("/Annots[<</Rect[70 595 130 611]{annotation}>>]"));
    pdf
}

#[test]
fn text_that_is_invisible_white_clipped_or_covered_is_left_out() {
    for content in [
        "3 Tr TEXT".into(),
        "/Clear gs TEXT".into(),
        "1 g TEXT".into(),
        "0 0 0 0 k TEXT".into(),
        format!("0 0 1 rg 0 0 612 650 re f 1 g {OVER} f TEXT"),
        format!("1 0.9 0 rg {OVER} f TEXT"),
        "0 0 50 50 re W n TEXT".into(),
        format!("TEXT 1 g {OVER} f"),
    ] {
        let converted = page(&content, "").convert();
        assert_eq!(
            (converted.text(), converted.warnings()),
            (format!("Seen {LEFT_OUT}"), vec!["hidden-text"]),
            "{content}"
        );
        let kept = convert(&page(&content, "").bytes(), options(&[("hiddenText", "keep")]))
            .unwrap()
            .text();
        assert!(kept.starts_with("Seen <hidden>secret</hidden> "), "{kept}");
    }
}

#[test]
fn a_bar_stands_for_text_that_is_blacked_out() {
    for (content, annotation) in [
        (format!("TEXT {OVER} f"), ""),
        (format!("{OVER} f TEXT"), ""),
        ("TEXT 14 w 70 603 m 130 603 l S".into(), ""),
        ("TEXT /G Do".into(), ""),
        (format!("{PICTURE} 3 Tr TEXT {OVER} f"), ""),
        ("TEXT".into(), "/Subtype/Square/IC[0 0 0]"),
        ("TEXT".into(), "/Subtype/Highlight/C[0]"),
    ] {
        assert_eq!(
            page(&content, annotation).convert().text(),
            format!("Seen ██████ {LEFT_OUT}"),
            "{content}{annotation}"
        );
    }
}

#[test]
fn text_stays_that_is_seen_or_may_be() {
    for content in [
        format!("{OVER} f 1 g TEXT"),
        "60 590 m 99 700 200 700 200 590 c f 1 g TEXT".into(),
        "/S sh 1 g TEXT".into(),
        format!("{PICTURE} 1 g TEXT"),
        format!("{PICTURE} 3 Tr TEXT"),
        format!("TEXT {PICTURE}"),
        format!("TEXT /Half gs {OVER} f"),
        format!("TEXT /Mix gs 1 1 0 rg {OVER} f"),
        "TEXT /Half gs /G Do".into(),
        format!("TEXT {OVER} 71 596 58 14 re f*"),
        format!("TEXT 0 0 m 9 0 l 0 900 l W n {OVER} f"),
        "1 g 2 Tr TEXT".into(),
        "0 0 80 792 re W n TEXT".into(),
        "q 0 0 9 9 re W n Q TEXT".into(),
    ] {
        let converted = page(&content, "").convert();
        assert_eq!(
            (converted.text().replace("**", ""), converted.warnings()),
            ("Seen secret".into(), vec![]),
            "{content}"
        );
    }
}

#[test]
fn a_strike_out_annotation_or_a_line_strikes_just_its_letters() {
    let annotation = "/Subtype/StrikeOut/QuadPoints[72 611 92 611 72 597 92 597]";
    for (line, annotation) in [("", annotation), ("72 603.5 m 92 603.5 l S", "")] {
        assert_eq!(page(&(show("100200") + line), annotation).convert().text(), "Seen ~~100~~200");
    }
}
