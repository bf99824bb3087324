//! Cut and changed files give a result or a typed error, and never a panic.

use crate::build::*;
use crate::{annotations, content, encryption, fonts, images};
use satchel_io::{Code, Result};

/// Values at the edges of what numbers and structure can be.
const SPLICES: [&str; 12] = [
    "0",
    "-1",
    "65536",
    "4294967295",
    "999999999999999999999",
    ".00001",
    "[",
    "<<",
    "(",
    " 1 0 R",
    " 3 0 R",
    "/",
];

fn fixtures() -> Vec<Vec<u8>> {
    let program = |key: &str| format!("/Subtype/TrueType/FontDescriptor<</{key} 7 0 R>>");
    let mapped = fonts::composite("7 0 R", "") + "/ToUnicode 7 0 R";
    let drawn =
        "q 0 9 -9 0 9 0 cm BI /W 2/H 1/BPC 8 ID ab EI Q 9 9 99 99 re B 0 600 -600 0 600 0 cm /I Do";
    let mut pdfs = vec![
        Pdf::with_texts(&["One", "Two"]),
        fonts::page(&program("FontFile2"), &fonts::true_type(), "<0102>"),
        fonts::page(&program("FontFile3"), &fonts::compact(), "<0102>"),
        fonts::page(&mapped, fonts::TO_UNICODE, "<00010004>"),
        annotations::annotated("/Subtype/Widget/FT/Sig/AP<</N 3 0 R>>"),
        content::patterned("/Matrix[1 0 0 1 9 9]", "/X Do"),
    ];
    pdfs.extend(
        images::encodings().iter().map(|(entries, bytes)| images::page(entries, bytes, drawn)),
    );
    let packed = [pdfs[0].packed(), pdfs[3].packed()];
    pdfs.iter().map(Pdf::bytes).chain(packed).chain(encryption::files().take(4)).collect()
}

fn is_answer<T>(result: Result<T>) -> bool {
    result.err().is_none_or(|error| {
        error.is_damage() || matches!(error.code, Code::Encrypted | Code::LimitExceeded)
    })
}

/// `PDF_MUTATIONS` sets how many changed copies are made of each fixture.
#[test]
fn cut_and_changed_files_never_panic() {
    let rounds = std::env::var("PDF_MUTATIONS").map_or(60, |rounds| rounds.parse().unwrap());
    let given = options(&[
        ("password", "üser"),
        ("limits.maxImageMemory", "200000"),
        ("limits.maxWork", "3000000"),
    ]);
    let mut state = 0x5eed_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    for (fixture, round) in
        fixtures().iter().flat_map(|it| (0..rounds).map(move |round| (it, round)))
    {
        let mut file = fixture.clone();
        for _ in 0..=round % 4 {
            let at = below(file.len());
            let number =
                file[at..].iter().position(u8::is_ascii_digit).map_or(at, |step| at + step);
            match below(8) {
                0 => file.truncate(at + 1),
                1..4 => drop(file.splice(number..=number, SPLICES[below(SPLICES.len())].bytes())),
                _ => file[at] = below(256) as u8,
            }
        }
        let shown = String::from_utf8_lossy(&file);
        assert!(is_answer(convert(&file, given.clone())), "{shown}");
        assert!(is_answer(inspect(&file, given.clone())), "{shown}");
        assert!(is_answer(cut(&file, given.clone())), "{shown}");
    }
}
