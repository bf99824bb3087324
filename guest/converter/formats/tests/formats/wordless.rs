//! Documents whose content is in their pictures.

use crate::convert_with;
use crate::images::halves;
use base64::{Engine, engine::general_purpose::STANDARD};
use image::ImageFormat;
use satchel_io::{Options, flag, role};

fn page(text: &str, side: u32) -> String {
    let picture = STANDARD.encode(halves(side, side, ImageFormat::Png));
    format!(
        "<html><p>{text}</p><img alt='A close-up of a letter' src='data:image/png;base64,{picture}'>"
    )
}

#[test]
fn a_picture_is_a_scan_beside_no_text_and_a_large_one_beside_little() {
    let (title, prose) = ("Signed contract", "Many words. ".repeat(30));
    for (text, side, is_scan) in
        [("", 30, true), (title, 600, true), (title, 30, false), (&prose, 600, false)]
    {
        for options in
            [Options::default(), Options { images: false, ocr: true, ..Options::default() }]
        {
            let converted =
                convert_with("a.html", page(text, side).as_bytes(), options.clone()).unwrap();
            let counts = [role::SCAN, role::IMAGE].map(|role| converted.paths(role).len());
            assert_eq!(
                counts,
                [is_scan, options.images && !is_scan].map(usize::from),
                "{text} {side}"
            );
            assert_eq!(converted.markdown.contains("needs OCR"), is_scan);
            assert_eq!(converted.markdown.contains("](images/"), options.images);
        }
    }
}

#[test]
fn it_is_flagged_where_no_picture_is_kept() {
    let options = Options { images: false, scans: false, ..Options::default() };
    let converted = convert_with("a.html", page("", 30).as_bytes(), options).unwrap();
    assert!(converted.outcome.has(flag::NEEDS_OCR));
    assert!(converted.markdown.ends_with("*[The document holds only pictures and needs OCR.]*\n"));
}
