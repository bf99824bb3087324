//! Makes what the journal keeps of a run's outcome.

use super::abridge;
use crate::journal::Report;
use satchel_io::{Artifact, Folder, Limits, Outcome, Result, flag};
use satchel_pipeline::Indexed;
use serde_json::Map;

/// roj's capabilities that Satchel has no flag for.
pub(super) const TEXT: &str = "text";
pub(super) const PAGES_PROCESSED: &str = "pagesProcessed";
/// Of flags and of warnings, so that the report fits into one event.
const MAX_ITEMS: usize = 64;

impl Report {
    pub fn asset_only() -> Self {
        let flags = [(TEXT.into(), false.into()), (flag::ASSET_ONLY.into(), true.into())];
        Self { capabilities: Map::from_iter(flags), ..Self::default() }
    }

    pub fn of(outcome: &Outcome, folder: &dyn Folder, limits: &Limits) -> Result<Self> {
        let summary = match outcome.content() {
            Some(Artifact { path, .. }) => {
                Some(abridge(&Indexed::open(folder, path)?.reader()?, path, limits)?)
            }
            None => None,
        };
        let summary = summary.filter(|summary| !summary.text.is_empty());
        let has_text = summary.is_some() && !outcome.has(flag::ASSET_ONLY);
        let mut capabilities = Map::from_iter([(TEXT.into(), has_text.into())]);
        capabilities
            .extend(outcome.flags.iter().take(MAX_ITEMS).map(|it| (it.clone(), true.into())));
        // The pages converted are those that the text has markers for, or without any, all of them.
        let marked = summary.as_ref().map(|summary| summary.pages).filter(|count| *count > 0);
        let all = outcome.pages.filter(|_| !outcome.has(flag::TRUNCATED));
        if let Some(count) = marked.filter(|_| outcome.pages.is_some()).or(all) {
            capabilities.insert(PAGES_PROCESSED.into(), count.into());
        }
        Ok(Self {
            extracted_content: summary.map(|summary| summary.text),
            capabilities,
            warnings: outcome.warnings.iter().take(MAX_ITEMS).map(Into::into).collect(),
            pages: outcome.pages,
        })
    }

    /// The raised flags.
    pub fn flags(&self) -> impl Iterator<Item = &str> {
        let raised =
            self.capabilities.iter().filter(|(name, value)| *value == true && *name != TEXT);
        raised.map(|(name, _)| name.as_str())
    }
}
