//! A file's Markdown, and what its reader should know about it.

use crate::caveats::{CAVEATS_LEAD, sentences};
use crate::store::{convert, store_converted, unreadable};
use crate::{Origin, Session, StoredFile, Subject, unless_fault};
use satchel_blocks::{Lines, Piece};
use satchel_document::index::{Entry, Segment};
use satchel_io::{Options, PageSet, Result, Source, flag, role};
use satchel_markdown::{Reader, Syntax};
use satchel_providers::TokenCounter;

/// What a full page of prose has. It is assumed for a PDF whose text cannot be read.
const TOKENS_PER_PAGE: u64 = 1000;

pub struct Text {
    pub source: Box<dyn Source>,
    pub syntax: Syntax,
    /// Opened only where it is asked for: a text that is sent whole has no use for one.
    pub(crate) index: Option<Box<dyn Source>>,
    /// Whether markers count. In a file without pages they are only text.
    pub is_paged: bool,
    /// In the whole file, if that is known.
    pub page_count: Option<u32>,
    /// Only these may be read, and what stands before the first page.
    pub pages: Option<PageSet>,
    /// Sentences, each after a space.
    pub caveats: String,
}

impl Text {
    pub fn whole(source: Box<dyn Source>, syntax: Syntax) -> Self {
        let is_paged = syntax == Syntax::Markdown;
        Self {
            source,
            syntax,
            index: None,
            is_paged,
            page_count: None,
            pages: None,
            caveats: String::new(),
        }
    }

    fn stored(source: Box<dyn Source>) -> Result<Self> {
        let text = Self::whole(source, Syntax::Markdown);
        let first = Lines::all(&text.reader()?).next().transpose()?.map(|piece| piece.text);
        let noted = first.as_ref().and_then(|line| line.strip_prefix(CAVEATS_LEAD));
        let caveats = noted.map(|line| line.replace(['[', ']', '\n'], "")).unwrap_or_default();
        Ok(Self { caveats, ..text })
    }

    pub fn reader(&self) -> Result<Reader<'_>> {
        Reader::new(&*self.source, self.syntax, self.index.as_deref())
    }

    /// The entries that may be read: at least those in the segments that are wanted.
    pub fn entries<'a>(
        &'a self,
        reader: &'a Reader,
        is_wanted: impl Fn(&Segment) -> bool,
    ) -> impl Iterator<Item = Result<Entry>> {
        let chosen = self.pages.as_ref().filter(|_| self.is_paged);
        let may_be_read = |segment: &Segment| {
            chosen.is_none_or(|chosen| *segment.pages.start() == 0 || chosen.meets(&segment.pages))
        };
        let entries = reader.entries_in(|segment| may_be_read(segment) && is_wanted(segment));
        entries.filter_map(move |entry| match entry {
            Ok(entry) if !self.is_paged => Some(Ok(Entry { page: None, ..entry })),
            Ok(entry) if chosen.zip(entry.page).is_some_and(|(it, page)| !it.contains(page)) => {
                None
            }
            other => Some(other),
        })
    }

    /// Shows `visit` each line that may be read, until it answers with something.
    pub fn find_in_lines<T>(
        &self,
        mut visit: impl FnMut(Piece) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let reader = self.reader()?;
        let mut find = |lines: Lines| lines.map(|piece| visit(piece?)).find_map(Result::transpose);
        if self.pages.is_none() {
            return find(Lines::all(&reader)).transpose();
        }
        for entry in self.entries(&reader, |_| true) {
            if let Some(found) = find(Lines::of(&reader, &entry?)) {
                return found.map(Some);
            }
        }
        Ok(None)
    }

    fn tokens(&self) -> Result<u64> {
        let mut counter = TokenCounter::default();
        self.find_in_lines(|piece| {
            counter.feed(&piece.text);
            Ok(None::<()>)
        })?;
        Ok(counter.tokens())
    }
}

impl Subject {
    /// With its index only if some pages are chosen.
    pub fn text(&self, session: &Session) -> Result<Text> {
        match self.address.pages {
            Some(_) => self.indexed_text(session),
            None => self.unindexed_text(session),
        }
    }

