//! The standard encodings, and the widths of fonts that a file may use without describing them.

use super::widths::*;
use pdf_encoding::{MACEXPERT, MACROMAN, STANDARD, SYMBOL, WINANSI, ZDINGBAT};

/// The boxes, ticks, bullets and arrows of the two Wingdings, each after its code as Latin-1.
/// Their other pictures are taken for bullets.
const WINGDINGS: &str =
    "  (☎*✉J☺L☹l●m○n■o□p□q❑r❒s◆t◆u◆v❖w◆x☒\u{9e}·\u{a0}▪¡○¤◉§▪¨☐«★Ø➢ß←à→á↑â↓ç←è➔ï⇦ð⇨û✗ü✓ý☒þ☑";
const WINGDINGS_2: &str = "  O✗P✓Q☒R☑S☒T☒£☐*☐";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Standard,
    WinAnsi,
    MacRoman,
    MacExpert,
    Symbol,
    Dingbats,
    /// A font of pictures, with the meanings of some.
    Pictures(&'static str),
}

impl Encoding {
    pub fn named(name: &[u8]) -> Option<Self> {
        match name {
            b"StandardEncoding" => Some(Self::Standard),
            b"WinAnsiEncoding" | b"PDFDocEncoding" => Some(Self::WinAnsi),
            b"MacRomanEncoding" => Some(Self::MacRoman),
            b"MacExpertEncoding" => Some(Self::MacExpert),
            _ => None,
        }
    }

    /// The encoding of a well-known font of symbols.
    pub fn of_symbol_font(name: &str) -> Option<Self> {
        match name {
            // It has the letters of many scripts.
            _ if name.starts_with("symbola") => None,
            _ if name.starts_with("symbol") || name.starts_with("standardsym") => {
                Some(Self::Symbol)
            }
            _ if name.contains("dingbats") => Some(Self::Dingbats),
            _ if name.starts_with("wingdings2") => Some(Self::Pictures(WINGDINGS_2)),
            _ if name.starts_with("wingdings3") || name.starts_with("webdings") => {
                Some(Self::Pictures("  "))
            }
            _ if name.starts_with("wingdings") => Some(Self::Pictures(WINGDINGS)),
            _ => None,
        }
    }

    pub fn char(self, code: u8) -> Option<char> {
        let table = match self {
            // The standard shows the unused codes as bullets.
            Self::WinAnsi if matches!(code, 0x7f | 0x81 | 0x8d | 0x8f | 0x90 | 0x9d) => {
                return Some('•');
            }
            Self::Pictures(known) => {
                return Some(paired_with(known, code.into()).unwrap_or('•'));
            }
            Self::Standard => &STANDARD,
            Self::WinAnsi => &WINANSI,
            Self::MacRoman => &MACROMAN,
            Self::MacExpert => &MACEXPERT,
            Self::Symbol => &SYMBOL,
            Self::Dingbats => &ZDINGBAT,
        };
        // Where a glyph has two meanings, the tables give the rarer one.
        table.get(code).filter(|c| !c.is_control()).map(|c| match c {
            '\u{a0}' => ' ',
            '\u{ad}' => '-',
            '\u{2215}' => '⁄',
            '\u{2219}' => '·',
            '\u{2c9}' => '¯',
            other => other,
        })
    }
}

/// The width in ems of a glyph in the standard font that is most like the one named.
pub fn width(name: &str, code: u8, text: Option<char>) -> f32 {
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    let by_text = || (32..=255).find(|code| Encoding::WinAnsi.char(*code) == text).unwrap_or(b'n');
    let (widths, code) = match Encoding::of_symbol_font(name) {
        Some(Encoding::Symbol) => (&SYMBOL_WIDTHS, code),
        Some(_) => (&ZAPF_DINGBATS, code),
        None if has(&["courier", "mono"]) => return 0.6,
        None => match (has(&["times", "roman"]), has(&["bold"]), has(&["ital"])) {
            (true, true, true) => (&TIMES_BOLD_ITALIC, by_text()),
            (true, true, false) => (&TIMES_BOLD, by_text()),
            (true, false, true) => (&TIMES_ITALIC, by_text()),
            (true, false, false) => (&TIMES_ROMAN, by_text()),
            (false, true, _) => (&HELVETICA_BOLD, by_text()),
            (false, false, _) => (&HELVETICA, by_text()),
        },
    };
    f32::from(widths[usize::from(code.saturating_sub(32))]) / 1000.
}

/// Looks a character up in a string that lists keys and values in turns.
pub fn paired_with(pairs: &str, key: char) -> Option<char> {
    let keys = pairs.chars().step_by(2);
    let values = pairs.chars().skip(1).step_by(2);
    keys.zip(values).find(|(known, _)| *known == key).map(|(_, value)| value)
}
