//! Cuts and changes each sample, inside its parts and in the container around them.

use crate::file::{Converted, File, convert};
use crate::{
    changes, charts, doc, docx, embedded, epub, hidden, iwork, locked, odf, older, ppt, pptx, rtf,
    sheets, signs, vsdx, xls, xlsb, xlsx,
};
use satchel_io::{Code, Result, flag};

const ROUNDS: usize = 200;
const OPTIONS: &[(&str, &str)] = &[("limits.maxWork", "1000000")];

fn samples() -> Vec<File> {
    let mut all = vec![
        docx::sample(),
        xlsx::sample(),
        xlsb::sample(),
        pptx::sample(),
        xls::sample(),
        doc::sample(),
        ppt::sample(),
        rtf::sample(),
        epub::sample(),
        odf::text_sample(),
        odf::sheet_sample(),
        odf::slides_sample(),
        charts::open_sample(),
        sheets::rich_values(),
        iwork::document(),
        iwork::show(),
        vsdx::sample(),
        locked::workbook(),
        older::sheet(0),
        older::sheet(4),
    ];
    all.extend(changes::samples().into_iter().chain(hidden::documents()).chain(hidden::slides()));
    all.extend(embedded::samples().into_iter().chain(signs::forms()));
    all.extend(sheets::samples().into_iter().chain(sheets::check_boxes()));
    all
}

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    fn damage(&mut self, bytes: &mut Vec<u8>) {
        for _ in 0..=self.below(4) {
            let at = self.below(bytes.len());
            let digit = (at..bytes.len()).find(|at| bytes[*at].is_ascii_digit()).unwrap_or(at);
            match self.below(6) {
                0 => bytes.truncate(at + 1),
                1 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0xff),
                2 => drop(bytes.splice(digit..=digit, *b"4294967295")),
                3 => bytes[at] = bytes[self.below(bytes.len())],
                _ => bytes[at] = self.below(256) as u8,
            }
        }
    }
}

#[track_caller]
fn assert_explained(result: Result<Converted>) {
    use Code::{Corrupt, Encrypted, LimitExceeded, TooLarge, Unsupported};
    if let Err(error) = result {
        assert!([Corrupt, Encrypted, LimitExceeded, TooLarge, Unsupported].contains(&error.code));
    }
}

#[test]
fn damaged_parts_give_text_or_a_typed_error() {
    let mut random = Random(1);
    for sample in samples() {
        for _ in 0..ROUNDS {
            let mut file = sample.clone();
            let part = random.below(file.parts.len());
            random.damage(&mut file.parts[part].1);
            assert_explained(file.convert(OPTIONS));
        }
    }
}

#[test]
fn damaged_containers_give_text_or_a_typed_error() {
    let mut random = Random(2);
    for sample in samples() {
        let whole = sample.bytes();
        for _ in 0..ROUNDS {
            let mut bytes = whole.clone();
            random.damage(&mut bytes);
            assert_explained(convert(&bytes, sample.mime_type, OPTIONS));
        }
    }
}

#[test]
fn a_cut_off_file_never_passes_as_whole() {
    for sample in samples() {
        let (bytes, whole) = (sample.bytes(), sample.convert(&[]).unwrap());
        for tenth in 0..10 {
            if let Ok(cut) = convert(&bytes[..bytes.len() * tenth / 10], sample.mime_type, OPTIONS)
            {
                let is_reported = cut.outcome.has(flag::TRUNCATED)
                    || cut.outcome.warnings.iter().any(|it| !whole.outcome.warnings.contains(it));
                assert!(
                    is_reported || cut.markdown == whole.markdown,
                    "{} at {tenth}",
                    sample.mime_type
                );
            }
        }
    }
}
