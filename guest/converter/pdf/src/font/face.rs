//! Whether a font is bold, italic or of fixed pitch. Names tell more truly than descriptors do.

use super::plain_name;
use crate::file::Document;
use crate::syntax::Dict;
use satchel_layout::Face;

const ITALIC_FLAG: u32 = 1 << 6;
const FORCE_BOLD_FLAG: u32 = 1 << 18;

const BOLD_WORDS: &str = "bold black heavy demi -medi -bd -blk -sb -semi";
const ITALIC_WORDS: &str = "ital oblique slant kursiv -it boldit";
const MONO_WORDS: &str = "mono courier consol typewriter menlo monaco nimbusmon code fixed";
/// How the names of TeX's fonts start.
const TEX_BOLD: &str = "cmb cmssbx sfbx sfbi sfsx sfrb ecbx ecsx linlibertinetb linbiolinumtb";
const TEX_ITALIC: &str = "cmti cmsl cmbxti cmssi sfti sfsl sfbi ecti linlibertineti";
const TEX_SMALL_CAPITALS: &str = "cmcsc sfcc eccc";
const TEX_MONO: &str = "cmtt cmsltt cmitt sftt ectt txtt t1xtt";
/// Semibold, on the scale on which regular is 400.
const BOLD_WEIGHT: f32 = 600.;
/// In degrees.
const MIN_ITALIC_ANGLE: f32 = 5.;

pub fn face(document: &Document, font: &Dict, has_even_widths: bool) -> Face {
    let name = plain_name(document, font).replace("monotype", "").replace("unicode", "");
    let has = |words: &str| words.split(' ').any(|word| name.contains(word));
    let starts = |words: &str| words.split(' ').any(|word| name.starts_with(word));
    let descriptor = document.dict(font, "FontDescriptor");
    let number = |key| document.get(&descriptor, key).number().unwrap_or(0.);
    let flags = document.get(&descriptor, "Flags").int().unwrap_or(0u32);
    let is_light = has("regular light -medium") || starts("cmbr cmbsy");
    let is_heavy = number("FontWeight") >= BOLD_WEIGHT || flags & FORCE_BOLD_FLAG != 0;
    let is_slanted = flags & ITALIC_FLAG != 0 || number("ItalicAngle").abs() > MIN_ITALIC_ANGLE;
    // The Advent typesetting system ends its names in `.B`, `.I` or `.BI`, and then perhaps `+20`.
    let ending = name.split('+').next().and_then(|name| name.rsplit_once('.')).map(|it| it.1);
    let is_slanted = is_slanted || matches!(ending, Some("i" | "bi"));
    let is_heavy = is_heavy || matches!(ending, Some("b" | "bi"));
    Face {
        bold: has("bold") || (!is_light && (has(BOLD_WORDS) || starts(TEX_BOLD) || is_heavy)),
        italic: has(ITALIC_WORDS) || starts(TEX_ITALIC) || (is_slanted && !starts("cmsy")),
        mono: has(MONO_WORDS) || starts(TEX_MONO) || has_even_widths,
        small_capitals: has("smallcap romancaps") || starts(TEX_SMALL_CAPITALS),
    }
}
