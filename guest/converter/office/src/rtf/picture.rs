//! The bytes of an RTF picture.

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
        let mut hasher = DefaultHasher::new();
        self.bytes.hash(&mut hasher);
        flow.store_bytes(&hasher.finish().to_string(), || {
            meter.check_size(self.size)?;
            Ok(self.mime_type.map(|mime_type| (mime_type, self.bytes)))
        })
    }
}
