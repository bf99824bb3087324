//! The formulas of XLS and XLSB, which are kept as tokens in postfix order. An operand pushes its
//! text on a stack, and an operator or a function replaces its arguments there with the text of the
//! whole.

use super::codes::*;
use super::functions::function;
use super::{UNREAD, as_shown};
use crate::container::{Bytes, Cursor};
use crate::meter::Meter;
use crate::sheet::Value;
use satchel_document::Position;
use satchel_io::Result;
use satchel_tables::formula::{COLUMNS, Line, ROWS, Reference};
use std::collections::HashMap;

/// From `FIRST_OPERATOR` on.
const OPERATORS: [&str; 15] =
    ["+", "-", "*", "/", "^", "&", "<", "<=", "=", ">=", ">", "<>", " ", ",", ":"];
/// Its first argument is its name.
const NAMED_FUNCTION: u16 = 255;
/// The most that Excel allows.
const MAX_FORMULA_BYTES: usize = 8192;
const MAX_TOKEN_BYTES: usize = 16 << 10;

/// Each operator copies its operands. This bounds the bytes that one formula copies in all.
const MAX_COPIED_BYTES: usize = 64 * MAX_FORMULA_BYTES;

/// XLSB has more rows and columns than XLS, and wider fields for them.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Width {
    #[default]
    Narrow,
    Wide,
}

/// What tokens refer to by number.
#[derive(Default)]
pub struct Names {
    pub width: Width,
    pub sheets: Vec<String>,
    pub defined: Vec<String>,
    /// The names in each workbook that is referred to. None for this one.
    pub books: Vec<Option<Vec<String>>>,
    /// A book, and its first and last sheet.
    pub sheet_ranges: Vec<[usize; 3]>,
}

/// The formulas that several cells of a sheet share, by the first of them.
#[derive(Default)]
pub struct SharedTokens(HashMap<(u32, u32), (Vec<u8>, bool)>);

/// One formula, in the cell `at`.
pub struct Tokens<'a> {
    pub bytes: &'a [u8],
    /// What follows them in their record.
    pub extra: &'a [u8],
    pub at: Position,
}

impl SharedTokens {
    /// An array formula is the same in all of its cells; any other is copied to each.
    pub fn add(&mut self, tokens: &Tokens, is_array: bool, meter: &Meter) -> Result<()> {
        self.0.insert((tokens.at.row, tokens.at.column), (tokens.bytes.into(), is_array));
        meter.count_entry(tokens.bytes.len())
    }
}

impl Tokens<'_> {
    pub fn write(&self, names: &Names, shared: &SharedTokens) -> String {
        let first = match (self.bytes.u8_at(0), names.width) {
            (SHARED_FORMULA, Width::Narrow) => {
                (self.bytes.u16_at(1).into(), self.bytes.u16_at(3).into())
            }
            (SHARED_FORMULA, Width::Wide) => (self.bytes.u32_at(1), self.extra.u32_at(4)),
            // A shared formula's own record.
            _ => (self.at.row, self.at.column),
        };
        let shared = shared.0.get(&first);
        let bytes = shared.map_or(self.bytes, |(bytes, _)| bytes);
        let is_copied = shared.is_some_and(|(_, is_array)| !is_array);
        let mut reader =
            Reader { rest: Cursor(bytes), names, at: self.at, is_copied, stack: Vec::new() };
        let formula = if bytes.len() <= MAX_TOKEN_BYTES { reader.read() } else { None };
        formula.map_or(UNREAD.into(), |formula| as_shown(&format!("={formula}")))
    }
}

struct Reader<'a> {
    rest: Cursor<'a>,
    names: &'a Names,
    at: Position,
    /// Whether references to other sheets count from the cell.
    is_copied: bool,
    stack: Vec<String>,
}

