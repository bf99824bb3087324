//! Word 97-2003 documents (DOC). The text and its tables are loaded whole; inline pictures are
//! read by range.

mod codes;
mod colours;
mod file;
mod forms;
mod index;
mod lists;
mod pictures;
mod properties;
mod story;
mod styles;

use crate::container::{Bytes, Cursor, Ole};
use crate::flow::{Flow, HeaderFilter, Notes};
use crate::meter::Meter;
use file::{File, Story, Structure};
use satchel_document::Paint;
use satchel_draft::Draft;
use satchel_io::{BlockCache, Result, Source};
use std::collections::HashMap;
use std::ops::Range;
use story::Reader;

/// The story of headers starts with six separators of notes. Then each section has six parts: the
/// header of even pages and of odd ones, the same for footers, and both for its first page.
const HEADERS_PER_SECTION: usize = 6;
const HEADERS: [usize; 3] = [0, 1, 4];
const FOOTERS: [usize; 3] = [2, 3, 5];

struct Note {
    /// Where the text refers to it.
    at: usize,
    label: String,
    author: String,
    text: Range<usize>,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let (cache, meter) = (BlockCache::new(source), Meter::new(draft));
    let mut ole = Ole::open(&cache, &meter)?;
    let file = File::read(&mut ole, draft.options)?;
    let notes = notes(&file, &meter)?;
    let labels: HashMap<_, _> = notes.iter().map(|note| (note.at, note.label.as_str())).collect();
    let mut reader = Reader::new(&file, ole, &labels, &meter)?;
    Flow::run(draft, |flow| {
        write_headers_or_footers(&file, HEADERS, &mut reader, flow)?;
        flow.with_bold_headings(|flow| reader.write(file.story(Story::Body), flow))?;
        // The fill of a text box, and what lies under it, are not looked into.
        flow.background = Paint::Unknown;
        reader.write(file.story(Story::TextBoxes), flow)?;
        reader.write(file.story(Story::HeaderTextBoxes), flow)?;
        flow.background = Paint::Unset;
        write_headers_or_footers(&file, FOOTERS, &mut reader, flow)?;
        notes.iter().try_for_each(|note| {
            flow.begin_capture();
            reader.write(note.text.clone(), flow)?;
            let text = flow.end_note(&note.author);
            flow.note(&note.label, &text)
        })
    })
}

fn write_headers_or_footers(
    file: &File,
    kinds: [usize; 3],
    reader: &mut Reader,
    flow: &mut Flow,
) -> Result<()> {
    let mut headers = HeaderFilter::default();
    let all = file.parts(Story::Headers, Structure::Headers).enumerate().skip(HEADERS_PER_SECTION);
    for (_, text) in all.filter(|(index, _)| kinds.contains(&(index % HEADERS_PER_SECTION))) {
        flow.begin_capture();
        reader.write(text, flow)?;
        headers.end_capture(flow)?;
    }
    Ok(())
}

fn notes(file: &File, meter: &Meter) -> Result<Vec<Note>> {
    let (mut names, mut authors) = (Cursor(file.structure(Structure::CommentAuthors)), Vec::new());
    while !names.0.is_empty() {
        let length = names.u16().into();
        meter.count_entry(length)?;
        authors.push(names.utf16(length));
    }
    let (mut notes, mut labels) = (Vec::new(), Notes::default());
    for (story, marks, texts, mark_bytes) in [
        (Story::Footnotes, Structure::FootnoteMarks, Structure::Footnotes, 2),
        (Story::Endnotes, Structure::EndnoteMarks, Structure::Endnotes, 2),
        (Story::Comments, Structure::CommentMarks, Structure::Comments, 30),
    ] {
        let is_comment = story == Story::Comments;
        for ((at, mark), text) in
            file.index(marks, mark_bytes).entries().zip(file.parts(story, texts))
        {
            let author = authors.get(usize::from(mark.u16_at(20))).filter(|_| is_comment);
            let author = author.cloned().unwrap_or_default();
            let label = labels.next_label(is_comment);
            meter.count_entry(author.len())?;
            notes.push(Note { at: at.start, label, author, text });
        }
    }
    Ok(notes)
}
