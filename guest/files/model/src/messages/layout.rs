//! Writes each item where its provider allows it: in place, or after the tool results.

use super::{Item, names, thinking::Trace};
use crate::history::{History, Slot, ThinkingBlock};
use crate::pack::Delivery;
use satchel_io::Result;
use satchel_json::{Envelope, Kind, Node, Output, Splicer};
use satchel_library::Facts;
use satchel_providers::{Format, Provider};
use std::collections::{BTreeMap, BTreeSet};

/// What is written at one offset of the history.
enum Edit<'a> {
    /// In a reference's place: the item with this index, or word that it moved.
    Item(usize),
    /// Items that moved out of tool results.
    Moved(Vec<usize>),
    /// Text at the end of a message's parts.
    Notes(Vec<String>),
    /// A thinking block that is left out.
    DropThinking(&'a ThinkingBlock),
}

pub(super) struct Layout<'a> {
    pub provider: &'a Provider,
    pub format: Format,
    history: &'a History<'a>,
    pub items: Vec<Item<'a>>,
    /// The name under which each item is sent.
    pub names: Vec<String>,
    /// Whether PDFs are sent with citations on.
    pub citations: bool,
}

impl<'a> Layout<'a> {
    pub fn new(provider: &'a Provider, history: &'a History<'a>, items: Vec<Item<'a>>) -> Self {
        let names = names::assign(provider, &history.other_documents, &items);
        let is_declined = items.iter().any(|item| item.site.reference.citations() == Some(false));
        let citations = provider.citations && !history.has_uncited_document && !is_declined;
        Self { provider, format: provider.format, history, items, names, citations }
    }

    /// For each item, all that decides what the model gets of it.
    pub fn traces(&self) -> impl Iterator<Item = Trace> {
        self.items.iter().zip(&self.names).map(|(item, name)| {
            let content = match &item.packed.delivery {
                Delivery::File { sha256, .. } => format!("{sha256} {name} {}", self.citations),
                Delivery::Text { excerpt, .. } => {
                    format!("{} {}", excerpt.sha256, excerpt.is_cited)
                }
                _ => String::new(),
            };
            let pictures = item.packed.showing.pictures.iter().map(|it| it.sha256.as_str());
            let content = content + &pictures.collect::<String>();
            let sent = format!("{content} {} {:?}", self.moves(item), self.note(item));
            Trace { message: item.site.message, logged: item.url(), sent }
        })
    }

    /// `stale` are the messages that go without their thinking blocks.
    pub fn write(&self, root: Node, stale: &BTreeSet<usize>, splicer: &mut Splicer) -> Result<()> {
        let mut edits = self.edits();
        let thinking_blocks =
            self.history.thinking_blocks.iter().filter(|block| stale.contains(&block.message));
        edits.extend(
            thinking_blocks.map(|block| (block.place.span.start, Edit::DropThinking(block))),
        );
        let adds_message = edits.values().any(|edit| matches!(edit, Edit::Moved(_)));
        let becomes_array = root.kind == Kind::Object && adds_message && !self.appends_to_results();
        if becomes_array {
            splicer.insert(root.start)?.json("[")?;
        }
        for (offset, edit) in edits {
            match edit {
                Edit::Item(index) => self.write_in_place(index, splicer)?,
                Edit::Moved(indices) => self.write_moved(&indices, splicer.insert(offset)?)?,
                Edit::Notes(notes) => {
                    let output = splicer.insert(offset)?;
                    notes.iter().try_for_each(|note| self.write_after(note, output))?;
                }
                // A message must not be empty.
                Edit::DropThinking(block) if block.leads_bare_message => {
                    splicer
                        .replace(block.place.span.clone())?
                        .json(&self.format.text_part("[No answer.]"))?;
                }
                Edit::DropThinking(block) => splicer.remove(&block.place)?,
            }
        }
        if becomes_array {
            splicer.insert(root.end)?.json("]")?;
        }
        Ok(())
    }

    fn edits(&self) -> BTreeMap<u64, Edit<'a>> {
        let mut edits = BTreeMap::new();
        for (index, item) in self.items.iter().enumerate() {
            edits.insert(item.site.place.span.start, Edit::Item(index));
            let message = &self.history.messages[item.site.message];
            if self.moves(item) {
                match edits.entry(self.destination(item)).or_insert(Edit::Moved(Vec::new())) {
                    Edit::Moved(indices) => indices.push(index),
                    // What moves brings a text of its own.
                    edit => *edit = Edit::Moved(vec![index]),
                }
            } else if let Some(note) = self.note_beside_result(item, message.has_text)
                && let Edit::Notes(notes) =
                    edits.entry(message.parts_end).or_insert(Edit::Notes(Vec::new()))
                && !notes.contains(&note)
            {
                notes.push(note);
            }
        }
        edits
    }

    /// A text that an item needs, and that its tool result cannot hold.
    fn note_beside_result(&self, item: &Item, has_text: bool) -> Option<String> {
        match (item.site.slot, &item.packed.delivery) {
            (Slot::ToolFiles, _) => self.note(item),
            // Bedrock refuses a message that has a document and no text. The AI SDK's tool message
            // cannot hold one.
            (Slot::Tool, Delivery::File { facts: Facts::Pdf { .. }, .. })
                if self.format == Format::Bedrock && !has_text =>
            {
                Some("See the attached document.".into())
            }
            _ => None,
        }
    }

    /// Whether an item stands in a tool result that cannot carry it, and so must follow the
    /// results.
    fn moves(&self, item: &Item) -> bool {
        let (is_file, suits_result) = match &item.packed.delivery {
            Delivery::File { facts, .. } => {
                (true, facts.mime_type() == media::PDF || media::is_web_image(facts.mime_type()))
            }
            other => (matches!(other, Delivery::Link | Delivery::Pictures), true),
        };
        let has_files = is_file || !item.packed.showing.pictures.is_empty();
        let is_carried = self.provider.files_in_tool_results && suits_result;
        match item.site.slot {
            Slot::User | Slot::Preamble | Slot::Assistant => false,
            Slot::Tool => has_files && !is_carried && self.format != Format::Mcp,
            Slot::ToolFiles => !is_file || !is_carried,
            Slot::ToolText => has_files,
        }
    }

    /// Whether tool results lie in a user message. No other may follow that, so an item that moves
    /// is appended to it. In the other formats it gets a user message of its own.
    fn appends_to_results(&self) -> bool {
        matches!(self.format, Format::Anthropic | Format::Bedrock)
    }

    /// The offset to which an item moves.
    fn destination(&self, item: &Item) -> u64 {
        let (own, later) = self.history.messages[item.site.message..].split_at(1);
        if self.appends_to_results() {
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
        let envelope = if self.appends_to_results() {
            Envelope::around("")
        } else {
            self.format.user_message()
        };
        output.json(&format!(",{}", envelope.head))?;
        for (position, &index) in indices.iter().enumerate() {
            let label = format!("[\"{}\", from a tool result above:]", self.items[index].name);
            let comma = if position == 0 { "" } else { "," };
            output.json(&format!("{comma}{},", self.format.text_part(&label)))?;
            self.write_item(index, Slot::User, output)?;
        }
        output.json(&envelope.tail)
    }
}
