//! A file's Markdown, and what its reader should know about it.

use crate::lines::Lines;
use crate::store::{convert, store_converted, unreadable};
use crate::{Origin, Session, StoredFile, Subject, unless_fault};
use satchel_io::{Options, PageSet, Result, Source, Warning, flag, role};
use satchel_providers::TokenCounter;

/// Of a PDF whose text cannot be had: that of a full page of prose.
const TOKENS_A_PAGE: u64 = 1000;
/// Starts the first line of a stored text that has caveats, since nothing else is kept of it.
pub(crate) const CAVEATS_LEAD: &str = "[About this conversion:";
/// A message may quote a file, and a line about it must stay short.
const MAX_SENTENCE_BYTES: usize = 300;

pub struct Text {
    pub source: Box<dyn Source>,
    pub is_paged: bool,
    /// In the whole file, if that is known.
    pub page_count: Option<u32>,
    /// Only these may be read.
    pub pages: Option<PageSet>,
    /// Sentences, each after a space.
    pub caveats: String,
}

impl Text {
    pub fn whole(source: Box<dyn Source>, is_paged: bool) -> Self {
        Self { source, is_paged, page_count: None, pages: None, caveats: String::new() }
    }

    fn stored(source: Box<dyn Source>) -> Result<Self> {
        let first = Lines::new(&*source, false, None).next()?.map(|piece| piece.text);
        let noted = first.as_ref().and_then(|line| line.strip_prefix(CAVEATS_LEAD));
        let caveats = noted.map(|line| line.replace(['[', ']', '\n'], "")).unwrap_or_default();
        Ok(Self { caveats, ..Self::whole(source, true) })
    }

    pub fn lines(&self) -> Lines<'_> {
        Lines::new(&*self.source, self.is_paged, self.pages.as_ref())
    }

    fn tokens(&self) -> Result<u64> {
        let (mut lines, mut counter) = (self.lines(), TokenCounter::default());
        while let Some(piece) = lines.next()? {
            counter.feed(&piece.text);
        }
        Ok(counter.tokens())
    }
}

impl Subject {
    pub fn text(&self, session: &Session) -> Result<Text> {
        let text = match &self.origin {
            Origin::Upload(upload) => {
                let has_text = !upload.capabilities.iter().any(|raised| raised == flag::ASSET_ONLY);
                let path = self.artifact(role::CONTENT).filter(|_| has_text);
                let path = path.ok_or_else(|| unreadable(&self.mime_type))?;
                let source = session.uploads.open(&upload.upload_id, Some(path))?;
                Text {
                    caveats: self.caveats(&[]),
                    page_count: upload.pages,
                    ..Text::whole(source, upload.pages.is_some())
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

    /// An estimate for the text that a provider takes out of a PDF of so many pages.
    pub fn pdf_text_tokens(&self, session: &Session, pages: u32) -> Result<u64> {
        let memo = self.memo(session, "tokens");
        if let Some(tokens) = memo.recall()? {
            return Ok(tokens);
        }
        let counted = match self.origin {
            Origin::Upload(_) => self.text(session).and_then(|text| text.tokens()),
            Origin::Stored(_) => self.count_stored_pdf(session),
        };
        let tokens = unless_fault(counted)?.unwrap_or(u64::from(pages) * TOKENS_A_PAGE);
        memo.note(&tokens).map(|()| tokens)
    }

    /// No estimate is worth a host's OCR, so the scans are left alone.
    fn count_stored_pdf(&self, session: &Session) -> Result<u64> {
        let pages = self.address.pages.clone();
        let options =
            Options { pages, images: false, scans: false, ..session.settings.conversion.clone() };
        convert(
            session,
            &*self.original(session)?,
            &self.name,
            media::PDF,
            &options,
            |outcome, folder| {
                let content = outcome.content().ok_or_else(|| unreadable(media::PDF))?;
                Text::whole(folder.open(&content.path)?, false).tokens()
            },
        )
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

/// After a line break; nothing if there are no caveats.
pub fn caveat_line(caveats: &str) -> String {
    if caveats.is_empty() { String::new() } else { format!("\n[{}]", caveats.trim_start()) }
}

/// Each after a space.
pub(crate) fn sentences(flags: &[&str], warnings: &[Warning]) -> String {
    let all = satchel_uploads::caveats(flags, warnings);
    all.iter().map(|sentence| format!(" {}.", clause(sentence))).collect()
}

/// A message as a part of one line, from which it cannot break out.
pub fn clause(message: &str) -> String {
    let message = &message[..message.floor_char_boundary(MAX_SENTENCE_BYTES)];
    let is_unfit = |c: char| c.is_control() || matches!(c, '[' | ']' | '"' | '\\');
    message.replace(is_unfit, " ").trim().trim_end_matches('.').into()
}
