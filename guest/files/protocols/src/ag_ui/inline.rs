//! The way to the endpoint: references become contents, as OpenBot does it.

use super::marks::Mark;
use super::part::{Part, Urls};
use super::restore::Originals;
use satchel_io::{Code, Error, Result, Sink, Source};
use satchel_json::{Document, Kind, Node, Output, Splicer};
use satchel_library::{Session, Subject, unless_fault};
use satchel_model::history::check_count;
use satchel_model::pack::{
    Cost, Delivery, FileReport, Offer, Packed, Plan, Purpose, Reader, SentPictures, notes, reason,
};
use satchel_providers::Format;

/// AG-UI's text part is this format's.
const TEXT_FORMAT: Format = Format::OpenAiChat;

/// What a host keeps of a run's input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlinedRun {
    /// A JSON array: the messages that were changed, as they were sent, and samples of their files.
    pub originals: String,
    /// What became of each reference.
    pub files: Vec<FileReport>,
}

/// A message that refers to files.
struct Carrier<'a> {
    index: usize,
    node: Node<'a>,
    /// Whether it is the last user message, without whose files the run makes no sense.
    is_asked: bool,
    parts: Vec<Part<'a>>,
}

struct Attachment<'a> {
    message: usize,
    is_asked: bool,
    part: &'a Part<'a>,
    subject: Option<Subject>,
    packed: Packed,
}

/// Copies a `RunAgentInput` with its references inlined.
pub fn inline_run(
    session: &Session,
    input: &dyn Source,
    output: &mut dyn Sink,
) -> Result<InlinedRun> {
    let document = Document::parse(input, "run input")?;
    let carriers = find_carriers(session, document.root().get("messages"))?;
    let mut originals = originals(&carriers, session.limits().messages.max_held_bytes)?;
    let send = |attachments: Vec<Attachment>| {
        for Attachment { packed, part, .. } in &attachments {
            let marks = Mark::all(packed, &part.address.url())?;
            originals.extend(marks.iter().filter_map(|mark| serde_json::to_string(mark).ok()));
        }
        let originals = format!("[{}]", originals.join(","));
        // A client may hold contents in its state from a time when events brought them back.
        let stale = Originals::parse(&originals)?.edits(document.root().get("state"))?;
        let (mut splicer, mut stale) =
            (Splicer::new(&document, output), stale.into_iter().peekable());
        for attachment in attachments.iter().map(Some).chain([None]) {
            let start = attachment.map_or(u64::MAX, |it| it.part.node.start);
            while let Some((value, json)) = stale.next_if(|(value, _)| value.start < start) {
                splicer.replace(value.span())?.json(&json)?;
            }
            if let Some(attachment) = attachment {
                attachment.write(session, splicer.replace(attachment.part.node.span())?)?;
            }
        }
        splicer.finish()?;
        Ok(InlinedRun { originals, files: attachments.iter().map(Attachment::report).collect() })
    };
    session.uploads.find_and_send(|| pack(session, &carriers, document.size()), send)
}

fn find_carriers<'a>(session: &Session, messages: Node<'a>) -> Result<Vec<Carrier<'a>>> {
    if messages.kind != Kind::Array {
        return Err(Error::invalid_argument("The run input has no array of messages."));
    }
    let urls = Urls::of(session)?;
    let (mut carriers, mut asked, mut count) = (Vec::new(), None, 0);
    for (index, node) in messages.elements().enumerate() {
        let [role, content] = node.pick(["role", "content"]);
        match role.text().as_deref() {
            Some("user") => asked = Some(index),
            Some("tool") => {}
            _ => continue,
        }
        let mut parts = Vec::new();
        for part in content.elements().filter_map(|part| Part::read(part, &urls)) {
            count += 1;
            check_count(count, session.limits().messages.max_references)?;
            parts.push(part);
        }
        if !parts.is_empty() {
            carriers.push(Carrier { index, node, is_asked: false, parts });
        }
    }
    carriers.iter_mut().for_each(|carrier| carrier.is_asked = Some(carrier.index) == asked);
    Ok(carriers)
}

fn originals(carriers: &[Carrier], max_bytes: u64) -> Result<Vec<String>> {
    if carriers.iter().map(|carrier| carrier.node.size()).sum::<u64>() > max_bytes {
        let message =
            format!("The messages with files have over {max_bytes} bytes (maxHeldBytes).");
        return Err(Error::too_large(message));
    }
    Ok(carriers.iter().filter_map(|carrier| carrier.node.json_within(max_bytes)).collect())
}

