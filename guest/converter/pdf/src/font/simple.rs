//! Fonts with one byte to a character: Type 1, TrueType and Type 3.

use super::cmap::CMap;
use super::maths;
use super::names::{is_base_36, readable, repeats_code, text_of_name};
use super::plain_name;
use super::program::{self, Builtin};
use super::standard::{self, Encoding};
use crate::file::Document;
use crate::syntax::{Dict, Object};
use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::ops::Range;

const SYMBOLIC_FLAG: u32 = 1 << 2;
/// Where TeX's two text encodings, OT1 and T1, have their ligatures, quotes and dashes.
const TEX_CODES: (&[u8], &str) =
    (b"\x0b\x0c\x0d\x0e\x0f\x10\x11\x15\x16\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬂﬃﬄ“”–—ﬀﬁﬂﬃﬄ");
/// A Type 3 font whose widths suggest an em within this range is taken to be of its stated size.
const TYPE3_USUAL_SCALES: Range<f32> = 0.4..2.4;
/// In ems: how wide the letters of a font of fixed pitch are. Courier's are 0.6.
const FIXED_PITCH_WIDTHS: Range<f32> = 0.51..0.7;
/// In ems. Widths that differ by less are equal.
const SAME_WIDTH: f32 = 0.005;

pub struct Simple {
    name: String,
    descriptor: Dict,
    to_unicode: CMap,
    differences: BTreeMap<u8, Object>,
    base: Option<Encoding>,
    builtin: OnceCell<BTreeMap<u8, Builtin>>,
    /// In ems, by code; empty if the font gives none.
    widths: Vec<f32>,
    is_type3: bool,
    is_true_type: bool,
    /// Whether the font's dictionary is missing or unusable.
    is_missing: bool,
    /// Whether the codes only count glyphs as they came, and so tell nothing of their meaning.
    is_renumbered: Cell<bool>,
    /// Whether the glyph names are only serial numbers, such as `AE`, which must not be read as
    /// letters.
    has_false_names: bool,
    maths: Option<maths::Layout>,
}

impl Simple {
    pub fn new(document: &Document, dict: &Dict) -> Self {
        let descriptor = document.dict(dict, "FontDescriptor");
        let subtype = document.get(dict, "Subtype");
        let encoding = document.get(dict, "Encoding");
        let base = Encoding::named(encoding.bytes())
            .or_else(|| Encoding::named(document.get(&encoding.dict(), "BaseEncoding").bytes()));
        let differences = differences(&document.items(&encoding.dict(), "Differences"));
        let widths = widths(document, dict, &descriptor);
        let has_glyphs = subtype.is("Type3") || program::is_embedded(&descriptor);
        let last = document.get(dict, "LastChar").int().unwrap_or(255);
        let is_renumbered = has_glyphs && looks_renumbered(&widths, last, subtype.is("TrueType"));
        let is_code_like =
            |name: &&Object| matches!(name.bytes(), [b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'9']);
        let false_names = differences.values().filter(is_code_like).count();
        let name = plain_name(document, dict);
        let has_glyph = |wanted: &str| differences.values().any(|name| name.is(wanted));
        Self {
            maths: maths::Layout::of(&name, has_glyph),
            name,
            to_unicode: CMap::for_text(document, &document.get(dict, "ToUnicode")),
            has_false_names: subtype.is("Type3") && false_names * 3 > differences.len(),
            is_type3: subtype.is("Type3"),
            is_true_type: subtype.is("TrueType"),
            is_missing: dict.is_empty() || subtype.is("Type0"),
            is_renumbered: Cell::new(is_renumbered),
            builtin: OnceCell::new(),
            descriptor,
            differences,
            base,
            widths,
        }
    }

    /// A missing font is taken for ASCII, until a string has control codes or mostly high bytes.
    /// Returns true for the first such string, after which what was decoded before is void.
    #[inline]
    pub fn notice_wrong_guess(&self, bytes: &[u8]) -> bool {
        let is_mostly_high =
            || bytes.iter().filter(|byte| !byte.is_ascii()).count() * 2 > bytes.len() + 2;
        self.is_missing
            && (bytes.iter().any(|byte| matches!(byte, 0 | 1 | 4..=8)) || is_mostly_high())
            && !self.is_renumbered.replace(true)
    }

