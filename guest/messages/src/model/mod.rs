//! Puts files before a model: `wit/messages.wit`.

mod ingest;
mod layout;
mod names;
pub(crate) mod notes;

pub use ingest::ingest;

use crate::files::Subject;
use crate::history::{History, Site, Slot};
use crate::json::{Document, Kind, Splicer};
use crate::pack::{Cost, FileReport, Packed, Packer, Reader};
use crate::reference::Target;
use crate::{Session, session::is_fault, settings::Settings};
use satchel_io::{Error, Properties, Result, Sink, Source, memory::MemorySource};

/// A reference, and what becomes of it.
struct Item<'a> {
    site: &'a Site<'a>,
    name: String,
    subject: Option<Subject>,
    packed: Packed,
}

impl Item<'_> {
    fn report(&self) -> FileReport {
        let url = match &self.site.reference.target {
            Target::Address { address, .. } => address.url(),
            Target::Remote(url) => url.clone(),
            Target::Inline(_) | Target::Broken => String::new(),
        };
        self.packed.report(self.site.message, url, self.name.clone())
    }
}

/// Copies a history with each reference replaced by the file, its text or a line about it.
pub fn for_model(
    session: &Session,
    history: &dyn Source,
    output: &mut dyn Sink,
) -> Result<Vec<FileReport>> {
    session.settings.require_provider()?;
    let document = Document::parse(history, "history")?;
    let history = History::read(document.root(), session.limits())?;
    let send = |items: Vec<Item>| {
        let mut splicer = Splicer::new(&document, output);
        layout::write(&session.settings.provider, document.root(), &history, &items, &mut splicer)?;
        splicer.finish()?;
        Ok(items.iter().map(Item::report).collect())
    };
    session.uploads.find_and_send(|| pack(session, &history, document.size()), send)
}

/// A user message that holds the references and then the text. `settings` are the host's.
pub fn user_message(
    settings: Properties,
    text: Option<&str>,
    references: &[String],
    options: &[(String, String)],
) -> Result<String> {
    let settings = Settings::new(settings, options)?;
    settings.require_provider()?;
    for reference in references {
        if Document::parse(&MemorySource::new(&**reference), "reference")?.root().kind
            != Kind::Object
        {
            return Err(Error::invalid_argument("A reference must be a JSON object."));
        }
    }
    let format = settings.format();
    let text = text.filter(|text| !text.trim().is_empty()).map(|text| format.text_part(text));
    let parts: Vec<&str> = references.iter().chain(&text).map(String::as_str).collect();
    if parts.is_empty() {
        return Err(Error::invalid_argument("A message needs a text or a file."));
    }
    Ok(format.user_message().holding(&parts.join(",")))
}

/// Offers the newest message's files first, and those of one message in their order.
fn pack<'a>(session: &Session, history: &'a History, size: u64) -> Result<Vec<Item<'a>>> {
    let inline = history.sites.iter().filter_map(|site| match site.reference.target {
        Target::Inline(payload) => Some(payload.encoded_size()),
        _ => None,
    });
    let spent = Cost {
        sent_bytes: size - inline.sum::<u64>(),
        images: history.other_images,
        documents: history.other_documents.len() as u64,
        ..Cost::default()
    };
    let mut packer = Packer::new(session, Reader::Model, spent, history.sites.len());
    let mut items = Vec::with_capacity(history.sites.len());
    for site in history.sites.chunk_by(|a, b| a.message == b.message).rev().flatten() {
        let (subject, packed) = pack_site(session, &mut packer, site)?;
        let name = match &subject {
            Some(subject) => subject.name.clone(),
            None => site.reference.label(session),
        };
        items.push(Item { site, name, subject, packed });
    }
    items.sort_by_key(|item| item.site.place.span.start);
    Ok(items)
}

fn pack_site(
    session: &Session,
    packer: &mut Packer,
    site: &Site,
) -> Result<(Option<Subject>, Packed)> {
    let takes_files = !matches!(site.slot, Slot::Preamble | Slot::Assistant);
    let takes_links = session.settings.format().takes_links();
    if matches!(site.reference.target, Target::Remote(_)) && takes_files && takes_links {
        return Ok((None, packer.pack_link()));
    }
    let subject = match site.reference.subject(session) {
        Ok(subject) => subject,
        Err(error) if is_fault(&error) => return Err(error),
        Err(error) => return Ok((None, Packed::unavailable(error))),
    };
    let packed = if takes_files {
        packer.pack(&subject)?
    } else {
        Packed::omitted(subject.size, "only user messages and tool results carry files".into())
    };
    Ok((Some(subject), packed))
}
