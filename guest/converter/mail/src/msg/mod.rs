//! Outlook's MSG files.

mod envelope;

use crate::body::{self, Bodies};
use crate::properties::Store;
use crate::property_ids::{CONTENT_ID, FILE_DATA, FILE_NAMES, HTML_BODY, PLAIN_BODY, RTF_BODY};
use crate::{eml, member_name, signed, write_attachments_heading};
use cfb::CompoundFile;
use envelope::write_envelope;
use satchel_draft::Draft;
use satchel_io::memory::MemorySource;
use satchel_io::{BlockCache, Error, Result, Source};
use satchel_text::charset;
use satchel_web::picture;
use std::collections::HashMap;
use std::io::{BufRead, Read};

const CLASS: &[u16] = &[0x001a];
const CODE_PAGES: [u16; 2] = [0x3ffd, 0x3fde];
const FILE_TYPE: &[u16] = &[0x370e];
const INNER_MESSAGE: &str = "__substg1.0_3701000D";

struct Attachment {
    storage: String,
    name: String,
    /// Whether the body has referred to it. A damaged picture is tried only once.
    is_tried: bool,
    /// Where the picture was stored, if the body shows it.
    shown_as: Option<String>,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let cache = BlockCache::new(source);
    let (file, budget) = (CompoundFile::open(cache.reader(0))?, draft.budget);
    let max_bytes = draft.options.limits.formats.max_piece_bytes;
    let mut store = Store { file, budget, max_bytes, code_page: None };
    for id in CODE_PAGES {
        let number = store.number("", id)?.and_then(|number| u16::try_from(number).ok());
        let encoding = number.and_then(codepage::to_encoding).filter(charset::is_legacy);
        store.code_page = store.code_page.or(encoding);
    }
    write_message(&mut store, "", 0, draft)?;
    if !draft.has_text() {
        return Err(Error::corrupt("The Outlook file holds no message."));
    }
    Ok(())
}

fn write_message(store: &mut Store, message: &str, depth: u64, draft: &mut Draft) -> Result<()> {
    write_envelope(store, message, draft)?;
    let (mut files, mut inner, mut by_id) = (Vec::new(), Vec::new(), HashMap::new());
    for storage in store.children(message, "__attach_version1.0_")? {
        if store.file.is_stream(format!("{storage}/{INNER_MESSAGE}/__properties_version1.0")) {
            inner.push(format!("{storage}/{INNER_MESSAGE}"));
            continue;
        }
        by_id.extend(store.string(&storage, &[CONTENT_ID])?.map(|id| (id, files.len())));
        let name =
            member_name(store.string(&storage, &FILE_NAMES)?.as_deref().unwrap_or("attachment"));
        files.push(Attachment { storage, name, is_tried: false, shown_as: None });
    }
    if let [file] = &files[..]
        && write_signed(store, message, file, draft)?
    {
        return Ok(());
    }
    body::write(&mut Body { store, message, files: &mut files, by_id: &by_id }, draft)?;
    files.retain(|file| file.shown_as.is_none());
    if !files.is_empty() {
        write_attachments_heading(draft)?;
    }
    for Attachment { storage, name, .. } in &files {
        match store.stream(storage, FILE_DATA) {
            Some(mut bytes) => draft.add_member(name, &mut bytes)?,
            None => draft.skip_member(name, &Error::unsupported("It is a link or an object."))?,
        }
    }
    for message in inner {
        if depth >= draft.options.limits.convert.max_nesting {
            return Err(Error::limit_exceeded(
                "Mails are nested deeper than allowed (maxNesting).",
            ));
        }
        draft.notice("An attached mail follows.")?;
        write_message(store, &message, depth + 1, draft)?;
    }
    Ok(())
}

/// A signed mail keeps its body and its attachments in one file, as they were signed. Writes those,
/// and tells whether it did.
fn write_signed(
    store: &mut Store,
    message: &str,
    file: &Attachment,
    draft: &mut Draft,
) -> Result<bool> {
    let (class, file_type) =
        (store.string(message, CLASS)?, store.string(&file.storage, FILE_TYPE)?);
    let is_signed = class.is_some_and(|it| it.to_uppercase().contains("SMIME"))
        || file_type.as_deref() == Some("multipart/signed");
    let Some(mut stream) = store
        .stream(&file.storage, FILE_DATA)
        .filter(|it| is_signed && it.len() <= signed::MAX_BYTES)
    else {
        return Ok(false);
    };
    let size = stream.len();
    // MIME starts with the name of a header. Anything else is the container of a signature.
    if !stream.fill_buf()?.first().is_some_and(u8::is_ascii_alphabetic) {
        return eml::write_signed(&mut stream, size, draft);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    stream.read_to_end(&mut bytes)?;
    let source = MemorySource::new(bytes);
    eml::write_content(&BlockCache::new(&source), 0..size, false, draft).map(|()| true)
}

struct Body<'b, 'a> {
    store: &'b mut Store<'a>,
    message: &'b str,
    files: &'b mut [Attachment],
    by_id: &'b HashMap<String, usize>,
}

impl Bodies for Body<'_, '_> {
    fn html(&mut self) -> Result<Option<String>> {
        match self.store.bytes(self.message, HTML_BODY)? {
            Some(bytes) => Ok(Some(charset::decode(
                &bytes,
                charset::declared(&bytes).or(self.store.code_page),
            ))),
            None => self.store.string(self.message, &[HTML_BODY]),
        }
    }

    fn plain(&mut self) -> Result<Option<String>> {
        self.store.string(self.message, &[PLAIN_BODY])
    }

    fn rtf_size(&mut self) -> u64 {
        self.store.stream(self.message, RTF_BODY).map_or(0, |stream| stream.len())
    }

    fn rtf(&mut self) -> Result<Option<Vec<u8>>> {
        self.store.bytes(self.message, RTF_BODY)
    }

    fn picture(&mut self, src: &str, draft: &mut Draft) -> Result<Option<String>> {
        let index = src.strip_prefix("cid:").and_then(|id| self.by_id.get(id));
        index.map_or(Ok(None), |index| show(self.store, &mut self.files[*index], draft))
    }
}

fn show(store: &mut Store, file: &mut Attachment, draft: &mut Draft) -> Result<Option<String>> {
    if !std::mem::replace(&mut file.is_tried, true)
        && let Some(mime_type) = media::from_name(&file.name)
        && let Some(mut bytes) = store.stream(&file.storage, FILE_DATA)
    {
        file.shown_as = picture::store(mime_type, &mut bytes, draft)?;
    }
    Ok(file.shown_as.clone())
}
