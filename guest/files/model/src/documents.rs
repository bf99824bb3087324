//! Keeps files for the model out of the log: `wit/documents.wit`.

use crate::history::{History, Site, Slot};
use crate::pack::notes;
use crate::reference::Target;
use satchel_io::{Error, Result, Sink, Source, setting};
use satchel_json::{Document, Splicer, with_members};
use satchel_library::{Session, is_fault};

/// Stores a file under its hash, and returns the JSON content item that refers to it.
pub fn store_file(session: &Session, file: &dyn Source) -> Result<String> {
    let filename: Option<String> = session.settings.get(setting::FILENAME)?;
    let declared: Option<String> = session.settings.get(setting::MIME_TYPE)?;
    let name = filename.as_deref();
    let stored = session.uploads.atomically(|| {
        session.uploads.enter()?;
        satchel_library::store(session, file, name.unwrap_or_default(), declared.as_deref())
    })?;
    Ok(stored.reference(name, None))
}

/// Copies messages with each inline file stored, and replaced by its reference.
pub fn store_messages(
    session: &Session,
    messages: &dyn Source,
    output: &mut dyn Sink,
) -> Result<()> {
    let document = Document::parse(messages, "message")?;
    let history = History::read(document.root(), session.limits())?;
    let is_preamble = session.settings.get(setting::PREAMBLE)?.unwrap_or(false);
    let is_refused =
        |site: &Site| !site.reference.is_image && (is_preamble || site.slot == Slot::Preamble);
    if history.sites.iter().any(is_refused) {
        return Err(Error::invalid_argument("A preamble message cannot carry a document."));
    }
    let store_all = || history.sites.iter().map(|site| replacement(session, site)).collect();
    let items: Vec<_> = session.uploads.atomically(store_all)?;
    let mut splicer = Splicer::new(&document, output);
    for (site, item) in history.sites.iter().zip(items) {
        if let Some(item) = item {
            splicer.replace(site.place.span.clone())?.json(&item)?;
        }
    }
    splicer.finish()
}

/// The logged form of an item, or a line that says why it has none.
fn replacement(session: &Session, site: &Site) -> Result<Option<String>> {
    match logged_form(session, site) {
        Err(error) if is_fault(&error) => Err(error),
        // No text may stand there. A reference to nothing can, and `for_model` adds the note.
        Err(_) if site.slot == Slot::ToolFiles => {
            Ok(Some(r#"{"type":"document","document":{}}"#.into()))
        }
        Err(error) => {
            let reference = &site.reference;
            let note =
                notes::unavailable(reference.is_image, &reference.label(session), None, &error);
            let text = session.settings.format().text(site.slot == Slot::Assistant);
            Ok(Some(text.holding_text(&note)))
        }
        logged => logged,
    }
}

/// Copies the stored files to another session, so that references resolve there too.
pub fn fork(session: &Session, target_session_id: &str) -> Result<()> {
    session.uploads.fork_documents(target_session_id)
}

/// What the log holds in an item's place; none if the item stays.
fn logged_form(session: &Session, Site { reference, .. }: &Site) -> Result<Option<String>> {
    match &reference.target {
        Target::Inline(payload) => {
            let (filename, detail) = (reference.filename.as_deref(), reference.detail.as_deref());
            let item = reference.store(session, *payload)?.reference(filename, detail);
            Ok(Some(with_members(item, &reference.kept_members(false))))
        }
        Target::Address { address, size } if size.is_some() || address.is_stored() => {
            reference.subject(session).map(|_| None)
        }
        Target::Broken => reference.subject(session).map(|_| None),
        Target::Address { .. } | Target::Remote(_) => Ok(None),
    }
}
