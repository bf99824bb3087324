//! Outlook's MSG files.

use crate::properties::Store;
use crate::{
    mailbox, member_name, rtf, write_attachments_heading, write_headers, write_plain_body,
};
use cfb::CompoundFile;
use mail_parser::DateTime;
use satchel_draft::Draft;
use satchel_io::{BlockCache, Error, Result, Source};
use satchel_text::charset;
use satchel_web::{html, picture};
use std::collections::HashMap;

const SUBJECT: &[u16] = &[0x0037];
const SENDER_NAME: &[u16] = &[0x0c1a, 0x0042];
const SENDER_ADDRESS: &[u16] = &[0x5d01, 0x5d02, 0x0c1f, 0x0065];
const DISPLAY_NAME: &[u16] = &[0x3001];
const RECIPIENT_ADDRESS: &[u16] = &[0x39fe, 0x3003];
const RECIPIENT_KIND: u16 = 0x0c15;
/// To, Cc and Bcc as Outlook shows them.
const RECIPIENT_NAMES: [u16; 3] = [0x0e04, 0x0e03, 0x0e02];
const SENT: u16 = 0x0039;
const DELIVERED: u16 = 0x0e06;
const CODE_PAGES: [u16; 2] = [0x3ffd, 0x3fde];
const PLAIN_BODY: &[u16] = &[0x1000];
const HTML_BODY: u16 = 0x1013;
const RTF_BODY: u16 = 0x1009;
const FILE_NAME: &[u16] = &[0x3707, 0x3704, 0x3001];
const CONTENT_ID: &[u16] = &[0x3712];
const FILE_DATA: u16 = 0x3701;
const INNER_MESSAGE: &str = "__substg1.0_3701000D";

/// Outlook counts tenths of a microsecond from 1601.
const TICKS_PER_SECOND: u64 = 10_000_000;
const SECONDS_BEFORE_1970: i64 = 11_644_473_600;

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
        by_id.extend(store.string(&storage, CONTENT_ID)?.map(|id| (id, files.len())));
        let name =
            member_name(store.string(&storage, FILE_NAME)?.as_deref().unwrap_or("attachment"));
        files.push(Attachment { storage, name, is_tried: false, shown_as: None });
    }
    let rtf_body = write_body(store, message, draft, &mut |store, src, draft| {
        let index = src.strip_prefix("cid:").and_then(|id| by_id.get(id));
        index.map_or(Ok(None), |index| show(store, &mut files[*index], draft))
    })?;
    files.retain(|file| file.shown_as.is_none());
    if !files.is_empty() || rtf_body.is_some() {
        write_attachments_heading(draft)?;
    }
    if let Some(rtf) = rtf_body {
        draft.add_member("body.rtf", &mut &rtf[..])?;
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

fn write_envelope(store: &mut Store, message: &str, draft: &mut Draft) -> Result<()> {
    let mut recipients: [Vec<String>; 3] = Default::default();
    for storage in store.children(message, "__recip_version1.0_")? {
        let kind = store.number(&storage, RECIPIENT_KIND)?.unwrap_or(1) & 3;
        let person = person(store, &storage, DISPLAY_NAME, RECIPIENT_ADDRESS)?;
        recipients[kind.saturating_sub(1) as usize].push(person);
    }
    if recipients.iter().all(Vec::is_empty) {
        for (list, id) in recipients.iter_mut().zip(RECIPIENT_NAMES) {
            list.extend(store.string(message, &[id])?);
        }
    }
    let [to, cc, bcc] = recipients.map(|people| people.join(", "));
    let date = store.number(message, SENT)?.or(store.number(message, DELIVERED)?).map(|ticks| {
        DateTime::from_timestamp((ticks / TICKS_PER_SECOND) as i64 - SECONDS_BEFORE_1970)
    });
    let date = date.filter(DateTime::is_valid).map(|date| date.to_rfc822()).unwrap_or_default();
    let from = person(store, message, SENDER_NAME, SENDER_ADDRESS)?;
    let fields = [("From", from), ("To", to), ("Cc", cc), ("Bcc", bcc), ("Date", date)];
    write_headers(&store.string(message, SUBJECT)?.unwrap_or_default(), &fields, draft)
}

fn person(store: &mut Store, storage: &str, name: &[u16], address: &[u16]) -> Result<String> {
    // Exchange's own addresses are directory paths, which tell a reader nothing.
    let address = store.string(storage, address)?.filter(|address| !address.starts_with('/'));
    Ok(mailbox(store.string(storage, name)?.as_deref(), address.as_deref()))
}

type Pictures<'a> = &'a mut dyn FnMut(&mut Store, &str, &mut Draft) -> Result<Option<String>>;

/// Writes the HTML body or else the plain one. If there is only RTF, that is returned.
fn write_body(
    store: &mut Store,
    message: &str,
    draft: &mut Draft,
    pictures: Pictures,
) -> Result<Option<Vec<u8>>> {
    let markup = match store.bytes(message, HTML_BODY)? {
        Some(bytes) => Some(charset::decode(&bytes, charset::declared(&bytes).or(store.code_page))),
        None => store.string(message, &[HTML_BODY])?,
    };
    let start = draft.written_bytes();
    if let Some(markup) = markup {
        html::write_fragment(&markup, draft, &mut |src, draft| pictures(store, src, draft))?;
    }
    if draft.written_bytes() == start {
        write_plain_body(&store.string(message, PLAIN_BODY)?.unwrap_or_default(), draft)?;
    }
    let stream =
        if draft.written_bytes() == start { store.bytes(message, RTF_BODY)? } else { None };
    let rtf = stream.map(|stream| rtf::decompress(&stream, store.max_bytes));
    if matches!(rtf, Some(None)) {
        draft.omit("corrupt", "The mail's body cannot be read.")?;
    }
    Ok(rtf.flatten())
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
