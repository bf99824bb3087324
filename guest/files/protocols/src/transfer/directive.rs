//! The `send_file` directive. A host keeps a turn's directive in a *slot* until the turn ends.
//! There its files are `satchel:` URLs, so it is small and safe to log. They become `data:` URLs
//! only in the response.

use super::Dropped;
use satchel_io::{Error, Result, Sink, Source, memory::MemorySource};
use satchel_json::{Document, Envelope, Kind, Node, Output, Splicer};
use satchel_library::{Address, Session, is_fault, verify};
use serde_json::{Value, json};

const SEND_FILE: &str = "send_file";

/// The files that the turn's slot already lists. Any other directive in it is overwritten.
pub struct Listed(Vec<Value>);

impl Listed {
    pub fn in_slot(slot: Option<&str>) -> Self {
        let mut directive: Value = slot.and_then(|json| json.parse().ok()).unwrap_or_default();
        let is_ours = directive["type"] == SEND_FILE;
        match directive.get_mut("files").map(Value::take) {
            Some(Value::Array(files)) if is_ours => Self(files),
            _ => Self(Vec::new()),
        }
    }

    /// Fails unless a file of `size` bytes can be added.
    pub fn check_room(&self, session: &Session, size: u64) -> Result<()> {
        let urls = self.0.iter().filter_map(|file| file["url"].as_str());
        let sizes = urls.map(|url| match Address::parse(url) {
            Some(address) => session.upload(&address.key).map_or(0, |upload| upload.size),
            None => url.len() as u64 / 4 * 3,
        });
        let max_bytes = session.limits().messages.max_directive_bytes;
        let left = max_bytes.saturating_sub(sizes.sum());
        if size > left {
            return Err(Error::too_large(format!(
                "The file has {size} bytes, and only {left} more can be sent in this turn \
                 (maxDirectiveBytes). Compress or split it."
            )));
        }
        Ok(())
    }

    /// The directive with one more file.
    pub fn with(mut self, name: &str, mime_type: &str, address: &Address) -> String {
        self.0.push(json!({ "name": name, "mimeType": mime_type, "url": address.url() }));
        json!({ "type": SEND_FILE, "files": self.0 }).to_string()
    }
}

/// Copies an `eventual_response` frame with the slot's value in it. Returns the files that
/// could no longer be read.
pub fn finish_turn(
    session: &Session,
    response: &str,
    directive: Option<&str>,
    output: &mut dyn Sink,
) -> Result<Vec<Dropped>> {
    let (response, slot) =
        (MemorySource::new(response), MemorySource::new(directive.unwrap_or("null")));
    let (response, slot) =
        (Document::parse(&response, "response")?, Document::parse(&slot, "directive")?);
    let mut splicer = Splicer::new(&response, output);
    let mut dropped = Vec::new();
    if slot.root().is_set() {
        let output = open_member(response.root().get("data").get("data"), &mut splicer)?;
        let send = |files| write_directive(&slot, files, output, &mut dropped);
        session.uploads.find_and_send(|| sent_files(session, slot.root()), send)?;
    }
    splicer.finish()?;
    Ok(dropped)
}

/// Moves to where the value of `directive` belongs.
fn open_member<'a, 'b>(data: Node, splicer: &'b mut Splicer<'a>) -> Result<&'b mut Output<'a>> {
    if data.kind != Kind::Object {
        return Err(Error::invalid_argument("The response has no object at data.data."));
    }
    let present = data.get("directive");
    if present.kind != Kind::Missing {
        return splicer.replace(present.span());
    }
    let output = splicer.insert(data.end - 1)?;
    let comma = if data.members().next().is_some() { "," } else { "" };
    output.json(&format!(r#"{comma}"directive":"#))?;
    Ok(output)
}

/// A sent file's bytes and type; none for an entry that is not ours.
type Sent = Result<Option<(Box<dyn Source>, String)>>;

/// Opens each file that a `send_file` directive lists. None for any other directive.
fn sent_files(session: &Session, directive: Node) -> Result<Option<Vec<Sent>>> {
    let [kind, files] = directive.pick(["type", "files"]);
    if kind.text().as_deref() != Some(SEND_FILE) || files.kind != Kind::Array {
        return Ok(None);
    }
    let open = |file: Node| {
        let address = file.get("url").text().as_deref().and_then(Address::parse);
        match address.map(|address| snapshot(session, &address)).transpose() {
            Err(error) if is_fault(&error) => Err(error),
            sent => Ok(sent),
        }
    };
    files.elements().map(open).collect::<Result<_>>().map(Some)
}

fn write_directive(
    slot: &Document,
    sent: Option<Vec<Sent>>,
    output: &mut Output,
    dropped: &mut Vec<Dropped>,
) -> Result<()> {
    let directive = slot.root();
    let Some(sent) = sent else { return slot.copy(directive.span(), output) };
    let files = directive.get("files");
    slot.copy(directive.start..files.start + 1, output)?;
    let mut comma = "";
    for (index, (file, sent)) in files.elements().zip(sent).enumerate() {
        let url = file.get("url");
        match sent {
            Err(error) => {
                dropped.push(Dropped { field: format!("files[{index}]"), reason: error.message });
                continue;
            }
            Ok(None) => output.json(comma).and_then(|()| slot.copy(file.span(), output))?,
            Ok(Some((source, mime_type))) => {
                output.json(comma)?;
                slot.copy(file.start..url.start, output)?;
                let data_url = Envelope::around(&format!("\"data:{mime_type};base64,\0\""));
                output.within(&data_url, |output| output.base64(&*source))?;
                slot.copy(url.end..file.end, output)?;
            }
        }
        comma = ",";
    }
    slot.copy(files.end - 1..directive.end, output)
}

fn snapshot(session: &Session, address: &Address) -> Result<(Box<dyn Source>, String)> {
    let upload = session.upload(&address.key)?;
    let source = verify(session.uploads.open(&address.key, None)?, upload.sha256.as_deref())?;
    Ok((source, upload.mime_type))
}
