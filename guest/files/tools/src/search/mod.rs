//! `search_upload`: the lines that hold the query as it is, and then passages by rank.

mod exact;
mod matcher;
mod passages;

use crate::{Input, Reply, listing, max_answer_bytes, more_items};
use exact::Exact;
use passages::Passages;
use satchel_document::index::{Entry, Kind, RUN_BYTES};
use satchel_io::{Code, PageSet, Result, abridged};
use satchel_json::quote;
use satchel_library::{Address, Subject, Text, caveat_line, unless_fault};
use satchel_markdown::{PlainText, Syntax, plain_text};
use std::{collections::BTreeSet, rc::Rc};

/// Passages fill an answer up to so many hits in all.
const RANKED_HITS: usize = 10;
/// So many passages are shown however many exact hits there are.
const MIN_RANKED_HITS: usize = 3;
/// Of the heading and the table's header that come with a hit, which must stay one short line.
const HEADING_BYTES: usize = 80;
const HEADER_BYTES: usize = 300;
/// So many of the uploads that were not searched are named.
const NAMED_UPLOADS: usize = 10;

/// Where a line stands.
#[derive(Clone, Default)]
struct Place {
    /// The upload, and the file in it.
    file: Rc<str>,
    page: Option<u32>,
    line: u64,
    /// Its sheet or its heading, in words.
    under: Rc<str>,
    /// Of the table that it is a row of.
    header: Option<Rc<str>>,
    /// Counts through all texts, for the cursor.
    offset: u64,
}

struct Search {
    exact: Exact,
    /// Only the first answer has them.
    passages: Option<Passages>,
    /// Where the text that comes next starts.
    start: u64,
    /// Sentences on what was not searched.
    gaps: String,
    /// Sentences on what the text lacks, which are shown only if nothing is found.
    caveats: String,
}

pub(crate) fn run(input: &Input) -> Result<Reply> {
    let query = input.required("query")?;
    let cursor = input.cursor()?;
    let max_bytes = max_answer_bytes(input.session);
    let exact = Exact::new(&query, cursor, max_bytes)?;
    let passages = (cursor == 0).then(|| Passages::new(&query));
    let mut search =
        Search { exact, passages, start: 0, gaps: String::new(), caveats: String::new() };
    let scope = match input.text("upload")? {
        Some(_) => search.scan_one(input)?,
        None => search.scan_all(input)?,
    };
    Ok(search.answer(&scope, max_bytes).into())
}

impl Search {
    /// Searches the upload that is named, and returns what the answer calls it.
    fn scan_one(&mut self, input: &Input) -> Result<String> {
        let ((name, text), subject) = (input.readable()?, input.subject()?);
        let file = input.text("file")?.map(|_| format!(", file {}", quote(&name)));
        self.caveats =
            self.scan(&text, &(quote(&subject.name) + file.as_deref().unwrap_or_default()))?;
        if file.is_none() {
            self.scan_members(input, &subject, &quote(&subject.name))?;
        }
        Ok(name)
    }

    fn scan_all(&mut self, input: &Input) -> Result<String> {
        let mut uploads = listing::uploads(input.session)?;
        uploads.retain(|upload| !upload.is_sent);
        uploads.sort_by(|one, other| one.id.cmp(&other.id));
        let (mut unread, mut waiting, mut partly_read) = (Vec::new(), Vec::new(), Vec::new());
        for upload in &uploads {
            // One that is in process gets the same wait as for any other tool.
            let subject = Subject::find(input.session, &Address::whole(&upload.id), None);
            let found =
                subject.and_then(|subject| Ok((subject.indexed_text(input.session)?, subject)));
            let (text, subject) = match unless_fault(found)? {
                Ok(found) => found,
                Err(error) => {
                    let is_waiting = error.code == Code::Conflict;
                    let names = if is_waiting { &mut waiting } else { &mut unread };
                    names.push(&*upload.name);
                    continue;
                }
            };
            let mut label = quote(&upload.name);
            if upload.is_shadowed {
                label += &format!(" (upload \"{}\")", upload.id);
            }
            self.scan(&text, &label)?;
            self.scan_members(input, &subject, &label)?;
            partly_read.extend(subject.lacks_text().then_some(&*upload.name));
        }
        for (names, what) in [
            (unread, "Not searched, for lack of text"),
            (waiting, "Still being processed, so search again for"),
            (partly_read, "Searched only in part"),
        ] {
            let more = if names.len() > NAMED_UPLOADS { ", …" } else { "" };
            let named = names[..names.len().min(NAMED_UPLOADS)].join(", ");
            self.gaps.extend((!names.is_empty()).then(|| format!(" {what}: {named}{more}.")));
        }
        Ok("the uploads".into())
    }

    fn scan_members(&mut self, input: &Input, subject: &Subject, label: &str) -> Result<()> {
        let mut lost = 0;
        for (file, text) in input.linked_members(subject)? {
            match unless_fault(text)? {
                Ok(text) => drop(self.scan(&text, &format!("{label}, file {}", quote(&file)))?),
                Err(_) => lost += 1,
            }
        }
        if lost > 0 {
            let name = &subject.name;
            self.gaps +=
                &format!(" {lost} of the files in {name} are gone, and were not searched.");
        }
        Ok(())
    }

