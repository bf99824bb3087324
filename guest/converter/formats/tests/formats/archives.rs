use crate::{convert, convert_with};
use encoding_rs::{GBK, IBM866, SHIFT_JIS};
use flate2::{Compression, write::GzEncoder};
use satchel_io::{Code, Options, flag, role};
use std::io::{Cursor, Write};
use zip::unstable::write::FileOptionsExt;
use zip::write::SimpleFileOptions;

pub fn zip_with(members: &[(&str, &[u8], SimpleFileOptions)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes, options) in members {
        archive.start_file(*name, *options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let options = SimpleFileOptions::default();
    zip_with(&members.iter().map(|(name, bytes)| (*name, *bytes, options)).collect::<Vec<_>>())
}

pub fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub const MEMBERS: &[(&str, &[u8])] = &[
    ("docs/a.txt", b"one"),
    ("docs/A.TXT", b"two"),
    ("__MACOSX/docs/._a.txt", b"fork"),
    (".DS_Store", b"litter"),
    ("content.md", b"three"),
    ("empty.py", b""),
];

#[test]
fn members_are_unpacked_under_safe_names_and_listed() {
    let archives =
        [("a.zip", zip(MEMBERS)), ("a.tar", tar(MEMBERS)), ("a.tgz", gzip(&tar(MEMBERS)))];
    for (name, bytes) in archives {
        let converted = convert(name, bytes);
        let list = "- docs/a.txt (3B)\n- docs/A.TXT (3B)\n- content.md (5B)\n- empty.py (empty)\n";
        assert_eq!(converted.markdown, list);
        assert_eq!(converted.folder.text("members/docs/A-2.TXT").unwrap(), "two");
        assert_eq!((converted.outcome.insertions.len(), converted.outcome.flags.len()), (3, 0));
    }
}

#[test]
fn unsafe_and_encrypted_members_are_reported_and_the_rest_unpacked() {
    let plain = SimpleFileOptions::default();
    let locked = plain.with_deprecated_encryption(b"secret").unwrap();
    let bytes = zip_with(&[
        ("../up", b"1", plain),
        ("locked", b"2", locked),
        ("/root", b"3", plain.large_file(true)),
    ]);
    let converted = convert("a.zip", &bytes);
    assert_eq!(converted.paths(role::MEMBER), ["members/root"]);
    assert!(converted.warns("leaves the archive") && converted.warns("needs a password"));

    let options = Options { password: Some("secret".into()), ..Options::default() };
    let unlocked = convert_with("a.zip", &bytes, options).unwrap();
    assert_eq!(unlocked.folder.text("members/locked").unwrap(), "2");
}

#[test]
fn a_link_in_a_tar_file_is_not_followed() {
    let mut archive = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(tar::EntryType::Symlink);
    header.set_size(0);
    archive.append_link(&mut header, "link", "../outside").unwrap();
    let converted = convert("a.tar", archive.into_inner().unwrap());
    assert!(converted.warns("is a link") && converted.paths(role::MEMBER).is_empty());
}

#[test]
fn names_in_the_code_pages_of_windows_are_read() {
    let names = [
        ("Übersicht März.txt", b"\x9abersicht M\x84rz.txt".into()),
        ("Größe.txt", b"Gr\x94\xe1e.txt".into()),
        ("年度财务报告.txt", GBK.encode("年度财务报告.txt").0),
        ("会議の資料.txt", SHIFT_JIS.encode("会議の資料.txt").0),
        ("Годовой отчет.txt", IBM866.encode("Годовой отчет.txt").0),
    ];
    let archive = |raw: &[u8]| {
        let stand_in = "#".repeat(raw.len());
        let mut bytes = zip(&[(&stand_in, b"x")]);
        while let Some(at) = memchr::memmem::find(&bytes, stand_in.as_bytes()) {
            bytes[at..at + raw.len()].copy_from_slice(raw);
        }
        bytes
    };
    for (name, raw) in names {
        assert_eq!(convert("a.zip", archive(&raw)).markdown, format!("- {name} (1B)\n"));
    }
    // Two characters are too few to tell.
    let options = satchel_io::Options { encoding: Some("shift_jis".into()), ..Default::default() };
    let named = crate::convert_with("a.zip", &archive(&SHIFT_JIS.encode("資料.txt").0), options);
    assert_eq!(named.unwrap().markdown, "- 資料.txt (1B)\n");
}

#[test]
fn a_cut_off_archive_keeps_its_whole_members() {
    let noise: Vec<u8> =
        (0..4000u32).flat_map(|n| n.wrapping_mul(2_654_435_761).to_le_bytes()).collect();
    let members: &[(&str, &[u8])] = &[("a", b"one"), ("b", &noise)];
    for bytes in [zip(members), tar(members), gzip(&tar(members))] {
        let converted = convert("archive", &bytes[..bytes.len() / 2]);
        assert_eq!(converted.paths(role::MEMBER), ["members/a"]);
        assert!(converted.outcome.has(flag::TRUNCATED));
    }
    let error = convert_with("a.zip", b"PK\x03\x04\0\0", Options::default()).err().unwrap();
    assert_eq!(error.code, Code::Corrupt);
}

fn streamed_zip(members: &[(&str, &[u8])], options: SimpleFileOptions) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new_stream(Vec::new());
    for (name, bytes) in members {
        archive.start_file(*name, options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_cut_off_zip_file_with_data_descriptors_keeps_its_whole_members() {
    let deflated = SimpleFileOptions::default();
    let stored = deflated.compression_method(zip::CompressionMethod::Stored);
    for options in [deflated, stored, stored.large_file(true)] {
        let (inner, long) = (streamed_zip(MEMBERS, options), [b'a'; 4094]);
        let members: &[(&str, &[u8])] =
            &[("long", &long), ("empty", b""), ("inner.zip", &inner), ("last", &inner)];
        let bytes = streamed_zip(members, options);
        let cut = memchr::memmem::find(&bytes, b"last").unwrap() + 60;
        let converted = convert("a.zip", &bytes[..cut]);
        assert_eq!(converted.paths(role::MEMBER).len(), 3);
        assert_eq!(converted.folder.bytes("members/long").unwrap(), long);
        assert_eq!(converted.folder.bytes("members/inner.zip").unwrap(), inner);
        assert!(converted.warns("last: It is cut off") && converted.outcome.has(flag::TRUNCATED));
    }
}

#[test]
fn a_cut_off_zip_file_is_not_taken_for_the_document_that_it_stores() {
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let document = zip(&[("[Content_Types].xml", b"<a/>"), ("word/document.xml", b"<a/>")]);
    let bytes = zip_with(&[("a.docx", &document, stored), ("b", &[0; 999], stored)]);
    let converted = convert("a.zip", &bytes[..bytes.len() - 500]);
    assert_eq!(converted.paths(role::MEMBER), ["members/a.docx"]);
    assert!(converted.outcome.has(flag::TRUNCATED));
}

#[test]
fn gzip_streams_join_and_padding_is_ignored() {
    let converted = convert("log.txt.gz", [gzip(b"one "), gzip(b"two"), vec![0; 9]].concat());
    assert_eq!(converted.folder.text("members/log.txt").unwrap(), "one two");
}
