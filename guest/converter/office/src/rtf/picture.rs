//! The bytes of an RTF picture or object.

use crate::container::Cursor;
use crate::embedded;
use crate::flow::Flow;
use crate::meter::Meter;
use satchel_io::Result;
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Default)]
pub struct PictureData {
    pub mime_type: Option<&'static str>,
    /// Whether the bytes are gathered at all.
    is_wanted: bool,
    bytes: Vec<u8>,
    size: u64,
    high_digit: Option<u8>,
}

impl PictureData {
    pub fn new(is_wanted: bool) -> Self {
        Self { is_wanted, ..Self::default() }
    }

    pub fn add_digits(&mut self, digits: &[u8], meter: &Meter) {
        if !self.is_wanted {
            return;
        }
        for digit in digits.iter().filter_map(|digit| char::from(*digit).to_digit(16)) {
            match self.high_digit.take() {
                Some(high) => self.add(&[high << 4 | digit as u8], meter),
                None => self.high_digit = Some(digit as u8),
            }
        }
    }

    #[inline]
    pub fn add(&mut self, bytes: &[u8], meter: &Meter) {
        self.size += bytes.len() as u64;
        if self.is_wanted && self.size <= meter.limits.office.max_legacy_bytes {
            self.bytes.extend_from_slice(bytes);
        }
    }

    /// Returns the artifact's path.
    pub fn store(self, meter: &Meter, flow: &mut Flow) -> Result<Option<String>> {
        flow.store_bytes(&self.key(), || {
            meter.check_size(self.size)?;
            Ok(self.mime_type.map(|mime_type| (mime_type, self.bytes)))
        })
    }

    /// An object is its version and kind, three names, and its own bytes.
    pub fn embed(self, meter: &Meter, flow: &mut Flow) -> Result<()> {
        flow.embed(&self.key(), |flow| {
            embedded::check_size(self.size, meter)?;
            let mut fields = Cursor(&self.bytes);
            fields.take(8);
            let [.., object]: [&[u8]; 4] = std::array::from_fn(|_| {
                let length = fields.u32();
                fields.take(length as usize)
            });
            flow.store_object(object, meter)
        })
    }

    fn key(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.bytes.hash(&mut hasher);
        hasher.finish().to_string()
    }
}
