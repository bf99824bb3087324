//! A workbook's shared strings, packed so that each costs four bytes beyond its text.

use satchel_io::{Error, Limits, Result};

/// Strings are kept in pages of exact size: one buffer would double as it grows.
const STRINGS_PER_PAGE: usize = 1024;

#[derive(Clone, Default)]
struct Page {
    text: String,
    ends: Vec<u32>,
}

pub struct SharedStrings {
    full: Vec<Page>,
    open: Page,
    bytes_left: u64,
}

impl SharedStrings {
    pub fn new(limits: &Limits) -> Self {
        let bytes_left = limits.office.max_shared_string_bytes.min(u32::MAX.into());
        Self { full: Vec::new(), open: Page::default(), bytes_left }
    }

    pub fn push(&mut self, text: &str) -> Result<()> {
        let message = "The workbook has more text than allowed (maxSharedStringBytes).";
        let left = self.bytes_left.checked_sub(text.len() as u64 + 4);
        self.bytes_left = left.ok_or_else(|| Error::limit_exceeded(message))?;
        self.open.text.push_str(text);
        self.open.ends.push(self.open.text.len() as u32);
        if self.open.ends.len() == STRINGS_PER_PAGE {
            self.full.push(self.open.clone());
            self.open.text.clear();
            self.open.ends.clear();
        }
        Ok(())
    }

    #[inline]
    pub fn get(&self, index: usize) -> Result<&str> {
        let (number, slot) = (index / STRINGS_PER_PAGE, index % STRINGS_PER_PAGE);
        let page = self.full.get(number).or((number == self.full.len()).then_some(&self.open));
        let text = page.and_then(|page| {
            let end = *page.ends.get(slot)?;
            let start = slot.checked_sub(1).map_or(0, |before| page.ends[before]);
            page.text.get(start as usize..end as usize)
        });
        text.ok_or_else(|| Error::corrupt("A cell refers to text that the workbook lacks."))
    }
}
