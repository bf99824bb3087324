//! Takes the files out of the AI SDK's UI messages, so that the stored history holds no bytes.

use crate::history::check_count;
use crate::pack::notes;
use satchel_host::digest;
use satchel_io::names::safe_name;
use satchel_io::{Code, Error, Result, Sink, Source};
use satchel_json::{Document, Kind, Node, Splicer, quote};
use satchel_library::payload::Payload;
use satchel_library::{Address, Chunks, Session, fingerprint};
use satchel_providers::Format;
use satchel_uploads::{FileInfo, Upload};

/// Copies UI messages with each `data:` file part stored as an upload and its URL replaced by
/// `satchel:ID`. Returns the ids of all uploads that they refer to, now marked as used.
pub fn ingest(
    session: &Session,
    ui_messages: &dyn Source,
    output: &mut dyn Sink,
) -> Result<Vec<String>> {
    let document = Document::parse(ui_messages, "UI message")?;
    if !matches!(document.root().kind, Kind::Array | Kind::Object) {
        return Err(Error::invalid_argument("Expected a UI message or an array of them."));
    }
    let mut splicer = Splicer::new(&document, output);
    let (mut ids, mut count) = (Vec::new(), 0);
    for message in document.root().one_or_many() {
        let [message_id, parts] = message.pick(["id", "parts"]);
        let message_id = message_id.text().filter(|id| !id.is_empty());
        let message_id = message_id.as_deref().unwrap_or("ui-message");
        let is_file = |part: &Node| part.get("type").text().as_deref() == Some("file");
        for part in parts.elements().filter(is_file) {
            count += 1;
            check_count(count, session.limits().messages.max_references)?;
            let id = ingest_part(session, part, message_id, &mut splicer)?;
            ids.extend(id.filter(|id| !ids.contains(id)));
        }
    }
    splicer.finish()?;
    Ok(ids)
}

fn ingest_part(
    session: &Session,
    part: Node,
    message_id: &str,
    splicer: &mut Splicer,
) -> Result<Option<String>> {
    let [url, name, media_type] = part.pick(["url", "filename", "mediaType"]);
    let Some(payload) = Payload::data_url(url) else {
        let address = url.text().as_deref().and_then(Address::parse);
        return address.map_or(Ok(None), |address| mark_used(session, address.key, message_id));
    };
    let mime_type = media_type.text().as_deref().and_then(media::essence);
    let filename = name.text().filter(|name| !name.trim().is_empty()).unwrap_or_else(|| {
        let extension = mime_type.as_deref().and_then(media::extension);
        extension.map_or("file".into(), |extension| format!("file.{extension}"))
    });
    let file = FileInfo { filename: safe_name(&filename), mime_type, ..FileInfo::default() };
    match session.uploads.atomically(|| add(session, payload, &file, message_id)) {
        Ok(upload) => refer(&upload, url, name, splicer).map(|()| Some(upload.upload_id)),
        // With a failing store, or a closed or full session, the file is not at fault. A note in
        // its place would lose it for good, so the call fails.
        Err(error) if error.status >= 500 => Err(error),
        Err(error) if matches!(error.code, Code::Conflict | Code::LimitExceeded) => Err(error),
        Err(error) => {
            let is_image = file.mime_type.as_deref().is_some_and(media::is_image);
            let note = notes::unavailable(is_image, &file.filename, None, &error);
            splicer.replace(part.span())?.json(&Format::AiSdk.text_part(&note))?;
            Ok(None)
        }
    }
}

/// Puts the upload's URL into the part. It also sets the part's name to the stored one, from which
/// a client makes the download's path.
fn refer(upload: &Upload, url: Node, name: Node, splicer: &mut Splicer) -> Result<()> {
    let stored_name = quote(&upload.original_name);
    let mut edits = [
        (url.span(), quote(&Address::whole(&upload.upload_id).url())),
        match name.kind {
            Kind::Missing => (url.end..url.end, format!(r#","filename":{stored_name}"#)),
            _ => (name.span(), stored_name),
        },
    ];
    edits.sort_by_key(|(span, _)| span.start);
    edits.into_iter().try_for_each(|(span, json)| splicer.replace(span)?.json(&json))
}

/// Stores the file, unless an earlier call has. A client sends its whole history with every turn,
/// so an upload is known again by its name, its content and the chosen pages.
fn add(session: &Session, payload: Payload, file: &FileInfo, message_id: &str) -> Result<Upload> {
    let digest::Fingerprint { sha256, size } = fingerprint(session, payload)?;
    let pages = session.settings.conversion.pages.as_ref().map(|pages| format!("/{pages}"));
    let key =
        digest::of_text(&format!("ingest {sha256} {}{}", file.filename, pages.unwrap_or_default()));
    let memo = session.uploads.memo(&sha256, &key);
    if let Some(upload) = memo.recall::<String>()?.and_then(|id| session.upload(&id).ok()) {
        return Ok(upload);
    }
    let file = FileInfo { size: Some(size), sha256: Some(sha256), ..file.clone() };
    let mut options = session.settings.options.clone();
    options.extend([("idempotencyKey".into(), key), ("messageId".into(), message_id.into())]);
    let mut decoder = payload.open()?;
    let body = Chunks::new(|| decoder.read().map(Option::unwrap_or_default));
    let upload = session.uploads.add(&file, &body, &options)?;
    memo.note(&upload.upload_id).map(|()| upload)
}

/// None for a reference to no upload. That stays as it is, and `for_model` puts a note in its
/// place.
fn mark_used(session: &Session, id: String, message_id: &str) -> Result<Option<String>> {
    let marked = session.upload(&id).and_then(|upload| match upload.used_in_message_id {
        Some(_) => Ok(()),
        None => session.uploads.mark_used(std::slice::from_ref(&id), message_id),
    });
    match marked {
        Err(error) if error.code == Code::NotFound => Ok(None),
        marked => marked.map(|()| Some(id)),
    }
}
