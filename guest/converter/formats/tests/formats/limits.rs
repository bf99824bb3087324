//! A file past each limit ends in an error or a partial result that names the limit.

use crate::archives::{gzip, tar, zip};
use crate::{convert, convert_with, images, limited, mail, notebooks};
use image::ImageFormat;
use satchel_io::{Code, flag};

#[track_caller]
fn assert_stopped(limit: &str, value: u64, name: &str, bytes: impl AsRef<[u8]>) {
    match convert_with(name, bytes.as_ref(), limited(limit, value)) {
        Ok(it) => assert!(it.outcome.has(flag::TRUNCATED) && it.warns(limit), "{}", it.markdown),
        Err(error) => assert!(error.code == Code::LimitExceeded && error.message.contains(limit)),
    }
}

#[test]
fn bombs_stop_at_the_expansion_limit() {
    let zeros = vec![0; 1 << 20];
    assert_stopped("maxExpandedBytes", 1 << 16, "a.zip", zip(&[("a", &zeros)]));
    assert_stopped("maxExpandedBytes", 1 << 16, "a.gz", gzip(&zeros));
    assert_stopped("maxExpandedBytes", 1 << 16, "a.tgz", gzip(&tar(&[("a", &zeros)])));
    assert_stopped("maxWork", 1 << 16, "a.tgz", gzip(&tar(&[("__MACOSX/a", &zeros)])));
}

#[test]
fn members_are_counted() {
    let names: Vec<String> = (0..50).map(|number| number.to_string()).collect();
    let members: Vec<(&str, &[u8])> = names.iter().map(|name| (&name[..], &b"x"[..])).collect();
    assert_stopped("maxMembers", 10, "a.zip", zip(&members));
    assert_stopped("maxMembers", 10, "a.tar", tar(&members));
    let parts = "--b\n\ntext\n".repeat(50);
    assert_stopped(
        "maxMembers",
        10,
        "a.eml",
        format!("Content-Type: multipart/mixed; boundary=b\n\n{parts}--b--"),
    );
    assert_stopped("maxNesting", 0, "a.msg", mail::msg());

    let converted = convert_with("a.zip", &zip(&members), limited("maxDirectoryBytes", 500));
    assert_eq!(converted.unwrap().outcome.insertions.len(), 50);
    assert_stopped("maxDirectoryBytes", 500, "a.zip", zip(&members));
}

#[test]
fn no_piece_is_held_past_its_limit() {
    let long = "x".repeat(600_000);
    assert_stopped("maxPieceBytes", 1000, "a.csv", format!("a,b\n1,{long}{long}"));
    assert_stopped("maxPieceBytes", 1000, "a.html", format!("<p>a</p><{long}>"));
    assert_stopped("maxPieceBytes", 1000, "a.ipynb", notebooks::NOTEBOOK.replace("plot", &long));
    assert_stopped("maxPieceBytes", 1000, "a.eml", format!("Subject: a\n\n{long}"));
    assert_stopped("maxPieceBytes", 1000, "a.eml", format!("Subject: a\r\r{long}"));
    assert_stopped("maxPieceBytes", 1000, "a.tar", tar(&[(&long, b"x")]));
    assert_stopped("maxPieceBytes", 8, "a.msg", mail::msg());
}

#[test]
fn a_page_goes_on_after_a_long_script_text_or_picture() {
    let long = "é".repeat(50_000);
    let page =
        format!("<script>{long}</script>{long}<img src='data:{long}' alt=cat><p id={long}>end");
    let converted =
        convert_with("a.html", page.as_bytes(), limited("maxPieceBytes", 1000)).unwrap();
    assert!(converted.markdown == format!("{long} cat\n\nend\n"));
    assert!(converted.warns("maxPieceBytes"));
}

#[test]
fn endless_outputs_and_paths_are_not_held() {
    let outputs = format!(r#""outputs": [{}"#, "{},".repeat(60_000));
    let notebook = notebooks::NOTEBOOK.replace(r#""outputs": ["#, &outputs);
    assert!(convert("a.ipynb", notebook).warns("too many outputs"));
    let converted = convert("a.tar", tar(&[(&"x".repeat(9000), b"x")]));
    assert!(converted.warns("path is longer") && converted.markdown.len() < 200);
}

#[test]
fn cells_output_work_and_pixels_are_bounded() {
    assert_stopped("maxCells", 100, "a.csv", "a,b\n".repeat(100));
    assert_stopped("maxOutputBytes", 100, "a.txt", "line\n".repeat(100));
    assert_stopped(
        "maxWork",
        100_000,
        "a.html",
        format!("<table>{}", "<td colspan=999>".repeat(99)),
    );
    assert_stopped("maxPixels", 100, "a.png", images::halves(20, 20, ImageFormat::Png));
    assert_stopped("maxImageMemory", 100, "a.bmp", images::halves(20, 20, ImageFormat::Bmp));
}

#[test]
fn entities_are_never_expanded() {
    let entity = |n: u32| format!("<!ENTITY e{n} \"{}\">", format!("&e{};", n - 1).repeat(10));
    let entities: String = (1..10).map(entity).collect();
    let xml = format!("<!DOCTYPE a [<!ENTITY e0 \"ha\">{entities}]><a>&e9;</a>");
    for name in ["a.xml", "a.xhtml", "a.svg"] {
        let markdown = convert(name, &xml).markdown;
        assert!(markdown.contains("&e9;") && markdown.len() < xml.len() + 20);
    }
}

#[test]
fn gzip_that_unpacks_to_nothing_still_costs_work() {
    let (empty, empty_blocks) = (gzip(b""), b"\0\0\0\xff\xff".repeat(100_000));
    assert_stopped(
        "maxWork",
        100_000,
        "a.gz",
        [&empty[..10], &empty_blocks, &empty[10..]].concat(),
    );
}

#[test]
fn a_damaged_picture_is_read_once_however_often_a_mail_shows_it() {
    let mail = |pictures| {
        format!(
            "Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n{}\n\
            --b\nContent-Type: image/png\nContent-ID: <a>\nContent-Transfer-Encoding: base64\n\n\
            {}A\n--b--",
            "<img src=cid:a>".repeat(pictures),
            "AAAA\n".repeat(1000),
        )
    };
    let unpacked = |pictures| convert("a.eml", mail(pictures)).outcome.spent.expanded_bytes;
    assert_eq!((unpacked(0), unpacked(1), unpacked(50)), (3000, 6000, 6000));
}
