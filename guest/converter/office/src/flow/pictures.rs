//! Stores pictures as artifacts and shows them in place.

use super::Flow;
use crate::container::Package;
use satchel_document::{Role, Style, Text};
use satchel_draft::Draft;
use satchel_io::memory::MemorySource;
use satchel_io::{Code, Error, Result, warning};
use std::collections::HashMap;
use std::io::BufRead;

/// A picture's type and bytes.
pub type Picture = (&'static str, Vec<u8>);

impl Flow<'_, '_> {
    /// Shows a stored picture. Without a `target`, its description stands in for it.
    pub fn show(&mut self, text: &mut Text, description: &str, target: Option<&str>) -> Result<()> {
        self.hold(description.len() + target.map_or(0, str::len))?;
        match (target, description.trim()) {
            (Some(target), description) => text.push_image(description, target),
            (None, "") => {}
            (None, description) => {
                let words = format!(" [Image: {description}] ");
                self.draft.note_description(words.trim());
                text.push(&words, Style::PLAIN);
            }
        }
        Ok(())
    }

    /// Stores the picture that `load` gives, and shows it in a paragraph of its own.
    pub fn write_picture(
        &mut self,
        key: &str,
        load: impl FnOnce() -> Result<Option<Picture>>,
    ) -> Result<()> {
        let (path, mut text) = (self.store_bytes(key, load)?, Text::new());
        self.show(&mut text, "", path.as_deref())?;
        self.paragraph(Role::Body, &text)
    }

    /// Stores the picture in a part of a package, and returns its artifact's path.
    pub fn store_part(&mut self, package: &Package, path: &str) -> Result<Option<String>> {
        self.pictures.store_part(self.draft, self.page, package, path)
    }

    /// Stores the picture that `load` gives. `key` tells a repeated one.
    pub fn store_bytes(
        &mut self,
        key: &str,
        load: impl FnOnce() -> Result<Option<Picture>>,
    ) -> Result<Option<String>> {
        self.pictures.store(self.draft, key, |draft| {
            let Some((mime_type, bytes)) = load()? else { return Err(unknown()) };
            draft.budget.expand(bytes.len() as u64)?;
            draft.add_image(mime_type, self.page, |file| file.put(&bytes))
        })
    }
}

/// The artifact made of each picture, so that a repeated one is stored once.
#[derive(Default)]
pub struct Pictures(HashMap<String, Option<String>>);

impl Pictures {
    pub fn store_part(
        &mut self,
        draft: &mut Draft,
        page: Option<u32>,
        package: &Package,
        path: &str,
    ) -> Result<Option<String>> {
        self.store(draft, path, |draft| {
            let mut part = package.part(path)?;
            let mime_type = media::sniff(&MemorySource::new(part.fill_buf()?), path, None)?;
            if !mime_type.starts_with("image/") {
                return Err(unknown());
            }
            draft.add_image(&mime_type, page, |file| part.copy_to(file))
        })
    }

    fn store(
        &mut self,
        draft: &mut Draft,
        key: &str,
        add: impl FnOnce(&mut Draft) -> Result<Option<String>>,
    ) -> Result<Option<String>> {
        if let Some(path) = self.0.get(key) {
            return Ok(path.clone());
        }
        if !draft.wants_image() {
            return Ok(None);
        }
        let reason = match add(draft) {
            Ok(path) => {
                self.0.insert(key.into(), path.clone());
                return Ok(path);
            }
            Err(error) if error.is_damage() || error.code == Code::TooLarge => error.message,
            Err(error) => return Err(error),
        };
        draft.outcome.warn(warning::IMAGES_OMITTED, format!("A picture is missing. {reason}"));
        Ok(None)
    }
}

fn unknown() -> Error {
    Error::unsupported("It is too large, or of an unknown format.")
}