impl Reader<'_> {
    fn read(&mut self) -> Option<String> {
        let mut written = 0;
        while !self.rest.0.is_empty() {
            let token = self.rest.u8();
            let text = if token < FIRST_CLASSED {
                self.simple(token)?
            } else {
                self.classed(token % FIRST_CLASSED)?
            };
            written += text.as_ref().map_or(0, String::len);
            if written > MAX_COPIED_BYTES {
                return None;
            }
            self.stack.extend(text);
        }
        self.stack.pop().filter(|_| self.stack.is_empty())
    }

    /// The text for a token without a class. `None` if it is not known, and `Some(None)` if it
    /// shows nothing.
    fn simple(&mut self, token: u8) -> Option<Option<String>> {
        Some(Some(match token {
            FIRST_OPERATOR..=LAST_OPERATOR => {
                self.arguments(2)?.join(OPERATORS[usize::from(token - FIRST_OPERATOR)])
            }
            PLUS => format!("+{}", self.stack.pop()?),
            MINUS => format!("-{}", self.stack.pop()?),
            PERCENT => format!("{}%", self.stack.pop()?),
            PARENTHESES => format!("({})", self.stack.pop()?),
            MISSING_ARGUMENT => String::new(),
            STRING => format!("\"{}\"", self.string().replace('"', "\"\"")),
            ATTRIBUTE => match (self.rest.u8(), usize::from(self.rest.u16())) {
                (SUM_ATTRIBUTE, _) => format!("SUM({})", self.stack.pop()?),
                (kind, jumps) => {
                    return Some(self.skip(if kind == CHOOSE_ATTRIBUTE {
                        2 * jumps + 2
                    } else {
                        0
                    }));
                }
            },
            ERROR => Value::error_name(self.rest.u8()).into(),
            BOOL => if self.rest.u8() == 0 { "FALSE" } else { "TRUE" }.into(),
            INTEGER => self.rest.u16().to_string(),
            NUMBER => satchel_tables::Value::Number(self.rest.take(8).f64_at(0)).to_string(),
            _ => return None,
        }))
    }

    /// As [`simple`](Self::simple), for a token whose class has been taken off.
    fn classed(&mut self, token: u8) -> Option<Option<String>> {
        let is_wide = self.names.width == Width::Wide;
        let cell_bytes = if is_wide { 6 } else { 4 };
        let sheet = if matches!(token, SHEET_CELL..=DELETED_SHEET_AREA) {
            self.sheet()?
        } else {
            String::new()
        };
        Some(Some(match token {
            ARRAY => self.skip(if is_wide { 14 } else { 7 }).unwrap_or("{…}".into()),
            FIXED_FUNCTION => {
                function(self.rest.u16()).and_then(|(name, count)| self.call(name, count?))?
            }
            VARIADIC_FUNCTION => match (usize::from(self.rest.u8()), self.rest.u16()) {
                (count, NAMED_FUNCTION) => {
                    let arguments = self.arguments(count.checked_sub(1)?)?.join(",");
                    format!("{}({arguments})", self.stack.pop()?)
                }
                (count, number) => self.call(function(number)?.0, count)?,
            },
            NAME => self.names.defined.get((self.rest.u32() as usize).checked_sub(1)?)?.clone(),
            CELL | RELATIVE_CELL => self.cell(token == RELATIVE_CELL),
            AREA | RELATIVE_AREA => self.area(token == RELATIVE_AREA),
            FIRST_SUBEXPRESSION..=LAST_SUBEXPRESSION => {
                return Some(self.skip(if token == LAST_SUBEXPRESSION { 2 } else { 6 }));
            }
            DELETED_CELL | DELETED_SHEET_CELL => self.skip(cell_bytes).unwrap_or(sheet + "#REF!"),
            DELETED_AREA | DELETED_SHEET_AREA => {
                self.skip(2 * cell_bytes).unwrap_or(sheet + "#REF!")
            }
            EXTERNAL_NAME => {
                let [book, ..] = self.names.sheet_ranges.get(usize::from(self.rest.u16()))?;
                let names = self.names.books.get(*book)?.as_ref().unwrap_or(&self.names.defined);
                names.get((self.rest.u32() as usize).checked_sub(1)?)?.clone()
            }
            SHEET_CELL => sheet + &self.cell(self.is_copied),
            SHEET_AREA => sheet + &self.area(self.is_copied),
            _ => return None,
        }))
    }

    /// Passes over bytes. It always gives `None`, which is the text of a token that shows nothing.
    fn skip(&mut self, bytes: usize) -> Option<String> {
        self.rest.take(bytes);
        None
    }

    fn arguments(&mut self, count: usize) -> Option<Vec<String>> {
        Some(self.stack.split_off(self.stack.len().checked_sub(count)?))
    }

    fn call(&mut self, name: &str, count: usize) -> Option<String> {
        Some(format!("{name}({})", self.arguments(count)?.join(",")))
    }

    fn string(&mut self) -> String {
        let count = match self.names.width {
            Width::Wide => self.rest.u16().into(),
            Width::Narrow => match (self.rest.u8().into(), self.rest.u8() & 1) {
                (count, 0) => {
                    return self.rest.take(count).iter().copied().map(char::from).collect();
                }
                (count, _) => count,
            },
        };
        self.rest.utf16(count)
    }

    /// Reads the sheet that a reference names, and gives it with its `!`.
    fn sheet(&mut self) -> Option<String> {
        let &[book, first, last] = self.names.sheet_ranges.get(usize::from(self.rest.u16()))?;
        if self.names.books.get(book).is_some_and(Option::is_some) {
            return Some("'[another workbook]'!".into());
        }
        let name = |index: usize| self.names.sheets.get(index).map_or("#REF", String::as_str);
        let is_plain = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let text = if first == last {
            name(first).into()
        } else {
            format!("{}:{}", name(first), name(last))
        };
        Some(match is_plain(name(first)) && is_plain(name(last)) {
            true => format!("{text}!"),
            false => format!("'{}'!", text.replace('\'', "''")),
        })
    }

    fn row(&mut self) -> u32 {
        if self.names.width == Width::Wide { self.rest.u32() } else { self.rest.u16().into() }
    }

    /// The rows and the columns of a sheet.
    fn size(&self) -> (u32, u32) {
        if self.names.width == Width::Wide { (ROWS, COLUMNS) } else { (1 << 16, 1 << 8) }
    }

    /// The column's two highest bits say whether the row and the column lack their `$`.
    fn reference(&self, row: u32, column: u16, counts_from_cell: bool) -> Reference {
        let line = |index: u32, bit: u16, own: u32, count: u32| {
            let is_fixed = column & bit == 0;
            let start = if counts_from_cell && !is_fixed { own } else { 0 };
            Some(Line { index: index.wrapping_add(start) % count, is_fixed })
        };
        let (rows, columns) = self.size();
        Reference {
            row: line(row, 0x8000, self.at.row, rows),
            column: line(column.into(), 0x4000, self.at.column, columns),
        }
    }

    fn cell(&mut self, counts_from_cell: bool) -> String {
        let (row, column) = (self.row(), self.rest.u16());
        self.reference(row, column, counts_from_cell).to_string()
    }

    fn area(&mut self, counts_from_cell: bool) -> String {
        let (rows, columns) = ([self.row(), self.row()], [self.rest.u16(), self.rest.u16()]);
        let [mut first, mut last] =
            [0, 1].map(|it| self.reference(rows[it], columns[it], counts_from_cell));
        let is_whole = |first: Option<Line>, last: Option<Line>, count: u32| {
            first.zip(last).is_some_and(|(first, last)| first.index == 0 && last.index == count - 1)
        };
        if is_whole(first.row, last.row, self.size().0) {
            (first.row, last.row) = (None, None);
        } else if is_whole(first.column, last.column, self.size().1) {
            (first.column, last.column) = (None, None);
        }
        format!("{first}:{last}")
    }
}