    /// Returns the text's caveats.
    fn scan(&mut self, text: &Text, file: &str) -> Result<String> {
        let (start, mut pages) = (self.start, BTreeSet::new());
        self.start += text.source.size();
        if self.start <= self.exact.cursor {
            return Ok(String::new());
        }
        self.begin_page();
        if let Some(passages) = &mut self.passages {
            // The last text's heading does not hold in this one.
            passages.begin_heading("", false);
        }
        let (reader, cursor) = (text.reader()?, self.exact.cursor.saturating_sub(start));
        let mut place = Place { file: file.into(), ..Place::default() };
        // From a little before the cursor, since a match may start there.
        for entry in text.entries(&reader, |it| it.span.end + RUN_BYTES > cursor || it.has_headings)
        {
            let entry = entry?;
            if entry.kind.is_marker() {
                pages.extend(entry.page.filter(|page| Some(*page) <= text.page_count));
                self.begin_page();
            }
            if entry.kind.heading_level().is_some() {
                place.under = under(&entry).into();
                if let Some(passages) = &mut self.passages {
                    passages.begin_heading(&entry.title, entry.page.is_none());
                }
            }
            let lines = searched_lines(text.syntax, entry.kind, reader.text(entry.span.clone())?);
            let starts_table = entry.table_start == Some(entry.span.start);
            place.header = place.header.filter(|_| entry.kind == Kind::Table && !starts_table);
            for (index, line) in (0..).zip(&lines) {
                place.page = entry.page;
                place.line = entry.line + index;
                // Not where the line starts, but in order and unique: no entry has more lines than
                // bytes.
                place.offset = start + entry.span.start + index;
                self.exact.add(line, &place);
                if let Some(passages) = &mut self.passages {
                    passages.add(line, &place);
                }
                if starts_table && index == 0 {
                    place.header = Some(abridged(line, HEADER_BYTES).into());
                }
            }
        }
        Ok(unread_pages(text, &pages).unwrap_or_default() + &text.caveats)
    }

    /// No match and no passage reaches from one page, or one text, into the next.
    fn begin_page(&mut self) {
        self.exact.end_text();
        if let Some(passages) = &mut self.passages {
            passages.end_section();
        }
    }

    fn answer(self, scope: &str, max_bytes: usize) -> String {
        let Self { exact, passages, gaps, caveats, .. } = self;
        let (mut text, mut ranked) = (exact.lines(scope), String::new());
        let count = RANKED_HITS.saturating_sub(exact.total).max(MIN_RANKED_HITS);
        let passages =
            passages.filter(|_| exact.next.is_none()).into_iter().flat_map(Passages::best);
        for hit in passages.filter(|it| !exact.has_hit_in(it.offsets.clone())).take(count) {
            let line = hit.line();
            if text.len() + ranked.len() + line.len() <= max_bytes {
                ranked += &line;
            }
        }
        text += &match (exact.total, ranked.is_empty()) {
            (0, true) if exact.cursor == 0 => " Try other words.".into(),
            (_, true) => String::new(),
            (0, false) => format!(" The passages nearest to it, best first:{ranked}"),
            (_, false) => format!("\n\nOther passages, best first:{ranked}"),
        };
        let caveats = if exact.total == 0 && exact.cursor == 0 { caveats + &gaps } else { gaps };
        let more = exact.next.map(more_items);
        text + &caveat_line(&caveats) + &more.unwrap_or_default()
    }
}

impl Place {
    /// A hit's line. A table's header stands before its row, if that is wanted.
    fn hit(&self, text: &str, wants_header: bool) -> String {
        let Self { file, line, under, .. } = self;
        let page = self.page.map(|page| format!("page {page}, ")).unwrap_or_default();
        let header = self.header.as_ref().filter(|_| wants_header).map(|it| format!("{it} … "));
        format!("\n- {file}, {page}line {line}{under}: {}{text}", header.unwrap_or_default())
    }
}

fn under(heading: &Entry) -> String {
    let word = if heading.kind == Kind::Sheet { "sheet" } else { "under" };
    format!(", {word} {}", quote(&abridged(&heading.title, HEADING_BYTES)))
}

/// A sentence on the pages that the text does not hold.
fn unread_pages(text: &Text, seen: &BTreeSet<u32>) -> Option<String> {
    let count = text.page_count.filter(|_| !seen.is_empty())?;
    let starts = seen.iter().map(|page| page.saturating_add(1));
    let ends = seen.iter().map(|page| page.saturating_sub(1)).chain([count]);
    let unread = PageSet::of_ranges([1].into_iter().chain(starts).zip(ends).collect());
    let verb = if unread.is_single() { "was" } else { "were" };
    (!unread.is_empty()).then(|| format!(" {} of {count} {verb} never read.", unread.label()))
}

/// An entry's lines as a person reads them, with the targets of their links.
fn searched_lines(syntax: Syntax, kind: Kind, markdown: String) -> Vec<String> {
    let PlainText { text, links } = match syntax {
        Syntax::Markdown => plain_text(kind, &markdown),
        Syntax::Plain => PlainText { text: markdown, links: Vec::new() },
    };
    let line = |line: &str| match kind {
        Kind::Table if !line.is_empty() => format!("| {} |", line.replace('\t', " | ")),
        _ => line.into(),
    };
    let mut lines: Vec<String> = text.split('\n').map(line).collect();
    for (index, target) in links {
        if let Some(line) = lines.get_mut(index) {
            line.extend([" (", &target, ")"]);
        }
    }
    lines
}
