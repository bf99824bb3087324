//! Turns the bytes of a shown string into text and widths.

mod cmap;
mod composite;
mod face;
mod maths;
mod names;
mod program;
mod simple;
pub mod standard;
mod widths;

use crate::cache::Cache;
use crate::file::Document;
use crate::syntax::{Dict, Id, Object};
use cmap::Predefined;
use composite::Composite;
use satchel_layout::{Face, ShortText};
use simple::Simple;
use std::cell::{RefCell, RefMut};
use std::rc::Rc;

/// Decoded text is forgotten when a font holds this much.
const MAX_TEXT_BYTES: usize = 32 << 10;
/// How many codes a font remembers.
const SIMPLE_SLOTS: usize = 256;
const COMPOSITE_SLOTS: usize = 1024;
/// The text of one code is cut to this, so that offsets into a font's text fit 16 bits.
const MAX_CODE_TEXT_BYTES: usize = 512;
/// What it costs to load a font and to decode a code, in units of the work budget.
const LOAD_WORK: usize = 2000;
const DECODE_WORK: usize = 128;

/// One character code, decoded.
pub struct Char<'a> {
    /// Empty if the font does not tell.
    pub text: &'a str,
    pub code: u32,
    /// In ems, along the line.
    pub width: f32,
    /// Whether word spacing applies.
    pub is_space: bool,
}

pub struct Font {
    pub face: Face,
    pub is_vertical: bool,
    /// The height of the em at a font size of 1. Only Type 3 fonts choose their own.
    pub scale: f32,
    /// The length of its codes, if all have the same and keep their meaning.
    pub code_bytes: Option<u8>,
    kind: Kind,
    cache: RefCell<CodeCache>,
}

enum Kind {
    Simple(Simple),
    Composite(Composite),
}

/// The codes decoded so far, each in the slot that its low bits name.
struct CodeCache {
    slots: Vec<Slot>,
    text: String,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    code: u32,
    /// The code's length in bytes, or 0 in an empty slot.
    length: u8,
    width: f32,
    /// Where its text lies in the cache's string.
    start: u16,
    end: u16,
    /// The text once more, if it is short and says something.
    short: ShortText,
}

/// A font's codes that have been decoded before and have a short text.
#[derive(Clone, Copy)]
pub struct CachedCodes<'a>(&'a [Slot]);

impl<'a> CachedCodes<'a> {
    /// What gives the text and the width in ems of a code of `N` bytes.
    #[inline(always)]
    pub fn finder<const N: usize>(self) -> Option<impl Fn(u32) -> Option<(ShortText, f32)> + 'a> {
        let slots = self.0.get(..if N == 1 { SIMPLE_SLOTS } else { COMPOSITE_SLOTS })?;
        Some(move |code: u32| {
            let slot = &slots[code as usize % slots.len()];
            (!slot.short.is_empty() && (N == 1 || slot.code == code))
                .then_some((slot.short, slot.width))
        })
    }
}

/// Decodes the strings of one instruction.
pub struct Decoder<'a> {
    font: &'a Font,
    cache: RefMut<'a, CodeCache>,
}

impl Font {
    fn new(document: &Document, dict: &Dict, predefined: &Rc<Predefined>) -> Self {
        document.spend(LOAD_WORK);
        let descendant = document.items(dict, "DescendantFonts").first().map(Object::dict);
        let (kind, slots) = match &descendant {
            Some(inner) => (
                Kind::Composite(Composite::new(document, dict, inner, predefined)),
                COMPOSITE_SLOTS,
            ),
            None => (Kind::Simple(Simple::new(document, dict)), SIMPLE_SLOTS),
        };
        let (is_vertical, scale, has_even_widths) = match &kind {
            Kind::Simple(font) => (false, font.scale(), font.has_even_widths()),
            Kind::Composite(font) => (font.is_vertical(), 1., false),
        };
        let face = face::face(document, descendant.as_ref().unwrap_or(dict), has_even_widths);
        let cache =
            RefCell::new(CodeCache { slots: vec![Slot::default(); slots], text: String::new() });
        let code_bytes = match &kind {
            Kind::Simple(font) => (!font.is_missing()).then_some(1),
            Kind::Composite(font) => font.has_two_byte_codes().then_some(2),
        };
        Self { face, is_vertical, scale, code_bytes, kind, cache }
    }

