//! RC4 through CryptoAPI, which no free program writes. `tests/js/formats.test.js` and
//! `tests/scores/passwords.py` have the other ciphers, in the files of other programs.

use crate::file::{Container, File, art, u16s, u32s, utf16};
use crate::{doc, ppt, xls};
use satchel_codecs::cipher::Rc4;
use satchel_io::{Code, flag};
use sha1::{Digest, Sha1};

const SALT: [u8; 16] = [7; 16];
const PASSWORD: &str = "Schlüssel";

fn encrypt(password: &str, block: u32, mut bytes: Vec<u8>) -> Vec<u8> {
    let secret = Sha1::digest([&SALT[..], &utf16(password)].concat());
    Rc4::new(&Sha1::digest([&secret[..], &block.to_le_bytes()].concat())[..16]).apply(&mut bytes);
    bytes
}

fn header(password: &str) -> Vec<u8> {
    let verifier = encrypt(password, 0, [&[9; 16], &Sha1::digest([9; 16])[..]].concat());
    let fields = [u16s(&[4, 2]), u32s(&[4, 32, 4, 0, 0x6801, 0x8004, 128, 1, 0, 0, 16])].concat();
    [&fields[..], &SALT, &verifier[..16], &u32s(&[20]), &verifier[16..]].concat()
}

/// With the password that Excel tries by itself.
pub fn workbook() -> File {
    let lock = xls::record(0x2f, &[u16s(&[1]), header("VelvetSweatshop")]);
    let cell = xls::record(0x204, &[u16s(&[0, 0, 0]), xls::string("Ships rose.")]);
    let file = xls::workbook(0x600, b"\x01\0A", &[lock], &[cell]);
    let plain = &file.parts[0].1;
    let (mut stream, mut at) = (encrypt("VelvetSweatshop", 0, plain.clone()), 0);
    while at < plain.len() {
        let [kind, length] =
            [at, at + 2].map(|at| usize::from(u16::from_le_bytes([plain[at], plain[at + 1]])));
        let clear = at..at
            + 4
            + match kind {
                0x809 | 0x2f => length,
                0x85 => 4,
                _ => 0,
            };
        stream[clear.clone()].copy_from_slice(&plain[clear]);
        at += 4 + length;
    }
    file.with("Workbook", stream)
}

fn presentation() -> File {
    let entry = art(1011, 0, &[u32s(&[2, 0, 0, 256])]);
    let document = art(1000, 0, &[art(4080, 0, &[entry])]);
    let slide = art(1006, 0, &[ppt::drawing(&[ppt::text_box(0, 0, ppt::text(0, "Ships rose."))])]);
    let records = [
        encrypt(PASSWORD, 1, document),
        encrypt(PASSWORD, 2, slide),
        art(12052, 0, &[header(PASSWORD)]),
    ];
    let [first, second, third] = records.each_ref().map(|it| it.len() as u32);
    let directory = art(6002, 0, &[u32s(&[3 << 20 | 1, 0, first, first + second])]);
    let edit = art(4085, 0, &[u32s(&[0, 0, 0, first + second + third, 1, 0, 0, 3])]);
    let stream = [records.concat(), directory].concat();
    File::new(media::PPT, Container::Ole)
        .with("Current User", art(4086, 0, &[u32s(&[20, 0xf3d1_c4df, stream.len() as u32])]))
        .with("PowerPoint Document", [stream, edit].concat())
}

#[test]
fn a_workbook_that_excel_opens_without_asking_needs_no_password() {
    assert_eq!(workbook().markdown(), "## A\n\nShips rose.\n");
    workbook().check(&[("password", "another")], &["## A", "Ships rose."], &[]);
}

#[test]
fn a_presentation_opens_only_with_its_password() {
    presentation().check(&[("password", PASSWORD)], &["<!-- slide 1 -->", "## Ships rose."], &[]);
    for (options, words) in
        [(&[][..], "needs a password"), (&[("password", "wrong")], "does not open")]
    {
        let error = presentation().convert(options).err().unwrap();
        assert!(error.code == Code::Encrypted && error.message.contains(words), "{error}");
    }
}

#[test]
fn a_lock_that_no_password_opens_is_named() {
    let files = [
        (doc::sample().with("WordDocument", u16s(&[0xa5ec, 0xc1, 0, 0, 0, 0x8100])), "scrambling"),
        (xls::workbook(0x600, b"\x01\0A", &[xls::record(0x2f, &[u16s(&[0])])], &[]), "scrambling"),
        (File::new(media::OLE, Container::Ole).with("EncryptedPackage", "x"), "rights management"),
    ];
    for (file, words) in files {
        let error = file.convert(&[]).err().unwrap();
        assert!(error.code == Code::Unsupported && error.message.contains(words), "{error}");
    }
    let other = File::new(media::OLE, Container::Ole).with("Other", "x");
    assert!(other.convert(&[]).unwrap().outcome.has(flag::ASSET_ONLY));
}
