//! Where an upload's runs write.

use crate::UPLOADS;
use std::fmt;

/// Names an upload's folder, and the logs that its runs write beside its own. An upload has one
/// home, and gets a new one each time a run is taken over. A process that only seemed dead then
/// writes to a home that nobody reads any more.
#[derive(Clone, Copy)]
pub struct Home<'a> {
    pub upload_id: &'a str,
    pub number: u32,
}

impl<'a> Home<'a> {
    pub fn first(upload_id: &'a str) -> Self {
        Self { upload_id, number: 0 }
    }

    /// Below the session's root.
    pub fn path(self) -> String {
        format!("{UPLOADS}/{self}")
    }

    pub fn earlier(self) -> impl Iterator<Item = Self> {
        (0..self.number).map(move |number| Self { number, ..self })
    }
}

/// Part of the stored format. No id has a dot.
impl fmt::Display for Home<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.number {
            0 => f.write_str(self.upload_id),
            number => write!(f, "{}.{number}", self.upload_id),
        }
    }
}
