//! Which pictures a model is shown of a file: those that it asked to see, or those that hold what
//! the text lacks.

use crate::{Origin, Session, Subject, Text, unless_fault};
use satchel_blocks::Lines;
use satchel_document::index::Kind;
use satchel_io::names::CONTENT;
use satchel_io::{Artifact, Error, NEEDS_OCR_ENDING, PageSet, Region, Result, flag, role};
use satchel_markdown::Syntax;
use satchel_pipeline::{CONVERTED, pictures::count_pages};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Of one file. At some 2,500 tokens each, more would crowd out the conversation.
pub const MAX_PICTURES: usize = 20;
/// Satchel's notices are shorter.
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
        let is_paged_image = matches!(&*self.mime_type, media::PDF | media::TIFF);
        let may_have_slides =
            self.address.file().is_some() && !media::can_be_drawn(&self.mime_type);
        if !is_paged_image && !may_have_slides {
            return Ok(None);
        }
        let memo = self.memo_under(session, &self.key_of_whole("page count"));
        if let Some(count) = memo.recall()? {
            return Ok(count);
        }
        let count = match self.artifact(role::CONTENT) {
            Some(path) if may_have_slides => last_page(&Text::whole(
                session.uploads.open(&self.address.key, Some(path))?,
                Syntax::Markdown,
            ))?,
            _ if may_have_slides => None,
            _ => {
                let (source, options) =
                    (self.unchecked_original(session)?, &session.settings.conversion);
                Some(count_pages(session.host, &*source, &self.mime_type, options)?)
            }
        };
        memo.note(&count).map(|()| count)
    }

    /// Whether [`pictures`](Self::pictures) could find any.
    pub fn may_have_pictures(&self) -> bool {
        let needs_ocr = match &self.origin {
            Origin::Upload(upload) => upload.capabilities.iter().any(|it| it == flag::NEEDS_OCR),
            Origin::Stored(_) => self.is_pdf(),
        };
        let is_picture = !self.is_pdf() && media::can_be_drawn(&self.mime_type);
        needs_ocr || is_picture || self.address.view.is_some()
    }

    pub fn pictures(&self, session: &Session) -> Result<Pictures> {
        let edge = session.settings.picture_target().max_edge;
        let memo = self.memo(session, &format!("pictures {edge}"));
        if let Some(pictures) = memo.recall()? {
            return Ok(pictures);
        }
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
        memo.note(&pictures).map(|()| pictures)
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
        let tiles = match self.address.region() {
            Some(region) => {
                pictures.add(part(region, format!("region {region}")));
                return Ok(());
            }
            // What will not be shown is only counted.
            None if pictures.count >= MAX_PICTURES => Vec::new(),
            None => unless_fault(self.tiles(session, &picture))?.unwrap_or_default(),
        };
        match tiles.len() {
            0 | 1 => pictures.add(picture),
            count => (1..)
                .zip(tiles)
                .for_each(|(at, it)| pictures.add(part(it, format!("part {at} of {count}")))),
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

    /// For a view, those on the chosen slides, or in a file without pages those with the chosen
    /// numbers. Otherwise, the scans that nobody has read. Each comes with its slide or number.
    pub fn embedded_pictures(&self, session: &Session) -> Result<Vec<(u32, Picture)>> {
        let Some(upload) = self.upload() else { return Ok(Vec::new()) };
        let artifacts = session.uploads.get(&upload.upload_id)?.artifacts;
        let paths: BTreeSet<_> = artifacts.iter().map(|it| it.path.as_str()).collect();
        let is_wanted = |it: &Artifact| match self.address.view {
            Some(_) => matches!(&*it.role, role::IMAGE | role::SCAN),
            None => {
                it.role == role::SCAN
                    && !paths.contains(&*format!("{CONVERTED}/{}/{CONTENT}", it.path))
            }
        };
        let own = artifacts.iter().filter_map(|it| Some((it.path.strip_prefix(&upload.home)?, it)));
        let own = own.filter(|(path, it)| !path.starts_with(CONVERTED) && is_wanted(it));
        let chosen = self
            .address
            .pages
            .as_ref()
            .filter(|_| upload.pages.is_some() || self.address.view.is_some());
        let linked = match chosen.zip(upload.pages) {
            Some(_) => links_by_page(&self.indexed_text(session)?)?,
            None => BTreeMap::new(),
        };
        let picture = |(number, (path, it)): (u32, (&str, &Artifact))| {
            // A picture that several slides share is kept once, under the first.
            let slide = linked.get(path).copied().or(it.page);
            let place = if upload.pages.is_some() { slide.unwrap_or(0) } else { number };
            let caption = match slide {
                Some(slide) => format!("{path} on slide {slide}"),
                None => path.into(),
            };
            let artifact = Some((it.path.clone(), it.mime_type.clone()));
            chosen
                .is_none_or(|it| it.contains(place))
                .then_some((place, Picture { artifact, page: 1, region: None, caption }))
        };
        Ok((1..).zip(own).filter_map(picture).collect())
    }
}

fn last_page(text: &Text) -> Result<Option<u32>> {
    let reader = text.reader()?;
    text.entries(&reader, |_| true)
        .try_fold(None, |last, entry| Ok::<_, Error>(last.max(entry?.page)))
}

/// Those whose notice no OCR has replaced.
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

/// The first page that links to each of a document's own pictures.
fn links_by_page(text: &Text) -> Result<BTreeMap<String, u32>> {
    let (reader, mut pages) = (text.reader()?, BTreeMap::new());
    for entry in text.entries(&reader, |_| true) {
        let entry = entry?;
        for piece in Lines::of(&reader, &entry) {
            let line = piece?.text;
            let targets = line.split("](").filter_map(|rest| Some(rest.split_once(')')?.0));
            for (target, page) in
                targets.filter(|it| it.starts_with("images/")).zip(entry.page.iter().cycle())
            {
                pages.entry(target.into()).or_insert(*page);
            }
        }
    }
    Ok(pages)
}
