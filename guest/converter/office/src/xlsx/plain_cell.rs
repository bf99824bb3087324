//! A number or a shared string as every writer puts it: `<c r="B7" s="2" t="s"><v>41</v></c>`. A
//! sheet has millions, and reading one as a whole takes a third of the time of its tokens.

use satchel_document::Position;

pub(super) struct PlainCell<'a> {
    pub at: Position,
    pub style: usize,
    pub is_shared: bool,
    pub value: &'a str,
    /// Of all its XML.
    pub length: usize,
}

impl<'a> PlainCell<'a> {
    /// The one that `xml` starts with. It calls nothing and is not inlined, so that its values stay
    /// in registers.
    #[inline(never)]
    pub fn read(xml: &'a str) -> Option<Self> {
        let mut rest = xml.as_bytes();
        skip(&mut rest, b"<c r=\"")?;
        let column = number(&mut rest, b'A', 26, 1)?.checked_sub(1)?;
        let at = Position { column, row: number(&mut rest, b'0', 10, 0)?.checked_sub(1)? };
        let style = match skip(&mut rest, b"\" s=\"") {
            Some(()) => number(&mut rest, b'0', 10, 0)? as usize,
            None => 0,
        };
        let is_shared = skip(&mut rest, b"\" t=\"s").is_some();
        if !is_shared {
            skip(&mut rest, b"\" t=\"n");
        }
        skip(&mut rest, b"\"><v>")?;
        let start = xml.len() - rest.len();
        let length = rest.iter().position(|byte| !(b'-'..=b'9').contains(byte))?;
        rest = &rest[length..];
        skip(&mut rest, b"</v></c>").filter(|()| length > 0)?;
        let value = xml.get(start..start + length)?;
        Some(Self { at, style, is_shared, value, length: xml.len() - rest.len() })
    }
}

#[inline(always)]
fn skip<const N: usize>(rest: &mut &[u8], expected: &[u8; N]) -> Option<()> {
    let (_, after) = rest.split_first_chunk::<N>().filter(|(first, _)| *first == expected)?;
    *rest = after;
    Some(())
}

/// Reads digits in a `base`, of which the character `lowest` has the value `worth`. Rows are in
/// base 10 from `0`, and columns in base 26 with `A` for 1.
#[inline(always)]
fn number(rest: &mut &[u8], lowest: u8, base: u8, worth: u8) -> Option<u32> {
    /// More than any row's number, and too little to overflow with one more digit.
    const MAX: u32 = 1 << 24;
    let mut number = 0;
    while let [byte, after @ ..] = rest
        && byte.wrapping_sub(lowest) < base
        && number < MAX
    {
        number = number * u32::from(base) + u32::from(byte - lowest + worth);
        *rest = after;
    }
    (number < MAX).then_some(number)
}
