//! The way back: a snapshot gets the messages as they were sent.

use crate::json::{Document, Node, Splicer};
use satchel_io::{Result, Sink, Source, memory::MemorySource};
use std::collections::HashMap;

pub(super) const SNAPSHOT: &str = "MESSAGES_SNAPSHOT";

/// Each message's JSON by its id.
pub(super) struct Originals(HashMap<String, String>);

impl Originals {
    pub fn parse(json: &str) -> Result<Self> {
        let source = MemorySource::new(json);
        let document = Document::parse(&source, "list of originals")?;
        let messages = document.root().elements().filter_map(|message| {
            Some((message.get("id").text()?, message.json_within(u64::MAX)?))
        });
        Ok(Self(messages.collect()))
    }

    /// The messages of an event that are to be replaced, each with its original.
    pub fn matches<'a>(&'a self, event: Node<'a>) -> impl Iterator<Item = (Node<'a>, &'a str)> {
        let [kind, messages] = event.pick(["type", "messages"]);
        let is_snapshot = kind.text().as_deref() == Some(SNAPSHOT);
        let messages = messages.elements().take_while(move |_| is_snapshot);
        messages.filter_map(|message| Some((message, &**self.0.get(&message.get("id").text()?)?)))
    }

    pub fn restore(&self, event: &Document, output: &mut dyn Sink) -> Result<()> {
        let mut splicer = Splicer::new(event, output);
        for (message, original) in self.matches(event.root()) {
            splicer.replace(message.span())?.json(original)?;
        }
        splicer.finish()
    }
}

/// Copies one JSON event. In a snapshot, the originals replace the messages with their ids.
pub fn restore_event(originals: &str, event: &dyn Source, output: &mut dyn Sink) -> Result<()> {
    Originals::parse(originals)?.restore(&Document::parse(event, "event")?, output)
}
