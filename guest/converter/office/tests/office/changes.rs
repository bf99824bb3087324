//! Tracked changes, alike in every format that has them.

use crate::doc::{self, ITEM, PLAIN};
use crate::docx::{self, item, r};
use crate::file::File;
use crate::{odf, rtf};

/// A figure is replaced, and the first of two items deleted.
pub fn samples() -> [File; 4] {
    let deleted =
        |text| format!(r#"<w:del w:author="Ann"><w:r><w:delText>{text}</w:delText></w:r></w:del>"#);
    let docx = format!(
        r#"<w:p>{}{}<w:ins w:author="Bo">{}</w:ins></w:p><w:p><w:pPr><w:numPr><w:numId w:val="1"/>
        </w:numPr><w:rPr><w:del/></w:rPr></w:pPr>{}</w:p>{}"#,
        r("Cap "),
        deleted("100"),
        r("200"),
        deleted("Gone"),
        item(1, 0, "Last")
    );
    let (by_ann, by_bo) = (b"\x00\x08\x01\x63\x48\x01\0", b"\x01\x08\x01\x04\x48\x02\0");
    let runs: [doc::Run; 6] = [
        ("Cap ", b"", PLAIN),
        ("100", by_ann, PLAIN),
        ("200", by_bo, PLAIN),
        ("\r", b"", PLAIN),
        ("Gone\r", by_ann, ITEM),
        ("Last\r", b"", ITEM),
    ];
    let rtf = r"{\*\revtbl{Unknown;}{Ann;}{Bo;}}Cap {\deleted\revauthdel1 100}{\revised\revauth2 200}\par
{\listtext 1.}\ls1{\deleted\revauthdel1 Gone\par}{\listtext 1.}Last\par";
    let region = |id, kind, author, text| {
        format!(
            r#"<text:changed-region text:id="{id}"><text:{kind}><office:change-info>
            <dc:creator>{author}</dc:creator></office:change-info>{text}</text:{kind}></text:changed-region>"#
        )
    };
    let odt = format!(
        r#"<text:tracked-changes>{}{}{}</text:tracked-changes><text:p>Cap <text:change text:change-id="a"
        /><text:change-start text:change-id="b"/>200<text:change-end text:change-id="b"/></text:p>
        <text:list text:style-name="L1"><text:list-item><text:p><text:change text:change-id="c"/>Last</text:p>
        </text:list-item></text:list>"#,
        region("a", "deletion", "Ann", "<text:p>100</text:p>"),
        region("b", "insertion", "Bo", ""),
        region("c", "deletion", "Ann", "<text:p>Gone</text:p><text:p/>"),
    );
    let authors = doc::strings(&["Unknown", "Ann", "Bo"]);
    [
        docx::document(&docx),
        doc::document(&runs, 0, &[(51, authors)]),
        rtf::document(rtf),
        odf::text(&odt),
    ]
}

/// The list of the DOC file starts at 5.
fn first_item(file: &File) -> &str {
    if file.mime_type == media::DOC { "5. Last" } else { "1. Last" }
}

#[test]
fn changes_are_shown_with_their_authors_and_a_deleted_item_has_no_number() {
    let notice = "*[Tracked changes by Ann, Bo are not settled: ins marks inserted text, and del deleted text.]*";
    for file in samples() {
        let lines =
            ["Cap <del>100</del><ins>200</ins>", "<del>Gone</del>", first_item(&file), notice];
        file.check(&[], &lines, &["tracked-changes"]);
    }
}

#[test]
fn changes_can_be_accepted_or_rejected() {
    for file in samples() {
        file.check(&[("revisions", "accept")], &["Cap 200", first_item(&file)], &[]);
        let rejected = file.convert(&[("revisions", "reject")]).unwrap().markdown;
        assert!(rejected.starts_with("Cap 100\n") && rejected.contains("Gone\n"), "{rejected}");
        assert!(!rejected.contains(['<', '[']), "{rejected}");
    }
}

#[test]
fn moves_rows_pictures_and_joined_paragraphs_are_changes_too() {
    let (new, old) = (r("new "), r("old "));
    let file = docx::document(&format!(
        r#"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{}<w:moveFrom>{old}</w:moveFrom></w:p>
        <w:p><w:moveTo>{new}</w:moveTo><w:del><w:r><w:drawing><a:blip r:embed="image"/></w:drawing></w:r></w:del></w:p>
        <w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{old}</w:p></w:tc></w:tr>
        <w:tr><w:trPr><w:ins/></w:trPr><w:tc><w:p>{new}</w:p></w:tc></w:tr></w:tbl>"#,
        r("A ")
    ));
    let shown = file.convert(&[]).unwrap().markdown;
    let expected = "A <del>old</del> <ins>new</ins> <del>[Image]</del>\n\n| <del>old</del> |\n| --- |\n| <ins>new</ins> |\n";
    assert!(shown.starts_with(expected), "{shown}");
    file.check(&[("revisions", "accept")], &["A new", "new"], &[]);
    file.check(&[("revisions", "reject")], &["A old", "![](images/image-1.png)", "old"], &[]);
}

#[test]
fn an_unknown_choice_is_refused_with_the_known_ones() {
    let error = docx::document("").convert(&[("revisions", "merge")]).err().unwrap();
    assert!(error.message.ends_with("It is one of show, accept, reject."), "{error}");
}
