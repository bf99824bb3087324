//! The binary form of one cell, and its number format.

use super::message::Message;
use super::schema::format;
use crate::container::{Bytes, Cursor};

pub mod kind {
    pub const NUMBER: u8 = 2;
    pub const TEXT: u8 = 3;
    pub const DATE: u8 = 5;
    pub const BOOL: u8 = 6;
    pub const DURATION: u8 = 7;
    pub const ERROR: u8 = 8;
    pub const RICH_TEXT: u8 = 9;
    pub const CURRENCY: u8 = 10;
}

/// A cell as it is stored.
#[derive(Default)]
pub struct Stored {
    pub kind: u8,
    /// For a date or a duration, in seconds.
    pub number: f64,
    /// These three are keys in the table's lists.
    pub string: u32,
    pub story: u32,
    pub format: Option<u32>,
}

impl Stored {
    /// After a header of twelve bytes, each flag that is set stands for one field. `take` reads the
    /// fields of the flags in a mask, so a call whose result is unused skips them.
    pub fn read(bytes: &[u8]) -> Self {
        let (version, mut fields) = (bytes.u8_at(0), Cursor(bytes.tail(12)));
        let flags = bytes.u32_at(if version >= 5 { 8 } else { 4 });
        let mut take =
            |mask: u32, size: usize| fields.take((flags & mask).count_ones() as usize * size);
        let mut cell =
            Self { kind: bytes.u8_at(if version >= 4 { 1 } else { 2 }), ..Self::default() };
        if version >= 5 {
            cell.number = decimal(take(1, 16)) + take(2, 8).f64_at(0) + take(4, 8).f64_at(0);
            (cell.string, cell.story) = (take(8, 4).u32_at(0), take(0x10, 4).u32_at(0));
            take(0x1fe0, 4);
            let (plain, money) = (take(0x2000, 4), take(0x4000, 4));
            let format = if cell.kind == kind::CURRENCY { money } else { plain };
            cell.format = (!format.is_empty()).then(|| format.u32_at(0));
        } else {
            take(0xd8e, 4);
            cell.story = take(0x200, 4).u32_at(0);
            take(0x3000, 4);
            cell.string = take(0x10, 4).u32_at(0);
            cell.number = take(0x20, 8).f64_at(0) + take(0x40, 8).f64_at(0);
        }
        cell
    }
}

/// A decimal128 of IEEE 754.
fn decimal(bytes: &[u8]) -> f64 {
    const BIAS: i32 = 6176;
    let bits = u128::from_le_bytes(bytes.array(0));
    let (digits, exponent) = (bits & ((1 << 113) - 1), (bits >> 113 & 0x3fff) as i32 - BIAS);
    let sign = if bits >> 127 == 1 { "-" } else { "" };
    format!("{sign}{digits}e{exponent}").parse().unwrap_or_default()
}

/// A format as Excel would write it.
pub fn format_code(format: Message) -> String {
    const AUTOMATIC: u64 = 253;
    const DECIMAL: u64 = 256;
    const CURRENCY: u64 = 257;
    const PERCENT: u64 = 258;
    let whole = if format.is_on(format::IS_GROUPED) { "#,##0" } else { "0" };
    let digits = match format.number(format::DECIMALS).unwrap_or(AUTOMATIC) {
        0 => whole.into(),
        places @ 1..=30 => format!("{whole}.{}", "0".repeat(places as usize)),
        _ if format.number(format::KIND) == Some(PERCENT) => "General".into(),
        _ => return "General".into(),
    };
    match format.number(format::KIND) {
        Some(DECIMAL) => digits,
        Some(CURRENCY) => {
            format!("{digits}\" {}\"", format.text(format::CURRENCY).replace('"', ""))
        }
        Some(PERCENT) => format!("{digits}%"),
        _ => "General".into(),
    }
}
