//! Protocol Buffers read in place, by field number. Apple publishes no schema to generate code
//! from.

#[derive(Clone, Copy, Default)]
pub struct Message<'a>(pub &'a [u8]);

/// Takes a number from the start of `bytes`.
pub fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().take(10).position(|byte| *byte < 0x80)?;
    let digits = bytes.split_off(..=last)?;
    Some(digits.iter().rfold(0, |sum, byte| sum << 7 | u64::from(byte & 0x7f)))
}

impl<'a> Message<'a> {
    /// The bytes of each field of this number, up to the first that is damaged.
    pub fn all(self, wanted: u64) -> impl Iterator<Item = Message<'a>> {
        let mut rest = self.0;
        let fields = std::iter::from_fn(move || {
            let tag = varint(&mut rest)?;
            // The low bits are the wire type: a varint, eight bytes, a length and its bytes, or
            // four bytes.
            let length = match tag & 7 {
                0 => rest.iter().position(|byte| *byte < 0x80)? + 1,
                1 => 8,
                2 => varint(&mut rest)?.try_into().ok()?,
                5 => 4,
                _ => return None,
            };
            Some((tag >> 3, Message(rest.split_off(..length)?)))
        });
        fields.filter(move |(number, _)| *number == wanted).map(|(_, field)| field)
    }

    /// Empty if it is missing.
    pub fn get(self, field: u64) -> Message<'a> {
        self.all(field).next().unwrap_or_default()
    }

    pub fn number(self, field: u64) -> Option<u64> {
        varint(&mut self.get(field).0)
    }

    pub fn is_on(self, field: u64) -> bool {
        self.number(field).is_some_and(|number| number != 0)
    }

    pub fn text(self, field: u64) -> &'a str {
        str::from_utf8(self.get(field).0).unwrap_or_default()
    }

    /// The id of the object that a field refers to.
    pub fn link(self, field: u64) -> Option<u64> {
        self.get(field).number(1)
    }

    pub fn links(self, field: u64) -> impl Iterator<Item = u64> {
        self.all(field).filter_map(|link| link.number(1))
    }
}
