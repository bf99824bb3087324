//! What text a glyph's name or a font's private code stands for.

use super::maths;
use super::standard::Encoding;
use read_fonts::ps::agl;

/// Names in TeX's fonts that the Adobe Glyph List lacks, each followed by its text.
const TEX_NAMES: &str = "prime ′ epsilon1 ε theta1 ϑ pi1 ϖ rho1 ϱ lscript ℓ vector ⃗ bardbl ‖ \
    angbracketleft ⟨ angbracketright ⟩ floorleft ⌊ floorright ⌋ ceilingleft ⌈ ceilingright ⌉ \
    lessmuch ≪ greatermuch ≫ similarequal ≃ negationslash ̸ mapsto ↦ owner ∋ Rfractur ℜ \
    Ifractur ℑ circledot ⊙ circleminus ⊖ circlecopyrt ○ diamondmath ⋄ triangle △ triangleinv ▽ \
    triangleleft ◁ triangleright ▷ turnstileleft ⊢ turnstileright ⊣ latticetop ⊤ unionsq ⊔ \
    intersectionsq ⊓ unionmulti ⊎ subsetsqequal ⊑ supersetsqequal ⊒ follows ≻ followsequal ⪰ \
    precedesequal ⪯ equivasymptotic ≍ coproduct ∐ contintegral ∮ hat ˆ star ⋆ square □ \
    squaresolid ■ check ✓ lessorequalslant ⩽ greaterorequalslant ⩾ lessorsimilar ≲ \
    greaterorsimilar ≳ planckover2pi1 ℏ visiblespace ␣ dotlessj ȷ arrownortheast ↗ \
    arrowsoutheast ↘ arrowhookleft ↪ vextendsingle | vextenddouble ‖ \
    csquotedblright “ nonmarkingreturn \u{a0}";
/// TeX names the larger forms of a sign by these endings.
const TEX_SIZES: [&str; 9] =
    ["bigg", "Bigg", "big", "Big", "display", "text", "widest", "wider", "wide"];

const ARABIC_FORMS: [&str; 4] = ["isolated", "initial", "medial", "final"];

pub fn text_of_name(name: &[u8]) -> Option<String> {
    let name = str::from_utf8(name).ok()?.split('.').next()?;
    let listed = |name: &str| adobe(name).or_else(|| tex(name));
    let sized = || TEX_SIZES.iter().find_map(|size| listed(name.strip_suffix(size)?));
    // Small capitals and old-style figures have only private codes of their own.
    let variant = || ["small", "oldstyle"].iter().find_map(|end| adobe(name.strip_suffix(end)?));
    let plain = || ["serif", "sans"].iter().find_map(|end| adobe(name.strip_suffix(end)?));
    let arabic = || {
        ARABIC_FORMS.iter().find_map(|form| adobe(&format!("{}arabic", name.strip_suffix(form)?)))
    };
    // A second form of a letter, such as `betatwo`.
    let other = || ["one", "two", "alt"].iter().find_map(|end| adobe(name.strip_suffix(end)?));
    let numbered = || maths::numbered(name).map(String::from);
    let known = listed(name).or_else(sized).or_else(variant).or_else(plain).or_else(arabic);
    known.or_else(other).or_else(numbered)
}

fn adobe(name: &str) -> Option<String> {
    // The list allows only upper-case digits here, but fonts have both.
    let upper = name.strip_prefix("uni").filter(|digits| u16::from_str_radix(digits, 16).is_ok());
    let upper = upper.map(|digits| format!("uni{}", digits.to_ascii_uppercase()));
    readable(agl::name_to_chars(upper.as_deref().unwrap_or(name)), None)
}

fn tex(name: &str) -> Option<String> {
    TEX_NAMES.split(' ').skip_while(|word| *word != name).nth(1).map(Into::into)
}

/// Whether a name such as `a65`, `C65` or `G41` only repeats the glyph's code.
pub fn repeats_code(name: &[u8], code: u8) -> bool {
    if is_base_36(name, code) {
        return true;
    }
    let name = str::from_utf8(name).unwrap_or_default();
    let digits = name.trim_start_matches(|c: char| !c.is_ascii_digit());
    let hex = name.get(1..).and_then(|digits| u8::from_str_radix(digits, 16).ok());
    digits.parse() == Ok(code) || hex == Some(code)
}

/// Whether a name is the code as dvips writes it for bitmap fonts: `A0` is 0, and `BT` is 65.
pub fn is_base_36(name: &[u8], code: u8) -> bool {
    let low = char::from_digit(u32::from(code % 36), 36).unwrap_or_default().to_ascii_uppercase();
    name == [b'A' + code / 36, low as u8]
}

/// The text, unless it is empty or holds what means nothing to a reader. Fonts of symbols have
/// their codes in the private use area, from where `symbols` takes them back.
pub fn readable(chars: impl Iterator<Item = char>, symbols: Option<Encoding>) -> Option<String> {
    let meaning = |c: char| match c {
        '\t' | '\n' | '\r' | '\u{a0}' => Some(' '),
        '\u{f020}'..='\u{f0ff}' if symbols.is_some() => symbols?.char(c as u8),
        // Word gives the pictures as the letters that have their codes.
        '!'..='\u{ff}' if matches!(symbols, Some(Encoding::Pictures(_))) => symbols?.char(c as u8),
        'A'..='Z' | 'a'..='z' if matches!(symbols, Some(Encoding::Symbol)) => {
            symbols?.char(c as u8)
        }
        '\u{f0b7}' | '\u{f0a7}' => Some('•'),
        // Adobe's small capitals and old-style figures.
        '\u{f721}'..='\u{f7ff}' => Some(char::from(c as u8)),
        '\u{e000}'..='\u{f8ff}' | '\u{fffd}'..='\u{ffff}' | '\u{f0000}'.. => None,
        _ => Some(c).filter(|c| !c.is_control()),
    };
    chars
        .filter(|c| *c != '\0')
        .map(meaning)
        .collect::<Option<String>>()
        .filter(|it| !it.is_empty())
}
