//! CMaps: how a string's bytes make codes, and which text or CID (a font's number for a character)
//! each code stands for.

use crate::cache::Cache;
use crate::file::Document;
use crate::syntax::{Lexer, Object, Token, utf16_units};
use hayro_cmap::{BfString, CMapName};
use std::rc::Rc;

/// Twice the glyphs that a font can have.
const MAX_RANGES: usize = 1 << 17;
const MAX_CODE_SPACES: usize = 100;
/// What it costs to unpack a predefined CMap, in units of the work budget.
const UNPACK_WORK: usize = 500_000;
/// Ranges may overlap, so a search tries this many of those that start at or before a code.
const MAX_OVERLAPPING_RANGES: usize = 64;

pub type Standard = Rc<hayro_cmap::CMap>;

/// Adobe's CMaps for Chinese, Japanese and Korean, unpacked when first used.
pub struct Predefined(Cache<Vec<u8>, Option<Standard>>);

impl Predefined {
    pub fn new() -> Self {
        Self(Cache::new(16))
    }

    pub fn get(&self, document: &Document, name: &[u8]) -> Option<Standard> {
        let known = CMapName::from_bytes(name);
        if matches!(known, CMapName::Custom(_) | CMapName::IdentityH | CMapName::IdentityV) {
            return None;
        }
        self.0.get(name.into()).unwrap_or_else(|| {
            document.spend(UNPACK_WORK);
            let bytes = hayro_cmap::load_embedded(known)?;
            let cmap = hayro_cmap::CMap::parse(bytes, hayro_cmap::load_embedded).map(Rc::new);
            self.0.insert(name.into(), cmap.clone(), 1);
            cmap
        })
    }
}

pub fn standard_text(cmap: &Standard, code: u32) -> Option<String> {
    let text = match cmap.lookup_bf_string(code)? {
        BfString::Char(c) => c.into(),
        BfString::String(text) => text,
    };
    // A variation selector only chooses among the shapes of a character.
    Some(text.replace(|c| matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..), ""))
}

#[derive(Clone, Copy)]
struct CodeSpace {
    length: u8,
    low: u32,
    high: u32,
}

/// Codes whose CIDs, or whose last UTF-16 units, count up from that of the first.
#[derive(Clone, Copy)]
struct Range {
    low: u32,
    high: u32,
    /// A CID, or where the text starts in the map's units.
    value: u32,
    units: u8,
}

#[derive(Default)]
pub struct CMap {
    pub is_vertical: bool,
    /// The predefined CMap that this one is, or builds on.
    pub base: Option<Standard>,
    is_identity: bool,
    spaces: Vec<CodeSpace>,
    cids: Vec<Range>,
    texts: Vec<Range>,
    units: Vec<u16>,
}

impl CMap {
    /// Reads a font's `Encoding`, which is a name or a stream.
    pub fn for_encoding(document: &Document, encoding: &Object, predefined: &Predefined) -> Self {
        let (mut cmap, used) = Self::read(document, encoding);
        let named = document.get(&encoding.dict(), "UseCMap");
        let names = [encoding.bytes(), named.bytes(), &used];
        let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
        cmap.is_vertical |= name.ends_with(b"V") || encoding.dict().raw("WMode").int() == Some(1);
        cmap.base = predefined.get(document, name);
        cmap.is_identity =
            name.starts_with(b"Identity") || (name.is_empty() && cmap.cids.is_empty());
        let bases = std::iter::successors(cmap.base.as_deref(), |base| base.base());
        let spaces = bases.flat_map(|base| base.codespace_ranges());
        cmap.spaces.extend(spaces.map(|it| CodeSpace {
            length: it.byte_len(),
            low: it.low(),
            high: it.high(),
        }));
        cmap
    }

    pub fn for_text(document: &Document, to_unicode: &Object) -> Self {
        let (mut cmap, used) = Self::read(document, to_unicode);
        cmap.is_identity = to_unicode.bytes().starts_with(b"Identity")
            || (used.starts_with(b"Identity") && cmap.texts.is_empty());
        cmap
    }

    /// Whether each code stands for itself.
    pub fn is_identity(&self) -> bool {
        self.is_identity
    }

    pub fn has_text(&self) -> bool {
        !self.texts.is_empty()
    }

    pub fn weight(&self) -> usize {
        (self.cids.len() + self.texts.len()) * size_of::<Range>() + self.units.len() * 2
    }

