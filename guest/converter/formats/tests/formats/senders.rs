//! Who sent a mail, and mail that they signed.

use crate::mail::outlook;
use crate::{convert, utf16};
use satchel_io::role;

const CONTENT: &str = "Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\nWe will pay.\r\n\
    --b\r\nContent-Type: text/csv; name=a.csv\r\n\r\n1,2\r\n--b--\r\n";
const WRITTEN: &str = "We will pay.\n\n## Attachments\n\n- a.csv (3B)\n";

/// The last byte of the `kind` is 2 for signed data, and 3 for encrypted data.
fn container(kind: u8, is_in_pieces: bool) -> Vec<u8> {
    let value = |tag: u8, body: &[&[u8]]| match (body.concat(), is_in_pieces && tag & 0x20 != 0) {
        (body, true) => [&[tag, 0x80], &body[..], &[0, 0]].concat(),
        (body, false) if body.len() < 128 => [&[tag, body.len() as u8], &body[..]].concat(),
        (body, false) => [&[tag, 0x82], &(body.len() as u16).to_be_bytes()[..], &body[..]].concat(),
    };
    let id = |last| value(6, &[b"\x2a\x86\x48\x86\xf7\x0d\x01\x07", &[last]]);
    let pieces: Vec<u8> =
        CONTENT.as_bytes().chunks(50).flat_map(|piece| value(4, &[piece])).collect();
    let octets =
        if is_in_pieces { value(0x24, &[&pieces]) } else { value(4, &[CONTENT.as_bytes()]) };
    let content = value(0x30, &[&id(1), &value(0xa0, &[&octets])]);
    let signed =
        value(0x30, &[&value(2, &[&[1]]), &value(0x31, &[&value(0x30, &[&id(9)])]), &content]);
    value(0x30, &[&id(kind), &value(0xa0, &[&signed])])
}

fn opaque(container: &[u8]) -> String {
    let body: String = container.iter().map(|byte| format!("={byte:02X}")).collect();
    format!(
        "Content-Type: application/pkcs7-mime; name=smime.p7m\nContent-Transfer-Encoding: quoted-printable\n\n{body}"
    )
}

fn signed_outlook(class: &str, file: &[u8]) -> Vec<u8> {
    outlook(&[
        ("$001A001F", utf16(class)),
        ("__attach_version1.0_#00000000/$37010102", file.into()),
    ])
}

#[test]
fn signed_mail_is_read_like_any_other() {
    for container in [container(2, false), container(2, true)] {
        assert_eq!(convert("a.eml", opaque(&container)).markdown, WRITTEN);
        assert_eq!(
            convert("a.msg", signed_outlook("IPM.Note.SMIME", &container)).markdown,
            WRITTEN
        );
    }
    let clear =
        format!("Content-Type: multipart/signed; boundary=s\r\n\r\n--s\r\n{CONTENT}\r\n--s--\r\n");
    assert_eq!(convert("a.eml", &clear).markdown, WRITTEN);
    assert_eq!(
        convert("a.msg", signed_outlook("IPM.Note.SMIME.MultipartSigned", clear.as_bytes()))
            .markdown,
        WRITTEN
    );
}

#[test]
fn a_container_that_is_encrypted_or_cut_off_stays_a_member() {
    let signed = container(2, true);
    let cuts = (20..signed.len() - 20).map(|length| signed[..length].to_vec());
    for container in cuts.chain([container(3, false)]) {
        assert_eq!(convert("a.eml", opaque(&container)).paths(role::MEMBER), ["members/smime.p7m"]);
    }
}

#[test]
fn both_the_author_and_the_sender_are_named() {
    let expected =
        "**From:** Orla (o@example.com)  \n**Sent on their behalf by:** Wren (w@example.com)\n";
    let mime = |sender| {
        convert("a.eml", format!("From: Orla <o@example.com>\nSender: {sender}\n\n")).markdown
    };
    let msg = |name, address| {
        let fields = [
            ("$0042001F", "Orla"),
            ("$5D02001F", "o@example.com"),
            ("$0C1A001F", name),
            ("$5D01001F", address),
        ];
        convert("a.msg", outlook(&fields.map(|(id, text)| (id, utf16(text))))).markdown
    };
    assert_eq!([mime("Wren <w@example.com>"), msg("Wren", "w@example.com")], [expected; 2]);
    assert_eq!([mime("O@example.com"), msg("Orla", "")], ["**From:** Orla (o@example.com)\n"; 2]);
}
