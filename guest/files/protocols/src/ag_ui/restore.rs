//! The way back: wherever an event repeats what the endpoint got, the references return.

use super::marks::Mark;
use satchel_io::{Result, Sink, Source, memory::MemorySource};
use satchel_json::{Document, Kind, Node, Splicer, quote};
use std::collections::HashMap;

/// What AG-UI and LangChain call the messages that can carry a file, and the model's own.
const CARRYING_ROLES: [&str; 3] = ["user", "human", "tool"];
const ANSWERING_ROLES: [&str; 3] = ["assistant", "ai", "AIMessageChunk"];

/// A value, and the JSON that takes its place.
pub(super) type Edit<'a> = (Node<'a>, String);

/// The JSON of a message as it was sent, and of its content alone.
struct Original {
    message: String,
    content: String,
}

pub(super) struct Originals {
    by_id: HashMap<String, Original>,
    marks: Vec<Mark>,
}

impl Originals {
    pub fn parse(json: &str) -> Result<Self> {
        let source = MemorySource::new(json);
        let document = Document::parse(&source, "list of originals")?;
        let (mut by_id, mut marks) = (HashMap::new(), Vec::new());
        for entry in document.root().elements() {
            let [id, content] = entry.pick(["id", "content"]);
            let message = entry.json_within(u64::MAX).unwrap_or_default();
            match id.text() {
                Some(id) => {
                    let content = content.json_within(u64::MAX).unwrap_or_else(|| "null".into());
                    by_id.insert(id, Original { message, content });
                }
                None => marks.extend(serde_json::from_str::<Mark>(&message)),
            }
        }
        Ok(Self { by_id, marks })
    }

    pub fn is_empty(&self) -> bool {
        self.by_id.is_empty() && self.marks.is_empty()
    }

    /// The edits for one event, in its order.
    pub fn edits_of_event<'a>(&self, event: Node<'a>) -> Result<Vec<Edit<'a>>> {
        let mut edits = Vec::new();
        let is_snapshot = event.get("type").text().as_deref() == Some("MESSAGES_SNAPSHOT");
        for (key, value) in event.members() {
            match key.text().as_deref() {
                // What the agent says is its own.
                Some("delta") if value.kind == Kind::String => {}
                Some("messages") if is_snapshot => {
                    for message in value.elements() {
                        match self.original_of(message.get("id")) {
                            Some(original) => edits.push((message, original.message.clone())),
                            None => edits.extend(self.edits(message)?),
                        }
                    }
                }
                _ => edits.extend(self.edits(value)?),
            }
        }
        Ok(edits)
    }

    /// The edits that put references back anywhere below `root`. A message that held files is known
    /// by its id, also when a file has since been erased, and gets its content back. Any other
    /// string that holds a file is replaced by the file's URL. The content of the model's own
    /// messages is left alone.
    pub fn edits<'a>(&self, root: Node<'a>) -> Result<Vec<Edit<'a>>> {
        let mut edits = Vec::new();
        let mut open: Vec<Box<dyn Iterator<Item = Node<'a>>>> = vec![Box::new([root].into_iter())];
        while let Some(values) = open.last_mut() {
            let Some(value) = values.next() else {
                open.pop();
                continue;
            };
            match value.kind {
                Kind::String => {
                    edits.extend(self.mark_in(value)?.map(|mark| (value, quote(&mark.url))))
                }
                Kind::Array => open.push(Box::new(value.elements())),
                Kind::Object => {
                    let [id, role, kind, content] = value.pick(["id", "role", "type", "content"]);
                    let role = role.or(kind).text().unwrap_or_default();
                    let original = self
                        .original_of(id)
                        .filter(|_| CARRYING_ROLES.contains(&&*role) && content.is_set());
                    let is_settled = original.is_some() || ANSWERING_ROLES.contains(&&*role);
                    edits.extend(original.map(|original| (content, original.content.clone())));
                    let members = value.members().map(|(_, member)| member);
                    open.push(Box::new(
                        members.filter(move |it| !is_settled || it.start != content.start),
                    ));
                }
                _ => {}
            }
        }
        edits.sort_by_key(|(value, _)| value.start);
        Ok(edits)
    }

    fn original_of(&self, id: Node) -> Option<&Original> {
        self.by_id.get(&id.text()?)
    }

    fn mark_in(&self, string: Node) -> Result<Option<&Mark>> {
        for mark in &self.marks {
            if mark.is_in(string)? {
                return Ok(Some(mark));
            }
        }
        Ok(None)
    }
}

pub(super) fn write_edited(event: &Document, edits: &[Edit], output: &mut dyn Sink) -> Result<()> {
    let mut splicer = Splicer::new(event, output);
    for (value, json) in edits {
        splicer.replace(value.span())?.json(json)?;
    }
    splicer.finish()
}

/// Copies one JSON event, with the references in place of the files' contents.
pub fn restore_event(originals: &str, event: &dyn Source, output: &mut dyn Sink) -> Result<()> {
    let (originals, event) = (Originals::parse(originals)?, Document::parse(event, "event")?);
    write_edited(&event, &originals.edits_of_event(event.root())?, output)
}
