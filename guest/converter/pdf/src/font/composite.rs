//! Type 0 fonts, whose codes of one to four bytes select CIDs.

use super::cmap::{CMap, Predefined, Standard, standard_text};
use super::names::{readable, text_of_name};
use super::standard::{self, Encoding};
use super::{plain_name, program};
use crate::file::Document;
use crate::syntax::{Dict, Object, utf16_units};
use read_fonts::tables::post::DEFAULT_GLYPH_NAMES;
use std::cell::OnceCell;
use std::io::Read;
use std::rc::Rc;

/// A font has no more CIDs than this.
const MAX_CIDS: usize = 1 << 16;

/// Arial and Times New Roman start with this many glyphs in the standard Macintosh order.
const SHARED_GLYPHS: usize = 172;
const ASCII_GLYPHS: std::ops::RangeInclusive<u32> = 3..=97;
/// In that order glyph 3 is the space, and the rest of ASCII follows.
const GLYPH_TO_ASCII: u32 = 29;
/// The order counts as proven by this many widths that a font of fixed pitch would not have.
const MIN_PROVING_WIDTHS: usize = 5;
const FIXED_PITCH_WIDTH: f32 = 0.6;

pub struct Composite {
    descendant: Dict,
    encoding: CMap,
    /// Whether the codes are UTF-16, as those of the predefined `Uni…` CMaps are.
    is_unicode: bool,
    to_unicode: CMap,
    /// The text of each CID of a well-known character collection.
    collection: OnceCell<Option<Standard>>,
    predefined: Rc<Predefined>,
    /// The character of each CID, as the embedded program has it.
    embedded: OnceCell<Vec<char>>,
    has_usual_order: OnceCell<bool>,
    name: String,
    /// The first CID, the last, and their width in ems; sorted.
    widths: Vec<(u32, u32, f32)>,
    default_width: f32,
}

impl Composite {
    pub fn new(
        document: &Document,
        dict: &Dict,
        descendant: &Dict,
        known: &Rc<Predefined>,
    ) -> Self {
        let named = document.get(dict, "Encoding");
        let encoding = CMap::for_encoding(document, &named, known);
        let to_unicode = CMap::for_text(document, &document.get(dict, "ToUnicode"));
        let name = named.text();
        let is_unicode =
            name.starts_with("Uni") && (name.contains("UCS2") || name.contains("UTF16"));

        let (widths, default_width) = if encoding.is_vertical {
            let default = document.numbers(descendant, "DW2").map_or(-1000., |[_, height]| height);
            (widths(document, &document.get(descendant, "W2"), 3), default)
        } else {
            let default = document.get(descendant, "DW").number().unwrap_or(1000.);
            (widths(document, &document.get(descendant, "W"), 1), default)
        };
        Self {
            descendant: descendant.filtered(|key| !key.starts_with(b"W")),
            embedded: OnceCell::new(),
            has_usual_order: OnceCell::new(),
            name: plain_name(document, descendant),
            default_width: default_width / 1000.,
            encoding,
            is_unicode,
            to_unicode,
            collection: OnceCell::new(),
            predefined: Rc::clone(known),
            widths,
        }
    }

    pub fn is_vertical(&self) -> bool {
        self.encoding.is_vertical
    }

    pub fn weight(&self) -> usize {
        let may_load = if self.to_unicode.has_text() { 0 } else { MAX_CIDS * size_of::<char>() };
        self.encoding.weight() + self.to_unicode.weight() + size_of_val(&self.widths[..]) + may_load
    }

    pub fn has_two_byte_codes(&self) -> bool {
        self.encoding.has_two_byte_codes()
    }

    #[inline]
    pub fn next_code(&self, bytes: &[u8]) -> (u32, u8) {
        self.encoding.next_code(bytes)
    }

    /// Negative in vertical writing, which goes down.
    pub fn width(&self, code: u32, length: u8) -> f32 {
        let cid = self.encoding.cid(code, length).unwrap_or(0);
        let before = &self.widths[..self.widths.partition_point(|(first, ..)| *first <= cid)];
        before.last().filter(|(_, last, _)| cid <= *last).map_or(self.default_width, |it| it.2)
    }

