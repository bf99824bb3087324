//! Links, fields, comments and attached files.

use crate::build::*;
use satchel_io::role;

pub fn annotated(annotation: &str) -> Pdf {
    let mut pdf = Pdf::default();
    pdf.stream("/Subtype/Form/BBox[70 595 170 615]", show("Approved"));
    pdf.page(&show("Label"), "", &format!("/Annots[<</Rect[110 597 210 611]{annotation}>>]"));
    pdf
}

fn text_with(annotation: &str) -> String {
    annotated(annotation).convert().text()
}

#[test]
fn a_link_wraps_the_words_under_it() {
    let link = "/Subtype/Link/Rect[70 595 110 615]/A<</S/URI/URI(https://example.com/a)>>";
    assert_eq!(text_with(link), "[Label](https://example.com/a)");
}

#[test]
fn filled_fields_stand_beside_their_labels() {
    let field = |entries: &str| text_with(&format!("/Subtype/Widget{entries}"));
    assert_eq!(field("/Parent<</FT/Tx/V<FEFF005A006F00EB>>>"), "Label Zoë");
    assert_eq!(field("/FT/Ch/V(de)/Opt[[(fr)(France)][(de)(Germany)]]"), "Label Germany");
    assert_eq!(field("/FT/Btn/V/Yes/AS/Yes"), "Label [x]");
    assert_eq!(field("/FT/Btn/V/Other/AP<</N<</This 3 0 R>>>>"), "Label [ ]");
    assert_eq!(field("/FT/Sig/AP<</N 3 0 R>>"), "Label Approved");
    assert_eq!(field("/FT/Tx/Ff 8192/V(hunter2)"), "Label");
    assert_eq!(field("/FT/Tx/F 2/V(hidden)"), "Label");
}

#[test]
fn comments_carry_their_authors() {
    let text = text_with("/Subtype/Highlight/T(Reviewer)/Contents(Check this \\204 twice)");
    assert!(text.contains("Reviewer") && text.contains("Check this — twice"), "{text}");
    assert!(
        text_with("/Subtype/FreeText/RC(<p>Rich &amp; <b>bold</b></p>)").contains("Rich & bold")
    );
}

#[test]
fn attached_files_become_members_once() {
    let mut pdf = Pdf::default();
    let data = pdf.stream("/Filter/FlateDecode", deflate(b"<Invoice/>"));
    let file = pdf.add(format!("<</UF(../factur-x.xml)/EF<</F {data} 0 R>>>>"));
    pdf.catalog = format!("/AF[{file} 0 R]/Names<</EmbeddedFiles<</Names[(a){file} 0 R]>>>>");
    let note = pdf.stream("", "pinned");
    let pin = format!(
        "/Annots[<</Subtype/FileAttachment/Rect[0 0 9 9]/FS<</F(note.txt)/EF<</F {note} 0 R>>>>>>]"
    );
    pdf.page(&show("Invoice"), "", &pin);
    let converted = pdf.convert();
    let members: Vec<_> =
        converted.outcome.with_role(role::MEMBER).map(|it| it.path.as_str()).collect();
    assert_eq!(members, ["members/factur-x.xml", "members/note.txt"]);
    assert_eq!(converted.folder.text(members[0]).unwrap(), "<Invoice/>");
}
