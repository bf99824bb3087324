use crate::file::{Container, File, PNG, assert_lines};
use satchel_io::Code;

pub fn sample() -> File {
    let package = r#"<package><metadata><dc:title>Book</dc:title><dc:creator>Ann</dc:creator></metadata>
        <manifest><item id="a" href="text/a.xhtml"/><item id="b" href="text/b%20b.xhtml"/></manifest>
        <spine><itemref idref="b"/><itemref idref="a"/></spine></package>"#;
    File::new(media::EPUB, Container::Zip)
        .with(
            "META-INF/container.xml",
            r#"<container><rootfile full-path="book/all.opf"/></container>"#,
        )
        .with("book/all.opf", package)
        .with(
            "book/text/a.xhtml",
            r#"<html><head><title/></head><p>Last <img src="../1.png" alt="Map"/></p></html>"#,
        )
        .with("book/text/b b.xhtml", "<html><h2>First</h2></html>")
        .with("book/1.png", PNG)
}

#[test]
fn chapters_follow_the_spine() {
    assert_lines(
        &sample().markdown(),
        &["# Book", "Ann", "## First", "Last ![Map](images/image-1.png)"],
    );
}

#[test]
fn only_encrypted_chapters_count_as_protection() {
    let encrypting = |path| {
        let list = format!(r#"<encryption><CipherReference URI="{path}"/></encryption>"#);
        sample().with("META-INF/encryption.xml", list).convert(&[])
    };
    assert!(encrypting("book/font.otf").is_ok());
    assert_eq!(encrypting("book/text/a.xhtml").err().unwrap().code, Code::Encrypted);
}
