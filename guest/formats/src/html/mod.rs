//! HTML and XHTML, streamed from a tokenizer: no tree of the page is ever built.

mod builder;
mod element;
mod flow;
mod table;

use crate::meter::Meter;
use crate::text::Decoded;
use builder::Builder;
use element::Tag;
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{IoReader, Span, State, Tokenizer};
use satchel_io::{Error, Result, Source};
use satchel_markdown::{Block, Draft};
use std::io::Read;

/// Given an image's `src`, stores the picture if it is at hand, and returns its path.
pub type Pictures<'a> = &'a mut dyn FnMut(&str, &mut Draft) -> Result<Option<String>>;

pub(crate) fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let mut text = Decoded::markup(source, draft.budget);
    parse(&mut text, Builder::new(draft, &mut |_, _| Ok(None)).with_title())?;
    text.report(&mut draft.outcome);
    if draft.out.has_text() {
        return Ok(());
    }
    draft.outcome.warn("no-text", "The page shows no text unless its scripts are run.");
    draft.block(Block::Notice("The page holds no text."))
}

/// Writes a page that is a part of another file, without its title.
pub fn write(source: &dyn Source, draft: &mut Draft, pictures: Pictures) -> Result<()> {
    parse(&mut Decoded::markup(source, draft.budget), Builder::new(draft, pictures))
}

/// Like [`write`], for markup that is decoded already.
pub(crate) fn write_fragment(html: &str, draft: &mut Draft, pictures: Pictures) -> Result<()> {
    draft.budget.spend(html.len() as u64)?;
    parse(&mut html.as_bytes(), Builder::new(draft, pictures))
}

fn parse(utf8: &mut dyn Read, mut builder: Builder) -> Result<()> {
    let read = tokenize(utf8, &mut builder);
    // What was read before a failure is written all the same.
    read.and(builder.finish())
}

fn tokenize(utf8: &mut dyn Read, builder: &mut Builder) -> Result<()> {
    let meter = Meter::for_pieces("A tag or a run of text", builder.limits());
    let mut tag = Tag::default();
    let emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        if matches!(event, CallbackEvent::CloseStartTag { .. } | CallbackEvent::EndTag { .. }) {
            meter.reset();
        }
        handle(event, &mut tag, builder).transpose()
    });
    let mut tokenizer = Tokenizer::new_with_emitter(IoReader::new(meter.watch(utf8)), emitter);
    while let Some(state) = tokenizer.next() {
        tokenizer.set_state(state??);
    }
    Ok(())
}

/// Returns the state in which the tokenizer must go on, if an element's content is not markup.
fn handle(event: CallbackEvent, tag: &mut Tag, builder: &mut Builder) -> Result<Option<State>> {
    match event {
        CallbackEvent::OpenStartTag { name } => tag.start(name),
        CallbackEvent::AttributeName { name } => tag.attribute(name),
        CallbackEvent::AttributeValue { value } => tag.value(value),
        CallbackEvent::CloseStartTag { self_closing } => {
            builder.open(tag)?;
            if !self_closing {
                return Ok(tag.content_state());
            }
            builder.close_empty(&tag.name)?;
        }
        CallbackEvent::EndTag { name } => builder.close(name)?,
        CallbackEvent::String { value } => builder.text(&String::from_utf8_lossy(value))?,
        CallbackEvent::Error(html5gum::Error::EofInTag) => {
            return Err(Error::corrupt("The page is cut off in the middle of a tag."));
        }
        _ => {}
    }
    Ok(None)
}
