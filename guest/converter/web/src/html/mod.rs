//! HTML and XHTML, streamed from a tokenizer: no tree of the page is ever built.

mod builder;
mod capture;
mod css;
mod element;
mod flow;
mod look;
mod table;
mod tag;
mod tokens;

use builder::Builder;
use html5gum::{IoReader, Tokenizer};
use satchel_draft::Draft;
use satchel_io::{Error, Result, Source, warning};
use satchel_text::Decoded;
use std::cell::Cell;
use std::io::Read;
use tokens::{Input, Tokens};

/// More than any of those has. So much of each piece is kept, since a mark may start in it.
const MARK_OVERLAP_BYTES: usize = 16;

/// Given an image's `src`, stores the picture if it is at hand, and returns its path.
pub type Pictures<'a> = &'a mut dyn FnMut(&str, &mut Draft) -> Result<Option<String>>;

/// Tells whether the page has a script, or main content. It may come last, so the page is read once
/// more for it.
type Find<'a> = &'a dyn Fn(&Draft) -> Result<bool>;

/// The ways in which a page marks its main content, in lower case and without quotes.
const MAIN_MARKS: [&str; 4] = ["<main>", "<main ", "role=main>", "role=main "];

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let mut text = Decoded::markup(source, draft)?;
    let find_script = |draft: &Draft| has_script(Decoded::markup(source, draft)?);
    let find_main = |draft: &Draft| has_main(Decoded::markup(source, draft)?);
    parse(&mut text, Builder::new(draft, &mut |_, _| Ok(None)).for_page(&find_script, &find_main))?;
    text.report(&mut draft.outcome);
    if draft.has_text() {
        return Ok(());
    }
    draft.outcome.warn(warning::NO_TEXT, "The page shows no text unless its scripts are run.");
    draft.notice("The page holds no text.")
}

/// Writes a page that is a part of another file, without its title.
pub fn write(source: &dyn Source, draft: &mut Draft, pictures: Pictures) -> Result<()> {
    parse(&mut Decoded::markup(source, draft)?, Builder::new(draft, pictures))
}

/// Like [`write()`], for markup that is decoded already.
pub fn write_fragment(html: &str, draft: &mut Draft, pictures: Pictures) -> Result<()> {
    draft.budget.spend(html.len() as u64)?;
    parse(&mut html.as_bytes(), Builder::new(draft, pictures))
}

fn has_script(mut text: Decoded) -> Result<bool> {
    // Start and end tags both count, so a script is found even if a piece ends inside one of them.
    while let Some(piece) = text.next_piece()? {
        let names =
            memchr::memchr_iter(b'<', piece.as_bytes()).map(|at| &piece.as_bytes()[at + 1..]);
        let is_script =
            |name: &[u8]| name.get(..6).is_some_and(|it| it.eq_ignore_ascii_case(b"script"));
        if names.map(|name| name.strip_prefix(b"/").unwrap_or(name)).any(is_script) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn has_main(mut text: Decoded) -> Result<bool> {
    let mut window = String::new();
    while let Some(piece) = text.next_piece()? {
        window.drain(..window.floor_char_boundary(window.len().saturating_sub(MARK_OVERLAP_BYTES)));
        let unquoted = piece.chars().filter(|it| !matches!(it, '"' | '\''));
        window.extend(
            unquoted.map(|it| if it.is_whitespace() { ' ' } else { it.to_ascii_lowercase() }),
        );
        if MAIN_MARKS.iter().any(|mark| window.contains(mark)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn parse(utf8: &mut dyn Read, mut builder: Builder) -> Result<()> {
    let has_ended = &Cell::new(false);
    let input = IoReader::new(Input { utf8, has_ended });
    let failure = Tokenizer::new_with_emitter(input, Tokens::new(&mut builder, has_ended)).next();
    // What was read before a failure is written all the same.
    let finished = builder.finish();
    failure.map_or(finished, |failure| Err(failure.unwrap_or_else(Error::from)))
}
