//! Copies objects to a new file under new numbers.

use super::drawable::Drawable;
use super::{DROPPED_KEYS, is_among, name, resources};
use crate::file::Document;
use crate::syntax::{Dict, Id, Object, Stream, is_regular};
use flate2::{Compression, write::ZlibEncoder};
use satchel_io::{Result, SinkWriter};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::rc::Rc;

pub struct Writer<'a> {
    pub document: &'a Document<'a>,
    /// Only where a page is cut for the renderer.
    pub drawable: Option<Drawable>,
    out: &'a mut SinkWriter,
    /// Where each new object starts, from number 1 on.
    offsets: Vec<u64>,
    numbers: BTreeMap<Id, Id>,
    /// Old objects that have a new number but are not written yet.
    pending: Vec<(Id, Id)>,
}

impl<'a> Writer<'a> {
    pub fn new(document: &'a Document, out: &'a mut SinkWriter) -> Result<Self> {
        out.put(b"%PDF-1.7\n%\xb5\xb6\xb7\xb8\n")?;
        Ok(Self {
            document,
            drawable: None,
            out,
            offsets: Vec::new(),
            numbers: BTreeMap::new(),
            pending: Vec::new(),
        })
    }

    /// A number for an object that the caller writes. References to `old` will lead to it.
    pub fn reserve(&mut self, old: Option<Id>) -> Id {
        self.offsets.push(0);
        let number = self.offsets.len() as Id;
        self.numbers.extend(old.map(|old| (old, number)));
        number
    }

    /// The object with new numbers in its references, whose targets are then pending.
    pub fn translate(&mut self, object: &Object) -> Object {
        match object {
            Object::Ref(old) => Object::Ref(self.numbers.get(old).copied().unwrap_or_else(|| {
                let number = self.reserve(Some(*old));
                self.pending.push((*old, number));
                number
            })),
            Object::Array(items) => {
                Object::Array(items.iter().map(|it| self.translate(it)).collect())
            }
            Object::Dict(dict) => {
                let entries = dict.entries().iter();
                Object::Dict(Dict::new(
                    entries.map(|(key, it)| (key.clone(), self.translate(it))).collect(),
                ))
            }
            other => other.clone(),
        }
    }

    pub fn copy_pending(&mut self) -> Result<()> {
        while let Some((old, number)) = self.pending.pop() {
            let object = self.document.object(old);
            if object.is_null() && self.document.is_rebuilt() {
                self.document.note_loss();
            }
            let leads_away = matches!(
                object.dict().raw("Type").bytes(),
                b"Page" | b"Pages" | b"Catalog" | b"StructElem"
            );
            match &object {
                Object::Stream(stream) if self.write_resampled(stream, number)? => {}
                Object::Stream(stream) => self.copy_stream(stream, number)?,
                _ if leads_away => self.write(number, &Object::Null)?,
                _ => {
                    let object = self.translate(&object);
                    self.write(number, &object)?;
                }
            }
        }
        self.document.check()
    }

    /// Writes an object whose references are new numbers.
    pub fn write(&mut self, number: Id, object: &Object) -> Result<()> {
        self.begin(number, object)?;
        self.out.put(b"\nendobj\n")
    }

    /// Writes a stream of our own making.
    pub fn write_stream(&mut self, number: Id, dict: &Object, bytes: &[u8]) -> Result<()> {
        self.begin(
            number,
            &Object::Dict(dict.dict().with("Length", Object::Int(bytes.len() as i64))),
        )?;
        self.out.put(b"\nstream\n")?;
        self.out.put(bytes)?;
        self.out.put(b"\nendstream\nendobj\n")?;
        self.charge_output(bytes.len() as u64)
    }

    fn begin(&mut self, number: Id, object: &Object) -> Result<()> {
        self.offsets[number as usize - 1] = self.out.size();
        writeln!(self.out, "{number} 0 obj")?;
        serialize(object, self.out)?;
        self.charge_output(self.out.size() - self.offsets[number as usize - 1])
    }

