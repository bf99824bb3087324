//! Publishers' fonts of mathematical signs. They hold their signs at the codes of other characters,
//! and both their glyph names and their `ToUnicode` maps state those other characters.

use super::standard::paired_with;

/// How a family of such fonts is laid out.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// As TeX's symbols, with `=`, `+` and brackets added at the codes of Latin-1 letters.
    TexSymbols,
    /// As TeX's mathematical italic.
    TexItalic,
    /// As Mathematical Pi One, whose signs are at the digits and whose letters are Greek.
    Pi,
}

/// How the fonts' names start.
const FAMILIES: [(&str, Layout); 9] = [
    ("advp4c4e74", Layout::TexSymbols),
    ("advmathsymb", Layout::TexSymbols),
    ("advp4c4e51", Layout::TexItalic),
    ("advps7da6", Layout::Pi),
    ("advp7da6", Layout::Pi),
    ("advps7ded", Layout::Pi),
    ("advot463cc31e", Layout::Pi),
    ("mathematicalpi-one", Layout::Pi),
    ("universal-greekwithmathpi", Layout::Pi),
];
/// Each is a stated character, followed by the one that is shown.
const TEX_SYMBOLS: &str = "¼=þ+ð(Þ)½[!→0′1∞2∈8∀9∃f{g}h⟨i⟩j|k‖p√r∇x§y†z‡";
const TEX_ITALIC: &str = ":.;,=/@∂";
const PI: &str = "1+2−3×4÷5=6±7∓8°9′0″,<.>#≤$≥aαbβgγdδlλmμpπrρsσtτxχDΔ";
/// TeX's codes below 32, which these fonts name `C0`, `C1` and so on.
const LOW_SYMBOLS: &str = "−·×∗÷⋄±∓⊕⊖⊗⊘⊙○°•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻";
const LOW_ITALIC: &str = "ΓΔΘΛΞΠΣΥΦΨΩαβγδϵζηθικλμνξπρστυϕχ";
/// Linotype numbers the glyphs of its Pi fonts: `H11001` is a plus. Each row is a run of them.
const NUMBERED: [(u32, &str); 9] = [
    (9001, "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ"),
    (9251, "αβγδεζηθικλμνξοπρσςτυφχψω"),
    (11001, "+−×÷=±∓"),
    (11009, "∞"),
    (11011, "∼"),
    (11015, "≈"),
    (11021, "<>"),
    (11032, "′″°"),
    (11349, "≤≥"),
];
/// In ems. No comma or full stop of a proportional font is as wide as this.
const MAX_PUNCTUATION_WIDTH: f32 = 0.7;

impl Layout {
    /// Advent's other fonts of symbols give themselves away: they have `¼`, `ð` and `Þ`, but not
    /// the `Á` that Icelandic needs too.
    pub fn of(name: &str, has_glyph: impl Fn(&str) -> bool) -> Option<Self> {
        let known = FAMILIES.iter().find(|(start, _)| name.starts_with(start));
        let is_telling = || ["onequarter", "eth", "Thorn"].into_iter().all(&has_glyph);
        let guessed = || {
            (name.starts_with("adv") && is_telling() && !has_glyph("Aacute"))
                .then_some(Self::TexSymbols)
        };
        known.map(|(_, layout)| *layout).or_else(guessed)
    }

    /// The sign for a glyph that is named by its code in TeX's font.
    pub fn named(self, name: &[u8]) -> Option<char> {
        let code: usize = str::from_utf8(name.strip_prefix(b"C")?).ok()?.parse().ok()?;
        match (self, code) {
            (Self::TexSymbols, 138) => Some(']'),
            (Self::TexSymbols, _) => LOW_SYMBOLS.chars().nth(code),
            (Self::TexItalic, _) => LOW_ITALIC.chars().nth(code),
            (Self::Pi, _) => None,
        }
    }

    /// What is shown where the font states this character.
    pub fn shown(self, stated: char) -> char {
        let (pairs, keeps_meaning) = match self {
            Self::TexSymbols => (TEX_SYMBOLS, stated.is_ascii_uppercase()),
            Self::TexItalic => (TEX_ITALIC, true),
            Self::Pi => (PI, false),
        };
        match paired_with(pairs, stated) {
            Some(shown) => shown,
            None if keeps_meaning || !stated.is_ascii_graphic() => stated,
            None => char::REPLACEMENT_CHARACTER,
        }
    }
}

pub fn numbered(name: &str) -> Option<char> {
    let number: u32 = name.strip_prefix('H')?.parse().ok()?;
    NUMBERED.iter().find_map(|(first, run)| run.chars().nth(number.checked_sub(*first)? as usize))
}

/// Whether a glyph of a proportional font is far too wide for the text that is stated for it.
pub fn is_doubtful(text: &str, width: f32) -> bool {
    matches!(text, "," | "." | ":" | ";") && width > MAX_PUNCTUATION_WIDTH
}
