//! Splits text into records. Unlike a strict parser, this one takes a quote that does not
//! enclose a whole field as a character: it is neither dropped nor swallows the rows after it.

use memchr::{memchr, memchr3};

/// The fields of one row. Its buffers serve row after row.
#[derive(Clone, Default)]
pub(super) struct Record {
    text: String,
    ends: Vec<usize>,
    /// Whether the text ended inside quotes on this row's last line.
    pub is_cut: bool,
}

enum Quoted {
    /// The field's text is stored, and it ends at this offset.
    Until(usize),
    No,
    NeedsMore,
}

impl Record {
    /// Reads the record at the start of `text` and returns its length, line end included. `None`
    /// if the text is empty, or if more of it is needed to tell.
    pub fn read(&mut self, text: &str, separator: u8, is_last: bool) -> Option<usize> {
        self.text.clear();
        self.ends.clear();
        self.is_cut = false;
        let bytes = text.as_bytes();
        bytes.first()?;
        let mut at = 0;
        loop {
            let start = self.text.len();
            at += match self.quoted(&text[at..], separator, is_last) {
                Quoted::Until(length) => length,
                Quoted::NeedsMore => return None,
                Quoted::No => {
                    let rest = &text[at..];
                    let end = memchr3(separator, b'\n', b'\r', rest.as_bytes());
                    let field = &rest[..end.unwrap_or(rest.len())];
                    self.text.truncate(start);
                    self.text.push_str(field);
                    field.len()
                }
            };
            self.ends.push(self.text.len());
            match bytes[at..] {
                [] | [b'\r'] if !is_last => return None,
                [] => return Some(at),
                [b'\r', b'\n', ..] => return Some(at + 2),
                [b'\r' | b'\n', ..] => return Some(at + 1),
                _ => at += 1,
            }
        }
    }

    fn quoted(&mut self, field: &str, separator: u8, is_last: bool) -> Quoted {
        let bytes = field.as_bytes();
        let is_padding = |byte: &&u8| matches!(byte, b' ' | b'\t') && **byte != separator;
        let after_spaces = |at: usize| at + bytes[at..].iter().take_while(is_padding).count();
        let mut at = after_spaces(0) + 1;
        if bytes.get(at - 1) != Some(&b'"') {
            return Quoted::No;
        }
        while let Some(quote) = memchr(b'"', &bytes[at..]).map(|found| at + found) {
            self.text.push_str(&field[at..quote]);
            let end = after_spaces(quote + 1);
            match bytes.get(end) {
                None if !is_last => return Quoted::NeedsMore,
                None | Some(b'\r' | b'\n') => return Quoted::Until(end),
                Some(next) if *next == separator => return Quoted::Until(end),
                // `\"` is how databases write a quote, unless it is the start of `\""` in a field.
                _ if bytes[quote - 1] == b'\\' && !is_doubled(&bytes[quote..], separator) => {
                    self.text.pop();
                    at = quote + 1;
                }
                Some(b'"') if end == quote + 1 => at = quote + 2,
                _ => return Quoted::No,
            }
            self.text.push('"');
        }
        self.is_cut = is_last && !field.trim_end().contains(['\n', '\r']);
        if is_last { Quoted::No } else { Quoted::NeedsMore }
    }

    pub fn fields(&self) -> impl Iterator<Item = &str> + Clone {
        let mut start = 0;
        self.ends.iter().map(move |end| &self.text[std::mem::replace(&mut start, *end)..*end])
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The number of fields up to the last one that holds something.
    pub fn width(&self) -> usize {
        match self.text.trim_end().len() {
            0 => 0,
            end => self.ends.partition_point(|field_end| *field_end < end) + 1,
        }
    }
}

/// Whether `text` starts with two quotes of which the second does not end the field.
fn is_doubled(text: &[u8], separator: u8) -> bool {
    matches!(text, [b'"', b'"', next, ..] if ![separator, b'\r', b'\n'].contains(next))
}

/// The records in the start of a file.
pub(super) fn sample(mut text: &str, separator: u8) -> impl Iterator<Item = Record> {
    std::iter::from_fn(move || {
        let mut record = Record::default();
        text = &text[record.read(text, separator, true)?..];
        Some(record)
    })
}
