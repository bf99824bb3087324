//! What Outlook writes beside mails: `winmail.dat`, appointments and contacts.

use crate::mail::outlook;
use crate::{convert, utf16};
use satchel_io::flag;

fn u32s(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().copied().flat_map(u32::to_le_bytes).collect()
}

pub fn winmail() -> Vec<u8> {
    let attribute = |level: u8, name: u32, data: &[u8]| {
        [&[level][..], &u32s(&[name, data.len() as u32]), data, &[0; 2]].concat()
    };
    let property =
        |tag: u32, value: &[u8]| [&u32s(&[1, tag, 1, value.len() as u32]), value].concat();
    [
        b"\x78\x9f\x3e\x22\0\0".to_vec(),
        attribute(1, 0x9007, &u32s(&[1251, 0])),
        attribute(1, 0x8004, b"\xcf\xeb\xe0\xed\0"),
        attribute(1, 0x9003, &property(0x1013_0102, b"<b>See it</b>   ")),
        attribute(2, 0x9002, &[0; 14]),
        attribute(2, 0x8010, b"THEPLA~1.TXT\0"),
        attribute(2, 0x800f, b"hello"),
        attribute(2, 0x9005, &property(0x3707_001f, &utf16("The plan.txt"))),
    ]
    .concat()
}

pub fn appointment() -> Vec<u8> {
    let start = [&[0; 32][..], &u32s(&[0x8001_0040, 0]), &132_277_032_000_000_000u64.to_le_bytes()];
    outlook(&[
        ("__properties_version1.0", start.concat()),
        ("$001A001F", utf16("IPM.Appointment")),
        ("$0037001F", utf16("Review")),
        ("$8000001F", utf16("Room 4")),
        ("__nameid_version1.0/$00020102", u32s(&[0x6_2002, 0, 0, 0])),
        ("__nameid_version1.0/$00030102", u32s(&[0x8208, 6, 0x820d, 0x1_0006])),
    ])
}

#[test]
fn winmail_gives_its_body_and_its_files_under_their_long_names() {
    let converted = convert("winmail.dat", winmail());
    assert_eq!(
        converted.markdown,
        "# План\n\n**See it**\n\n## Attachments\n\n- The plan.txt (5B)\n"
    );
    assert_eq!(converted.folder.text("members/The plan.txt").unwrap(), "hello");
    let cut = convert("winmail.dat", &winmail()[..winmail().len() - 10]);
    assert!(cut.markdown.contains("THEPLA") && cut.outcome.has(flag::TRUNCATED));
}

#[test]
fn appointments_and_contacts_show_their_fields() {
    let expected =
        "# Review\n\n**Start:** Tue, 3 Mar 2020 10:00:00 +0000  \n**Location:** Room 4\n";
    assert_eq!(convert("a.msg", appointment()).markdown, expected);
    let contact = outlook(&[
        ("__properties_version1.0", vec![0; 32]),
        ("$001A001F", utf16("IPM.Contact")),
        ("$0037001F", utf16("Port Office")),
        ("$3A1C001F", utf16("+47 555")),
    ]);
    assert_eq!(convert("a.msg", contact).markdown, "# Port Office\n\n**Phone (cell):** +47 555\n");
}
