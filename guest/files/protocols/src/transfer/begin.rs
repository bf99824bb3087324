//! Reads a `send_message` frame. A malformed entry is dropped alone, and reported.

use super::Dropped;
use satchel_io::memory::MemorySource;
use satchel_io::names::safe_name;
use satchel_io::{Error, Result, Source};
use satchel_json::{Document, Kind, Node, quote};
use satchel_library::payload::{Payload, scheme};
use satchel_library::{Inbox, Session, StoredFile, is_fault, store_payload};
use satchel_providers::Format;
use satchel_uploads::INBOX;

/// The values that the protocol allows for an image's `detail`.
const DETAILS: [&str; 3] = ["low", "high", "auto"];

/// An image for the model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TurnImage {
    /// `file://.images/...` for one that came as data, else the URL as it came.
    pub url: String,
    /// `low`, `high` or `auto`.
    pub detail: Option<String>,
}

/// A file for the agent's tools.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TurnFile {
    /// Made safe.
    pub name: String,
    /// As declared.
    pub mime_type: Option<String>,
    /// Where a `data:` file landed, relative to the session's root.
    pub path: Option<String>,
    /// Its size there.
    pub size: Option<u64>,
    /// An `https:` URL, which is not fetched.
    pub url: Option<String>,
}

/// What a frame brings to a turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The plain text, for retrieval.
    pub text: String,
    /// The user message as JSON, with references for its images.
    pub message: String,
    /// In the frame's order.
    pub images: Vec<TurnImage>,
    /// In the frame's order.
    pub files: Vec<TurnFile>,
    /// What was left out.
    pub dropped: Vec<Dropped>,
}

/// Reads a `send_message` frame and stores its attachments.
pub fn begin_turn(session: &Session, frame: &dyn Source) -> Result<Turn> {
    let document = Document::parse(frame, "frame")?;
    let [message, images, files] = document.root().pick(["message", "images", "files"]);
    let max_bytes = session.limits().messages.max_held_bytes;
    if message.size() > max_bytes {
        return Err(Error::too_large(format!(
            "The message has over {max_bytes} bytes (maxHeldBytes)."
        )));
    }
    let text = message.text_within(max_bytes).filter(|text| !text.trim().is_empty());
    document.check()?;
    let text = text.ok_or_else(|| Error::invalid_argument("The frame has no message."))?;
    session.uploads.atomically(|| {
        let mut reader = Reader { session, inbox: None, field: String::new(), dropped: Vec::new() };
        let images = reader.entries("images", images, Reader::image)?;
        let files = reader.entries("files", files, Reader::file)?;
        document.check()?;
        let message = user_message(session.settings.format(), &text, &images);
        Ok(Turn { text: text.clone(), message, images, files, dropped: reader.dropped })
    })
}

fn user_message(format: Format, text: &str, images: &[TurnImage]) -> String {
    if images.is_empty() && !matches!(format, Format::Gemini | Format::Bedrock | Format::Mcp) {
        return format!(r#"{{"role":"user","content":{}}}"#, quote(text));
    }
    let items = images
        .iter()
        .map(|image| StoredFile::image_item(&image.url, image.detail.as_deref(), None));
    let parts: Vec<_> = [format.text_part(text)].into_iter().chain(items).collect();
    format.user_message().holding(&parts.join(","))
}

struct Reader<'a> {
    session: &'a Session<'a>,
    /// Opened for the first file, so that a turn without one touches no store.
    inbox: Option<Inbox<'a>>,
    /// The entry being read.
    field: String,
    dropped: Vec<Dropped>,
}

