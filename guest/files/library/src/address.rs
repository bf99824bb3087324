//! How a reference names a file.

use percent_encoding::percent_decode_str;
use satchel_io::{PageSet, Region};
use satchel_uploads::percent_encode;

const SCHEME: &str = "satchel:";

/// What a `satchel:` URL says: `satchel:ID` or `satchel:.documents/HASH.pdf`, then `?pages=1-5`.
#[derive(Clone, Debug)]
pub struct Address {
    /// An upload's id, or a stored file's path.
    pub key: String,
    pub pages: Option<PageSet>,
    /// Present if the model asked to look at it, and so wants pictures rather than text.
    pub view: Option<View>,
}

#[derive(Clone, Debug, Default)]
pub struct View {
    /// The path of a member or a picture among the upload's artifacts. The pages are then its.
    pub file: Option<String>,
    pub region: Option<Region>,
}

impl Address {
    pub fn whole(key: impl Into<String>) -> Self {
        Self { key: key.into(), pages: None, view: None }
    }

    /// A member of the upload `key`, or a picture in it, by its path among the artifacts.
    pub fn inside(key: impl Into<String>, path: &str) -> Self {
        Self { view: Some(View { file: Some(path.into()), region: None }), ..Self::whole(key) }
    }

    pub fn parse(url: &str) -> Option<Self> {
        let rest = url.strip_prefix(SCHEME)?;
        let narrowed = rest.split_once('?').and_then(|(key, query)| {
            query.split('&').try_fold(Self::whole(key), |address, pair| {
                let (name, value) = pair.split_once('=')?;
                address.with(name, &percent_decode_str(value).decode_utf8().ok()?)
            })
        });
        Some(narrowed.unwrap_or_else(|| Self::whole(rest)))
    }

    /// The names that a URL's query or a reference's members may have.
    pub const PARAMETERS: [&str; 4] = ["pages", "view", "file", "region"];

    /// None if there is no such parameter, or the value does not suit it.
    pub fn with(mut self, name: &str, value: &str) -> Option<Self> {
        match name {
            "pages" => self.pages = Some(value.parse().ok()?),
            "view" if value == "pictures" => _ = self.view.get_or_insert_default(),
            "file" => self.view.get_or_insert_default().file = Some(value.into()),
            "region" => self.view.get_or_insert_default().region = Some(value.parse().ok()?),
            _ => return None,
        }
        Some(self)
    }

    /// Those of [`PARAMETERS`](Self::PARAMETERS) that it has.
    pub fn parameters(&self) -> impl Iterator<Item = (&'static str, String)> {
        let values = [
            self.pages.as_ref().map(PageSet::to_string),
            self.view.as_ref().map(|_| "pictures".into()),
            self.file().map(String::from),
            self.region().map(|region| region.to_string()),
        ];
        Self::PARAMETERS.into_iter().zip(values).filter_map(|(name, value)| Some((name, value?)))
    }

    pub fn url(&self) -> String {
        let mut url = format!("{SCHEME}{}", self.key);
        for (index, (name, value)) in self.parameters().enumerate() {
            let value = if name == "file" { percent_encode(&value) } else { value };
            url += &format!("{}{name}={value}", if index == 0 { '?' } else { '&' });
        }
        url
    }

    pub fn file(&self) -> Option<&str> {
        self.view.as_ref()?.file.as_deref()
    }

    pub fn region(&self) -> Option<Region> {
        self.view.as_ref()?.region
    }

    pub fn is_stored(&self) -> bool {
        self.key.starts_with('.')
    }
}
