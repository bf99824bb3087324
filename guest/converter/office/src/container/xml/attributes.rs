//! The attributes of a start tag.

use super::search::{Word, find};
use std::ops::Range;

/// Gives each name and raw value, up to any attribute that is malformed.
pub struct Attributes<'a> {
    xml: &'a str,
    /// What is left of the tag, with its `>`.
    rest: Range<usize>,
}

impl<'a> Attributes<'a> {
    pub fn new(xml: &'a str, range: Range<usize>) -> Self {
        Self { xml, rest: range }
    }
}

impl<'a> Iterator for Attributes<'a> {
    type Item = (&'a str, &'a str);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let Range { start, end } = self.rest;
        if end - start < r#"a="">"#.len() {
            return None;
        }
        // Whole words are quicker to read, so a search may look a little past the tag.
        let bytes = &self.xml.as_bytes()[..self.xml.len().min(end + size_of::<Word>())];
        let equals = find(bytes, start, |word| word.equal(b'='))?;
        let open = equals + 1 + bytes.get(equals + 1..end)?.iter().position(|byte| *byte > b' ')?;
        let quote = Some(bytes[open]).filter(|quote| matches!(quote, b'"' | b'\''))?;
        let close = find(bytes, open + 1, |word| word.equal(quote)).filter(|close| *close < end)?;
        self.rest.start = close + 1;
        Some((self.xml[start..equals].trim_ascii(), &self.xml[open + 1..close]))
    }
}