    pub fn is_missing(&self) -> bool {
        self.is_missing
    }

    pub fn weight(&self) -> usize {
        self.to_unicode.weight() + self.differences.len() * 64
    }

    /// A Type 3 font has no em, so its widths stand in if they are far from those of letters.
    pub fn scale(&self) -> f32 {
        let (sum, count) =
            self.used_widths().fold((0., 0.), |(sum, count), it| (sum + it, count + 1.));
        // An average letter is about half an em wide.
        let scale = sum / count * 2.;
        if self.is_type3 && count > 0. && !TYPE3_USUAL_SCALES.contains(&scale) { scale } else { 1. }
    }

    /// Digits are of one width in most fonts, so a narrow letter must be as wide as the rest.
    pub fn has_even_widths(&self) -> bool {
        let width = |code: &u8| self.widths.get(usize::from(*code)).copied().filter(|it| *it > 0.);
        let (narrow, wide) = (b"iltr".iter().find_map(width), b"mwneao".iter().find_map(width));
        let is_like_narrow = |width: f32| narrow.is_some_and(|it| (it - width).abs() < SAME_WIDTH);
        wide.is_some_and(|it| FIXED_PITCH_WIDTHS.contains(&it))
            && self.used_widths().all(is_like_narrow)
    }

    /// The Advent typesetting system gives all its fonts names that tell nothing else.
    fn may_hold_signs(&self) -> bool {
        self.name.starts_with("adv") || self.name.contains("math")
    }

    fn used_widths(&self) -> impl Iterator<Item = f32> {
        self.widths.iter().map(|width| width.abs()).filter(|width| *width > 0.)
    }

    pub fn width(&self, document: &Document, code: u8) -> f32 {
        self.widths.get(usize::from(code)).copied().unwrap_or_else(|| {
            let text = self.text(document, code).and_then(|text| text.chars().next());
            standard::width(&self.name, code, text)
        })
    }

    /// U+FFFD where what the font states cannot be true.
    pub fn text(&self, document: &Document, code: u8) -> Option<String> {
        let name = self.differences.get(&code).map_or(&[][..], Object::bytes);
        if let Some(sign) = self.maths.and_then(|layout| layout.named(name)) {
            return Some(sign.into());
        }
        let stated = self.stated_text(document, code)?;
        let width = self.widths.get(usize::from(code)).copied().unwrap_or(0.);
        // A sign that has been moved to another code has its true name.
        let is_in_place = stated.chars().eq([char::from(code)]);
        Some(match self.maths {
            Some(layout) if is_in_place => layout.shown(char::from(code)).into(),
            None if self.may_hold_signs() && maths::is_doubtful(&stated, width) => {
                char::REPLACEMENT_CHARACTER.into()
            }
            _ => stated,
        })
    }

    /// Asks in turn the `ToUnicode` map, the glyph's name in `Differences`, the font's encoding,
    /// the embedded program, and last the encoding that is most likely.
    fn stated_text(&self, document: &Document, code: u8) -> Option<String> {
        let symbols = Encoding::of_symbol_font(&self.name);
        // A map that was made from false names is false too.
        let is_misled = self.has_false_names
            && self.differences.get(&code).is_some_and(|name| is_base_36(name.bytes(), code));
        let mapped = self.to_unicode.text(code.into()).filter(|_| !is_misled);
        if let Some(text) = mapped.and_then(|text| readable(text.chars(), symbols)) {
            return Some(text);
        }
        if let Some(name) = self.differences.get(&code) {
            return self.named(name.bytes(), code, symbols);
        }
        if matches!(code, b'\t' | b'\n' | b'\r') && self.base.is_some() && !self.is_renumbered.get()
        {
            return Some(" ".into());
        }
        let by_table = |encoding: Encoding| readable(encoding.char(code).into_iter(), None);
        if let Some(encoding) = symbols.filter(|_| !self.is_renumbered.get()).or(self.base) {
            return by_table(encoding).or_else(|| self.builtin(document, code, symbols));
        }
        self.builtin(document, code, symbols).or_else(|| by_table(self.likely_encoding(document)?))
    }

