//! What an embedded font program says about its glyphs. Read only when the PDF itself is silent.

use super::names::{readable, text_of_name};
use super::standard::Encoding;
use crate::file::Document;
use crate::syntax::{Dict, Lexer, Token};
use read_fonts::ps::cff::CffFontRef;
use read_fonts::tables::cmap::{CmapIterLimits, CmapSubtable, EncodingRecord, PlatformId};
use read_fonts::types::{GlyphId, GlyphId16, Tag};
use read_fonts::{FontRef, TableProvider};
use std::collections::BTreeMap;
use std::io::Read;

/// A Type 1 font's encoding stands in the clear text at its start.
const TYPE1_HEAD_BYTES: u64 = 32 << 10;
const MAX_MAPPINGS: usize = 1 << 17;
/// Each glyph name is found by walking past all before it, so only this many are looked up.
const MAX_NAMED_GLYPHS: u16 = 4096;

/// What a simple font's program has for a code.
#[derive(Clone)]
pub enum Builtin {
    Name(Vec<u8>),
    Char(char),
}

pub fn is_embedded(descriptor: &Dict) -> bool {
    ["FontFile", "FontFile2", "FontFile3"].iter().any(|key| descriptor.has(key))
}

/// The program's own encoding; empty if it has none.
pub fn encoding(document: &Document, descriptor: &Dict) -> BTreeMap<u8, Builtin> {
    if let Some(stream) = document.get(descriptor, "FontFile").stream() {
        let head = document
            .decoded(stream)
            .and_then(|it| document.drain(Box::new(it.take(TYPE1_HEAD_BYTES))));
        return type1_encoding(&document.tolerate(head).unwrap_or_default());
    }
    let bytes = load(document, descriptor);
    let in_sfnt = FontRef::new(&bytes).ok().and_then(|font| sfnt_encoding(document, &font));
    in_sfnt.filter(|it| !it.is_empty()).or_else(|| cff_encoding(&bytes)).unwrap_or_default()
}

/// The character of each glyph, by its index; `\0` where there is none.
pub fn characters(document: &Document, descriptor: &Dict) -> Vec<char> {
    let bytes = load(document, descriptor);
    if let Ok(font) = FontRef::new(&bytes) {
        return sfnt_characters(document, &font);
    }
    let Some(font) = cff(&bytes).filter(|font| !font.is_cid()) else { return Vec::new() };
    let names = font.charset().into_iter().flat_map(|charset| charset.iter());
    document.spend(font.num_glyphs() as usize * 32);
    names.map(|(_, name)| font.string(name).and_then(character).unwrap_or_default()).collect()
}

/// A program that is too large to hold is treated as if it were not there.
fn load(document: &Document, descriptor: &Dict) -> Vec<u8> {
    let files = ["FontFile2", "FontFile3"].map(|key| document.get(descriptor, key));
    let max = document.limits.pdf.max_stream_bytes;
    let read = |stream| document.drain(Box::new(document.decoded(stream)?.take(max)));
    let stream = files.iter().find_map(|file| file.stream());
    stream.and_then(|stream| document.tolerate(read(stream))).unwrap_or_default()
}

fn character(name: &[u8]) -> Option<char> {
    let text = text_of_name(name)?;
    text.chars().next().filter(|first| first.len_utf8() == text.len())
}

fn type1_encoding(head: &[u8]) -> BTreeMap<u8, Builtin> {
    let start = memchr::memmem::find(head, b"/Encoding").unwrap_or(head.len());
    let ends = |token: &Token| matches!(token, Token::Word(b"def" | b"eexec"));
    let tokens: Vec<_> = Lexer::new(&head[start..]).take_while(|token| !ends(token)).collect();
    if tokens.contains(&Token::Word(b"StandardEncoding")) {
        let entry = |code| Some((code, Builtin::Char(Encoding::Standard.char(code)?)));
        return (0..=255).filter_map(entry).collect();
    }
    let entry = |tokens: &[Token]| match *tokens {
        [Token::Word(b"dup"), Token::Int(code), Token::Name(name)] => {
            Some((code.try_into().ok()?, Builtin::Name(name.into())))
        }
        _ => None,
    };
    tokens.windows(3).filter_map(entry).collect()
}

