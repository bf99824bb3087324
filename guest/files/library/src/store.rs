//! Stores a file in a form that no provider would refuse.

use crate::caveats::{CAVEATS_LEAD, sentences};
use crate::payload::Payload;
use crate::scratch::Scratch;
use crate::{Rendition, Session, StoredFile, unless_fault};
use satchel_host::digest::{self, Fingerprint};
use satchel_host::write_all;
use satchel_io::{
    Error, Folder, ImageTarget, Options, Outcome, PageSet, Region, Result, Source, flag, role,
};
use satchel_uploads::check_file_size;
use sha2::{Digest, Sha256};

/// An image that must be re-encoded anyway keeps as much as any provider looks at.
const STORED_IMAGE: ImageTarget = ImageTarget { max_edge: 3072, max_bytes: 8 << 20 };

/// Stores an image or a PDF as itself, repaired if need be, and any other file as its Markdown.
pub fn store(
    session: &Session,
    source: &dyn Source,
    name: &str,
    declared: Option<&str>,
) -> Result<StoredFile> {
    check_file_size(source.size(), session.limits().uploads.max_file_bytes)?;
    let mime_type = media::sniff(source, name, declared)?;
    let pages = session.settings.conversion.pages.as_ref();
    // A host may have its own decoder for HEIC.
    if media::is_decodable_image(&mime_type) && mime_type != media::HEIC {
        return store_image(session, source, None);
    }
    if mime_type == media::PDF
        && let Some(stored) = store_pdf(session, source, pages)?
    {
        return Ok(stored);
    }
    store_converted(session, source, name, &mime_type, pages)
}

/// Stores a file out of a JSON string. One that was seen before is only hashed.
pub fn store_payload(
    session: &Session,
    payload: Payload,
    name: &str,
    declared: Option<&str>,
) -> Result<StoredFile> {
    let sha256 = fingerprint(session, payload)?.sha256;
    let pages = session.settings.conversion.pages.as_ref().map(PageSet::to_string);
    let memo =
        session.uploads.memo(&sha256, &format!("inline {sha256} {}", pages.unwrap_or_default()));
    if let Some(path) = memo.recall::<String>()?
        && let Ok(file) = StoredFile::find(session, &path, None)
        && file.is_whole(session)?
    {
        return Ok(file);
    }
    let scratch = Scratch::new(session)?;
    let (source, _) = scratch.fill(|sink| payload.decode(u64::MAX, |bytes| sink.write(bytes)))?;
    let in_url = payload.open()?.mime_type;
    let file = store(session, &*source, name, declared.or(in_url.as_deref()))?;
    memo.note(&file.path)?;
    Ok(file)
}

/// Of a file in a JSON string.
pub fn fingerprint(session: &Session, payload: Payload) -> Result<Fingerprint> {
    let mut hasher = Sha256::new();
    let size = payload.decode(session.limits().uploads.max_file_bytes, |bytes| {
        hasher.update(bytes);
        Ok(())
    })?;
    Ok(Fingerprint { sha256: digest::hex(&hasher.finalize()), size })
}

/// None for a PDF that cannot be repaired, cut or decrypted.
fn store_pdf(
    session: &Session,
    source: &dyn Source,
    pages: Option<&PageSet>,
) -> Result<Option<StoredFile>> {
    let keep = |valid: &dyn Source, count, origin| {
        let file = StoredFile::keep(session, valid, media::PDF, origin)?;
        Rendition::note_valid_pdf(session, &file, count).map(|()| Some(file))
    };
    let valid = if pages.is_none() { session.pages_if_valid(source) } else { Ok(None) };
    match unless_fault(valid)? {
        Ok(Some(count)) => return keep(source, count, None),
        Ok(None) => {}
        Err(_) => return Ok(None),
    }
    let scratch = Scratch::new(session)?;
    match unless_fault(scratch.fill(|sink| session.cut_pdf(source, pages, sink)))? {
        Ok((valid, count)) => keep(&*valid, count, Some(source)),
        Err(_) => Ok(None),
    }
}

fn store_image(
    session: &Session,
    source: &dyn Source,
    origin: Option<&dyn Source>,
) -> Result<StoredFile> {
    let options = session.settings.for_pages(None);
    let info = session.host.prepare.inspect_image(source, &options)?;
    // One copy would lose the other pages of a fax, or the legibility of a long screenshot.
    let is_long = Region::tiles((info.width, info.height), STORED_IMAGE.max_edge / 2).len() > 1;
    let is_tiff = info.mime_type == media::TIFF;
    let has_parts = is_long || (is_tiff && session.host.prepare.count_pages(source, &options)? > 1);
    if (info.plain || has_parts) && StoredFile::can_hold(&info.mime_type) {
        return StoredFile::keep(session, source, &info.mime_type, origin);
    }
    let scratch = Scratch::new(session)?;
    let (fitted, info) = scratch
        .fill(|sink| session.host.prepare.fit_image(source, &STORED_IMAGE, &options, sink))?;
    StoredFile::keep(session, &*fitted, &info.mime_type, origin.or(Some(source)))
}

/// Stores what the preprocessors make of a file: a picture of an image, else its Markdown.
pub(crate) fn store_converted(
    session: &Session,
    source: &dyn Source,
    name: &str,
    mime_type: &str,
    pages: Option<&PageSet>,
) -> Result<StoredFile> {
    let (pages, images) = (pages.cloned(), media::is_image(mime_type));
    let options = Options { pages, images, ..session.settings.conversion.clone() };
    convert(session, source, name, mime_type, &options, |outcome, folder| {
        if let Some(image) = outcome.with_role(role::MODEL_IMAGE).next().filter(|_| images) {
            return store_image(session, &*folder.open(&image.path)?, Some(source));
        }
        let content = outcome.content().filter(|_| !outcome.has(flag::ASSET_ONLY));
        let markdown = folder.open(&content.ok_or_else(|| unreadable(mime_type))?.path)?;
        let flags: Vec<_> = outcome.flags.iter().map(String::as_str).collect();
        let caveats = sentences(&flags, &outcome.warnings);
        let keep =
            |text: &dyn Source| StoredFile::keep(session, text, media::MARKDOWN, Some(source));
        if caveats.is_empty() {
            return keep(&*markdown);
        }
        let scratch = Scratch::new(session)?;
        let (noted, ()) = scratch.fill(|sink| {
            sink.write(format!("{CAVEATS_LEAD}{caveats}]\n\n").as_bytes())?;
            write_all(&*markdown, sink)
        })?;
        keep(&*noted)
    })
}

/// Converts a file into a scratch folder, which lasts while `take` runs.
pub(crate) fn convert<T>(
    session: &Session,
    source: &dyn Source,
    name: &str,
    mime_type: &str,
    options: &Options,
    take: impl FnOnce(Outcome, &dyn Folder) -> Result<T>,
) -> Result<T> {
    let mut options = options.to_properties();
    options.push(("mimeType".into(), mime_type.into()));
    options.push(("inlineMembers".into(), "true".into()));
    let scratch = Scratch::new(session)?;
    let folder = &*scratch.folder;
    take(satchel_pipeline::convert(session.host, source, name, &options, folder).outcome?, folder)
}

pub(crate) fn unreadable(mime_type: &str) -> Error {
    Error::unsupported(format!("The model takes no {mime_type} file, and this one has no text."))
}
