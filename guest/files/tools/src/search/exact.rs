//! The lines that hold the query as it is, in their order.

use super::{Place, matcher::Matcher};
use satchel_io::Result;
use std::{ops::RangeInclusive, rc::Rc};

/// In one answer. A cursor leads to the others.
const MAX_HITS: usize = 50;

#[derive(Default)]
pub struct Exact {
    matcher: Matcher,
    pub cursor: u64,
    max_bytes: usize,
    hits: String,
    offsets: Vec<u64>,
    /// A table's header comes only with its first hit.
    last_header: Option<Rc<str>>,
    pub total: usize,
    /// The first hit that found no room.
    pub next: Option<u64>,
}

impl Exact {
    pub fn new(query: &str, cursor: u64, max_bytes: usize) -> Result<Self> {
        Ok(Self { matcher: Matcher::new(query)?, cursor, max_bytes, ..Self::default() })
    }

    pub fn end_text(&mut self) {
        self.matcher.end_text();
    }

    /// Must see every line.
    pub fn add(&mut self, line: &str, place: &Place) {
        let Some(snippet) = self.matcher.find(line).filter(|_| place.offset >= self.cursor) else {
            return;
        };
        self.total += 1;
        if self.next.is_some() {
            return;
        }
        let is_new_table = self.last_header != place.header;
        self.last_header = place.header.clone();
        let hit = place.hit(&snippet, is_new_table);
        let is_too_long = self.total > 1 && self.hits.len() + hit.len() > self.max_bytes;
        if self.total > MAX_HITS || is_too_long {
            self.next = Some(place.offset);
        } else {
            self.hits += &hit;
            self.offsets.push(place.offset);
        }
    }

    pub fn has_hit_in(&self, offsets: RangeInclusive<u64>) -> bool {
        self.offsets.iter().any(|offset| offsets.contains(offset))
    }

    pub fn lines(&self, scope: &str) -> String {
        let Self { hits, total, .. } = self;
        let further = if self.cursor > 0 { " further" } else { "" };
        match total {
            0 => format!("No{further} line of {scope} has that text."),
            1 => format!("1{further} line of {scope} matches:{hits}"),
            _ => format!("{total}{further} lines of {scope} match:{hits}"),
        }
    }
}