fn cff(bytes: &[u8]) -> Option<CffFontRef<'_>> {
    let wrapped = FontRef::new(bytes).ok().and_then(|font| font.table_data(Tag::new(b"CFF ")));
    CffFontRef::new_cff(wrapped.map_or(bytes, |table| table.as_bytes()), 0, None).ok()
}

fn cff_encoding(bytes: &[u8]) -> Option<BTreeMap<u8, Builtin>> {
    let font = cff(bytes)?;
    let encoding = font.encoding()?;
    let entry = |code| {
        let glyph = encoding.map(code).filter(|glyph| *glyph != GlyphId::NOTDEF)?;
        let name = font.string(encoding.charset().string_id(glyph).ok()?)?;
        Some((code, Builtin::Name(name[..name.len().min(127)].into())))
    };
    Some((0..=255).filter_map(entry).collect())
}

/// Follows each code through the symbolic or the Macintosh table to a glyph, and back from there.
fn sfnt_encoding(document: &Document, font: &FontRef) -> Option<BTreeMap<u8, Builtin>> {
    let (cmap, characters) = (font.cmap().ok()?, sfnt_characters(document, font));
    let records = cmap.encoding_records().iter().take(16);
    let records = records.filter(|it| it.is_symbol() || it.platform_id() == PlatformId::Macintosh);
    let tables: Vec<_> = records.filter_map(|it| it.subtable(cmap.offset_data()).ok()).collect();
    let entry = |code: u8| {
        let codes = [0xf000 | u32::from(code), code.into()];
        let glyphs = tables.iter().flat_map(|table| codes.map(|code| table.map_codepoint(code)));
        let glyph = glyphs.flatten().find(|glyph| *glyph != GlyphId::NOTDEF)?;
        let c = characters.get(glyph.to_u32() as usize).filter(|c| **c != '\0')?;
        Some((code, Builtin::Char(*c)))
    };
    Some((0..=255).filter_map(entry).collect())
}

/// Tables are sorted, so the last for Unicode is the one with the widest range.
fn unicode_table<'a>(font: &FontRef<'a>) -> Option<CmapSubtable<'a>> {
    let cmap = font.cmap().ok()?;
    let is_unicode = |record: &&EncodingRecord| {
        matches!(
            (record.platform_id(), record.encoding_id()),
            (PlatformId::Unicode, 0..=4) | (PlatformId::Windows, 1 | 10)
        )
    };
    cmap.encoding_records().iter().rfind(is_unicode)?.subtable(cmap.offset_data()).ok()
}

fn sfnt_characters(document: &Document, font: &FontRef) -> Vec<char> {
    let glyph_count = font.maxp().map_or(u16::MAX, |table| table.num_glyphs());
    let mut characters = vec!['\0'; glyph_count.into()];
    if let Some(table) = unicode_table(font) {
        let limits = CmapIterLimits { max_char: char::MAX.into(), glyph_count: glyph_count.into() };
        let mappings = table.iter_with_limits(limits).take(MAX_MAPPINGS);
        for (code, glyph) in mappings.take_while(|_| document.spend(8)) {
            let c = char::from_u32(code).filter(|c| readable([*c].into_iter(), None).is_some());
            // Radicals share their glyphs with the ideographs that are meant.
            let is_open = |known: &&mut char| matches!(**known, '\0' | '\u{2e80}'..='\u{2fdf}');
            if let Some(known) = characters.get_mut(glyph.to_u32() as usize).filter(is_open) {
                *known = c.unwrap_or_default();
            }
        }
    }
    // Version 1 names the glyphs of a full Macintosh font, which a subset is not.
    if let Some(post) = font.post().ok().filter(|post| post.glyph_name_index().is_some()) {
        let unknown = characters.iter_mut().zip(0..MAX_NAMED_GLYPHS).filter(|(c, _)| **c == '\0');
        for (c, glyph) in unknown.take_while(|(_, glyph)| document.spend(32 + usize::from(*glyph)))
        {
            let name = post.glyph_name(GlyphId16::new(glyph));
            *c = name.and_then(|name| character(name.as_bytes())).unwrap_or_default();
        }
    }
    if let Some(missing_glyph) = characters.first_mut() {
        *missing_glyph = '\0';
    }
    characters
}