    /// The first code of `bytes`, and its length.
    #[inline]
    pub fn next_code(&self, bytes: &[u8]) -> (u32, u8) {
        if let ([], &[high, low, ..]) = (&self.spaces[..], bytes) {
            return (u16::from_be_bytes([high, low]).into(), 2);
        }
        let fits = |space: &&CodeSpace| {
            let skipped = 4 - usize::from(space.length);
            let bounds = space.low.to_be_bytes().into_iter().zip(space.high.to_be_bytes());
            bounds.skip(skipped).zip(bytes).all(|((low, high), byte)| (low..=high).contains(byte))
        };
        let shortest = || self.spaces.iter().map(|space| space.length).min().unwrap_or(2);
        let length = self.spaces.iter().find(fits).map_or_else(shortest, |space| space.length);
        (number(&bytes[..bytes.len().min(length.into())]), length)
    }

    pub fn has_two_byte_codes(&self) -> bool {
        self.spaces.iter().all(|space| space.length == 2)
    }

    pub fn cid(&self, code: u32, length: u8) -> Option<u32> {
        let own = find(&self.cids, code).map(|range| range.value.wrapping_add(code - range.low));
        own.or_else(|| self.base.as_ref()?.lookup_cid_code(code, length))
            .or(Some(code).filter(|_| self.is_identity))
    }

    pub fn text(&self, code: u32) -> Option<String> {
        let range = find(&self.texts, code)?;
        let mut units = self.units[range.value as usize..][..range.units.into()].to_vec();
        let last = units.last_mut()?;
        *last = last.wrapping_add((code - range.low) as u16);
        String::from_utf16(&units).ok()
    }

    /// Parses a stream, and gives the name of the CMap that it builds on.
    fn read(document: &Document, object: &Object) -> (Self, Vec<u8>) {
        let bytes =
            object.stream().and_then(|stream| document.tolerate(document.read_whole(stream)));
        let bytes = bytes.unwrap_or_default();
        document.spend(bytes.len() * 2);
        let (mut cmap, mut used, mut name) = (Self::default(), Vec::new(), &[][..]);
        let mut lexer = Lexer::new(&bytes);
        while let Some(token) = lexer.next() {
            match token {
                Token::Name(last) => name = last,
                Token::Int(1) if name == b"WMode" => cmap.is_vertical = true,
                Token::Word(b"def") => name = &[],
                Token::Word(b"usecmap") => used = name.into(),
                Token::Word(word) => {
                    if let Some(section) = word.strip_prefix(b"begin") {
                        while cmap.read_entry(section, &mut lexer).is_some() {}
                    }
                }
                _ => {}
            }
        }
        cmap.cids.sort_by_key(|range| range.low);
        cmap.texts.sort_by_key(|range| range.low);
        (cmap, used)
    }

    fn read_entry(&mut self, section: &[u8], lexer: &mut Lexer) -> Option<()> {
        let is_range = match section {
            b"codespacerange" | b"cidrange" | b"bfrange" => true,
            b"cidchar" | b"bfchar" => false,
            _ => return None,
        };
        let (low, length) = code(lexer.next()?)?;
        let high = if is_range { code(lexer.next()?)?.0 } else { low };
        if section == b"codespacerange" {
            self.spaces.push(CodeSpace { length: length.clamp(1, 4), low, high });
            return Some(()).filter(|()| self.spaces.len() < MAX_CODE_SPACES);
        }
        match lexer.next()? {
            Token::Int(cid) if self.cids.len() < MAX_RANGES => {
                self.cids.push(Range { low, high, value: cid as u32, units: 0 });
            }
            Token::ArrayStart => {
                for (step, text) in lexer.take_while(|it| *it != Token::ArrayEnd).enumerate() {
                    let code = low.wrapping_add(step as u32);
                    self.push_text(code, code, text);
                }
            }
            text => self.push_text(low, high, text),
        }
        Some(())
    }

    fn push_text(&mut self, low: u32, high: u32, text: Token) {
        let start = self.units.len();
        if self.texts.len() >= MAX_RANGES || start >= MAX_RANGES * 4 {
            return;
        }
        match text.string(&mut Vec::new()) {
            Some([byte]) => self.units.push((*byte).into()),
            Some(bytes) => self.units.extend(utf16_units(bytes).take(u8::MAX.into())),
            None => return,
        }
        let units = (self.units.len() - start) as u8;
        self.texts.push(Range { low, high, value: start as u32, units });
    }
}

fn number(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |sum, byte| sum << 8 | u32::from(*byte))
}

fn code(token: Token) -> Option<(u32, u8)> {
    token.string(&mut Vec::new()).map(|bytes| (number(bytes), bytes.len() as u8))
}

/// The range that holds a code. `ranges` are sorted by their start.
fn find(ranges: &[Range], code: u32) -> Option<&Range> {
    let after = ranges.partition_point(|range| range.low <= code);
    ranges[..after].iter().rev().take(MAX_OVERLAPPING_RANGES).find(|range| code <= range.high)
}
