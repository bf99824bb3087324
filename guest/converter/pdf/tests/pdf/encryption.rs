//! Each line of `encrypted.txt` is what qpdf made of one page, with the user's password `üser`
//! and the owner's `owner`: the file's id, a string, a stream, and the encryption dictionary.
//! They are revisions 2, 3, 4 with RC4 and clear metadata, 4 with AES, 5 and 6.

use crate::build::*;
use satchel_io::{Code, Options};

pub fn files() -> impl Iterator<Item = Vec<u8>> {
    include_str!("encrypted.txt").lines().map(|line| {
        let [id, note, content, encrypt] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let mut pdf = Pdf::default();
        pdf.page_of(
            "4 0 R",
            "",
            &format!("/Annots[<</Subtype/Text/Rect[9 9 19 19]/Contents<{note}>>>]"),
        );
        pdf.stream("", unhex(content));
        pdf.trailer = format!("/Encrypt {} 0 R/ID[<{id}><{id}>]", pdf.add(encrypt));
        pdf.bytes()
    })
}

#[test]
fn either_password_opens_every_revision() {
    for (file, password) in files().flat_map(|file| [(file.clone(), "üser"), (file, "owner")]) {
        let text = convert(&file, options(&[("password", password)])).unwrap().text();
        assert!(text.starts_with("Secret") && text.ends_with("A note"), "{text}");
    }
}

#[test]
fn no_other_password_does() {
    for file in files() {
        for given in [Options::default(), options(&[("password", "wrong")])] {
            assert_eq!(inspect(&file, given).unwrap_err().code, Code::Encrypted);
        }
    }
}

#[test]
fn a_damaged_encrypted_file_is_repaired_and_cut_in_the_clear() {
    for file in files() {
        let file = replace(&file, "startxref", "lost");
        assert!(inspect(&file, options(&[("password", "owner")])).unwrap().encrypted);
        let clear = cut(&file, options(&[("password", "owner")])).unwrap();
        assert!(!inspect(&clear, Options::default()).unwrap().encrypted);
        assert!(text(&clear).starts_with("Secret") && text(&clear).ends_with("A note"));
    }
}

#[test]
fn a_certificate_is_named_as_the_reason() {
    let file = replace(&files().next().unwrap(), "/Standard", "/PubSec  ");
    assert!(inspect(&file, Options::default()).unwrap_err().message.contains("certificate"));
}
