//! Finds the references in a history, whichever provider's shape it has.

use crate::reference::{CLAUDE_ADAPTERS, Reference, SDK_OPTIONS, citations};
use satchel_io::{Error, Limits, Result};
use satchel_json::{Kind, Node, Place};

/// The kind of list in which a reference stands. It decides what may take the reference's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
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

/// A reference, and where it stands in the history.
pub struct Site<'a> {
    pub reference: Reference<'a>,
    pub place: Place,
    pub slot: Slot,
    /// An index into the history's messages.
    pub message: usize,
}

pub struct Message {
    /// The offset just after the message.
    pub end: u64,
    /// The offset of the bracket that closes its parts.
    pub parts_end: u64,
    pub has_text: bool,
    /// Whether it answers a tool call. Nothing may come between two that do.
    pub is_tool_result: bool,
    pub is_assistant: bool,
    /// Images and documents that are already in a provider's shape. They count against its limits.
    pub other_images: u32,
    pub other_documents: u32,
}

/// A thinking block that Claude has signed.
pub struct ThinkingBlock {
    pub place: Place,
    pub message: usize,
    /// Whether it is the first part of a message that has nothing but thinking blocks.
    pub leads_bare_message: bool,
}

#[derive(Default)]
pub struct History<'a> {
    pub messages: Vec<Message>,
    /// In the document's order.
    pub sites: Vec<Site<'a>>,
    /// In the order of their messages.
    pub thinking_blocks: Vec<ThinkingBlock>,
    /// One entry for each document that is already in a provider's shape, with its name if it has
    /// one. Bedrock wants those names unique.
    pub other_documents: Vec<Option<String>>,
    /// Whether one of those has no citations. Claude wants them on all documents or none.
    pub has_uncited_document: bool,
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
        history.sites.shrink_to_fit();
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
            is_assistant: slot == Slot::Assistant,
            other_images: 0,
            other_documents: 0,
        };
        if message.is_assistant {
            self.read_thinking_blocks(node, list);
        }
        self.read_list(list, slot, &mut message)?;
        for part in list.elements() {
            message.has_text |= part.get("text").is_set();
            for (results, slot) in tool_results(part) {
                message.is_tool_result |= results.is_set();
                self.read_list(results, slot, &mut message)?;
            }
        }
        self.messages.push(message);
        Ok(())
    }

    fn read_thinking_blocks(&mut self, node: Node, parts: Node) {
        let (message, first) = (self.messages.len(), self.thinking_blocks.len());
        let block = |place| ThinkingBlock { place, message, leads_bare_message: false };
        let mut is_bare = true;
        for (part, place) in parts.placed_elements() {
            if is_thinking_block(part) {
                self.thinking_blocks.push(block(place));
            } else {
                is_bare = false;
                self.thinking_blocks.extend(openrouter_thinking(part).map(block));
            }
        }
        if let Some(leading) = self.thinking_blocks.get_mut(first) {
            leading.leads_bare_message = is_bare;
        }
        self.thinking_blocks.extend(openrouter_thinking(node).map(block));
    }

    fn read_list(&mut self, list: Node<'a>, slot: Slot, message: &mut Message) -> Result<()> {
        for (part, place) in list.placed_elements() {
            match Reference::read(part) {
                Some(reference) => {
                    self.sites.push(Site { reference, place, slot, message: self.messages.len() });
                }
                None => self.count_other(part, message),
            }
            check_count(self.sites.len() + self.other_documents.len(), self.max_references)?;
        }
        Ok(())
    }

    /// Counts a part that is no reference, if it is an image or a document.
    fn count_other(&mut self, part: Node, message: &mut Message) {
        let [kind, image, document, inline, media_type, sdk_options] =
            part.pick(["type", "image", "document", "inlineData", "mediaType", SDK_OPTIONS]);
        let kind = kind.text().unwrap_or_default();
        let mime_type = media_type.or(inline.get("mimeType")).text().unwrap_or_default();
        if kind.contains("image") || image.is_set() || mime_type.starts_with("image") {
            message.other_images += 1;
        } else if kind.contains("file") || kind == "document" || document.or(inline).is_set() {
            message.other_documents += 1;
            self.has_uncited_document |=
                !document.get("citations").is_set() && citations(sdk_options) != Some(true);
            self.other_documents.push(document.get("name").text());
        }
    }
}

pub fn check_count(count: usize, max_references: u64) -> Result<()> {
    if count as u64 > max_references {
        let message = format!("More than {max_references} files are named (maxReferences).");
        return Err(Error::limit_exceeded(message));
    }
    Ok(())
}

/// Whether a part is a signed thinking block, in the shape of Anthropic, Bedrock or the AI SDK.
fn is_thinking_block(part: Node) -> bool {
    let [kind, bedrock, sdk_options] = part.pick(["type", "reasoningContent", SDK_OPTIONS]);
    match kind.text().as_deref() {
        Some("thinking" | "redacted_thinking") => true,
        Some("reasoning") => sdk_options.pick(CLAUDE_ADAPTERS).into_iter().any(Node::is_set),
        _ => bedrock.is_set(),
    }
}

/// Claude's thinking blocks as OpenRouter lists them: beside a message's content, or in the AI
/// SDK's options for any part.
fn openrouter_thinking(owner: Node<'_>) -> impl Iterator<Item = Place> {
    let [own, sdk_options] = owner.pick(["reasoning_details", SDK_OPTIONS]);
    let details = own.or(sdk_options.get("openrouter").get("reasoning_details"));
    let is_claudes =
        |detail: &Node| detail.get("format").text().is_some_and(|it| it.starts_with("anthropic"));
    details.placed_elements().filter(move |(detail, _)| is_claudes(detail)).map(|(_, place)| place)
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