    /// Objects can overlap in the old file, so the new one is not bounded by its size.
    fn charge_output(&self, bytes: u64) -> Result<()> {
        self.document.budget.expand(bytes)
    }

    fn copy_stream(&mut self, stream: &Rc<Stream>, number: Id) -> Result<()> {
        let document = self.document;
        let mut dict = stream.dict.filtered(|key| !is_among(DROPPED_KEYS, key) && key != b"Length");
        if dict.has("Resources") {
            let used = resources::used(document, &dict, std::slice::from_ref(stream));
            dict = dict.with("Resources", Object::Dict(used));
        }
        let (filters, parameters) =
            (document.items(&dict, "Filter"), document.items(&dict, "DecodeParms"));
        if filters.first().is_some_and(|first| first.is("Crypt")) {
            dict = dict.with("Filter", Object::Array(filters[1..].into()));
            dict = dict
                .with("DecodeParms", Object::Array(parameters.get(1..).unwrap_or_default().into()));
        }
        // A file that needed repair has its streams packed anew, which mends their ends.
        let is_repacked =
            document.is_damaged() && matches!(document.unfiltered(stream), Ok((_, None)));
        if is_repacked {
            dict = dict.with("Filter", name("FlateDecode")).with("DecodeParms", Object::Null);
        }
        // The length is known only afterwards, so it is an object of its own.
        let length = self.reserve(None);
        let dict = self.translate(&Object::Dict(dict)).dict().with("Length", Object::Ref(length));
        self.begin(number, &Object::Dict(dict))?;
        self.out.put(b"\nstream\n")?;
        let start = self.out.size();
        if is_repacked {
            let mut packer = ZlibEncoder::new(&mut *self.out, Compression::new(3));
            document.copy_to(document.decoded(stream)?, &mut packer)?;
            packer.finish()?;
        } else {
            document.copy_to(document.stored(stream)?, self.out)?;
        }
        let size = self.out.size() - start;
        self.out.put(b"\nendstream\nendobj\n")?;
        self.write(length, &Object::Int(size as i64))
    }

    pub fn finish(&mut self, root: Id) -> Result<()> {
        let (start, size) = (self.out.size(), self.offsets.len() + 1);
        write!(self.out, "xref\n0 {size}\n0000000000 65535 f \n")?;
        for offset in &self.offsets {
            writeln!(self.out, "{offset:010} 00000 n ")?;
        }
        write!(self.out, "trailer\n<</Size {size}/Root {root} 0 R>>\nstartxref\n{start}\n%%EOF\n")?;
        Ok(())
    }
}

fn serialize(object: &Object, out: &mut SinkWriter) -> io::Result<()> {
    match object {
        Object::Null | Object::Stream(_) => write!(out, "null"),
        Object::Bool(value) => write!(out, "{value}"),
        Object::Int(value) => write!(out, "{value}"),
        Object::Real(value) => write!(out, "{value}"),
        Object::Ref(number) => write!(out, "{number} 0 R"),
        Object::Name(name) => serialize_name(name, out),
        Object::String(bytes) => {
            write!(out, "<")?;
            bytes.iter().try_for_each(|byte| write!(out, "{byte:02x}"))?;
            write!(out, ">")
        }
        Object::Array(items) => {
            write!(out, "[")?;
            items
                .iter()
                .try_for_each(|item| serialize(item, out).and_then(|()| write!(out, " ")))?;
            write!(out, "]")
        }
        Object::Dict(dict) => {
            write!(out, "<<")?;
            for (key, value) in dict.entries().iter().filter(|(_, value)| !value.is_null()) {
                serialize_name(key, out)?;
                write!(out, " ")?;
                serialize(value, out)?;
            }
            write!(out, ">>")
        }
    }
}

fn serialize_name(name: &[u8], out: &mut SinkWriter) -> io::Result<()> {
    write!(out, "/")?;
    name.iter().filter(|byte| **byte != 0).try_for_each(|&byte| {
        let is_plain = byte.is_ascii_graphic() && is_regular(byte) && byte != b'#';
        if is_plain { out.write_all(&[byte]) } else { write!(out, "#{byte:02x}") }
    })
}
