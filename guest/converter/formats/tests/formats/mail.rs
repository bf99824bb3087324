use crate::{convert, utf16};
use satchel_io::{flag, role};
use std::io::{Cursor, Write};

pub const EML: &str =
    "From: =?utf-8?q?Zo=C3=AB?= <zoe@example.com>\nTo: a@example.com, B <b@example.com>
Date: Tue, 3 Mar 2020 10:00:00 +0100\nSubject: =?iso-8859-1?b?R3L832U=?=\nMIME-Version: 1.0
Content-Type: multipart/mixed; boundary=b\n\npreamble
--b\nContent-Type: multipart/alternative; boundary=b2\n
--b2\n\nplain form
--b2\nContent-Type: text/html; charset=windows-1252\nContent-Transfer-Encoding: quoted-printable\n
<p>5 =80 <b>to=\nday</b><img src=3D\"cid:logo\">
--b2--
--b\nContent-Type: image/png\nContent-ID: <logo>\nContent-Transfer-Encoding: base64\n\ncG5n
--b\nContent-Type: text/plain\nContent-Disposition: attachment; filename*=utf-8''..%2F%C3%A4.txt
Content-Transfer-Encoding: base64\n\naGVs\nbG8=
--b\nContent-Type: message/rfc822\n\nSubject: inner\n\nforwarded
--b--\n";

/// An Outlook file with the given streams.
pub fn outlook(streams: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    for (path, bytes) in streams {
        let path = format!("/{}", path.replace('$', "__substg1.0_"));
        file.create_storage_all(&path[..=path.rfind('/').unwrap()]).unwrap();
        file.create_stream(path).unwrap().write_all(bytes).unwrap();
    }
    file.into_inner().into_inner()
}

fn properties(header_bytes: usize, tag: u32, value: u64) -> Vec<u8> {
    [&vec![0; header_bytes][..], &tag.to_le_bytes(), &[0; 4], &value.to_le_bytes()].concat()
}

pub fn msg() -> Vec<u8> {
    outlook(&[
        ("__properties_version1.0", properties(32, 0x0039_0040, 132_277_032_000_000_000)),
        ("$0037001F", utf16("Grüße")),
        ("$0C1A001F", utf16("Zoë")),
        ("$0C1F001F", utf16("/O=EXCHANGE/CN=ZOE")),
        ("$1000001E", b"caf\xe9 at ten\0".into()),
        ("__recip_version1.0_#00000000/__properties_version1.0", properties(8, 0x0c15_0003, 2)),
        ("__recip_version1.0_#00000000/$39FE001F", utf16("b@example.com")),
        ("__attach_version1.0_#00000000/$3707001F", utf16("a.txt")),
        ("__attach_version1.0_#00000000/$37010102", b"hello".into()),
        ("__attach_version1.0_#00000001/$3701000D/__properties_version1.0", vec![0; 24]),
        ("__attach_version1.0_#00000001/$3701000D/$10130102", b"<i>inner</i>".into()),
    ])
}

#[test]
fn a_mail_has_headers_one_body_and_attachments() {
    for line_end in ["\n", "\r\n"] {
        let converted = convert("a.eml", EML.replace('\n', line_end));
        let expected = "# Grüße\n\n**From:** Zoë (zoe@example.com)  \n\
            **To:** a@example.com, B (b@example.com)  \n**Date:** Tue, 3 Mar 2020 10:00:00 +0100\n\n\
            5 € **today**![](images/image-1.png)\n\n## Attachments\n\n";
        assert!(converted.markdown.starts_with(expected), "{}", converted.markdown);
        assert_eq!(converted.paths(role::MEMBER), ["members/.._ä.txt", "members/attachment-2.eml"]);
        assert_eq!(converted.folder.text("members/.._ä.txt").unwrap(), "hello");
        let inner = converted.folder.text("members/attachment-2.eml").unwrap();
        assert_eq!(convert("inner.eml", inner).markdown, "# inner\n\nforwarded\n");
        assert!(!converted.outcome.has(flag::TRUNCATED));
    }
}

#[test]
fn unlabelled_bytes_are_detected_and_a_cut_is_flagged() {
    let converted = convert("a.eml", b"Subject: caf\xe9 noir\n\nGr\xfc\xdfe");
    assert_eq!(converted.markdown, "# café noir\n\nGrüße\n");
    assert!(convert("a.eml", &EML[..EML.len() - 12]).outcome.has(flag::TRUNCATED));
    assert_eq!(convert("a.eml", "Subject: a\nno gap").markdown, "# a\n\nno gap\n");
    let utf7 = "Content-Type: text/plain; charset=utf-7\n\n+APw-ber";
    assert_eq!(convert("a.eml", utf7).markdown, "über\n");
    assert_eq!(convert("a.eml", "just a note").markdown, "just a note\n");
}

#[test]
fn a_mailbox_is_split_into_its_messages() {
    let message = "Subject: a\n\nFrom here on\n\n";
    let converted =
        convert("a.mbox", format!("From a Tue Mar  3 10:00:00 2020\n{message}").repeat(2));
    assert_eq!(converted.paths(role::MEMBER).len(), 2);
    assert_eq!(converted.folder.text("members/message-2.eml").unwrap(), message);
    let single = convert("a.eml", format!("From a Tue Mar  3 10:00:00 2020\n{EML}"));
    assert_eq!(single.markdown, convert("a.eml", EML).markdown);
}

