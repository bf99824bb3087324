//! Cut and mutated files end in a result or in an error about the file, never in a panic.

use crate::archives::{MEMBERS, gzip, tar, zip};
use crate::{cards, convert_with, html, images, limited, mail, notebooks, outlook};
use satchel_io::Code;

const MUTANTS: usize = 300;

fn fixtures() -> Vec<(&'static str, Vec<u8>)> {
    let mut fixtures = vec![
        ("a.csv", "sep=;\r\nTitle\na;b\n\"ü\"\"\n\";\\\"\n".into()),
        ("a.json", r#"{"a": ["\u00fc\ud83d\ude00", "ü\\"]} // c"#.into()),
        ("a.txt", crate::utf16("\u{feff}a\r\n\x1b[1m😀\n    b")),
        ("a.html", html::PAGE.into()),
        ("a.ipynb", notebooks::NOTEBOOK.into()),
        ("a.eml", mail::EML.into()),
        ("a.mbox", format!("From a 10:00:00\n{}", mail::EML).repeat(2).into()),
        ("a.msg", mail::msg()),
        ("a.msg", outlook::appointment()),
        ("winmail.dat", outlook::winmail()),
        ("a.vcf", cards::CONTACTS.into()),
        ("a.ics", cards::CALENDAR.into()),
        ("a.zip", zip(MEMBERS)),
        ("a.tar", tar(MEMBERS)),
        ("a.tgz", gzip(&tar(MEMBERS))),
    ];
    fixtures.extend(images::FORMATS.map(|format| ("a.png", images::halves(12, 8, format))));
    fixtures
}

#[test]
fn no_damage_panics() {
    let mut state = 1u64;
    let mut random = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    for (name, fixture) in fixtures() {
        // Containers are mostly padding, so changes go near the bytes that say something.
        let telling: Vec<usize> =
            (0..fixture.len()).filter(|at| !matches!(fixture[*at], 0 | 0xff)).collect();
        for _ in 0..MUTANTS {
            let mut bytes = fixture.clone();
            for _ in 0..random(5) {
                let at = (telling[random(telling.len())] + random(4)) % bytes.len();
                bytes[at] = [0, 0xff, random(256) as u8, fixture[random(fixture.len())]][random(4)];
            }
            bytes.truncate(random(fixture.len() * 4));
            if let Err(error) = convert_with(name, &bytes, limited("maxPixels", 20_000)) {
                assert!(error.is_damage() || error.code == Code::LimitExceeded, "{name}: {error}");
            }
        }
    }
}
