//! A workbook's shared strings, packed so that each costs two bytes beyond its text.

use satchel_io::{Error, Limits, Result};

/// Strings are kept in pages of exact size: one buffer would double as it grows.
const STRINGS_PER_PAGE: usize = 1024;

#[derive(Clone, Default)]
struct Page {
    text: String,
    /// The low 16 bits of the offset at which each string ends.
    ends: Vec<u16>,
    /// For each 64 KiB of text, the string that reaches it.
    carries: Vec<u16>,
}

impl Page {
    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.carries.resize(self.text.len() >> 16, self.ends.len() as u16);
        self.ends.push(self.text.len() as u16);
    }

    #[inline]
    fn get(&self, slot: usize) -> Option<&str> {
        let end = |slot: usize| {
            let high = self.carries.partition_point(|carry| usize::from(*carry) <= slot);
            Some(high << 16 | usize::from(*self.ends.get(slot)?))
        };
        self.text.get(slot.checked_sub(1).map_or(Some(0), end)?..end(slot)?)
    }
}

pub struct SharedStrings {
    full: Vec<Page>,
    open: Page,
    bytes_left: u64,
}

impl SharedStrings {
    pub fn new(limits: &Limits) -> Self {
        let bytes_left = limits.office.max_shared_string_bytes;
        Self { full: Vec::new(), open: Page::default(), bytes_left }
    }

    pub fn push(&mut self, text: &str) -> Result<()> {
        let message = "The workbook has more text than allowed (maxSharedStringBytes).";
        let left = self.bytes_left.checked_sub(text.len() as u64 + 2);
        self.bytes_left = left.ok_or_else(|| Error::limit_exceeded(message))?;
        self.open.push(text);
        if self.open.ends.len() == STRINGS_PER_PAGE {
            self.full.push(self.open.clone());
            self.open.text.clear();
            self.open.ends.clear();
            self.open.carries.clear();
        }
        Ok(())
    }

    #[inline]
    pub fn get(&self, index: usize) -> Result<&str> {
        let (number, slot) = (index / STRINGS_PER_PAGE, index % STRINGS_PER_PAGE);
        let page = self.full.get(number).or((number == self.full.len()).then_some(&self.open));
        let text = page.and_then(|page| page.get(slot));
        text.ok_or_else(|| Error::corrupt("A cell refers to text that the workbook lacks."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_of_any_length_come_back_from_any_page() {
        let text = |index: usize| {
            format!("{index}é").repeat(if index % 300 == 7 { 50_000 } else { index % 40 })
        };
        let mut strings = SharedStrings::new(&Limits::default());
        (0..2500).for_each(|index| strings.push(&text(index)).unwrap());
        assert!((0..2500).all(|index| strings.get(index).unwrap() == text(index)));
        assert!(strings.get(2500).is_err() && strings.get(9000).is_err());
    }
}
