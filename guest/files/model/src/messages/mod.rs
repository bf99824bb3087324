//! Puts files before a model: `wit/messages.wit`.

mod ingest;
mod layout;
mod names;
mod part;
mod thinking;

pub use ingest::ingest;

use crate::history::{History, Site, Slot};
use crate::pack::{Cost, FileReport, Offer, Packed, Plan, Purpose, Reader};
use crate::reference::Target;
use layout::Layout;
use satchel_io::{Error, Properties, Result, Sink, Source, memory::MemorySource};
use satchel_json::{Document, Kind, Splicer};
use satchel_library::{Session, Settings, Subject, unless_fault};
use satchel_providers::Format;

/// A reference, and what becomes of it.
struct Item<'a> {
    site: &'a Site<'a>,
    name: String,
    subject: Option<Subject>,
    packed: Packed,
}

impl Item<'_> {
    /// Empty for an inline file.
    fn url(&self) -> String {
        match &self.site.reference.target {
            Target::Address { address, .. } => address.url(),
            Target::Remote(url) => url.clone(),
            Target::Inline(_) | Target::Broken => String::new(),
        }
    }

    fn report(&self) -> FileReport {
        self.packed.report(self.site.message, self.url(), self.name.clone())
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
    let find = || {
        let layout = Layout::new(&session.settings.provider, &history, pack(session, &history)?);
        let stale = thinking::stale_messages(session, &history, layout.traces())?;
        Ok((layout, stale))
    };
    let send = |(layout, stale): (Layout, _)| {
        let mut splicer = Splicer::new(&document, output);
        layout.write(document.root(), &stale, &mut splicer)?;
        splicer.finish()?;
        Ok(layout.items.iter().map(Item::report).collect())
    };
    session.uploads.find_and_send(find, send)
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
        let json = MemorySource::new(&**reference);
        if Document::parse(&json, "reference")?.root().kind != Kind::Object {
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

/// Finds the file behind each reference, and decides in which form it is sent.
fn pack<'a>(session: &Session, history: &'a History) -> Result<Vec<Item<'a>>> {
    let subjects = history.sites.iter().map(|site| unless_fault(site.reference.subject(session)));
    let subjects = subjects.collect::<Result<Vec<_>>>()?;
    let mut plan = Plan::new(session, Reader::Model);
    let mut sites = history.sites.iter().zip(&subjects).peekable();
    let mut previous_end = 0;
    for (index, message) in history.messages.iter().enumerate() {
        let size = message.end - previous_end;
        previous_end = message.end;
        let mut spent = Cost {
            sent_bytes: size,
            images: message.other_images.into(),
            documents: message.other_documents.into(),
            ..Cost::default()
        };
        let mut offers = Vec::new();
        while let Some((site, subject)) = sites.next_if(|(site, _)| site.message == index) {
            if let Target::Inline(payload) = site.reference.target {
                spent.sent_bytes -= payload.encoded_size();
            }
            offers.push(offer(session, site, subject));
        }
        plan.add(spent, offers)?;
    }
    let packed = plan.finish()?;
    let item = |((site, subject), packed): ((&'a Site, Result<Subject>), Packed)| {
        let name =
            subject.as_ref().map_or_else(|_| site.reference.label(session), |it| it.name.clone());
        Item { site, name, subject: subject.ok(), packed }
    };
    Ok(history.sites.iter().zip(subjects).zip(packed).map(item).collect())
}

fn offer<'a>(session: &'a Session, site: &Site, subject: &'a Result<Subject>) -> Offer<'a> {
    let (provider, reference) = (&session.settings.provider, &site.reference);
    let is_cited = reference.citations() == Some(true)
        && provider.cites_text
        && provider.format == Format::AiSdk;
    let purpose = match site.slot {
        Slot::Assistant if provider.takes_own_files => Some(Purpose::Recalling),
        Slot::Assistant | Slot::Preamble => None,
        Slot::User if is_cited => Some(Purpose::Citing),
        _ => Some(Purpose::Reading),
    };
    let is_link = matches!(reference.target, Target::Remote(_)) && provider.format.takes_links();
    match (subject, purpose) {
        (Ok(subject), Some(purpose)) => Offer::new(session, subject, Reader::Model, purpose),
        (Ok(subject), None) => {
            Offer::only_named(session, subject, "only user messages and tool results carry files")
        }
        (Err(_), Some(Purpose::Reading | Purpose::Citing)) if is_link => Offer::link(session),
        (Err(error), _) => Offer::unavailable(session, error.clone()),
    }
}
