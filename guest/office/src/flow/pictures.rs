//! Stores pictures as artifacts and shows them in place.

use super::Flow;
use crate::container::Package;
use satchel_io::memory::MemorySource;
use satchel_io::{Result, media};
use satchel_markdown::{Style, Text};
use std::io::BufRead;

impl Flow<'_, '_> {
    /// Shows a stored picture. Without a `target`, its description stands in for it.
    pub fn show(&mut self, text: &mut Text, description: &str, target: Option<&str>) -> Result<()> {
        self.hold(description.len() + target.map_or(0, str::len))?;
        match (target, description.trim()) {
            (Some(target), description) => text.push_image(description, target),
            (None, "") => {}
            (None, description) => text.push(&format!(" [Image: {description}] "), Style::PLAIN),
        }
        Ok(())
    }

    /// Stores the picture in a part of a package, and returns its artifact's path.
    pub fn store_part(&mut self, package: &Package, path: &str) -> Result<Option<String>> {
        self.store(path, |flow| {
            let mut part = package.part(path)?;
            let head = MemorySource::new(part.fill_buf()?);
            let mime_type = media::sniff(&head, path, None)?;
            flow.draft.add_image(&mime_type, flow.page, |file| part.copy_to(file)).map(Some)
        })
    }

    /// Stores the picture that `load` gives with its type. `key` tells a repeated one.
    pub fn store_bytes(
        &mut self,
        key: &str,
        load: impl FnOnce() -> Result<Option<(&'static str, Vec<u8>)>>,
    ) -> Result<Option<String>> {
        self.store(key, |flow| {
            let Some((mime_type, bytes)) = load()? else { return Ok(None) };
            flow.draft.budget.expand(bytes.len() as u64)?;
            flow.draft.add_image(mime_type, flow.page, |file| file.put(&bytes)).map(Some)
        })
    }

    fn store(
        &mut self,
        key: &str,
        add: impl FnOnce(&mut Self) -> Result<Option<String>>,
    ) -> Result<Option<String>> {
        if let Some(path) = self.pictures.get(key) {
            return Ok(Some(path.clone()));
        }
        if !self.draft.wants_image() {
            return Ok(None);
        }
        match add(self) {
            Ok(path) => {
                self.pictures.extend(path.clone().map(|path| (key.into(), path)));
                Ok(path)
            }
            Err(error) if error.is_damage() || error.code == satchel_io::Code::TooLarge => {
                self.draft.outcome.warn("images-omitted", format!("A picture is missing. {error}"));
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}
