//! Which pictures a model is shown of a file: those that it asked to see, or those that hold what
//! the text lacks.

use crate::{Origin, Session, Subject, Text, unless_fault};
use satchel_document::index::Kind;
use satchel_io::{Error, NEEDS_OCR_ENDING, PageSet, Region, Result, flag, role};
use satchel_markdown::Syntax;
use satchel_pipeline::pictures::count_pages;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Of one file. At some 2,500 tokens each, more would crowd out the conversation.
pub const MAX_PICTURES: usize = 20;
/// The notice that a page needs OCR is shorter, so a longer notice is not read.
const MAX_NOTICE_BYTES: u64 = 256;

/// What is to be drawn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    /// An artifact's path and type. Without, it is of the file itself.
    pub(crate) artifact: Option<(String, String)>,
    pub(crate) page: u32,
    pub(crate) region: Option<String>,
    /// Such as `page 3`.
    pub caption: String,
}

impl Picture {
    pub fn of_page(page: u32) -> Self {
        Self { artifact: None, page, region: None, caption: format!("page {page}") }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Pictures {
    /// Up to [`MAX_PICTURES`].
    pub first: Vec<Picture>,
    /// Of all that the file has.
    pub count: usize,
}

impl Pictures {
    fn add(&mut self, picture: Picture) {
        self.count += 1;
        if self.first.len() < MAX_PICTURES {
            self.first.push(picture);
        }
    }
}

impl Subject {
    /// None if the file has no pages.
    pub fn count_pages(&self, session: &Session) -> Result<Option<u32>> {
        if let Some(pages) = self.upload().and_then(|upload| upload.pages) {
            return Ok(Some(pages));
        }
        let has_drawn_pages = matches!(&*self.mime_type, media::PDF | media::TIFF);
        // No record has the page count of an archive's member, but its Markdown has the markers.
        let may_have_markers =
            self.address.file().is_some() && !media::can_be_drawn(&self.mime_type);
        if !has_drawn_pages && !may_have_markers {
            return Ok(None);
        }
        self.memo_under(session, &self.key_of_whole("page count")).recall_or(|| {
            if has_drawn_pages {
                let source = self.unchecked_original(session)?;
                let options = &session.settings.conversion;
                return count_pages(session.host, &*source, &self.mime_type, options).map(Some);
            }
            let Some(path) = self.artifact(role::CONTENT) else { return Ok(None) };
            let markdown = session.uploads.open(&self.address.key, Some(path))?;
            last_page(&Text::whole(markdown, Syntax::Markdown))
        })
    }

    /// Whether [`pictures`](Self::pictures) could find any.
    pub fn may_have_pictures(&self) -> bool {
        let needs_ocr = match &self.origin {
            Origin::Upload(upload) => upload.has(flag::NEEDS_OCR),
            Origin::Stored(_) => self.is_pdf(),
        };
        let is_picture = !self.is_pdf() && media::can_be_drawn(&self.mime_type);
        needs_ocr || is_picture || self.address.view.is_some()
    }

    pub fn pictures(&self, session: &Session) -> Result<Pictures> {
        let edge = session.settings.picture_target().max_edge;
        self.memo(session, &format!("pictures {edge}")).recall_or(|| self.find_pictures(session))
    }

    fn find_pictures(&self, session: &Session) -> Result<Pictures> {
        let mut pictures = Pictures::default();
        if self.is_pdf() && self.address.view.is_none() {
            let pages = unread_pages(&self.indexed_text(session)?)?;
            pages.into_iter().for_each(|page| pictures.add(Picture::of_page(page)));
        } else if media::can_be_drawn(&self.mime_type) {
            let count = self.count_pages(session)?;
            let chosen = self.address.pages.clone().filter(|_| count.is_some());
            for page in chosen.unwrap_or(PageSet::range(1, u32::MAX)).within(count.unwrap_or(1)) {
                let picture = Picture::of_page(page);
                let caption = if count.is_some() { picture.caption } else { "the picture".into() };
                self.add_parts(session, Picture { caption, ..picture }, &mut pictures)?;
            }
        } else {
            for (_, picture) in self.embedded_pictures(session)? {
                self.add_parts(session, picture, &mut pictures)?;
            }
        }
        Ok(pictures)
    }

    /// Adds the region that was asked for, the tiles of a long image, or else the picture.
    fn add_parts(
        &self,
        session: &Session,
        picture: Picture,
        pictures: &mut Pictures,
    ) -> Result<()> {
        let part = |region: Region, name: String| Picture {
            region: Some(region.to_string()),
            caption: format!("{}, {name}", picture.caption),
            ..picture.clone()
        };
        if let Some(region) = self.address.region() {
            pictures.add(part(region, format!("region {region}")));
            return Ok(());
        }
        // What will not be shown is only counted, and so is not looked into.
        let is_shown = pictures.count < MAX_PICTURES;
        let tiles = if is_shown {
            unless_fault(self.tiles(session, &picture))?.unwrap_or_default()
        } else {
            Vec::new()
        };
        let count = tiles.len();
        if count <= 1 {
            pictures.add(picture);
            return Ok(());
        }
        for (number, tile) in (1..).zip(tiles) {
            pictures.add(part(tile, format!("part {number} of {count}")));
        }
        Ok(())
    }

    fn tiles(&self, session: &Session, picture: &Picture) -> Result<Vec<Region>> {
        let source = match &picture.artifact {
            Some((path, mime_type)) if media::is_decodable_image(mime_type) => {
                session.uploads.open(&self.address.key, Some(path))?
            }
            None if media::is_decodable_image(&self.mime_type) => {
                self.unchecked_original(session)?
            }
            _ => return Ok(Vec::new()),
        };
        let options = session.settings.for_pages(Some(&PageSet::range(picture.page, picture.page)));
        let info = session.host.prepare.inspect_image(&*source, &options)?;
        Ok(Region::tiles((info.width, info.height), session.settings.picture_target().max_edge))
    }
}

fn last_page(text: &Text) -> Result<Option<u32>> {
    let reader = text.reader()?;
    text.entries(&reader, |_| true)
        .try_fold(None, |last, entry| Ok::<_, Error>(last.max(entry?.page)))
}

/// The pages that still have the notice that they need OCR.
fn unread_pages(text: &Text) -> Result<BTreeSet<u32>> {
    let (reader, mut pages) = (text.reader()?, BTreeSet::new());
    for entry in text.entries(&reader, |_| true) {
        let entry = entry?;
        if entry.kind == Kind::Notice
            && entry.span.end - entry.span.start < MAX_NOTICE_BYTES
            && reader.text(entry.span.clone())?.contains(NEEDS_OCR_ENDING)
        {
            pages.extend(entry.page);
        }
    }
    Ok(pages)
}
