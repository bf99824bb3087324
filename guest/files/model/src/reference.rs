//! Tells the content items that stand for a file from all others.

use satchel_io::{Error, Result, names::safe_name};
use satchel_json::{Kind, Node};
use satchel_library::payload::{Payload, scheme};
use satchel_library::{Address, Session, StoredFile, Subject, store_payload};
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

/// The values of an image's `detail` that are passed on.
const DETAILS: [&str; 4] = ["auto", "low", "high", "original"];
/// Members that mean the same on the part that takes a reference's place.
const KEPT_MEMBERS: [&str; 3] = ["cache_control", SDK_OPTIONS, "thoughtSignature"];
/// The member in which a part of the AI SDK has its options for each adapter.
pub const SDK_OPTIONS: &str = "providerOptions";
/// The AI SDK's adapters for Claude, as a part's `providerOptions` name them.
pub const CLAUDE_ADAPTERS: [&str; 3] = ["anthropic", "amazonBedrock", "bedrock"];

/// Gemini's signature on a picture can have a megabyte.
const MAX_MEMBER_BYTES: u64 = 8 << 20;

pub enum Target<'a> {
    Address {
        address: Address,
        /// What a stored document's reference claims.
        size: Option<u64>,
    },
    Inline(Payload<'a>),
    /// An image on the web, which Satchel never fetches.
    Remote(String),
    /// An item of ours that names no file.
    Broken,
}

pub struct Reference<'a> {
    pub target: Target<'a>,
    pub is_image: bool,
    pub filename: Option<String>,
    pub mime_type: Option<String>,
    pub detail: Option<String>,
    /// Whether it came in the form of the AI SDK's version 7.
    pub tagged: bool,
    /// Those of [`KEPT_MEMBERS`] that it has.
    kept: Vec<(&'static str, Node<'a>)>,
}

impl<'a> Reference<'a> {
    pub fn read(part: Node<'a>) -> Option<Self> {
        let mut reference = match part.get("type").text()?.as_str() {
            "document" => Self::document(part)?,
            "image_url" => Self::image(part.get("imageUrl"))?,
            "upload" => Self::to(addressed(part.get("uploadId"), part, None)),
            "file" | "image" | "file-url" | "image-url" => Self::sdk_file(part)?,
            _ => return None,
        };
        let members = KEPT_MEMBERS.into_iter().zip(part.pick(KEPT_MEMBERS));
        reference.kept = members.filter(|(_, value)| value.kind != Kind::Missing).collect();
        Some(reference)
    }