#[test]
fn an_outlook_file_reads_like_a_mail() {
    let converted = convert("a", msg());
    let expected = "# Grüße\n\n**From:** Zoë  \n**Cc:** b@example.com  \n\
        **Date:** Tue, 3 Mar 2020 10:00:00 +0000\n\ncafé at ten\n\n## Attachments\n\n\
        - a.txt (5B)\n\n*[An attached mail follows.]*\n\n*inner*\n";
    assert_eq!(converted.markdown, expected);
    assert_eq!(converted.folder.text("members/a.txt").unwrap(), "hello");
}

#[test]
fn a_body_that_is_only_rtf_is_read_in_place() {
    // Six bytes from the window's start, four letters, and a reference to the end.
    let stream = b"\0\0\0\0\0\0\0\0LZFu\0\0\0\0\x21\x00\x04 hi}\x0d\x90";
    assert_eq!(convert("a.msg", outlook(&[("$10090102", stream.into())])).markdown, "hi\n");
}

#[test]
fn html_that_is_kept_inside_rtf_wins_over_the_plain_body() {
    let body = |rtf: &str| {
        let stream = format!("\0\0\0\0\0\0\0\0MELA\0\0\0\0{rtf}");
        convert("a.msg", outlook(&[("$10090102", stream.into()), ("$1000001F", utf16("plain"))]))
            .markdown
    };
    let wrapped = r"{\rtf1\ansi\ansicpg1252\fromhtml1{\*\htmltag <table><tr><th>}Pl\'f6t{\*\htmltag <th>}Owed
\htmlrtf\par no\htmlrtf0{\*\mhtmltag <img>}{\*\htmltag <tr><td><td>}120{\*\htmltag </table>}}";
    assert_eq!(body(wrapped), "| Plöt | Owed |\n| --- | --- |\n| | 120 |\n");
    assert_eq!(body(r"{\rtf1\fromtext other}"), "plain\n");
}

#[test]
fn a_mail_that_was_saved_anew_reads_the_same() {
    let mailbox = format!("From a Tue Mar  3 10:00:00 2020\n{EML}");
    for (name, mail) in [("a.eml", EML), ("a.mbox", &mailbox)] {
        let (marked, returns) = (format!("\u{feff}{mail}"), mail.replace('\n', "\r"));
        for bytes in [utf16(&marked), utf16(mail), utf16(&returns), returns.into()] {
            assert_eq!(convert(name, bytes).markdown, convert("a.eml", EML).markdown);
        }
    }
}

#[test]
fn a_body_with_no_gap_above_it_loses_no_line() {
    let body = "Dear Bo,\nNote: one\n\ntwo\n";
    assert_eq!(convert("a.eml", format!("Subject: a\n{body}")).markdown, format!("# a\n\n{body}"));
    for headers in ["", "Content-Type: text/plain\n"] {
        for body in [body, "one line\n"] {
            let mail =
                format!("Content-Type: multipart/mixed; boundary=b\n\n--b\n{headers}{body}--b--");
            assert_eq!(convert("a.eml", mail).markdown, body);
        }
    }
}

#[test]
fn a_broken_header_does_not_end_the_headers() {
    let mail = "Saved by a program\nX-Long: one\ntwo three\nSubject: a\n\nbody";
    assert_eq!(convert("a.eml", mail).markdown, "# a\n\nbody\n");
    for rest in [";\nfilename=a", "; filename=\"a\nb\""] {
        let mail = format!(
            "Content-Transfer-Encoding: base64\nContent-Disposition: attachment{rest}\n\naGk="
        );
        let converted = convert("a.eml", mail);
        assert_eq!(converted.folder.text(converted.paths(role::MEMBER)[0]).unwrap(), "hi");
    }
}

#[test]
fn repeated_recipients_and_unusual_dates_are_kept() {
    let mail = "To: a@example.com\nTo: b@example.com\nDate: 2020-03-04 10:00\n\n";
    let expected = "**To:** a@example.com, b@example.com  \n**Date:** 2020-03-04 10:00\n";
    assert_eq!(convert("a.eml", mail).markdown, expected);
}

#[test]
fn base64_may_be_padded_anywhere_and_a_cut_keeps_its_start() {
    let read = |body| convert("a.eml", format!("Content-Transfer-Encoding: base64\n\n{body}"));
    for body in ["SGVsbG8=\nIHlvdQ==\n", "SGVsbG8=IHlvdQ", "SGVsb\nG8geW\n91"] {
        assert_eq!(read(body).markdown, "Hello you\n");
    }
    let cut = read("SGVsbG8ge");
    assert!(cut.markdown.contains("Hello") && cut.outcome.has(flag::TRUNCATED));
}

#[test]
fn the_parts_of_a_digest_are_mails() {
    let digest = "Content-Type: multipart/digest; boundary=b\n\n--b\n\nSubject: a\n\nbody\n--b--";
    assert_eq!(convert("a.eml", digest).paths(role::MEMBER), ["members/attachment-1.eml"]);
}

#[test]
fn a_saved_page_is_read_under_the_name_of_a_document() {
    let page = "MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n\
        --b\nContent-Type: text/html\n\n<h1>Page</h1>\n--b--";
    assert_eq!(convert("a.doc", page).markdown, "# Page\n");
}
