//! A streaming cursor over XML. Names are matched without their prefix, so strict OOXML and any
//! choice of prefixes read alike. Declared entities are never expanded.
//!
//! ```text
//! let row = xml.depth();
//! while xml.child(row)? { /* what is not read of a child is skipped */ }
//! ```

use super::Part;
use crate::meter::{Meter, check_block, check_depth};
use quick_xml::encoding::DecodingReader;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{Event, attributes::Attributes};
use satchel_io::{Error, Limits, Result};
use std::io::{self, BufRead, Read};
use std::{borrow::Cow, str::FromStr, sync::Arc};

const BUFFER_BYTES: usize = 32 << 10;

pub struct Xml<'a> {
    pub meter: &'a Meter<'a>,
    reader: quick_xml::Reader<io::BufReader<Input<'a>>>,
    event: Vec<u8>,
    /// The current element's start tag, and where its local name lies in it.
    tag: String,
    name: std::ops::Range<usize>,
    depth: usize,
    is_empty: bool,
}

impl<'a> Xml<'a> {
    pub(super) fn new(mut part: Part<'a>, meter: &'a Meter<'a>) -> Result<Self> {
        let is_wide = matches!(part.fill_buf()?, [0xfe | 0xff | 0, ..] | [_, 0, ..]);
        let bytes: Box<dyn Read> =
            if is_wide { Box::new(DecodingReader::new(part)) } else { Box::new(part) };
        let input = Input { bytes, in_event: 0, limits: meter.limits };
        let mut reader =
            quick_xml::Reader::from_reader(io::BufReader::with_capacity(BUFFER_BYTES, input));
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_dangling_amp = true;
        let (event, tag) = Default::default();
        let mut xml = Self { meter, reader, event, tag, name: 0..0, depth: 0, is_empty: false };
        xml.step(None)?;
        Ok(xml)
    }

    /// The depth of the current element, by which to ask for its children.
    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn name(&self) -> &str {
        &self.tag[self.name.clone()]
    }

    /// Moves to the next child of the open element at depth `parent`.
    #[inline]
    pub fn child(&mut self, parent: usize) -> Result<bool> {
        while self.depth >= parent {
            if self.step(None)? && self.depth == parent + 1 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// As [`child`](Self::child), and adds the text before that child to `text`.
    pub fn text_then_child(&mut self, parent: usize, text: &mut String) -> Result<bool> {
        while self.depth >= parent {
            if self.step((self.depth == parent).then_some(text))? && self.depth == parent + 1 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves to the next element at any depth below `ancestor`.
    pub fn descendant(&mut self, ancestor: usize) -> Result<bool> {
        while self.depth >= ancestor {
            if self.step(None)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves to the next element called `name` below `ancestor`.
    pub fn find(&mut self, ancestor: usize, name: &str) -> Result<bool> {
        while self.descendant(ancestor)? {
            if self.name() == name {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Leaves the current element unread.
    pub fn skip(&mut self) -> Result<()> {
        let element = self.depth;
        while self.descendant(element)? {}
        Ok(())
    }

    /// Adds all text inside the current element to `text`.
    #[inline]
    pub fn text_into(&mut self, text: &mut String) -> Result<()> {
        let element = self.depth;
        while self.depth >= element {
            self.step(Some(text))?;
        }
        Ok(())
    }

    pub fn text(&mut self) -> Result<String> {
        let mut text = String::new();
        self.text_into(&mut text)?;
        Ok(text)
    }

    /// Each attribute's name, with its prefix, and its value, still escaped.
    #[inline]
    pub fn raw_attributes(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        let mut attributes = Attributes::new(&self.tag, self.name.end);
        attributes.with_checks(false);
        attributes.map_while(Result::ok).map(|attribute| (attribute.key.0, attribute.value))
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        self.attribute_where(|key| local(key) == name && !key.starts_with("xmlns:"))
    }

    /// The `r:id` of an element, which may have a plain `id` too.
    pub fn relationship_id(&self) -> Option<Cow<'_, str>> {
        self.attribute_where(|key| key.ends_with(":id"))
    }

    /// An attribute's value; empty if it is missing.
    pub fn string(&self, name: &str) -> String {
        self.attribute(name).unwrap_or_default().into_owned()
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Option<T> {
        self.attribute(name)?.trim().parse().ok()
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        Some(!matches!(&*self.attribute(name)?, "0" | "false" | "off" | "none"))
    }

    pub fn has(&self, name: &str, value: &str) -> bool {
        self.attribute(name).is_some_and(|found| found == value)
    }

    fn attribute_where(&self, is_wanted: impl Fn(&str) -> bool) -> Option<Cow<'_, str>> {
        Some(match self.raw_attributes().find(|(key, _)| is_wanted(key))?.1 {
            Cow::Borrowed(value) if value.contains('&') => unescape(value).unwrap_or(value.into()),
            value => value,
        })
    }

    /// Reads up to the next tag, and tells whether it opens an element.
    fn step(&mut self, mut text: Option<&mut String>) -> Result<bool> {
        if std::mem::take(&mut self.is_empty) {
            self.depth -= 1;
            return Ok(false);
        }
        loop {
            self.event.clear();
            self.reader.get_mut().get_mut().in_event = 0;
            let event = self.reader.read_event_into(&mut self.event).map_err(damage)?;
            match &event {
                Event::Start(tag) | Event::Empty(tag) => {
                    let name = tag.name().0;
                    self.name = name.len() - local(name).len()..name.len();
                    self.tag.clear();
                    self.tag.push_str(tag);
                    self.is_empty = matches!(event, Event::Empty(_));
                    self.depth += 1;
                    return check_depth(self.meter.limits, self.depth).map(|()| true);
                }
                Event::End(_) if self.depth > 0 => {
                    self.depth -= 1;
                    return Ok(false);
                }
                Event::End(_) | Event::Eof => {
                    return Err(Error::corrupt("A part of the file is cut off."));
                }
                _ => {
                    if let Some(text) = &mut text {
                        push_text(&event, text);
                        check_block(self.meter.limits, text.len())?;
                    }
                }
            }
        }
    }
}

#[inline]
fn local(name: &str) -> &str {
    name.bytes().position(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}

#[inline]
fn push_text(event: &Event, text: &mut String) {
    match event {
        Event::Text(piece) => text.push_str(piece),
        Event::CData(piece) => text.push_str(piece),
        Event::GeneralRef(name) => match (name.resolve_char_ref(), resolve_xml_entity(name)) {
            (Ok(Some(character)), _) => text.push(character),
            (Ok(None), Some(character)) => text.push_str(character),
            (Ok(None), None) => text.extend(["&", name, ";"]),
            (Err(_), _) => {}
        },
        _ => {}
    }
}

#[cold]
fn damage(error: quick_xml::Error) -> Error {
    match error {
        quick_xml::Error::Io(error) => {
            Arc::into_inner(error).unwrap_or_else(|| io::ErrorKind::InvalidData.into()).into()
        }
        other => Error::corrupt(format!("A part of the file is not valid XML: {other}.")),
    }
}

/// Ends an event that would fill memory.
struct Input<'a> {
    bytes: Box<dyn Read + 'a>,
    in_event: usize,
    limits: &'a Limits,
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        check_block(self.limits, self.in_event)?;
        let count = self.bytes.read(buffer)?;
        self.in_event += count;
        Ok(count)
    }
}
