//! Reads the cross-reference tables and streams, from the newest update to the oldest.

use super::Document;
use super::index::Place;
use crate::syntax::{Dict, Id, Lexer, Token};
use memchr::memmem;
use satchel_io::{Error, Result};
use std::collections::BTreeSet;
use std::io::Read;

/// How far from the file's two ends its header and its `startxref` are looked for.
const EDGE_BYTES: usize = 4096;
/// A table is read this many bytes at a time.
const TABLE_WINDOW: usize = 16 << 10;
/// No entry is started this close to a window's end, where it might be cut. A proper one has 20
/// bytes.
const MAX_ENTRY_BYTES: usize = 128;

fn damaged() -> Error {
    Error::corrupt("The PDF's cross-reference table is damaged.")
}

impl Document<'_> {
    pub(super) fn read_xref(&self) -> Result<()> {
        // Offsets count from the header, whatever was put before it.
        let base = memmem::find(&self.bytes.read(0, EDGE_BYTES)?, b"%PDF-").unwrap_or(0) as u64;
        self.is_irregular.set(base > 0);
        let mut next = Some(self.start_of_xref()?);
        let mut seen = BTreeSet::new();
        while let Some(offset) = next.filter(|offset| seen.insert(*offset)) {
            let trailer = self.read_section(base + offset, base)?;
            next = trailer.raw("Prev").int().filter(|offset| *offset > 0);
            if trailer.raw("Prev").id().is_some() {
                return Err(damaged());
            }
            self.trailer
                .replace_with(|newer| if newer.has("Root") { newer.clone() } else { trailer });
        }
        self.forget_objects();
        Ok(())
    }

    fn start_of_xref(&self) -> Result<u64> {
        let start = self.bytes.size().saturating_sub(EDGE_BYTES as u64);
        let tail = self.bytes.read(start, EDGE_BYTES)?;
        let keyword = memmem::rfind(&tail, b"startxref").ok_or_else(damaged)?;
        let rest = &tail[keyword + "startxref".len()..];
        match Lexer::new(rest).next() {
            // Objects after it belong to an update whose own table was cut off.
            Some(Token::Int(at @ 1..)) if memmem::find(rest, b" obj").is_none() => Ok(at as u64),
            _ => Err(damaged()),
        }
    }

    fn read_section(&self, offset: u64, base: u64) -> Result<Dict> {
        let table = self.parse_at(offset, |parser| {
            Ok((parser.lexer.next() == Some(Token::Word(b"xref"))).then_some(parser.lexer.at))
        })?;
        let Some(keyword_end) = table else { return self.read_xref_stream(offset, base) };
        let mut free = Vec::new();
        let end = self.read_table(offset + keyword_end as u64, base, &mut free)?;
        let trailer = self.parse_at(end, |parser| parser.object())?.dict();
        // A hybrid file lists as free what only its stream can place.
        if let Some(offset) = trailer.raw("XRefStm").int::<u64>() {
            self.read_xref_stream(base + offset, base)?;
        }
        free.into_iter().try_for_each(|id| self.place(id, Place::Free))?;
        Ok(trailer)
    }

    /// Reads entries up to the word `trailer`, and returns the offset after it.
    ///
    /// An entry is an offset, a generation, and `n` if it is in use or `f` if it is free. Two
    /// numbers without such a letter start a subsection, and the first is the number of its first
    /// object.
    fn read_table(&self, mut offset: u64, base: u64, free: &mut Vec<Id>) -> Result<u64> {
        let mut id: Id = 0;
        loop {
            let window = self.bytes.read(offset, TABLE_WINDOW)?;
            let mut lexer = Lexer::new(&window);
            while lexer.at < TABLE_WINDOW - MAX_ENTRY_BYTES {
                let first = match lexer.next() {
                    Some(Token::Word(b"trailer")) => {
                        self.budget.spend(lexer.at as u64)?;
                        return Ok(offset + lexer.at as u64);
                    }
                    Some(Token::Int(first @ 0..)) => first as u64,
                    _ => return Err(damaged()),
                };
                let Some(Token::Int(_)) = lexer.next() else { return Err(damaged()) };
                let mut ahead = lexer.clone();
                match ahead.next() {
                    Some(Token::Word(b"n")) if first > 0 => {
                        self.place(id, Place::Offset(base + first))?;
                    }
                    Some(Token::Word(kind @ (b"n" | b"f"))) => {
                        self.is_irregular.update(|was| was || kind == b"n");
                        free.extend(Some(id).filter(|_| self.has_room(free.len())));
                    }
                    _ => {
                        id = first.try_into().map_err(|_| damaged())?;
                        continue;
                    }
                }
                (lexer, id) = (ahead, id.wrapping_add(1));
            }
            self.budget.spend(lexer.at as u64)?;
            offset += lexer.at as u64;
        }
    }

    fn has_room(&self, objects: usize) -> bool {
        (objects as u64) < self.limits.pdf.max_objects
    }

    /// Reads a table in binary form. Each row has three fields, whose widths are in `W`: a kind (0
    /// for free, 1 for an offset, 2 for an object stream), that offset or stream, and one that is
    /// not needed here. `Index` lists the runs of object numbers that the rows are for.
    fn read_xref_stream(&self, offset: u64, base: u64) -> Result<Dict> {
        let object = self.object_at(offset)?.ok_or_else(damaged)?.object;
        let stream = object.stream().ok_or_else(damaged)?;
        let widths = self.numbers::<3>(&stream.dict, "W").ok_or_else(damaged)?;
        let widths = widths.map(|width| width as usize);
        if widths.iter().any(|width| *width > 8) || widths[1] == 0 {
            return Err(damaged());
        }
        let mut runs: Vec<Id> =
            stream.dict.raw("Index").array().iter().filter_map(|it| it.int()).collect();
        if runs.is_empty() {
            runs = vec![0, stream.dict.raw("Size").int().ok_or_else(damaged)?];
        }
        let mut reader = self.decoded(stream)?;
        let mut row = vec![0; widths.iter().sum()];
        let number = |bytes: &[u8]| bytes.iter().fold(0, |sum, byte| sum << 8 | u64::from(*byte));
        for id in runs.chunks_exact(2).flat_map(|run| run[0]..run[0].saturating_add(run[1])) {
            reader.read_exact(&mut row)?;
            self.budget.spend(4)?;
            let kind = if widths[0] == 0 { 1 } else { number(&row[..widths[0]]) };
            let place = match (kind, number(&row[widths[0]..][..widths[1]])) {
                (1, offset @ 1..) => Place::Offset(base.saturating_add(offset)),
                (2, stream) => Place::Packed(stream as Id),
                (kind, _) => {
                    self.is_irregular.update(|was| was || kind == 1);
                    Place::Free
                }
            };
            self.place(id, place)?;
        }
        Ok(stream.dict.clone())
    }

    /// Places an object, unless a newer section has.
    fn place(&self, id: Id, place: Place) -> Result<()> {
        let mut index = self.index.borrow_mut();
        if index.get(id).is_some() { Ok(()) } else { index.set(id, place, self.limits) }
    }
}