    /// The text for a glyph's name. If the name only repeats the code, the code is read as text.
    fn named(&self, name: &[u8], code: u8, symbols: Option<Encoding>) -> Option<String> {
        let by_code = || {
            let in_tex = TEX_CODES.0.iter().zip(TEX_CODES.1.chars()).find(|(at, _)| **at == code);
            // Where dvips has the ligatures of PostScript's fonts.
            let in_8r = [2, 3].iter().zip("ﬁﬂ".chars()).find(|(at, _)| **at == code);
            let in_tex = in_tex.or(in_8r.filter(|_| is_base_36(name, code)));
            let c = symbols.unwrap_or(Encoding::WinAnsi).char(code).or(in_tex.map(|(_, c)| c));
            let is_meant = repeats_code(name, code) || symbols.is_some();
            readable(c.filter(|_| is_meant && !self.is_renumbered.get()).into_iter(), None)
        };
        text_of_name(name).filter(|_| !self.has_false_names).or_else(by_code)
    }

    fn builtin(&self, document: &Document, code: u8, symbols: Option<Encoding>) -> Option<String> {
        match self
            .builtin
            .get_or_init(|| program::encoding(document, &self.descriptor))
            .get(&code)?
        {
            Builtin::Name(name) => self.named(name, code, symbols),
            Builtin::Char(c) => readable([*c].into_iter(), None),
        }
    }

    /// For a font that says nothing of its encoding.
    fn likely_encoding(&self, document: &Document) -> Option<Encoding> {
        let flags = document.get(&self.descriptor, "Flags").int().unwrap_or(0u32);
        let is_own = flags & SYMBOLIC_FLAG != 0 && program::is_embedded(&self.descriptor);
        let has_other = !self.is_true_type && self.builtin.get().is_some_and(|it| !it.is_empty());
        if has_other || (self.is_renumbered.get() && (is_own || self.is_missing || self.is_type3)) {
            return None;
        }
        Some(if self.is_true_type || self.is_missing {
            Encoding::WinAnsi
        } else {
            Encoding::Standard
        })
    }
}

/// Whether a subsetter has given the glyphs new codes. It hands them out without a gap, from 1 or
/// from 33, and ends before a whole font would.
fn looks_renumbered(widths: &[f32], last: usize, is_true_type: bool) -> bool {
    let is_used = |code: usize| widths.get(code).is_some_and(|width| *width != 0.);
    let from_one = (is_used(0) || is_used(1)) && (1..=last.min(8)).all(is_used);
    let from_33 = is_true_type && !(1..33).any(is_used) && (33..=last.max(33)).all(is_used);
    (from_one || from_33) && last < if is_true_type && from_one { 255 } else { 126 }
}

fn differences(items: &[Object]) -> BTreeMap<u8, Object> {
    let (mut names, mut code) = (BTreeMap::new(), 0u32);
    for item in items {
        if let (Object::Name(_), Ok(code)) = (item, code.try_into()) {
            names.insert(code, item.clone());
        }
        code = item.int().unwrap_or(code.saturating_add(1));
    }
    names.retain(|_, name| !name.is(".notdef"));
    names
}

fn widths(document: &Document, font: &Dict, descriptor: &Dict) -> Vec<f32> {
    let given = document.get(font, "Widths");
    let unit = document.numbers::<1>(font, "FontMatrix").map_or(0.001, |[scale]| scale);
    let missing = document.get(descriptor, "MissingWidth").number().unwrap_or(0.);
    let first = document.get(font, "FirstChar").int().unwrap_or(0usize);
    let width = |code: usize| {
        let item = code.checked_sub(first).and_then(|at| given.array().get(at));
        item.and_then(|item| document.resolve(item).number())
    };
    if !(0..256).filter_map(width).any(|width| width != 0.) {
        return Vec::new();
    }
    (0..256).map(|code| width(code).unwrap_or(missing) * unit).collect()
}
