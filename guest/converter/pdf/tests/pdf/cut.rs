//! Cutting pages out into a new file.

use crate::annotations::annotated;
use crate::build::*;
use satchel_io::{Code, Options, PdfInfo};

#[test]
fn writes_a_sound_file_of_the_chosen_pages() {
    let pdf = Pdf::with_texts(&["One", "Two", "Three"]);
    for file in [pdf.bytes(), pdf.packed(), replace(&pdf.bytes(), "startxref", "lost")] {
        let pages = cut(&file, options(&[("pages", "1,3")])).unwrap();
        assert_eq!(text(&pages), "One Three");
        let info = inspect(&pages, Options::default()).unwrap();
        assert_eq!(info, PdfInfo { pages: 2, encrypted: false, damaged: false });
    }
}

#[test]
fn takes_nothing_of_other_pages_through_shared_resources_or_links() {
    let mut pdf = Pdf::default();
    let mut form = |text| pdf.stream("/Subtype/Form/BBox[0 0 612 792]", show(text));
    let shared = format!(
        "/XObject<</A {} 0 R/B {} 0 R/C {} 0 R>>",
        form("Wanted"),
        form("Private"),
        pdf.stream("/Subtype/Form", "/A Do")
    );
    let other = pdf.page("/B Do", &shared, "");
    let note = format!("<</Subtype/Text/Rect[0 0 9 9]/Extra {other} 0 R>>");
    pdf.page("/C Do", &shared, &format!("/Annots[<</Subtype/Link/Dest[{other} 0 R/Fit]>>{note}]"));
    let page = cut(&pdf.bytes(), options(&[("pages", "2")])).unwrap();
    assert_eq!(text(&page), "Wanted");
    assert_eq!(position(&page, "Private"), None);
}

#[test]
fn keeps_filled_fields_and_drops_scripts() {
    let pdf =
        annotated("/Subtype/Widget/Parent<</FT/Tx/T(name)/V(Ada)>>/AA<</K<</S/JavaScript>>>>");
    let page = cut(&pdf.bytes(), Options::default()).unwrap();
    assert_eq!(text(&page), "Label Ada");
    assert_eq!(position(&page, "JavaScript"), None);
}

#[test]
fn leaves_out_what_a_password_field_holds() {
    let holds_value = |flags: u32| {
        let pdf = annotated(&format!("/Subtype/Widget/Parent<</FT/Tx/Ff {flags}/V(Ada)>>"));
        position(&cut(&pdf.bytes(), Options::default()).unwrap(), "<416461>").is_some()
    };
    assert!(holds_value(0) && !holds_value(1 << 13));
}

#[test]
fn refuses_to_pass_off_a_part_as_the_whole() {
    let mut lacks_content = Pdf::with_texts(&["One"]);
    lacks_content.page_of("[99 0 R]", "", "");
    let whole = Pdf::with_texts(&["One", "Two"]).bytes();
    for file in [&lacks_content.bytes(), &whole[..position(&whole, "Two").unwrap()]] {
        assert_eq!(cut(file, Options::default()).unwrap_err().code, Code::Corrupt);
        assert_eq!(text(&cut(file, options(&[("pages", "1")])).unwrap()), "One");
    }
}
