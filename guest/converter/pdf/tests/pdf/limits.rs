//! A generated file past each limit, and files that loop.

use crate::build::*;
use crate::{fonts, images};
use satchel_io::{Code, Options, flag};

/// Converts with one limit set, and checks that the error or a warning names it.
fn past(limit: &str, value: u64, file: &[u8]) -> Option<Converted> {
    let result = convert(file, options(&[(&format!("limits.{limit}"), &value.to_string())]));
    match &result {
        Ok(converted) => {
            let warnings = &converted.outcome.warnings;
            assert!(warnings.iter().any(|it| it.message.contains(limit)), "{warnings:?}");
        }
        Err(error) => {
            assert!(error.code == Code::LimitExceeded && error.message.contains(limit), "{error}")
        }
    }
    result.ok()
}

fn is_partial(converted: Option<Converted>, start: &str) -> bool {
    converted.is_some_and(|it| it.outcome.has(flag::TRUNCATED) && it.text().starts_with(start))
}

fn bomb() -> Vec<u8> {
    let mut pdf = Pdf::default();
    let content = deflate(&deflate((show("Start") + &" ".repeat(4 << 20)).as_bytes()));
    let content = pdf.stream("/Filter[/FlateDecode/FlateDecode]", content);
    pdf.page_of(&format!("{content} 0 R"), "", "");
    pdf.bytes()
}

#[test]
fn a_flate_bomb() {
    assert!(is_partial(past("maxPageBytes", 1 << 20, &bomb()), "Start"));
    past("maxWork", 1 << 20, &bomb());
    let error = cut(&bomb(), options(&[("limits.maxPageBytes", "1000000")])).unwrap_err();
    assert_eq!(error.code, Code::LimitExceeded);
}

#[test]
fn forms_that_multiply() {
    let mut pdf = Pdf::default();
    let mut form = pdf.stream("/Subtype/Form", "");
    for _ in 0..20 {
        form = pdf.stream(
            &format!("/Subtype/Form/Resources<</XObject<</X {form} 0 R>>>>"),
            "/X Do ".repeat(10),
        );
    }
    pdf.page(&(show("Start") + "/X Do"), &format!("/XObject<</X {form} 0 R>>"), "");
    assert!(is_partial(past("maxPageBytes", 1 << 20, &pdf.bytes()), "Start"));
}

#[test]
fn sizes_and_counts() {
    let three = Pdf::with_texts(&["One two", "Three", "Four"]).bytes();
    assert!(is_partial(past("maxPages", 2, &three), "One two Three *"));
    assert!(is_partial(past("maxPageGlyphs", 3, &three), "One *"));
    past("maxObjects", 128, &Pdf::with_texts(&["Page"; 70]).bytes());
    past("maxObjectValues", 50, &Pdf::with_texts(&["Page"; 70]).bytes());
    past("maxStreamBytes", 9000, &fonts::page("/ToUnicode 7 0 R", &[b' '; 10_000], "(a)").bytes());
    past("maxStreamBytes", 100_000, &Pdf::with_texts(&[&"(".repeat(200_000)]).bytes());
}

#[test]
fn an_image_past_a_limit_is_skipped_and_its_page_flagged() {
    let huge = images::page("/Width 60000/Height 60000", &[0; 9], "600 0 0 600 0 0 cm /I Do");
    assert!(past("maxPixels", 120_000_000, &huge.bytes()).unwrap().outcome.has(flag::NEEDS_OCR));
    let fax = "/Height 9000/Filter/CCITTFaxDecode/DecodeParms<</Columns 9000>>";
    past(
        "maxImageMemory",
        1 << 20,
        &images::page(fax, &[0; 9], "600 0 0 600 0 0 cm /I Do").bytes(),
    );
}

#[test]
fn a_scan_in_more_tiles_than_a_page_holds_is_not_offered_in_part() {
    let tile = |at| format!("q 2 0 0 2 {} {} cm /I Do Q ", at % 300 * 2, at / 300 * 2);
    let strip = |at| {
        let image = format!("BI /W 2000/H 1000/BPC 8/CS/G ID {} EI", "x".repeat(2_000_000));
        format!("q 600 0 0 100 0 {} cm {image} Q ", at * 100)
    };
    for content in [(0..90_000).map(tile).collect::<String>(), (0..6).map(strip).collect()] {
        let converted = images::page("", &[0; 256], &content).convert();
        assert!(converted.outcome.has(flag::NEEDS_OCR));
        assert!(converted.outcome.warnings.iter().any(|it| it.code == "image-skipped"));
        assert!(converted.folder.bytes("scans/page-1.png").is_none());
    }
}

#[test]
fn cycles_end() {
    let mut pdf = Pdf::default();
    pdf.stream("/Subtype/Form", "/X Do");
    pdf.add("4 0 R");
    pdf.add("<</Title(Loop)/Next 5 0 R/First 5 0 R/Kids[5 0 R]/Parent 5 0 R/S/P/P 5 0 R/Subtype/Widget/Rect[0 0 9 9]>>");
    pdf.add("<</Length 6 0 R>>stream\nq\nendstream");
    let content = pdf.stream("", show("Ends") + "/X Do /P<</MCID 0>>BDC EMC");
    pdf.page_of(
        &format!("[{content} 0 R 6 0 R]"),
        "/XObject<</X 3 0 R>>",
        "/Annots[4 0 R 5 0 R]/StructParents 0",
    );
    pdf.pages.push(2);
    pdf.catalog = "/Outlines 5 0 R/Names<</EmbeddedFiles 5 0 R>>/StructTreeRoot<</ParentTree<</Nums[0[5 0 R]]>>>>".into();
    let start = position(&pdf.bytes(), "xref").unwrap();
    pdf.trailer = format!("/Prev {start}");
    assert!(is_partial(Some(pdf.convert()), "Ends"));
    assert!(text(&cut(&pdf.bytes(), options(&[("pages", "1")])).unwrap()).starts_with("Ends"));
}

#[test]
fn deep_nesting_fits_a_small_stack() {
    let mut pdf = Pdf::with_texts(&["Ends"]);
    pdf.pages.push(pdf.next_id());
    for _ in 0..5000 {
        pdf.add(format!("<</Kids[{} 0 R]>>", pdf.next_id() + 1));
    }
    pdf.catalog = format!("/Outlines {} 0 R", pdf.add("[<</A".repeat(50_000)));
    let run = move || convert(&pdf.bytes(), Options::default()).unwrap().text();
    let text = std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
    assert!(text.starts_with("Ends"));
}
