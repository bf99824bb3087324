//! Makes a new index from the objects themselves, for a file that is damaged or cut off.

use super::Document;
use super::index::{Index, Place};
use crate::syntax::{Dict, Id, Object, is_space};
use satchel_io::Result;

/// The longest `12 0 ` that is looked for before `obj`.
const HEADER_BYTES: u64 = 32;

#[derive(Default)]
struct Found {
    index: Index,
    trailer: Dict,
    catalog: Option<Id>,
    encrypt: Option<Id>,
    /// With their offsets, in the order of the file.
    object_streams: Vec<(Id, u64)>,
}

impl Document<'_> {
    pub(super) fn rebuild(&self) -> Result<()> {
        self.is_rebuilt.set(true);
        let found = self.scan()?;
        let mut trailer = self.trailer.borrow().or(&found.trailer);
        if let Some(id) = found.encrypt.filter(|_| !trailer.has("Root")) {
            trailer = trailer.with("Encrypt", Object::Ref(id));
        }
        self.index.replace(found.index);
        self.trailer.replace(trailer.clone());
        self.forget_objects();
        self.unlock()?;
        for (id, offset) in found.object_streams {
            self.index_object_stream(id, offset)?;
        }
        self.objects.clear();
        if !self.catalog().has("Pages")
            && let Some(id) = found.catalog.or_else(|| self.objects_of_type("Catalog").pop())
        {
            self.trailer.replace(trailer.with("Root", Object::Ref(id)));
        }
        self.check()
    }

    /// Loads every object to find those of a type.
    pub(super) fn objects_of_type(&self, name: &str) -> Vec<Id> {
        let mut ids = self.index.borrow().ids();
        ids.retain(|id| self.object(*id).dict().raw("Type").is(name));
        ids
    }

    /// Searches the whole file for `12 0 obj` and `trailer`. Updates are appended to a PDF, so of
    /// two objects with one number the later wins.
    fn scan(&self) -> Result<Found> {
        let (mut found, mut at, size) = (Found::default(), 0, self.bytes.size());
        loop {
            let keyword = self.find(b"obj", at..size)?;
            while let Some(trailer) = self.find(b"trailer", at..keyword.unwrap_or(size))? {
                at = trailer + "trailer".len() as u64;
                let parsed = self.tolerate(self.parse_at(at, |parser| parser.object()));
                found.trailer = parsed.unwrap_or_default().dict().or(&found.trailer);
            }
            let Some(keyword) = keyword else { return Ok(found) };
            at = keyword + "obj".len() as u64;
            let start = keyword.saturating_sub(HEADER_BYTES);
            let before = self.bytes.read(start, (keyword - start) as usize)?;
            if let Some(header) = header_start(&before) {
                at = at.max(self.record(start + header as u64, &mut found)?);
            }
            self.check()?;
        }
    }

    /// Notes the object at `offset`, and returns an offset up to which no other can start.
    fn record(&self, offset: u64, found: &mut Found) -> Result<u64> {
        let Some(loaded) = self.tolerate(self.object_at(offset)).flatten() else { return Ok(0) };
        found.index.set(loaded.id, Place::Offset(offset), self.limits)?;
        let dict = loaded.object.dict();
        match dict.raw("Type").bytes() {
            b"Catalog" => found.catalog = Some(loaded.id),
            b"XRef" => found.trailer = dict.or(&found.trailer),
            b"ObjStm" if (found.object_streams.len() as u64) < self.limits.pdf.max_objects / 8 => {
                found.object_streams.push((loaded.id, offset));
            }
            _ if dict.has("O") && dict.has("U") && dict.has("R") => found.encrypt = Some(loaded.id),
            _ => {}
        }
        // An attached PDF's objects must not pass for ours.
        let stream = loaded.object.stream().zip(dict.raw("Length").int::<u64>());
        match stream.map(|(stream, length)| stream.offset + length) {
            Some(end) if self.ends_stream(end)? => Ok(end),
            _ => Ok(0),
        }
    }

    fn index_object_stream(&self, id: Id, offset: u64) -> Result<()> {
        let Some(stream) = self.tolerate(self.object_stream(id)) else { return self.check() };
        let mut index = self.index.borrow_mut();
        for &(member, ..) in &stream.places {
            if !matches!(index.get(member), Some(Place::Offset(later)) if later >= offset) {
                index.set(member, Place::Packed(id), self.limits)?;
            }
        }
        Ok(())
    }
}

/// Where the two numbers start with which `bytes` end.
fn header_start(bytes: &[u8]) -> Option<usize> {
    (0..2).try_fold(bytes.len(), |end, _| {
        let end = end - bytes[..end].iter().rev().take_while(|byte| is_space(**byte)).count();
        let digits = bytes[..end].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        (digits > 0).then_some(end - digits)
    })
}