    pub fn decoder(&self) -> Decoder<'_> {
        Decoder { font: self, cache: self.cache.borrow_mut() }
    }

    #[cold]
    fn look_up(&self, document: &Document, code: u32, length: u8, cache: &mut CodeCache) -> Slot {
        document.spend(DECODE_WORK);
        let (text, width) = match &self.kind {
            Kind::Simple(font) => {
                (font.text(document, code as u8), font.width(document, code as u8))
            }
            Kind::Composite(font) => (font.text(document, code, length), font.width(code, length)),
        };
        if cache.text.len() > MAX_TEXT_BYTES {
            cache.text.clear();
            cache.slots.fill(Slot::default());
        }
        let start = cache.text.len() as u16;
        let text = text.unwrap_or_default();
        cache.text.push_str(&text[..text.floor_char_boundary(MAX_CODE_TEXT_BYTES)]);
        let short = ShortText::new(&text).filter(|_| !text.contains(char::REPLACEMENT_CHARACTER));
        let (end, short) = (cache.text.len() as u16, short.unwrap_or_default());
        Slot { code, length, width, start, end, short }
    }

    /// About how much memory the font holds.
    pub fn weight(&self) -> usize {
        match &self.kind {
            Kind::Simple(font) => font.weight() + (8 << 10),
            Kind::Composite(font) => font.weight() + (28 << 10),
        }
    }
}

impl Decoder<'_> {
    /// To be called with each string, before its codes are asked for.
    #[inline]
    pub fn begin(&mut self, bytes: &[u8]) {
        if matches!(&self.font.kind, Kind::Simple(font) if font.notice_wrong_guess(bytes)) {
            self.cache.slots.fill(Slot::default());
        }
    }

    #[inline]
    pub fn known(&self) -> CachedCodes<'_> {
        CachedCodes(&self.cache.slots)
    }

    /// Takes the first character off a string.
    pub fn next(&mut self, document: &Document, bytes: &mut &[u8]) -> Option<Char<'_>> {
        let (first, cache) = (*bytes.first()?, &mut *self.cache);
        let (code, length) = match &self.font.kind {
            Kind::Composite(font) => font.next_code(bytes),
            Kind::Simple(_) => (first.into(), 1),
        };
        *bytes = bytes.get(usize::from(length)..).unwrap_or_default();
        let at = code as usize & (cache.slots.len() - 1);
        if (cache.slots[at].code, cache.slots[at].length) != (code, length) {
            cache.slots[at] = self.font.look_up(document, code, length, cache);
        }
        let Slot { width, start, end, .. } = cache.slots[at];
        let text = &cache.text[start.into()..end.into()];
        Some(Char { text, code, width, is_space: (code, length) == (32, 1) })
    }
}

/// The fonts of a document, kept from page to page.
pub struct Fonts {
    by_id: Cache<Id, Rc<Font>>,
    /// Fonts that are no objects of their own, by the address of their entries. The dictionary
    /// is kept so that no other gets that address.
    by_address: Cache<usize, (Rc<Font>, Dict)>,
    predefined: Rc<Predefined>,
}

impl Fonts {
    pub fn new() -> Self {
        let (by_id, by_address) = (Cache::new(8 << 20), Cache::new(2 << 20));
        Self { by_id, by_address, predefined: Predefined::new().into() }
    }

    /// The font for an entry of a page's resources. A lost one is guessed at.
    pub fn get(&self, document: &Document, entry: &Object) -> Rc<Font> {
        let load =
            || Rc::new(Font::new(document, &document.resolve(entry).dict(), &self.predefined));
        if let Some(id) = entry.id() {
            return self.by_id.get(id).unwrap_or_else(|| {
                let font = load();
                self.by_id.insert(id, Rc::clone(&font), font.weight());
                font
            });
        }
        let dict = entry.dict();
        let address = dict.entries().as_ptr().addr();
        self.by_address.get(address).map(|(font, _)| font).unwrap_or_else(|| {
            let font = load();
            self.by_address.insert(address, (Rc::clone(&font), dict), font.weight());
            font
        })
    }
}

/// A font's name without the tag of a subset, in lower case and without spaces.
fn plain_name(document: &Document, font: &Dict) -> String {
    let mut name = document.get(font, "BaseFont");
    if name.is_null() {
        name = document.get(&document.dict(font, "FontDescriptor"), "FontName");
    }
    let name = name.bytes();
    // A subset's tag is six letters and a plus.
    let name = if name.get(6) == Some(&b'+') { &name[7..] } else { name };
    String::from_utf8_lossy(&name[..name.len().min(127)]).replace(' ', "").to_ascii_lowercase()
}
