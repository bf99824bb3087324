//! A part that refers to a file, in the current shape or the legacy one.

use satchel_io::names::safe_name;
use satchel_io::{Result, Source, setting};
use satchel_json::{Envelope, Node, Output, quote};
use satchel_library::{Address, Session};

/// The URLs that name an upload of one session.
pub(super) struct Urls {
    prefix: String,
    route: String,
}

impl Urls {
    pub fn of(session: &Session) -> Result<Self> {
        let prefix = session
            .settings
            .get(setting::URL_PREFIX)?
            .unwrap_or_else(|| setting::DEFAULT_URL_PREFIX.into());
        Ok(Self { prefix, route: format!("/sessions/{}/uploads/", session.id) })
    }

    fn address(&self, url: &str) -> Option<Address> {
        Address::parse(url).or_else(|| {
            let on_route = || url.split_once(&self.route).map(|(_, rest)| rest);
            let rest = url.strip_prefix(&self.prefix).or_else(on_route)?;
            rest.split(['/', '?', '#']).next().map(Address::whole)
        })
    }
}

pub(super) struct Part<'a> {
    pub node: Node<'a>,
    pub address: Address,
    pub filename: Option<String>,
    is_legacy: bool,
}

impl<'a> Part<'a> {
    /// Only the URL makes a part a reference; its `type` says no more than its shape.
    pub fn read(node: Node<'a>, urls: &Urls) -> Option<Self> {
        let [kind, source, metadata, url, data, filename] =
            node.pick(["type", "source", "metadata", "url", "data", "filename"]);
        let is_legacy = kind.text().as_deref() == Some("binary");
        let url = if is_legacy {
            data.head(1).unwrap_or_default().is_empty().then_some(url)
        } else {
            (source.get("type").text()? == "url").then(|| source.get("value"))
        };
        let address = urls.address(&url?.text()?)?;
        let filename = metadata.get("filename").or(filename).text();
        Some(Self { node, address, filename, is_legacy })
    }

    /// What a note calls the file.
    pub fn label(&self) -> String {
        safe_name(self.filename.as_ref().unwrap_or(&self.address.key))
    }

    /// The same part with the bytes in it.
    pub fn write_file(
        &self,
        source: &dyn Source,
        mime_type: &str,
        output: &mut Output,
    ) -> Result<()> {
        let kind = if media::is_image(mime_type) { "image" } else { "document" };
        let (template, replaced): (_, &[_]) = if self.is_legacy {
            let template =
                format!("{{\"type\":\"binary\",\"mimeType\":\"{mime_type}\",\"data\":\"\0\"}}");
            (template, &["type", "mimeType", "data", "url"])
        } else {
            let source =
                format!("{{\"type\":\"data\",\"value\":\"\0\",\"mimeType\":\"{mime_type}\"}}");
            (format!(r#"{{"type":"{kind}","source":{source}}}"#), &["type", "source"])
        };
        let kept = self.node.members().filter_map(|(key, value)| {
            let key = key.text().filter(|key| !replaced.contains(&key.as_str()))?;
            Some(format!(",{}:{}", quote(&key), value.json_within(self.node.size())?))
        });
        let envelope = Envelope::around(&template).with_members(&kept.collect::<String>());
        output.within(&envelope, |output| output.base64(source))
    }
}
