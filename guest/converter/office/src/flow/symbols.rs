//! The characters that symbol fonts draw.

/// The Symbol font from 0x20 and from 0xa0.
const SYMBOL_LOW: &str = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑";

/// What `code` shows as in `font`; none if that is no symbol font. Files give the code either
/// as a byte or in the private range from U+F000.
pub fn symbol(font: &str, code: u32) -> Option<char> {
    let byte = u8::try_from(code.checked_sub(0xf000).unwrap_or(code)).ok()?;
    match (font, byte) {
        ("Symbol", 0x20..0x7f) => SYMBOL_LOW.chars().nth(usize::from(byte - 0x20)),
        ("Symbol", 0xa0..) => SYMBOL_HIGH.chars().nth(usize::from(byte - 0xa0)),
        ("Wingdings", _) => Some(wingding(byte)),
        ("Wingdings 2", b'O') => Some('✗'),
        ("Wingdings 2", b'P') => Some('✓'),
        ("Wingdings 2", b'R') => Some('☑'),
        ("Wingdings 2", b'Q' | b'S' | b'T') => Some('☒'),
        ("Wingdings 2", 0xa3) => Some('☐'),
        ("Wingdings 2" | "Wingdings 3" | "Webdings", 0x21..) => Some('•'),
        _ => None,
    }
}

fn wingding(byte: u8) -> char {
    match byte {
        b' ' => ' ',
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
