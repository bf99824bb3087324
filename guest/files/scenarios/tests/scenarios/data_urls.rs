//! The WHATWG rules, seen through the files of a frame.

use crate::support::*;
use satchel_io::memory::MemorySource;
use satchel_protocols::transfer::begin_turn;
use serde_json::json;

/// The type and the bytes of the file that lands.
fn land(url_json: &str) -> Option<(String, Vec<u8>)> {
    let fixture = Fixture::new();
    let frame = format!(r#"{{"message":"m","files":[{{"name":"f","url":{url_json}}}]}}"#);
    let mut turn = begin_turn(&fixture.session(&[]), &MemorySource::new(frame)).unwrap();
    assert_eq!(turn.files.len() + turn.dropped.len(), 1);
    assert_eq!(fixture.folder().paths().len(), turn.files.len());
    let file = turn.files.pop()?;
    Some((file.mime_type?, fixture.folder().bytes(&file.path?)?))
}

#[test]
fn sound_urls_are_decoded() {
    let cases = [
        ("data:,a%20b", "text/plain", "a b"),
        ("data:,a#b", "text/plain", "a"),
        ("data:,a?b", "text/plain", "a?b"),
        ("data:,%zz+", "text/plain", "%zz+"),
        ("data:,%4", "text/plain", "%4"),
        ("data:text,x", "text/plain", "x"),
        ("data:x/y;base64,YQ==", "x/y", "a"),
        ("data:x/y;base64,YR", "x/y", "a"),
        ("data:x/y;base64,Y Q%3D%3D", "x/y", "a"),
        ("data:x/y; base64 ,YQ==", "x/y", "a"),
        ("data:;base64,YQ", "text/plain", "a"),
        ("data:x/y;base64;a=b,YQ==", "x/y", "YQ=="),
        ("data:base64,YQ", "text/plain", "YQ"),
        ("DATA:IMAGE/PNG;Name=A.png;BASE64,", "image/png", ""),
        ("data:x/y;a=\"1,2\",3", "x/y", "2\",3"),
        (" da\tta:,a\r\nb é😀 \n", "text/plain", "ab é😀"),
        ("data:,a #b", "text/plain", "a "),
    ];
    for (url, mime_type, body) in cases {
        assert_eq!(land(&json!(url).to_string()), Some((mime_type.into(), body.into())), "{url}");
    }
    let escaped = r#""d\u0061ta:x\/y,\ud83d\ude00\ud83d\"""#;
    assert_eq!(land(escaped), Some(("x/y".into(), "😀\u{fffd}\"".into())));
}

#[test]
fn unsound_urls_leave_nothing() {
    for body in ["YQ=", "Y", "_-8=", "YQ==YQ==", "Y===", "é"] {
        assert_eq!(land(&format!(r#""data:x/y;base64,{body}""#)), None, "{body}");
    }
    assert_eq!(land(r#""data:text/plain""#), None);
    assert_eq!(land(r#""data:a#b,c""#), None);
}

#[test]
fn a_piece_may_end_anywhere() {
    let bytes: Vec<u8> = (0..200_000u32).map(|index| (index * 7 % 251) as u8).collect();
    let percent: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    for shift in 0..4 {
        let padding = " ".repeat(shift);
        let encoded = base64(&bytes).replace('/', "\\/").replace('A', "\\r\\nA");
        assert_eq!(land(&format!(r#""data:;base64,{padding}{encoded}""#)).unwrap().1, bytes);
        assert_eq!(land(&format!(r#""data:,{padding}{percent}""#)).unwrap().1[shift..], bytes);
    }
}
