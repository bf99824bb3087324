//! The way to the endpoint: references become contents, as OpenBot does it.

use super::part::{Part, Urls};
use crate::files::Subject;
use crate::history::check_count;
use crate::json::{Document, Kind, Node, Splicer};
use crate::pack::{Cost, Delivery, FileReport, Packed, Packer, Reader, reason};
use crate::provider::Format;
use crate::{Session, output::Output, session::is_fault};
use satchel_io::{Code, Error, Result, Sink, Source};

/// AG-UI's text part is this format's.
const TEXT_FORMAT: Format = Format::OpenAiChat;

/// What a host keeps of a run's input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlinedRun {
    /// A JSON array of the messages that were changed, as they were sent.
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
    let originals = originals(&carriers, session.limits().messages.max_held_bytes)?;
    let send = |attachments: Vec<Attachment>| {
        let mut splicer = Splicer::new(&document, output);
        for attachment in &attachments {
            attachment.write(splicer.replace(attachment.part.node.span())?)?;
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

fn originals(carriers: &[Carrier], max_bytes: u64) -> Result<String> {
    if carriers.iter().map(|carrier| carrier.node.size()).sum::<u64>() > max_bytes {
        let message =
            format!("The messages with files have over {max_bytes} bytes (maxHeldBytes).");
        return Err(Error::too_large(message));
    }
    let messages = carriers.iter().filter_map(|carrier| carrier.node.json_within(max_bytes));
    Ok(format!("[{}]", messages.collect::<Vec<_>>().join(",")))
}

/// The message being asked comes first, then the newest. Once a file does not fit, no older one
/// is sent, so what the model lacks is always the start of the thread.
fn pack<'a>(session: &Session, carriers: &'a [Carrier], size: u64) -> Result<Vec<Attachment<'a>>> {
    let count = carriers.iter().map(|carrier| carrier.parts.len()).sum();
    let spent = Cost { sent_bytes: size, ..Cost::default() };
    let mut packer = Packer::new(session, Reader::Endpoint, spent, count);
    let mut order: Vec<_> = carriers.iter().rev().collect();
    order.sort_by_key(|carrier| !carrier.is_asked);
    let mut shortage: Option<String> = None;
    let mut attachments = Vec::with_capacity(count);
    for carrier in order {
        for part in &carrier.parts {
            let found = Subject::find(session, &part.address, part.filename.as_deref());
            let (packed, subject) = match (found, &shortage) {
                (Err(error), _) if is_fault(&error) => return Err(error),
                (Err(error), _) => (Packed::unavailable(error), None),
                (Ok(subject), Some(why)) => {
                    (Packed::omitted(subject.size, why.clone()), Some(subject))
                }
                (Ok(subject), None) => (packer.pack(&subject)?, Some(subject)),
            };
            if let Delivery::Omitted { reason, .. } = &packed.delivery {
                shortage = Some(reason.clone());
            }
            let attachment = Attachment { message: carrier.index, part, subject, packed };
            if carrier.is_asked {
                attachment.require()?;
            }
            attachments.push(attachment);
        }
    }
    attachments.sort_by_key(|attachment| attachment.part.node.start);
    Ok(attachments)
}

impl Attachment<'_> {
    fn require(&self) -> Result<()> {
        let name = self.part.label();
        match &self.packed.delivery {
            Delivery::Omitted { reason, .. } => {
                Err(Error::too_large(format!("The attachment \"{name}\" does not fit: {reason}.")))
            }
            Delivery::Unavailable(error) if is_missing(error) => {
                Err(Error::not_found(format!("The attachment \"{name}\" is no longer available.")))
            }
            _ => Ok(()),
        }
    }

    fn write(&self, output: &mut Output) -> Result<()> {
        let text = TEXT_FORMAT.text(false);
        let state = match (&self.packed.delivery, &self.subject) {
            (Delivery::File { source, facts }, _) => {
                return self.part.write_file(&**source, facts.mime_type(), output);
            }
            (Delivery::Text { excerpt, .. }, _) => {
                return output.within(&text, |output| excerpt.write(output));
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

    fn report(&self) -> FileReport {
        let name =
            self.subject.as_ref().map_or_else(|| self.part.label(), |file| file.name.clone());
        self.packed.report(self.message, self.part.address.url(), name)
    }
}

fn is_missing(error: &Error) -> bool {
    matches!(error.code, Code::NotFound | Code::Forbidden)
}
