//! The colours of an RTF file, as far as they hide text.

use super::lexer::{Lexer, Token};
use crate::meter::Meter;
use satchel_document::Paint;
use satchel_io::{BlockCache, Result};

#[derive(Default)]
pub struct Colours {
    table: Vec<Paint>,
    /// The entry that is being read. One without channels is the automatic colour.
    open: Option<[u8; 3]>,
    is_page_white: Option<bool>,
}

impl Colours {
    pub fn define(&mut self, word: &str, value: i32) {
        if let Some(channel) = ["red", "green", "blue"].iter().position(|name| *name == word) {
            self.open.get_or_insert_default()[channel] = value as u8;
        }
    }

    pub fn end_entry(&mut self, meter: &Meter) -> Result<()> {
        self.table.push(self.open.take().map_or(Paint::Unset, Paint::rgb));
        meter.count_entry(0)
    }

    pub fn get(&self, number: Option<i32>) -> Paint {
        number.and_then(|number| self.table.get(number as usize)).copied().unwrap_or_default()
    }

    /// Whether the pages have no colour, and no shape or picture behind their text. A shape that
    /// fills a cover page may be anchored anywhere, so this reads the whole file once more.
    pub fn is_page_white(&mut self, cache: &BlockCache, meter: &Meter) -> Result<bool> {
        if let Some(known) = self.is_page_white {
            return Ok(known);
        }
        let (mut lexer, mut has_backdrop) = (Lexer::new(cache.reader(0), meter.budget), false);
        while !has_backdrop && let Some(token) = lexer.next()? {
            has_backdrop = matches!(
                token,
                Token::Word("background", _) | Token::Word("shpfblwtxt" | "shpfhdr", Some(1))
            );
        }
        Ok(*self.is_page_white.insert(!has_backdrop))
    }
}
