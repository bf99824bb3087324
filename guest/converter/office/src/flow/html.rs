//! A part of a package that is HTML.

use super::Flow;
use crate::container::{Package, resolve};
use satchel_io::{Result, memory::MemorySource};

impl Flow<'_, '_> {
    /// Writes the page at once, past any capture, with the pictures that the package holds.
    pub fn write_html(&mut self, package: &Package, path: &str) -> Result<()> {
        let part = package.part(path)?;
        package.meter.check_size(part.size())?;
        let bytes = part.into_bytes()?;
        self.end_pending()?;
        satchel_web::html::write(&MemorySource::new(bytes), self.draft, &mut |url, draft| {
            let picture = resolve(path, url);
            match package.has(&picture) {
                true => self.pictures.store_part(draft, None, package, &picture),
                false => Ok(None),
            }
        })
    }
}
