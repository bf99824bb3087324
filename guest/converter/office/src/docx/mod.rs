//! Word documents (DOCX), streamed.

mod colours;
mod numbering;
mod run;
mod story;
mod styles;
mod table;

use crate::container::Package;
use crate::flow::{Flow, HeaderFilter, Notes, Numbering};
use crate::ooxml::{Relationships, main_part};
use satchel_draft::Draft;
use satchel_io::{Error, Result, Source};
use std::collections::HashMap;
use story::Story;
use styles::Styles;

/// What the body, the notes and the headers share.
struct Document<'a> {
    /// Those of the main part, which is at `main`.
    links: &'a Relationships<'a>,
    main: &'a str,
    is_page_white: Option<bool>,
    styles: Styles,
    numbering: Numbering,
    /// The label of each note that was referred to, by its kind and id.
    notes: HashMap<(NoteKind, i64), String>,
    labels: Notes,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NoteKind {
    Footnote,
    Endnote,
    Comment,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    Package::read_or_salvage(source, draft, write)
}

fn write(package: &Package, draft: &mut Draft) -> Result<()> {
    let main = main_part(package, "word/document.xml")?;
    let links = Relationships::of(package, &main)?;
    let mut body = package.xml(&main)?;
    if body.name() != "document" {
        return Err(Error::corrupt("The file holds no Word document."));
    }
    Flow::run(draft, |flow| {
        let mut document = Document::read(&links, &main, flow)?;
        document.write_headers_or_footers(&links, "header", flow)?;
        flow.with_bold_headings(|flow| Story::new(&mut document, &links, flow).blocks(&mut body))?;
        document.write_headers_or_footers(&links, "footer", flow)?;
        for (part, kind) in [
            ("footnotes", NoteKind::Footnote),
            ("endnotes", NoteKind::Endnote),
            ("comments", NoteKind::Comment),
        ] {
            let Some(path) = links.first(part) else { continue };
            let what = format!("The {part}");
            flow.attempt(&what, |flow| document.write_notes(package, path, kind, flow))?;
        }
        Ok(())
    })
}

impl<'a> Document<'a> {
    fn read(links: &'a Relationships<'a>, main: &'a str, flow: &mut Flow) -> Result<Self> {
        let (styles, numbering, notes, labels) = Default::default();
        let mut document =
            Self { links, main, is_page_white: None, styles, numbering, notes, labels };
        if let Some(path) = links.first("styles") {
            flow.attempt("The styles", |_| document.styles.read(&mut links.package.xml(path)?))?;
        }
        if let Some(path) = links.first("numbering") {
            flow.attempt("The lists", |_| {
                numbering::read(&mut links.package.xml(path)?, &mut document.numbering)
            })?;
        }
        Ok(document)
    }

    fn is_page_white(&mut self) -> Result<bool> {
        let known =
            self.is_page_white.map_or_else(|| colours::is_page_white(self.links, self.main), Ok)?;
        Ok(*self.is_page_white.insert(known))
    }

    fn label(&mut self, kind: NoteKind, id: i64) -> &str {
        self.notes
            .entry((kind, id))
            .or_insert_with(|| self.labels.next_label(kind == NoteKind::Comment))
    }

    fn write_headers_or_footers(
        &mut self,
        links: &Relationships,
        kind: &'static str,
        flow: &mut Flow,
    ) -> Result<()> {
        let mut headers = HeaderFilter::default();
        links.parts(kind).try_for_each(|path| {
            flow.attempt("A header or footer", |flow| {
                let links = Relationships::of(links.package, path)?;
                flow.begin_capture();
                Story::new(self, &links, flow).blocks(&mut links.package.xml(path)?)?;
                headers.end_capture(flow)
            })
        })
    }

    fn write_notes(
        &mut self,
        package: &Package,
        path: &str,
        kind: NoteKind,
        flow: &mut Flow,
    ) -> Result<()> {
        let (links, mut xml) = (Relationships::of(package, path)?, package.xml(path)?);
        while xml.child(1)? {
            let Some(id) = xml.number("id") else { continue };
            // Some writers leave out the reference to a reply. A note without one was deleted.
            if kind != NoteKind::Comment && !self.notes.contains_key(&(kind, id)) {
                continue;
            }
            package.meter.count_entry(0)?;
            let (label, author) = (self.label(kind, id).to_owned(), xml.string("author"));
            flow.begin_capture();
            Story::new(self, &links, flow).blocks(&mut xml)?;
            let text = flow.end_note(&author);
            flow.note(&label, &text)?;
        }
        Ok(())
    }
}
