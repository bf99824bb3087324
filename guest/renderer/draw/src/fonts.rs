//! The fonts that stand in for those that a file only names.

use satchel_io::{Code, Result, Source, read_all};
use skrifa::{FontRef, MetadataProvider};
use std::collections::BTreeSet;
use std::sync::Arc;

pub const MISSING: &str = "Some text is missing or wrong: its font is not in the file, and no \
    font of the host has its characters.";

pub type Font = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// Latin, Greek and Cyrillic.
pub fn built_in(is_bold: bool) -> Font {
    Arc::new(if is_bold { notosans::BOLD_TTF } else { notosans::REGULAR_TTF })
}

pub fn has(font: &Font, character: char) -> bool {
    let parsed = FontRef::from_index((**font).as_ref(), 0);
    parsed.is_ok_and(|font| font.charmap().map(character).is_some())
}

/// The host's. One for Chinese has 20 MB, so they are read only when a character is missing.
pub struct Fonts<'a> {
    files: &'a [&'a dyn Source],
    max_bytes: u64,
}

impl<'a> Fonts<'a> {
    pub fn new(files: &'a [&'a dyn Source], max_bytes: u64) -> Self {
        Self { files, max_bytes }
    }

    /// The font that has the most of these characters, if any has one.
    pub fn best_for(&self, characters: &BTreeSet<char>) -> Result<Option<Font>> {
        let count = |font: &Font| characters.iter().filter(|it| has(font, **it)).count();
        let mut best = (count(&built_in(false)), built_in(false));
        for file in self.files {
            if best.0 == characters.len() {
                break;
            }
            let font: Font = match read_all(*file, self.max_bytes, "font") {
                Err(error) if matches!(error.code, Code::TooLarge | Code::LimitExceeded) => {
                    continue;
                }
                bytes => Arc::new(bytes?),
            };
            if count(&font) > best.0 {
                best = (count(&font), font);
            }
        }
        Ok((best.0 > 0).then_some(best.1))
    }
}
