//! How a reference names a file.

use satchel_io::PageSet;

const SCHEME: &str = "satchel:";

/// What a `satchel:` URL says: `satchel:ID` or `satchel:.documents/HASH.pdf`, then `?pages=1-5`.
#[derive(Clone, Debug)]
pub struct Address {
    /// An upload's id, or a stored file's path.
    pub key: String,
    pub pages: Option<PageSet>,
}

impl Address {
    pub fn whole(key: impl Into<String>) -> Self {
        Self { key: key.into(), pages: None }
    }

    pub fn parse(url: &str) -> Option<Self> {
        let rest = url.strip_prefix(SCHEME)?;
        let cut = rest.split_once("?pages=").and_then(|(key, pages)| {
            Some(Self { key: key.into(), pages: Some(pages.parse().ok()?) })
        });
        Some(cut.unwrap_or_else(|| Self::whole(rest)))
    }

    pub fn url(&self) -> String {
        match &self.pages {
            Some(pages) => format!("{SCHEME}{}?pages={pages}", self.key),
            None => format!("{SCHEME}{}", self.key),
        }
    }

    pub fn is_stored(&self) -> bool {
        self.key.starts_with('.')
    }
}