    pub fn indexed_text(&self, session: &Session) -> Result<Text> {
        let text = self.unindexed_text(session)?;
        match self.artifact(role::CONTENT) {
            Some(path) => self.add_index(session, text, path),
            None => Ok(text),
        }
    }

    fn unindexed_text(&self, session: &Session) -> Result<Text> {
        let text = match &self.origin {
            Origin::Upload(upload) => {
                let has_text = !upload.has(flag::ASSET_ONLY);
                let path = self.artifact(role::CONTENT).filter(|_| has_text);
                let path = path.ok_or_else(|| unreadable(&self.mime_type))?;
                let source = session.hold(session.uploads.open(&upload.upload_id, Some(path))?)?;
                Text {
                    caveats: self.caveats(&[]),
                    page_count: upload.pages,
                    is_paged: upload.pages.is_some(),
                    ..Text::whole(source, Syntax::Markdown)
                }
            }
            Origin::Stored(_) if self.is_image() => return Err(unreadable(&self.mime_type)),
            Origin::Stored(file) if self.is_pdf() => {
                Text::stored(self.stored_pdf_text(session, file)?)?
            }
            Origin::Stored(_) => Text::stored(self.original(session)?)?,
        };
        Ok(Text { pages: self.address.pages.clone(), ..text })
    }

    /// An upload's flags but those `except`, its warnings, and the pages that were left out.
    pub fn caveats(&self, except: &[&str]) -> String {
        let Some(upload) = self.upload() else { return String::new() };
        let flags = upload.capabilities.iter().map(String::as_str);
        let flags: Vec<_> = flags.filter(|flag| !except.contains(flag)).collect();
        let chosen = upload.chosen_pages.as_ref().map(|pages| pages.label().to_lowercase());
        let chosen = chosen.map(|pages| format!(" The person attached only {pages}."));
        chosen.unwrap_or_default() + &sentences(&flags, &upload.warnings)
    }

    /// Whether some of what a person sees in it is not in its text.
    pub fn lacks_text(&self) -> bool {
        self.upload()
            .is_some_and(|upload| upload.has(flag::TRUNCATED) || upload.has(flag::NEEDS_OCR))
    }

    /// An estimate for the text that a provider takes out of a PDF of so many pages.
    pub fn pdf_text_tokens(&self, session: &Session, pages: u32) -> Result<u64> {
        self.memo(session, "tokens").recall_or(|| {
            let counted = match self.origin {
                Origin::Upload(_) => self.text(session).and_then(|text| text.tokens()),
                Origin::Stored(_) => self.count_stored_pdf(session),
            };
            Ok(unless_fault(counted)?.unwrap_or(u64::from(pages) * TOKENS_PER_PAGE))
        })
    }

    /// No estimate is worth a host's OCR, so the scans are left alone.
    fn count_stored_pdf(&self, session: &Session) -> Result<u64> {
        let pages = self.address.pages.clone();
        let options =
            Options { pages, images: false, scans: false, ..session.settings.conversion.clone() };
        let original = self.original(session)?;
        convert(session, &*original, &self.name, media::PDF, &options, |outcome, folder| {
            let content = outcome.content().ok_or_else(|| unreadable(media::PDF))?;
            Text::whole(folder.open(&content.path)?, Syntax::Markdown).tokens()
        })
    }

    fn stored_pdf_text(&self, session: &Session, pdf: &StoredFile) -> Result<Box<dyn Source>> {
        let original = self.original(session)?;
        let memo = session.uploads.memo(&pdf.sha256, &format!("noted text {}", pdf.sha256));
        let known = memo.recall::<String>()?;
        let text = match known.and_then(|path| StoredFile::find(session, &path, None).ok()) {
            Some(text) if text.is_whole(session)? => text,
            _ => {
                let text = store_converted(session, &*original, &self.name, media::PDF, None)?;
                memo.note(&text.path)?;
                text
            }
        };
        session.folder.open(&text.path)
    }
}
