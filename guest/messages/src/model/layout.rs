//! Writes each item where its provider allows it: in place, or after the tool results.

use super::{Item, names, notes};
use crate::files::Facts;
use crate::history::{History, Slot};
use crate::json::{Kind, Node, Splicer};
use crate::output::Output;
use crate::pack::Delivery;
use crate::provider::{Envelope, FilePart, Format, Provider};
use crate::reference::Target;
use satchel_io::Result;
use std::collections::BTreeMap;

/// What is written at one offset of the history.
enum Edit {
    /// In a reference's place: the item with this index, or word that it moved.
    Item(usize),
    /// Items that moved out of tool results.
    Moved(Vec<usize>),
    /// Bedrock refuses a message that has a document and no text.
    Caption,
}

pub(super) fn write(
    provider: &Provider,
    root: Node,
    history: &History,
    items: &[Item],
    splicer: &mut Splicer,
) -> Result<()> {
    let names = names::assign(provider, &history.other_documents, items);
    let layout = Layout { provider, format: provider.format, history, items, names };
    let edits = layout.edits();
    let adds_message = edits.values().any(|edit| matches!(edit, Edit::Moved(_)));
    let becomes_array = root.kind == Kind::Object && adds_message && !layout.appends();
    if becomes_array {
        splicer.insert(root.start)?.json("[")?;
    }
    for (offset, edit) in edits {
        match edit {
            Edit::Item(index) => layout.write_in_place(index, splicer)?,
            Edit::Moved(indices) => layout.write_moved(&indices, splicer.insert(offset)?)?,
            Edit::Caption => {
                let caption = layout.format.text_part("See the attached document.");
                splicer.insert(offset)?.json(&format!(",{caption}"))?;
            }
        }
    }
    if becomes_array {
        splicer.insert(root.end)?.json("]")?;
    }
    Ok(())
}

struct Layout<'a> {
    provider: &'a Provider,
    format: Format,
    history: &'a History<'a>,
    items: &'a [Item<'a>],
    names: Vec<String>,
}

impl Layout<'_> {
    fn edits(&self) -> BTreeMap<u64, Edit> {
        let mut edits = BTreeMap::new();
        for (index, item) in self.items.iter().enumerate() {
            edits.insert(item.site.place.span.start, Edit::Item(index));
            let message = &self.history.messages[item.site.message];
            let is_pdf =
                matches!(item.packed.delivery, Delivery::File { facts: Facts::Pdf { .. }, .. });
            if self.moves(item) {
                match edits.entry(self.destination(item)).or_insert(Edit::Caption) {
                    Edit::Moved(indices) => indices.push(index),
                    // What moves brings a text of its own.
                    edit => *edit = Edit::Moved(vec![index]),
                }
            } else if is_pdf && !message.has_text && self.wants_caption(item.site.slot) {
                edits.entry(message.parts_end).or_insert(Edit::Caption);
            }
        }
        edits
    }

    /// The AI SDK's tool message cannot hold a text part.
    fn wants_caption(&self, slot: Slot) -> bool {
        self.provider.is_bedrock() && (self.format == Format::Bedrock || slot == Slot::User)
    }

    fn moves(&self, item: &Item) -> bool {
        let is_file = matches!(item.packed.delivery, Delivery::File { .. } | Delivery::Link);
        let carries_files = self.provider.files_in_tool_results;
        match item.site.slot {
            Slot::User | Slot::Preamble | Slot::Assistant => false,
            Slot::Tool => is_file && !carries_files && self.format != Format::Mcp,
            Slot::ToolFiles => !is_file || !carries_files,
            Slot::ToolText => is_file,
        }
    }

    /// Whether tool results lie in a user message, which no other may follow.
    fn appends(&self) -> bool {
        matches!(self.format, Format::Anthropic | Format::Bedrock)
    }

    fn destination(&self, item: &Item) -> u64 {
        let (own, later) = self.history.messages[item.site.message..].split_at(1);
        if self.appends() {
            return own[0].parts_end;
        }
        later.iter().take_while(|message| message.is_tool_result).last().unwrap_or(&own[0]).end
    }

    fn write_in_place(&self, index: usize, splicer: &mut Splicer) -> Result<()> {
        let item = &self.items[index];
        let (place, slot) = (&item.site.place, item.site.slot);
        match (self.moves(item), slot) {
            (false, _) => self.write_item(index, slot, splicer.replace(place.span.clone())?),
            (true, Slot::ToolFiles) => splicer.remove(place),
            (true, _) => {
                let word = format!("[\"{}\" follows after the tool results.]", item.name);
                splicer.replace(place.span.clone())?.json(&self.format.text_part(&word))
            }
        }
    }

    fn write_moved(&self, indices: &[usize], output: &mut Output) -> Result<()> {
        let envelope =
            if self.appends() { Envelope::around("") } else { self.format.user_message() };
        output.json(&format!(",{}", envelope.head))?;
        for (position, &index) in indices.iter().enumerate() {
            let label = format!("[\"{}\", from a tool result above:]", self.items[index].name);
            let comma = if position == 0 { "" } else { "," };
            output.json(&format!("{comma}{},", self.format.text_part(&label)))?;
            self.write_item(index, Slot::User, output)?;
        }
        output.json(&envelope.tail)
    }

    fn write_item(&self, index: usize, slot: Slot, output: &mut Output) -> Result<()> {
        let Item { site, name, subject, packed } = &self.items[index];
        let reference = &site.reference;
        let uri = match &reference.target {
            Target::Remote(url) => url.clone(),
            _ => subject.as_ref().map(|subject| subject.address.url()).unwrap_or_default(),
        };
        let part = FilePart {
            mime_type: "",
            name: &self.names[index],
            uri: &uri,
            detail: reference.detail.as_deref(),
            in_tool_result: slot == Slot::Tool,
            tagged: reference.tagged,
            citations: self.provider.citations,
        };
        let text = self.format.text(slot == Slot::Assistant).with_members(&reference.kept_members);
        let note = match (&packed.delivery, subject) {
            (Delivery::File { source, facts }, _) => {
                let file = self.format.file(&FilePart { mime_type: facts.mime_type(), ..part });
                let file = file.with_members(&reference.kept_members);
                return output.within(&file, |output| output.base64(&**source));
            }
            (Delivery::Link, _) => return output.json(&self.format.link(&part)),
            (Delivery::Text { excerpt, .. }, _) => {
                return output.within(&text, |output| excerpt.write(output));
            }
            (Delivery::Omitted { size, reason }, Some(subject)) => {
                notes::omitted(subject, *size, reason)
            }
            (Delivery::Omitted { reason, .. }, None) => notes::omitted_link(name, reason),
            (Delivery::Unavailable(error), Some(subject)) => notes::unsent(subject, error),
            (Delivery::Unavailable(error), None) => {
                notes::unavailable(reference.is_image, name, error)
            }
        };
        output.json(&text.holding_text(&note))
    }
}