/// The message being asked counts as the newest. Once a file is left out, no older one is sent, so
/// what the model lacks is always the start of the thread.
fn pack<'a>(session: &Session, carriers: &'a [Carrier], size: u64) -> Result<Vec<Attachment<'a>>> {
    let mut order: Vec<_> = carriers.iter().collect();
    order.sort_by_key(|carrier| carrier.is_asked);
    let parts =
        || order.iter().flat_map(|carrier| carrier.parts.iter().map(move |part| (*carrier, part)));
    let subjects = parts().map(|(_, part)| {
        unless_fault(Subject::find(session, &part.address, part.filename.as_deref()))
    });
    let subjects = subjects.collect::<Result<Vec<_>>>()?;
    let mut offers = subjects.iter().map(|subject| match subject {
        Ok(subject) => Offer::new(session, subject, Reader::Endpoint, Purpose::Reading),
        Err(error) => Offer::unavailable(session, error.clone()),
    });
    let mut plan = Plan::new(session, Reader::Endpoint);
    plan.add(Cost { sent_bytes: size, ..Cost::default() }, Vec::new())?;
    for carrier in &order {
        plan.add(Cost::default(), offers.by_ref().take(carrier.parts.len()).collect())?;
    }
    let packed = plan.finish()?;
    let mut attachments = Vec::new();
    for (((carrier, part), subject), packed) in parts().zip(subjects).zip(packed) {
        let Carrier { index: message, is_asked, .. } = *carrier;
        attachments.push(Attachment { message, is_asked, part, subject: subject.ok(), packed });
    }
    let mut shortage = None;
    for attachment in attachments.iter_mut().rev() {
        if attachment.is_asked {
            attachment.require()?;
            continue;
        }
        if let Delivery::Omitted { reason, .. } = &attachment.packed.delivery {
            shortage = Some(reason.clone());
        }
        if let Some(reason) = shortage.clone().filter(|_| attachment.subject.is_some()) {
            attachment.packed = Packed::omitted(reason);
        }
    }
    attachments.sort_by_key(|attachment| attachment.part.node.start);
    Ok(attachments)
}

impl Attachment<'_> {
    fn require(&self) -> Result<()> {
        let name = self.part.label();
        match &self.packed.delivery {
            Delivery::Omitted { reason, is_short_of_tokens: false, .. } => {
                Err(Error::too_large(format!("The attachment \"{name}\" does not fit: {reason}.")))
            }
            Delivery::Unavailable(error) if is_missing(error) => {
                Err(Error::not_found(format!("The attachment \"{name}\" is no longer available.")))
            }
            _ => Ok(()),
        }
    }

    fn write(&self, session: &Session, output: &mut Output) -> Result<()> {
        let text = TEXT_FORMAT.text(false);
        let state = match (&self.packed.delivery, &self.subject) {
            (Delivery::File { source, facts, label, .. }, _) => {
                self.part.write_file(&**source, facts.mime_type(), output)?;
                return label
                    .iter()
                    .try_for_each(|label| output.json(&format!(",{}", text.holding_text(label))));
            }
            (Delivery::Text { excerpt, .. }, _) => {
                output.within(&text, |output| excerpt.stream(&mut |text| output.escaped(text)))?;
                return self.write_pictures(",", output);
            }
            (Delivery::Pictures, _) => return self.write_pictures("", output),
            (Delivery::Omitted { reason, details, .. }, Some(subject)) if self.is_asked => {
                let card = notes::omitted(subject, reason, &session.settings.provider) + details;
                return output.json(&text.holding_text(&card));
            }
            (Delivery::Unavailable(error), _) if is_missing(error) => {
                "is no longer available".into()
            }
            (Delivery::Unavailable(error), Some(subject)) if error.code == Code::Unsupported => {
                format!(
                    "is a {} file, which cannot be put in front of the model",
                    subject.mime_type
                )
            }
            (Delivery::Unavailable(error), _) => format!("could not be read: {}", reason(error)),
            (Delivery::Omitted { .. } | Delivery::Link, _) => {
                "from an earlier message was not included in this turn".into()
            }
        };
        output.json(&text.holding_text(&format!("[attachment \"{}\" {state}]", self.part.label())))
    }

    /// `lead` goes before them, if there are any.
    fn write_pictures(&self, lead: &str, output: &mut Output) -> Result<()> {
        let SentPictures { pictures, note: Some(note) } = &self.packed.showing else {
            return Ok(());
        };
        output.json(lead)?;
        for picture in pictures {
            self.part.write_file(&*picture.source, &picture.mime_type, output)?;
            output.json(",")?;
        }
        output.json(&TEXT_FORMAT.text_part(note))
    }

    fn report(&self) -> FileReport {
        let name =
            self.subject.as_ref().map_or_else(|| self.part.label(), |file| file.name.clone());
        self.packed.report(self.message, self.part.address.url(), name)
    }
}

fn is_missing(error: &Error) -> bool {
    matches!(error.code, Code::NotFound | Code::Forbidden)
}
