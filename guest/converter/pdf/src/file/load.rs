//! Reads one object from the file or from an object stream.

use super::index::Place;
use super::{Document, OBJECT_WORK};
use crate::syntax::{Id, Lexer, Object, Parser, Stream, Token};
use satchel_io::{Error, Result};
use std::io::BufRead;
use std::rc::Rc;

/// A stream's length may lie in an object stream, whose own length is one more reference.
const MAX_LOAD_DEPTH: usize = 8;
/// What a cached object is taken to hold besides its values.
const CACHE_ENTRY_BYTES: usize = 64;

pub(super) struct ObjectStream {
    bytes: Vec<u8>,
    /// Each object with its start and end, sorted by number.
    pub places: Vec<(Id, u32, u32)>,
}

pub(super) struct Loaded {
    pub id: Id,
    pub object: Object,
    weight: usize,
}

impl Document<'_> {
    /// Loads and caches an object. One that is not where the index says has the index rebuilt.
    pub(super) fn load(&self, id: Id) -> Object {
        let depth = self.loading.borrow().len();
        if depth >= MAX_LOAD_DEPTH || self.loading.borrow().contains(&id) {
            return Object::Null;
        }
        self.loading.borrow_mut().push(id);
        let loaded = self.tolerate(self.fetch(id)).map(|Loaded { object, weight, .. }| {
            (self.resolve(&object), weight + CACHE_ENTRY_BYTES)
        });
        self.loading.borrow_mut().pop();
        if loaded.is_none() && depth == 0 && !self.is_rebuilt.get() && self.check().is_ok() {
            self.tolerate(self.rebuild());
            return self.object(id);
        }
        let (object, weight) = loaded.unwrap_or((Object::Null, CACHE_ENTRY_BYTES));
        self.objects.insert(id, object.clone(), weight);
        object
    }

    /// An object that is wanted only once, and so would only crowd the cache.
    pub fn resolve_once(&self, object: &Object) -> Object {
        match object
            .id()
            .filter(|_| self.spend(OBJECT_WORK))
            .map(|id| self.tolerate(self.fetch(id)))
        {
            Some(Some(loaded)) => self.resolve(&loaded.object),
            _ => self.resolve(object),
        }
    }

    /// Looks for the damage that strict readers refuse: an object that is not where the index
    /// says, a stream of another length than stated, a wrong count of objects.
    pub fn verify(&self) -> Result<()> {
        let ids = self.index.borrow().ids();
        let size = self.trailer.borrow().raw("Size").int::<Id>();
        self.is_irregular.update(|was| was || ids.last().copied() >= size);
        for id in ids.into_iter().take_while(|_| !self.is_damaged()) {
            let is_packed = matches!(self.index.borrow().get(id), Some(Place::Packed(_)));
            if !is_packed && let Some(stream) = self.resolve_once(&Object::Ref(id)).stream() {
                self.length(stream)?;
            }
        }
        self.check()
    }

    fn fetch(&self, id: Id) -> Result<Loaded> {
        let place = self.index.borrow().get(id);
        let loaded = match place {
            None | Some(Place::Free) => Some(Loaded { id, object: Object::Null, weight: 0 }),
            Some(Place::Offset(offset)) => self.object_at(offset)?.filter(|found| found.id == id),
            Some(Place::Packed(stream)) => self.unpack(id, &*self.object_stream(stream)?)?,
        };
        loaded.ok_or_else(|| Error::corrupt(format!("Object {id} of the PDF is missing.")))
    }

    fn unpack(&self, id: Id, stream: &ObjectStream) -> Result<Option<Loaded>> {
        let found = stream.places.binary_search_by_key(&id, |place| place.0).ok();
        let range = found.map(|at| stream.places[at].1 as usize..stream.places[at].2 as usize);
        let Some(bytes) = range.and_then(|range| stream.bytes.get(range)) else { return Ok(None) };
        let mut parser = Parser::new(bytes, self.limits.pdf.max_object_values);
        let object = parser.object()?;
        self.budget.spend(parser.lexer.at as u64 * 2)?;
        Ok(Some(Loaded { id, object, weight: parser.weight() }))
    }

    pub(super) fn object_stream(&self, id: Id) -> Result<Rc<ObjectStream>> {
        if let Some(stream) = self.object_streams.get(id) {
            return Ok(stream);
        }
        let object = self.object(id);
        let missing = || Error::corrupt("An object stream of the PDF is missing.");
        let stream = object.stream().ok_or_else(missing)?;
        let mut bytes = self.read_whole(stream)?;
        bytes.shrink_to_fit();
        let first: u32 = self.get(&stream.dict, "First").int().ok_or_else(missing)?;
        let mut header = Lexer::new(bytes.get(..first as usize).ok_or_else(missing)?);
        let mut places: Vec<(Id, u32, u32)> = Vec::new();
        while let (Some(Token::Int(id)), Some(Token::Int(at))) = (header.next(), header.next())
            && (places.len() as u64) < self.limits.pdf.max_object_values
        {
            let start = first.saturating_add(at as u32);
            if let Some(before) = places.last_mut().filter(|before| before.1 < start) {
                before.2 = before.2.min(start);
            }
            places.push((id as Id, start, bytes.len() as u32));
        }
        places.sort_unstable();
        let weight = bytes.len() + size_of_val(&places[..]) + 128;
        let stream = Rc::new(ObjectStream { bytes, places });
        self.object_streams.insert(id, Rc::clone(&stream), weight);
        Ok(stream)
    }

    /// The object whose header stands at `offset`.
    pub(super) fn object_at(&self, offset: u64) -> Result<Option<Loaded>> {
        self.parse_at(offset, |parser| {
            let Some((id, generation)) = parser.header() else { return Ok(None) };
            let crypt = self.crypt.get();
            let decrypt = crypt.map(|it| move |bytes: &[u8]| it.string(id, generation, bytes));
            let mut body = Parser::new(parser.lexer.rest(), self.limits.pdf.max_object_values);
            body.decrypt = decrypt.as_ref().map(|decrypt| decrypt as _);
            let mut object = body.object()?;
            parser.lexer.at += body.lexer.at;
            if let (Some(Token::Word(word)), Object::Dict(dict)) = (parser.lexer.next(), &object)
                && let Some(glued) = word.strip_prefix(b"stream")
            {
                parser.lexer.at -= glued.len();
                parser.lexer.at += line_end(parser.lexer.rest());
                let (dict, offset) = (dict.clone(), offset + parser.lexer.at as u64);
                object = Object::Stream(Rc::new(Stream { dict, id, generation, offset }));
            }
            Ok(Some(Loaded { id, object, weight: body.weight() }))
        })
    }

    /// Parses the bytes at `offset`, with more of them each time that `parse` runs out.
    pub(super) fn parse_at<T>(
        &self,
        offset: u64,
        parse: impl Fn(&mut Parser) -> Result<T>,
    ) -> Result<T> {
        /// If the parser stops this close to the window's end, it may have looked beyond it.
        const MARGIN: usize = 24;
        let mut reader = self.bytes.reader(offset);
        let mut window = std::borrow::Cow::Borrowed(reader.fill_buf()?);
        loop {
            let mut parser = Parser::new(&window, self.limits.pdf.max_object_values);
            let parsed = parse(&mut parser);
            self.budget.spend(parser.lexer.at as u64 * 2 + 16)?;
            let is_whole = offset.saturating_add(window.len() as u64) >= self.bytes.size();
            if is_whole || parser.lexer.rest().len() > MARGIN {
                return parsed;
            }
            let max = self.limits.pdf.max_stream_bytes;
            if window.len() as u64 >= max {
                return Err(Error::corrupt("An object of the PDF has no end."));
            }
            let length = (window.len() as u64 * 4).max(4096).min(max);
            window = self.bytes.read(offset, length as usize)?.into();
        }
    }

    /// Where `needle` first lies wholly within `range`.
    pub(super) fn find(&self, needle: &[u8], range: std::ops::Range<u64>) -> Result<Option<u64>> {
        let (mut at, end, mut step) = (range.start, range.end.min(self.bytes.size()), 256);
        while at.saturating_add(needle.len() as u64) <= end {
            let window = self.bytes.read(at, (end - at).min(step) as usize)?;
            self.budget.spend(window.len() as u64 / 16 + 8)?;
            if let Some(found) = memchr::memmem::find(&window, needle) {
                return Ok(Some(at + found as u64));
            }
            at += (window.len() + 1 - needle.len()) as u64;
            step = (step * 4).min(64 << 10);
        }
        Ok(None)
    }
}

/// The length of the line end after `stream`, with the spaces that some writers put before it.
fn line_end(bytes: &[u8]) -> usize {
    let spaces = bytes.iter().take(8).take_while(|byte| **byte == b' ').count();
    match bytes[spaces..] {
        [b'\r', b'\n', ..] => spaces + 2,
        [b'\r' | b'\n', ..] => spaces + 1,
        _ => spaces.min(1),
    }
}