    /// Asks each source in turn, from the most trusted to the least: the `ToUnicode` map, a Unicode
    /// encoding, a known character collection, the embedded program, a map that claims to be the
    /// identity, and last a guess from the order of the glyphs.
    pub fn text(&self, document: &Document, code: u32, length: u8) -> Option<String> {
        let check =
            |text: Option<String>| readable(text?.chars(), Encoding::of_symbol_font(&self.name));
        let as_unicode = || {
            let bytes = code.to_be_bytes();
            String::from_utf16(&utf16_units(&bytes).collect::<Vec<_>>()).ok()
        };
        let cid = || self.encoding.cid(code, length);
        let embedded = || {
            let characters = self.embedded.get_or_init(|| self.embedded_characters(document));
            characters.get(cid()? as usize).map(char::to_string)
        };
        check(self.to_unicode.text(code))
            .or_else(|| check(as_unicode().filter(|_| self.is_unicode)))
            .or_else(|| check(standard_text(self.collection(document)?, cid()?)))
            .or_else(|| check(embedded()))
            .or_else(|| check(as_unicode().filter(|_| self.to_unicode.is_identity())))
            .or_else(|| self.by_usual_order(cid()?))
    }

    fn collection(&self, document: &Document) -> Option<&Standard> {
        let name = || collection_name(document, &self.descendant, &self.encoding);
        self.collection.get_or_init(|| self.predefined.get(document, &name()?)).as_ref()
    }

    /// Many subsets keep the glyph order of the whole font. That is trusted for the space, which
    /// writers forget to map, and for all glyphs where their widths prove it.
    fn by_usual_order(&self, cid: u32) -> Option<String> {
        let usual = |cid: u32| {
            DEFAULT_GLYPH_NAMES[..SHARED_GLYPHS]
                .get(cid as usize)
                .and_then(|name| text_of_name(name.as_bytes()))
        };
        let is_proven = || {
            let known = || {
                self.widths
                    .iter()
                    .take(SHARED_GLYPHS)
                    .filter(|(first, _, width)| ASCII_GLYPHS.contains(first) && *width > 0.)
            };
            let standard =
                |cid: u32| standard::width(&self.name, 0, char::from_u32(cid + GLYPH_TO_ASCII));
            known().filter(|it| (it.2 - FIXED_PITCH_WIDTH).abs() > 0.005).count()
                >= MIN_PROVING_WIDTHS
                && known().all(|it| (it.2 - standard(it.0)).abs() < 0.003)
        };
        let is_space = cid == *ASCII_GLYPHS.start() && self.to_unicode.has_text();
        usual(cid).filter(|_| is_space || *self.has_usual_order.get_or_init(is_proven))
    }

    fn embedded_characters(&self, document: &Document) -> Vec<char> {
        let by_glyph =
            program::characters(document, &document.dict(&self.descendant, "FontDescriptor"));
        let map = document.get(&self.descendant, "CIDToGIDMap");
        let Some(map) = map.stream().filter(|_| !by_glyph.is_empty()) else { return by_glyph };
        let read = || document.drain(Box::new(document.decoded(map)?.take(MAX_CIDS as u64 * 2)));
        let glyphs = document.tolerate(read()).unwrap_or_default();
        let character = |glyph: u16| by_glyph.get(usize::from(glyph)).copied().unwrap_or_default();
        utf16_units(&glyphs).map(character).collect()
    }
}

/// The name of the predefined CMap from this font's CIDs to text.
fn collection_name(document: &Document, descendant: &Dict, encoding: &CMap) -> Option<Vec<u8>> {
    let of_encoding = encoding
        .base
        .as_ref()
        .and_then(|base| base.metadata().character_collection.as_ref()?.family.ucs2_cmap());
    let ordering = document.get(&document.dict(descendant, "CIDSystemInfo"), "Ordering").text();
    let of_font = || Some(format!("Adobe-{ordering}-UCS2").into_bytes());
    of_encoding.map(|name| name.to_bytes().into()).or_else(of_font)
}

/// Reads `W`, with one number to a glyph, or `W2`, with three of which the first counts.
fn widths(document: &Document, array: &Object, stride: usize) -> Vec<(u32, u32, f32)> {
    let mut items = array.array().iter().map(|item| document.resolve(item));
    let mut widths = Vec::new();
    let ems = |item: &Object| document.resolve(item).number().unwrap_or(0.) / 1000.;
    while let (Some(first), Some(second)) =
        (items.next().and_then(|it| it.int::<u32>()), items.next())
        && widths.len() < MAX_CIDS
    {
        let each = (first..u32::MAX).zip(second.array().iter().step_by(stride));
        widths.extend(each.take(MAX_CIDS).map(|(cid, width)| (cid, cid, ems(width))));
        if let Some(last) = second.int() {
            widths.push((first, last, ems(&items.next().unwrap_or_default())));
            items.by_ref().take(stride - 1).for_each(drop);
        }
    }
    document.spend(widths.len() * 4 + array.array().len());
    widths.sort_by_key(|(first, ..)| *first);
    widths
}