    /// The members that carry over to the part in the reference's place, each written
    /// `,"name":value`. `with_citations` adds the option that turns citations on in the AI SDK's
    /// Bedrock adapter.
    pub fn kept_members(&self, with_citations: bool) -> String {
        let read = |(name, value): &(&'static str, Node)| {
            Some((*name, value.json_within(MAX_MEMBER_BYTES)?))
        };
        let mut members: BTreeMap<_, _> = self.kept.iter().filter_map(read).collect();
        if with_citations && self.citations().is_none() {
            let given = members.get(SDK_OPTIONS).and_then(|json| serde_json::from_str(json).ok());
            let mut options: BTreeMap<String, Map<String, Value>> = given.unwrap_or_default();
            options
                .entry("amazonBedrock".into())
                .or_default()
                .insert("citations".into(), json!({ "enabled": true }));
            members.insert(SDK_OPTIONS, json!(options).to_string());
        }
        members.iter().map(|(name, json)| format!(r#","{name}":{json}"#)).collect()
    }

    /// Whether it turns citations on or off, if it does either.
    pub fn citations(&self) -> Option<bool> {
        citations(self.kept.iter().find(|(name, _)| *name == SDK_OPTIONS)?.1)
    }

    pub fn address(&self) -> Option<&Address> {
        match &self.target {
            Target::Address { address, .. } => Some(address),
            _ => None,
        }
    }

    /// Finds the file; one that is inline is stored first.
    pub fn subject(&self, session: &Session) -> Result<Subject> {
        let name = self.filename.as_deref();
        match &self.target {
            Target::Address { address, size: Some(size) } => {
                let file = StoredFile::find(session, &address.key, Some(*size))?;
                Ok(Subject::stored(file, name).at(address))
            }
            Target::Address { address, .. } => Subject::find(session, address, name),
            Target::Inline(payload) => Ok(Subject::stored(self.store(session, *payload)?, name)),
            Target::Remote(_) => Err(Error::unsupported("The model takes no image by its URL.")),
            Target::Broken => Err(Error::invalid_argument("The reference names no stored file.")),
        }
    }

    pub fn store(&self, session: &Session, payload: Payload) -> Result<StoredFile> {
        let name = self.filename.as_deref().unwrap_or_default();
        store_payload(session, payload, name, self.mime_type.as_deref())
    }

    /// What to call a file that cannot be had. An upload that failed still has its name.
    pub fn label(&self, session: &Session) -> String {
        let known = || match &self.target {
            Target::Address { address, .. } => match session.upload(&address.key) {
                Ok(upload) => upload.filename,
                Err(_) => address.key.clone(),
            },
            Target::Remote(url) => url.clone(),
            _ if self.is_image => "image".into(),
            _ => "document".into(),
        };
        safe_name(&self.filename.clone().unwrap_or_else(known))
    }

    fn to(target: Target<'a>) -> Self {
        Self {
            target,
            is_image: false,
            filename: None,
            mime_type: None,
            detail: None,
            tagged: false,
            kept: Vec::new(),
        }
    }

    /// Anthropic's own `document` block has a `source` instead.
    fn document(part: Node<'a>) -> Option<Self> {
        let document = Some(part.get("document")).filter(|node| node.kind == Kind::Object)?;
        let [data, path, size, filename, mime_type] =
            document.pick(["data", "path", "byteLength", "filename", "mediaType"]);
        let target = match data.kind {
            Kind::String => {
                Target::Inline(Payload::data_url(data).unwrap_or(Payload::Base64(data)))
            }
            _ => addressed(path, part, size.number()),
        };
        Some(Self { filename: filename.text(), mime_type: mime_type.text(), ..Self::to(target) })
    }

    /// OpenAI's own part has `image_url` instead.
    fn image(image: Node<'a>) -> Option<Self> {
        let [url, detail, filename] =
            image.is_set().then(|| image.pick(["url", "detail", "filename"]))?;
        let target = Payload::data_url(url).map_or_else(|| linked(url), Target::Inline);
        let detail = detail.text().filter(|detail| DETAILS.contains(&detail.as_str()));
        Some(Self { is_image: true, detail, filename: filename.text(), ..Self::to(target) })
    }

    fn sdk_file(part: Node<'a>) -> Option<Self> {
        let [data, image, url, filename] = part.pick(["data", "image", "url", "filename"]);
        let address = Address::parse(&data.get("url").or(data).or(image).or(url).text()?)?;
        let target = Target::Address { address, size: None };
        Some(Self {
            filename: filename.text(),
            tagged: data.kind == Kind::Object,
            ..Self::to(target)
        })
    }
}

/// Whether a part's options for the AI SDK turn citations on or off.
pub fn citations(sdk_options: Node) -> Option<bool> {
    let setting = |adapter: Node| adapter.get("citations").get("enabled").json()?.parse().ok();
    sdk_options.pick(CLAUDE_ADAPTERS).into_iter().find_map(setting)
}

/// The target that `key` names, narrowed by the members of `part` such as `pages`.
fn addressed<'a>(key: Node, part: Node, size: Option<u64>) -> Target<'a> {
    let narrow = |address: Address, name| {
        let value = part.get(name);
        match value.text().or_else(|| value.number().map(|page| page.to_string())) {
            Some(value) => address.with(name, &value),
            None => Some(address),
        }
    };
    let address = key
        .text()
        .and_then(|key| Address::PARAMETERS.into_iter().try_fold(Address::whole(key), narrow));
    address.map_or(Target::Broken, |address| Target::Address { address, size })
}

fn linked<'a>(url: Node) -> Target<'a> {
    let is_remote = matches!(scheme(url).as_deref(), Some("http" | "https"));
    let Some(url) = url.text() else { return Target::Broken };
    match url.strip_prefix("file://").map(Address::whole).or_else(|| Address::parse(&url)) {
        Some(address) => Target::Address { address, size: None },
        None if is_remote => Target::Remote(url),
        None => Target::Broken,
    }
}
