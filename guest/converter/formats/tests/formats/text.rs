use crate::{convert, convert_with, utf16};
use encoding_rs::*;
use satchel_io::{Code, Options, flag};

#[test]
fn unicode_is_read_with_or_without_a_mark() {
    let text = "Grüße aus 東京 😀\n";
    let marked = format!("\u{feff}{text}");
    let swapped = |bytes: Vec<u8>| bytes.chunks(2).flat_map(|it| [it[1], it[0]]).collect();
    let utf32 = marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
    let forms: [Vec<u8>; 7] = [
        text.into(),
        marked.clone().into(),
        utf16(text),
        utf16(&marked),
        swapped(utf16(text)),
        swapped(utf16(&marked)),
        utf32,
    ];
    for bytes in forms {
        let converted = convert("a.txt", &bytes);
        assert_eq!(converted.markdown, text, "{bytes:?}");
        assert_eq!(converted.outcome.warnings, []);
    }
}

#[test]
fn older_encodings_are_detected_and_the_guess_is_reported() {
    let samples = [
        (WINDOWS_1252, "café"),
        (WINDOWS_1252, "Müller paid £5 and 3 € – “naïve”, São Paulo"),
        (WINDOWS_1252, "Søren købte blåbær på torvet i Århus"),
        (WINDOWS_1250, "Příliš žluťoučký kůň úpěl ďábelské ódy"),
        (WINDOWS_1250, "Dziękuję, proszę przesłać fakturę do Łodzi"),
        (WINDOWS_1251, "Счёт оплачен в пятницу, спасибо"),
        (WINDOWS_1253, "Το τιμολόγιο πληρώθηκε την Παρασκευή"),
        (WINDOWS_1254, "Faturayı yarın İstanbul'a göndereceğim, teşekkürler"),
        (SHIFT_JIS, "請求書を金曜日に送りました。"),
        (GBK, "发票已经在星期五寄出，请查收。"),
        (BIG5, "發票已經在星期五寄出，請查收。"),
        (EUC_KR, "금요일에 청구서를 보냈습니다."),
    ];
    for (encoding, text) in samples {
        let converted = convert("a.txt", encoding.encode(text).0);
        assert_eq!(converted.markdown.trim_end(), text);
        assert!(converted.warns("was read as"));
    }
}

#[test]
fn an_encoding_that_is_named_is_not_guessed() {
    let read = |label: &str, bytes: &[u8]| {
        convert_with("a.txt", bytes, Options { encoding: Some(label.into()), ..Options::default() })
    };
    let named = read("windows-1250", b"k\xf6vetkez\xf5").unwrap();
    assert_eq!((&*named.markdown, named.outcome.warnings), ("következő\n", vec![]));
    assert_eq!(read("windows-1250", "\u{feff}é".as_bytes()).unwrap().markdown, "é\n");
    assert_eq!(read("klingon", b"a").err().unwrap().code, Code::InvalidArgument);
}

#[test]
fn the_first_accent_may_come_late_or_lie_across_two_reads() {
    let lines = "0123456789abcde\n".repeat(1 << 15);
    let late = [lines.as_bytes(), lines.as_bytes(), b"Gr\xfc\xdfe"].concat();
    assert!(convert("a.txt", late).markdown.ends_with("\nGrüße\n"));
    assert!(convert("a.txt", format!("{}é", &lines[1..])).markdown.ends_with("\né\n"));
}

#[test]
fn a_stray_byte_does_not_garble_utf8() {
    let converted = convert("a.txt", ["Grüße, Käse".as_bytes(), b" \xff end"].concat());
    assert_eq!(converted.markdown, "Grüße, Käse \u{fffd} end\n");
    assert!(converted.warns("no characters"));
}

#[test]
fn plain_text_keeps_its_lines_and_spacing() {
    let text = "a   b\r\n  # c\rd\n\n    if *x:\n\x1b[31mred\x1b[0m\x1a";
    assert_eq!(convert("a.log", text).markdown, "a   b\n  \\# c\nd\n\n    if *x:\nred\n");
}

#[test]
fn markdown_passes_through_and_code_is_fenced() {
    assert_eq!(convert("a.md", "# A\n\n*b*").markdown, "# A\n\n*b*\n");
    assert_eq!(convert("a.py", "'''\n```\n'''").markdown, "````python\n'''\n```\n'''\n````\n");
    assert_eq!(convert("a.yml", "a: 007\n").markdown, "```yaml\na: 007\n```\n");
    let xml = b"<?xml version='1.0' encoding='ISO-8859-2'?><a>\xb3</a>";
    assert!(convert("a.xml", xml).markdown.contains("<a>ł</a>"));
}

#[test]
fn json_keeps_its_values_and_shows_escaped_letters() {
    let json = r#"{"n": 1.10, "id": 12345678901234567890, "s": "\u00fc\ud83d\ude00 \\u00fc \u0022 [\ud800"}"#;
    let converted = convert("a.json", json);
    let readable = json.replace(r"\u00fc\ud83d\ude00", "ü😀");
    assert_eq!(converted.markdown, format!("```json\n{readable}\n```\n"));
    assert!(!converted.outcome.has(flag::TRUNCATED));
}

#[test]
fn an_endless_json_line_is_broken_between_values() {
    let values = vec!["a, ü"; 100_000];
    let json = serde_json::to_string(&values).unwrap().replace('ü', r"\u00fc");
    let markdown = convert("a.json", &json).markdown;
    assert!(markdown.lines().all(|line| line.len() < 2100) && !markdown.contains('\\'));
    let body = markdown.trim_start_matches("```json").trim_end_matches("```\n");
    assert_eq!(serde_json::from_str::<Vec<String>>(body).unwrap(), values);
    assert_eq!(convert("a.jsonl", &json).markdown.lines().count(), 3);
}

#[test]
fn cut_off_json_is_flagged_and_an_empty_file_fails() {
    assert!(convert("a.json", r#"{"a": [{"b": 1}"#).outcome.has(flag::TRUNCATED));
    for commented in ["// it's {\n{}", "/* {\n[ */{}", "{/*/ it's */}"] {
        assert!(!convert("a.jsonc", commented).outcome.has(flag::TRUNCATED), "{commented}");
    }
    for name in ["a.txt", "a.csv", "a.zip", "a.png", "a"] {
        assert_eq!(convert_with(name, b"", Options::default()).err().unwrap().code, Code::Corrupt);
    }
}