impl Reader<'_> {
    fn entries<T>(
        &mut self,
        name: &str,
        list: Node,
        read: fn(&mut Self, Node) -> Result<T>,
    ) -> Result<Vec<T>> {
        if list.is_set() && list.kind != Kind::Array {
            self.drop(name.into(), "It is not an array.");
        }
        let max_entries = self.session.limits().messages.max_references;
        let mut entries = Vec::new();
        for (index, entry) in list.elements().enumerate() {
            self.field = format!("{name}[{index}]");
            if index as u64 >= max_entries {
                self.drop(self.field.clone(), "It and all after it are too many (maxReferences).");
                break;
            }
            let not_an_object = || Err(Error::invalid_argument("It is not an object."));
            match if entry.kind == Kind::Object { read(self, entry) } else { not_an_object() } {
                Ok(entry) => entries.push(entry),
                Err(error) if is_fault(&error) => return Err(error),
                Err(error) => self.drop(self.field.clone(), &error.message),
            }
        }
        Ok(entries)
    }

    fn image(&mut self, entry: Node) -> Result<TurnImage> {
        let [url, detail] = entry.pick(["url", "detail"]);
        let url = match read_url(url, &["https", "http"])? {
            Url::Remote(url) => url,
            Url::Data(payload) => format!("file://{}", self.store_image(payload)?.path),
        };
        let known = detail.text().filter(|detail| DETAILS.contains(&detail.as_str()));
        if detail.is_set() && known.is_none() {
            self.drop(format!("{}.detail", self.field), "It is not low, high or auto.");
        }
        Ok(TurnImage { url, detail: known })
    }

    fn store_image(&self, payload: Payload) -> Result<StoredFile> {
        let head = MemorySource::new(payload.open()?.read()?.unwrap_or_default());
        if !media::is_image(&media::sniff(&head, "", None)?) {
            return Err(Error::unsupported("Its data is not an image."));
        }
        store_payload(self.session, payload, "", None)
    }

    fn file(&mut self, entry: Node) -> Result<TurnFile> {
        let [name, declared, url] = entry.pick(["name", "mimeType", "url"]);
        let name = name.text().filter(|name| !name.trim().is_empty());
        let name = safe_name(&name.ok_or_else(|| Error::invalid_argument("It has no name."))?);
        let mut file = match read_url(url, &["https"])? {
            Url::Remote(url) => {
                TurnFile { name, mime_type: None, path: None, size: None, url: Some(url) }
            }
            Url::Data(payload) => self.store_file(name, payload)?,
        };
        match declared.text().as_deref().and_then(media::essence) {
            Some(mime_type) => file.mime_type = Some(mime_type),
            None if declared.is_set() => {
                self.drop(format!("{}.mimeType", self.field), "It is not a media type.");
            }
            None => {}
        }
        Ok(file)
    }

    fn store_file(&mut self, name: String, payload: Payload) -> Result<TurnFile> {
        let mime_type = payload.open()?.mime_type;
        let inbox = match &mut self.inbox {
            Some(inbox) => inbox,
            unopened => unopened.insert(Inbox::open(self.session, INBOX)?),
        };
        let max_bytes = self.session.limits().uploads.max_file_bytes;
        let (path, size) = inbox.add(&name, |_, sink| {
            let size = payload.decode(max_bytes, |bytes| sink.write(bytes))?;
            self.session.uploads.charge(size).map(|()| size)
        })?;
        Ok(TurnFile { name, mime_type, path: Some(path), size: Some(size), url: None })
    }

    fn drop(&mut self, field: String, reason: &str) {
        self.dropped.push(Dropped { field, reason: reason.into() });
    }
}

enum Url<'a> {
    Data(Payload<'a>),
    Remote(String),
}

/// Any other scheme could name a file of the host or of the session.
fn read_url<'a>(url: Node<'a>, remote_schemes: &[&str]) -> Result<Url<'a>> {
    if url.head(1).unwrap_or_default().is_empty() {
        return Err(Error::invalid_argument("It has no url."));
    }
    let is_remote = scheme(url).is_some_and(|scheme| remote_schemes.contains(&scheme.as_str()));
    let remote = || url.text().filter(|_| is_remote).map(Url::Remote);
    let refused = || Error::invalid_argument("Its url is neither data: nor a usable https: URL.");
    Payload::data_url(url).map(Url::Data).or_else(remote).ok_or_else(refused)
}
