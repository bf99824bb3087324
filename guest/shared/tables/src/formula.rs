//! The references in a formula, as Excel writes them.

use satchel_document::Position;
use std::fmt;

pub const ROWS: u32 = 1 << 20;
pub const COLUMNS: u32 = 1 << 14;

/// A row or a column, from 0.
#[derive(Clone, Copy)]
pub struct Line {
    pub index: u32,
    /// Whether it has a `$`, and so stays when the formula is copied.
    pub is_fixed: bool,
}

/// A cell, or one side of a range of whole rows or columns.
#[derive(Clone, Copy)]
pub struct Reference {
    pub column: Option<Line>,
    pub row: Option<Line>,
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mark = |line: Line| if line.is_fixed { "$" } else { "" };
        if let Some(column) = self.column {
            write!(f, "{}{}", mark(column), Position::column_letters(column.index))?;
        }
        self.row.map_or(Ok(()), |row| write!(f, "{}{}", mark(row), u64::from(row.index) + 1))
    }
}

impl Reference {
    fn parse(word: &str) -> Option<Self> {
        let letters_end = word.rfind(|c: char| c.is_ascii_uppercase()).map_or(0, |last| last + 1);
        let (letters, digits) = word.split_at(letters_end);
        let line = |text: &str, limit: u32, parse: fn(&str) -> Option<u32>| {
            if text.is_empty() {
                return Some(None);
            }
            let index = parse(text.trim_start_matches('$')).filter(|index| *index < limit)?;
            Some(Some(Line { index, is_fixed: text.starts_with('$') }))
        };
        let column = line(letters, COLUMNS, |letters| {
            letters.bytes().all(|it| it.is_ascii_uppercase()).then_some(())?;
            Some(Position::parse(&format!("{letters}1"))?.column)
        })?;
        Some(Self { column, row: line(digits, ROWS, |it| it.parse::<u32>().ok()?.checked_sub(1))? })
    }
}

/// The formula of the cell `from`, as it is when copied to the cell `to`. References wrap around at
/// the sheet's edges, so that two formulas are copies of each other if they are alike in A1.
pub fn copied(formula: &str, from: Position, to: Position) -> String {
    let shift = |line: Option<Line>, from: u32, to: u32, count: u32| {
        let moved = |it: Line| it.index.wrapping_add(to).wrapping_sub(from) % count;
        line.map(|it| if it.is_fixed { it } else { Line { index: moved(it), ..it } })
    };
    let is_word = |c: char| c.is_alphanumeric() || "_.$\\".contains(c);
    rewrite(formula, |before, rest| {
        let (word, after) = rest.split_at(rest.find(|c| !is_word(c)).unwrap_or(rest.len()));
        if word.is_empty() {
            // One that never closes takes the rest, so that it is not looked for again.
            let end = rest.starts_with('[').then(|| rest.find(']').unwrap_or(rest.len()))?;
            return Some((rest[..end].into(), end));
        }
        let is_in_range = before.ends_with(':') || after.starts_with(':');
        let reference = Reference::parse(word).filter(|it| {
            (is_in_range || (it.row.is_some() && it.column.is_some()))
                && !after.starts_with(['(', '!', '['])
        });
        let moved = reference.map(|Reference { column, row }| Reference {
            column: shift(column, from.column, to.column, COLUMNS),
            row: shift(row, from.row, to.row, ROWS),
        });
        Some((moved.map_or(word.into(), |it| it.to_string()), word.len()))
    })
}

/// Shows `change` what is written so far and the rest, at each place outside of quotes. It may
/// answer with a text, and with how many bytes that stands for.
pub fn rewrite(formula: &str, change: impl Fn(&str, &str) -> Option<(String, usize)>) -> String {
    let (mut out, mut rest) = (String::new(), formula);
    while let Some(first) = rest.chars().next() {
        let kept = |length: usize| (rest[..length].to_owned(), length);
        let (text, length) = match first {
            '"' | '\'' => kept(rest[1..].find(first).map_or(rest.len(), |end| end + 2)),
            _ => change(&out, rest).unwrap_or_else(|| kept(first.len_utf8())),
        };
        out += &text;
        rest = &rest[length..];
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_moves_what_has_no_dollar() {
        let [from, to] = ["D2", "E7"].map(|it| Position::parse(it).unwrap());
        assert_eq!(
            copied(
                r#"=LOG10(B2)*$A$1+SUM(A$1:$B2,C:C,3:3)&"B2"&'Q1 B2'!B2+Q1!B2+T[B2]+1.5E3"#,
                from,
                to
            ),
            r#"=LOG10(C7)*$A$1+SUM(B$1:$B7,D:D,8:8)&"B2"&'Q1 B2'!C7+Q1!C7+T[B2]+1.5E3"#
        );
    }
}
