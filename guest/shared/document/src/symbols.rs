//! The characters that symbol fonts draw.

/// The Symbol font from 0x20 and from 0xa0.
const SYMBOL_LOW: &str = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑";

/// A font that draws signs in place of letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolFont {
    Symbol,
    Wingdings,
    Wingdings2,
    Wingdings3,
    Webdings,
}

impl SymbolFont {
    /// None for a font of letters.
    pub fn named(name: &str) -> Option<Self> {
        let known = [
            ("Symbol", Self::Symbol),
            ("Symbol MT", Self::Symbol),
            ("Wingdings", Self::Wingdings),
            ("Wingdings 2", Self::Wingdings2),
            ("Wingdings 3", Self::Wingdings3),
            ("Webdings", Self::Webdings),
            // Its ticks, crosses and triangles are in the same places.
            ("Marlett", Self::Webdings),
        ];
        let name = name.trim().trim_matches(['\'', '"']);
        known.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, font)| font)
    }

    pub fn draw_all(self, text: &str) -> String {
        text.chars().map(|character| self.draw(character)).collect()
    }

    /// What a character shows as. Files give it as a byte, or in the private range from U+F000.
    pub fn draw(self, character: char) -> char {
        let code = u32::from(character);
        let Ok(byte @ 0x20..) = u8::try_from(code.checked_sub(0xf000).unwrap_or(code)) else {
            return character;
        };
        let listed = |list: &str, first: u8| list.chars().nth(usize::from(byte - first));
        match (self, byte) {
            (_, b' ') => ' ',
            (Self::Symbol, ..0xa0) => listed(SYMBOL_LOW, 0x20).unwrap_or(character),
            // A space that does not break is far more often meant than the euro.
            (_, 0xa0) if code == 0xa0 => character,
            (Self::Symbol, _) => listed(SYMBOL_HIGH, 0xa0).unwrap_or(character),
            (Self::Wingdings, _) => wingding(byte),
            (Self::Wingdings2, b'O') | (Self::Webdings, b'r') => '✗',
            (Self::Wingdings2, b'P') | (Self::Webdings, b'a') => '✓',
            (Self::Wingdings2, b'R') => '☑',
            (Self::Wingdings2, b'Q' | b'S' | b'T') => '☒',
            (Self::Wingdings2, 0xa3) => '☐',
            (Self::Wingdings3, b'p' | b'r') | (Self::Webdings, b'5') => '▲',
            (Self::Wingdings3, b'q' | b's') | (Self::Webdings, b'6') => '▼',
            (Self::Wingdings3, b'!' | 0xc5) => '←',
            (Self::Wingdings3, b'"' | 0xc6) => '→',
            (Self::Wingdings3, b'#' | 0xc7) => '↑',
            (Self::Wingdings3, b'$' | 0xc8) => '↓',
            _ => '•',
        }
    }
}

/// The two fonts of a run on a slide, where they are of symbols.
#[derive(Clone, Copy, Default)]
pub struct SymbolFonts {
    pub for_letters: Option<SymbolFont>,
    pub for_private_range: Option<SymbolFont>,
}

impl SymbolFonts {
    pub fn draw(self, character: char) -> char {
        let font = self.for_private_range.filter(|_| character >= '\u{f000}').or(self.for_letters);
        font.map_or(character, |font| font.draw(character))
    }
}

fn wingding(byte: u8) -> char {
    match byte {
        b'(' => '☎',
        b'*' => '✉',
        b'J' => '☺',
        b'L' => '☹',
        b'o'..=b'r' | 0xa8 => '☐',
        b'x' | 0xfd => '☒',
        0xdf | 0xe7 => '←',
        0xe0 | 0xe8 => '→',
        0xe1 | 0xe9 => '↑',
        0xe2 | 0xea => '↓',
        0xfb => '✗',
        0xfc => '✓',
        0xfe => '☑',
        _ => '•',
    }
}

/// How every format shows a check box or an option button.
pub fn check_box(is_checked: bool) -> &'static str {
    if is_checked { "☒" } else { "☐" }
}
