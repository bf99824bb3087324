//! The way to the endpoint: references become contents, as OpenBot does it.

use super::attachment::Attachment;
use super::marks::Mark;
use super::part::{Part, Urls};
use super::restore::{Edit, Originals};
use satchel_io::{Error, Result, Sink, Source};
use satchel_json::{Document, Kind, Node, Splicer};
use satchel_library::{Session, Subject, unless_fault};
use satchel_model::history::check_count;
use satchel_model::pack::{Cost, Delivery, FileReport, Offer, Packed, Plan, Purpose, Reader};

/// What a host keeps of a run's input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlinedRun {
    /// A JSON array: the messages that were changed, as they were sent, and samples of their files.
    pub originals: String,
    /// What became of each reference.
    pub files: Vec<FileReport>,
}

/// A message that refers to files.
struct MessageWithFiles<'a> {
    index: usize,
    node: Node<'a>,
    /// Whether it is the last user message, without whose files the run makes no sense.
    is_latest: bool,
    parts: Vec<Part<'a>>,
}

/// Copies a `RunAgentInput` with its references inlined.
pub fn inline_run(
    session: &Session,
    input: &dyn Source,
    output: &mut dyn Sink,
) -> Result<InlinedRun> {
    let document = Document::parse(input, "run input")?;
    let holders = find_messages_with_files(session, document.root().get("messages"))?;
    let mut originals = originals(&holders, session.limits().messages.max_held_bytes)?;
    let send = |attachments: Vec<Attachment>| {
        for Attachment { packed, part, .. } in &attachments {
            let marks = Mark::all(packed, &part.address.url())?;
            originals.extend(marks.iter().filter_map(|mark| serde_json::to_string(mark).ok()));
        }
        let originals = format!("[{}]", originals.join(","));
        // A client's state may hold a file's contents, from events that were not restored.
        let stale = Originals::parse(&originals)?.edits(document.root().get("state"))?;
        write_run(session, &attachments, stale, Splicer::new(&document, output))?;
        Ok(InlinedRun { originals, files: attachments.iter().map(Attachment::report).collect() })
    };
    session.uploads.find_and_send(|| pack(session, &holders, document.size()), send)
}

/// Makes both kinds of edit, in the document's order.
fn write_run(
    session: &Session,
    attachments: &[Attachment],
    stale: Vec<Edit>,
    mut splicer: Splicer,
) -> Result<()> {
    let mut stale = stale.into_iter().peekable();
    for attachment in attachments {
        let part = attachment.part.node;
        while let Some((value, json)) = stale.next_if(|(value, _)| value.start < part.start) {
            splicer.replace(value.span())?.json(&json)?;
        }
        attachment.write(session, splicer.replace(part.span())?)?;
    }
    for (value, json) in stale {
        splicer.replace(value.span())?.json(&json)?;
    }
    splicer.finish()
}

fn find_messages_with_files<'a>(
    session: &Session,
    messages: Node<'a>,
) -> Result<Vec<MessageWithFiles<'a>>> {
    if messages.kind != Kind::Array {
        return Err(Error::invalid_argument("The run input has no array of messages."));
    }
    let urls = Urls::of(session)?;
    let (mut holders, mut latest, mut count) = (Vec::new(), None, 0);
    for (index, node) in messages.elements().enumerate() {
        let [role, content] = node.pick(["role", "content"]);
        match role.text().as_deref() {
            Some("user") => latest = Some(index),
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
            holders.push(MessageWithFiles { index, node, is_latest: false, parts });
        }
    }
    holders.iter_mut().for_each(|holder| holder.is_latest = Some(holder.index) == latest);
    Ok(holders)
}

fn originals(holders: &[MessageWithFiles], max_bytes: u64) -> Result<Vec<String>> {
    if holders.iter().map(|holder| holder.node.size()).sum::<u64>() > max_bytes {
        let message =
            format!("The messages with files have over {max_bytes} bytes (maxHeldBytes).");
        return Err(Error::too_large(message));
    }
    Ok(holders.iter().filter_map(|holder| holder.node.json_within(max_bytes)).collect())
}

/// Decides in which form each file is sent. The last user message counts as the newest, even if
/// tool results follow it.
fn pack<'a>(
    session: &Session,
    holders: &'a [MessageWithFiles],
    size: u64,
) -> Result<Vec<Attachment<'a>>> {
    let mut order: Vec<_> = holders.iter().collect();
    order.sort_by_key(|holder| holder.is_latest);
    let parts =
        || order.iter().flat_map(|holder| holder.parts.iter().map(move |part| (*holder, part)));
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
    for holder in &order {
        plan.add(Cost::default(), offers.by_ref().take(holder.parts.len()).collect())?;
    }
    let packed = plan.finish()?;
    let mut attachments = Vec::new();
    for (((holder, part), subject), packed) in parts().zip(subjects).zip(packed) {
        let MessageWithFiles { index: message, is_latest, .. } = *holder;
        attachments.push(Attachment { message, is_latest, part, subject: subject.ok(), packed });
    }
    omit_oldest(&mut attachments)?;
    attachments.sort_by_key(|attachment| attachment.part.node.start);
    Ok(attachments)
}

/// Once a file is left out, no older one is sent, so what the model lacks is always the start of
/// the thread. Fails if a file of the last user message cannot be sent.
fn omit_oldest(attachments: &mut [Attachment]) -> Result<()> {
    let mut shortage = None;
    for attachment in attachments.iter_mut().rev() {
        if attachment.is_latest {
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
    Ok(())
}
