//! The objects of an iWork file, by id. Each `.iwa` part holds some, in blocks packed with Snappy.

use super::message::{Message, varint};
use crate::container::{Bytes, Package};
use satchel_io::{Error, Result};
use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, Read};
use std::ops::Range;
use std::rc::Rc;

/// So much of the parts is kept unpacked.
const HELD_BYTES: usize = 8 << 20;
const LOOKUP_WORK: u64 = 50;
/// They are searched one by one.
const MAX_HELD_PARTS: usize = 64;

#[derive(Clone, Default)]
pub struct Object {
    /// 0 for one that is missing.
    pub kind: u64,
    part: Rc<Vec<u8>>,
    range: Range<usize>,
}

impl Object {
    pub fn fields(&self) -> Message<'_> {
        Message(self.part.slice(self.range.start, self.range.len()))
    }
}

pub struct Objects<'a> {
    pub package: &'a Package<'a>,
    paths: Vec<&'a str>,
    /// Each object's kind, part and place in that.
    places: HashMap<u64, (u64, usize, Range<usize>)>,
    held: RefCell<VecDeque<(usize, Rc<Vec<u8>>)>>,
}

impl<'a> Objects<'a> {
    pub fn read(package: &'a Package<'a>) -> Result<Self> {
        // The log of changes is packed in another way, and holds nothing that shows.
        let is_wanted = |path: &&str| path.ends_with(".iwa") && !path.contains("operationstorage");
        let mut paths: Vec<_> = package.paths().filter(is_wanted).collect();
        paths.sort_unstable();
        let mut objects = Self { package, paths, places: HashMap::new(), held: RefCell::default() };
        (0..objects.paths.len()).try_for_each(|part| objects.list(part))?;
        Ok(objects)
    }

    pub fn get(&self, id: Option<u64>) -> Result<Object> {
        let Some((kind, part, range)) = id.and_then(|id| self.places.get(&id)) else {
            return Ok(Object::default());
        };
        self.package.meter.budget.spend(LOOKUP_WORK + range.len() as u64)?;
        Ok(Object { kind: *kind, part: self.part(*part)?, range: range.clone() })
    }

    /// A header before each object gives its id, and the kind and length of each of its messages.
    fn list(&mut self, part: usize) -> Result<()> {
        let bytes = self.part(part)?;
        let mut rest = &bytes[..];
        while !rest.is_empty() {
            let length = varint(&mut rest).ok_or_else(damage)?;
            let header = Message(rest.split_off(..length as usize).ok_or_else(damage)?);
            for message in header.all(2) {
                let (start, length) =
                    (bytes.len() - rest.len(), message.number(3).unwrap_or(0) as usize);
                rest.split_off(..length).ok_or_else(damage)?;
                self.package.meter.count_entry(0)?;
                let place = (message.number(1).unwrap_or(0), part, start..start + length);
                self.places.entry(header.number(1).unwrap_or(0)).or_insert(place);
            }
        }
        Ok(())
    }

    fn part(&self, number: usize) -> Result<Rc<Vec<u8>>> {
        let mut held = self.held.borrow_mut();
        if let Some((_, bytes)) = held.iter().rfind(|(known, _)| *known == number) {
            return Ok(bytes.clone());
        }
        while held.len() > MAX_HELD_PARTS
            || held.iter().map(|(_, it)| it.len()).sum::<usize>() > HELD_BYTES
        {
            held.pop_front();
        }
        let bytes = Rc::new(self.unpack(self.paths[number])?);
        held.push_back((number, bytes.clone()));
        Ok(bytes)
    }

    fn unpack(&self, path: &str) -> Result<Vec<u8>> {
        let (mut part, meter, mut bytes) =
            (self.package.part(path)?, &self.package.meter, Vec::new());
        while !part.fill_buf()?.is_empty() {
            let (mut header, mut block) = ([0; 4], Vec::new());
            part.read_exact(&mut header)?;
            // A block's header is one byte for its kind and three for its length.
            part.by_ref().take((header.u32_at(0) >> 8).into()).read_to_end(&mut block)?;
            let (start, size) =
                (bytes.len(), snap::raw::decompress_len(&block).map_err(|_| damage())?);
            meter.check_size(start as u64 + size as u64)?;
            meter.budget.spend(size as u64)?;
            bytes.resize(start + size, 0);
            snap::raw::Decoder::new()
                .decompress(&block, &mut bytes[start..])
                .map_err(|_| damage())?;
        }
        Ok(bytes)
    }
}

fn damage() -> Error {
    Error::corrupt("A part of the file is damaged.")
}
