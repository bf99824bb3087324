//! Writes each item where its provider allows it: in place, or after the tool results.

use super::{Item, names, thinking::Trace};
use crate::history::{History, Slot, Thought};
use crate::pack::{Delivery, Shown, notes};
use satchel_io::Result;
use satchel_json::{Envelope, Kind, Node, Output, Splicer};
use satchel_library::Facts;
use satchel_providers::{FilePart, Format, Provider};
use std::collections::{BTreeMap, BTreeSet};

/// What is written at one offset of the history.
enum Edit<'a> {
    /// In a reference's place: the item with this index, or word that it moved.
    Item(usize),
    /// Items that moved out of tool results.
    Moved(Vec<usize>),
    /// Text at the end of a message's parts.
    Notes(Vec<String>),
    Void(&'a Thought),
}

pub(super) struct Layout<'a> {
    provider: &'a Provider,
    format: Format,
    history: &'a History<'a>,
    pub items: Vec<Item<'a>>,
    names: Vec<String>,
    citations: bool,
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

    /// `void` are the messages that go without their thinking blocks.
    pub fn write(&self, root: Node, void: &BTreeSet<usize>, splicer: &mut Splicer) -> Result<()> {
        let mut edits = self.edits();
        let thoughts =
            self.history.thoughts.iter().filter(|thought| void.contains(&thought.message));
        edits.extend(thoughts.map(|thought| (thought.place.span.start, Edit::Void(thought))));
        let adds_message = edits.values().any(|edit| matches!(edit, Edit::Moved(_)));
        let becomes_array = root.kind == Kind::Object && adds_message && !self.appends();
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
                Edit::Void(thought) if thought.leads_bare_message => {
                    splicer
                        .replace(thought.place.span.clone())?
                        .json(&self.format.text_part("[No answer.]"))?;
                }
                Edit::Void(thought) => splicer.remove(&thought.place)?,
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
        let item = &self.items[index];
        let reference = &item.site.reference;
        let uri = item.subject.as_ref().map_or_else(|| item.url(), |subject| subject.address.url());
        let part = FilePart {
            mime_type: "",
            name: &self.names[index],
            uri: &uri,
            detail: reference.detail.as_deref(),
            in_tool_result: slot == Slot::Tool,
            tagged: reference.tagged,
            citations: self.citations,
        };
        let file = |mime_type| {
            let is_cited =
                self.citations && self.format == Format::AiSdk && mime_type == media::PDF;
            self.format
                .file(&FilePart { mime_type, ..part })
                .with_members(&reference.kept_members(is_cited))
        };
        // What signs the model's own picture does not sign a text in its place.
        let text = match slot {
            Slot::Assistant => self.format.text(true),
            _ => self.format.text(false).with_members(&reference.kept_members(false)),
        };
        let note = self.note(item);
        match &item.packed.delivery {
            Delivery::File { source, facts, .. } => {
                output.within(&file(facts.mime_type()), |output| output.base64(&**source))?;
            }
            Delivery::Text { excerpt, .. } if excerpt.is_cited => {
                output.within(&file(media::TEXT), |output| {
                    output.base64_of(|write| excerpt.stream(&mut |text| write(text.as_bytes())))
                })?
            }
            Delivery::Text { excerpt, .. } => {
                output.within(&text, |output| excerpt.stream(&mut |text| output.escaped(text)))?;
            }
            Delivery::Link => output.json(&self.format.link(&part))?,
            Delivery::Pictures => {}
            Delivery::Omitted { .. } | Delivery::Unavailable(_) => {
                return output.json(&text.holding_text(&note.unwrap_or_default()));
            }
        }
        let pictures = &item.packed.showing.pictures;
        let is_alone = matches!(item.packed.delivery, Delivery::Pictures);
        for (index, Shown { source, mime_type, caption, .. }) in pictures.iter().enumerate() {
            output.json(if is_alone && index == 0 { "" } else { "," })?;
            let name = format!(
                "picture-{}.{}",
                index + 1,
                media::extension(mime_type).unwrap_or_default()
            );
            // A mark for the cache may stand only once.
            let is_marked = is_alone && index + 1 == pictures.len();
            let members = if is_marked { reference.kept_members(false) } else { String::new() };
            let envelope = self.format.file(&FilePart { mime_type, name: &name, ..part });
            output.within(&envelope.with_members(&members), |output| output.base64(&**source))?;
            caption
                .iter()
                .filter(|_| slot != Slot::ToolFiles)
                .try_for_each(|it| self.write_after(it, output))?;
        }
        note.filter(|_| slot != Slot::ToolFiles)
            .map_or(Ok(()), |note| self.write_after(&note, output))
    }

    fn write_after(&self, note: &str, output: &mut Output) -> Result<()> {
        output.json(&format!(",{}", self.format.text_part(note)))
    }

    /// The text part that follows an item, or that stands for it.
    fn note(&self, Item { site, name, subject, packed }: &Item) -> Option<String> {
        match (&packed.delivery, subject) {
            (Delivery::File { label, .. }, _) => label.clone(),
            (Delivery::Text { excerpt, .. }, _) => {
                let trail = excerpt.is_cited.then(|| excerpt.trail.trim().into());
                trail
                    .into_iter()
                    .chain(packed.showing.note.clone())
                    .reduce(|all, next| all + "\n\n" + &next)
            }
            (Delivery::Pictures, _) => packed.showing.note.clone(),
            (Delivery::Link, _) => None,
            (Delivery::Omitted { reason, details, .. }, Some(subject)) => {
                Some(notes::omitted(subject, reason, self.provider) + details)
            }
            (Delivery::Omitted { reason, .. }, None) => Some(notes::omitted_link(name, reason)),
            (Delivery::Unavailable(error), Some(subject)) => {
                Some(notes::unavailable(subject.is_image(), name, Some(&subject.address), error))
            }
            (Delivery::Unavailable(error), None) => Some(notes::unavailable(
                site.reference.is_image,
                name,
                site.reference.address(),
                error,
            )),
        }
    }
}
