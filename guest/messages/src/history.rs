//! Finds the references in a history, whichever provider's shape it has.

use crate::json::{Kind, Node, Place};
use crate::reference::Reference;
use satchel_io::{Error, Limits, Result};

/// What the list that holds a reference may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    User,
    /// A system or developer message.
    Preamble,
    Assistant,
    Tool,
    /// Gemini's `functionResponse.parts`, which take no text.
    ToolFiles,
    /// Gemini's `functionResponse.response`, which takes no file.
    ToolText,
}

pub(crate) struct Site<'a> {
    pub reference: Reference<'a>,
    pub place: Place,
    pub slot: Slot,
    /// An index into the history's messages.
    pub message: usize,
}

pub(crate) struct Message {
    pub end: u64,
    /// The offset of the bracket that closes its parts.
    pub parts_end: u64,
    pub has_text: bool,
    /// Whether it answers a tool call. Nothing may come between two that do.
    pub is_tool_result: bool,
}

#[derive(Default)]
pub(crate) struct History<'a> {
    pub messages: Vec<Message>,
    /// In the document's order.
    pub sites: Vec<Site<'a>>,
    /// Images that are already in a provider's shape. They count against its limits.
    pub other_images: u64,
    /// Likewise documents, each with the name that Bedrock wants unique.
    pub other_documents: Vec<Option<String>>,
    max_references: u64,
}

impl<'a> History<'a> {
    pub fn read(root: Node<'a>, limits: &Limits) -> Result<Self> {
        if !matches!(root.kind, Kind::Array | Kind::Object) {
            return Err(Error::invalid_argument("Expected a message or an array of messages."));
        }
        let mut history =
            Self { max_references: limits.messages.max_references, ..Self::default() };
        let max_messages = limits.messages.max_messages;
        for message in root.one_or_many() {
            if history.messages.len() as u64 >= max_messages {
                let message = format!("There are more than {max_messages} messages (maxMessages).");
                return Err(Error::limit_exceeded(message));
            }
            history.read_message(message)?;
        }
        history.sites.sort_by_key(|site| site.place.span.start);
        Ok(history)
    }

    fn read_message(&mut self, node: Node<'a>) -> Result<()> {
        let [role, kind, content, parts, output] =
            node.pick(["role", "type", "content", "parts", "output"]);
        let slot = match role.text().as_deref() {
            Some("system" | "developer") => Slot::Preamble,
            Some("assistant" | "model") => Slot::Assistant,
            Some("tool" | "function") => Slot::Tool,
            _ if kind.text().is_some_and(|kind| kind.ends_with("_output")) => Slot::Tool,
            _ => Slot::User,
        };
        let list = parts.or(content).or(output);
        let mut message = Message {
            end: node.end,
            parts_end: list.end.saturating_sub(1),
            has_text: false,
            is_tool_result: slot == Slot::Tool,
        };
        self.read_list(list, slot)?;
        for part in list.elements() {
            message.has_text |= part.get("text").is_set();
            for (results, slot) in tool_results(part) {
                message.is_tool_result |= results.is_set();
                self.read_list(results, slot)?;
            }
        }
        self.messages.push(message);
        Ok(())
    }

    fn read_list(&mut self, list: Node<'a>, slot: Slot) -> Result<()> {
        for (part, place) in list.placed_elements() {
            match Reference::read(part) {
                Some(reference) => {
                    self.sites.push(Site { reference, place, slot, message: self.messages.len() });
                }
                None => self.count_other(part),
            }
            check_count(self.sites.len() + self.other_documents.len(), self.max_references)?;
        }
        Ok(())
    }

    fn count_other(&mut self, part: Node) {
        let [kind, image, document, inline, media_type] =
            part.pick(["type", "image", "document", "inlineData", "mediaType"]);
        let kind = kind.text().unwrap_or_default();
        let mime_type = media_type.or(inline.get("mimeType")).text().unwrap_or_default();
        if kind.contains("image") || image.is_set() || mime_type.starts_with("image") {
            self.other_images += 1;
        } else if kind.contains("file") || kind == "document" || document.or(inline).is_set() {
            self.other_documents.push(document.get("name").text());
        }
    }
}

pub(crate) fn check_count(count: usize, max_references: u64) -> Result<()> {
    if count as u64 > max_references {
        let message = format!("More than {max_references} files are named (maxReferences).");
        return Err(Error::limit_exceeded(message));
    }
    Ok(())
}

/// Where a part may hold a tool's content: for Anthropic, the AI SDK, Bedrock and Gemini.
fn tool_results(part: Node) -> Vec<(Node, Slot)> {
    let [kind, content, output, bedrock, gemini] =
        part.pick(["type", "content", "output", "toolResult", "functionResponse"]);
    match kind.text().as_deref() {
        Some("tool_result") => vec![(content, Slot::Tool)],
        Some("tool-result") if output.get("type").text().as_deref() == Some("content") => {
            vec![(output.get("value"), Slot::Tool)]
        }
        _ if gemini.is_set() => {
            let [parts, response] = gemini.pick(["parts", "response"]);
            let answer = response.get("content").or(response.get("output")).or(response);
            vec![(parts, Slot::ToolFiles), (answer, Slot::ToolText)]
        }
        _ => vec![(bedrock.get("content"), Slot::Tool)],
    }
}
