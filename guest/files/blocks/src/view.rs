//! The three ways to ask for a text's blocks, and the page that each answers with:
//! `wit/blocks.wit`.

use crate::{block, chunk, locate};
use satchel_io::{Error, Result, property, setting};
use satchel_markdown::Reader;
use serde::Serialize;
use std::ops::RangeInclusive;

/// The sizes of chunk that a caller may ask for.
const CHUNK_TOKENS: RangeInclusive<u64> = 16..=100_000;
/// A page ends once it has so many bytes of JSON.
const PAGE_BYTES: usize = 512 << 10;

/// What is asked for.
pub struct View {
    kind: ViewKind,
    cursor: u64,
}

enum ViewKind {
    Blocks,
    Chunks { tokens: u64 },
    Locate { quote: String },
}

/// Some of the answer.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Page {
    /// JSON objects.
    pub items: Vec<String>,
    /// The `cursor` that gives the next page; none on the last.
    pub next: Option<u64>,
    bytes: usize,
}

impl View {
    /// `name` is `blocks`, `chunks` or `locate`.
    pub fn new(name: &str, options: &[(String, String)]) -> Result<Self> {
        let kind = match name {
            "blocks" => ViewKind::Blocks,
            "chunks" => {
                match property(options, setting::TOKENS)?.unwrap_or(setting::DEFAULT_TOKENS) {
                    tokens if CHUNK_TOKENS.contains(&tokens) => ViewKind::Chunks { tokens },
                    _ => {
                        let (least, most) = CHUNK_TOKENS.into_inner();
                        return Err(Error::invalid_argument(format!(
                            "A chunk can have {least} to {most} tokens."
                        )));
                    }
                }
            }
            "locate" => {
                ViewKind::Locate { quote: property(options, setting::QUOTE)?.unwrap_or_default() }
            }
            _ => return Err(Error::invalid_argument(format!("There is no view {name:?}."))),
        };
        Ok(Self { kind, cursor: property(options, setting::CURSOR)?.unwrap_or(0) })
    }

    pub fn read(&self, reader: &Reader) -> Result<Page> {
        let mut page = Page::default();
        match &self.kind {
            ViewKind::Blocks => block::list(reader, self.cursor, &mut page),
            ViewKind::Chunks { tokens } => chunk::list(reader, self.cursor, *tokens, &mut page),
            ViewKind::Locate { quote } => locate::list(reader, self.cursor, quote, &mut page),
        }?;
        Ok(page)
    }
}

impl Page {
    /// Adds an item that starts at `start`, or if the page is full, answers false.
    pub(crate) fn add(&mut self, start: u64, item: &impl Serialize) -> bool {
        if self.next.is_some() || self.bytes >= PAGE_BYTES {
            self.next.get_or_insert(start);
            return false;
        }
        let json = serde_json::to_string(item).unwrap_or_default();
        self.bytes += json.len();
        self.items.push(json);
        true
    }
}
