//! Makes a rendition: takes the file as it is, or cuts, shrinks or draws it.

use super::{Facts, Fidelity, Location, Record};
use crate::scratch::Scratch;
use crate::{Picture, Session, Subject};
use satchel_host::digest;
use satchel_io::{Drawing, Error, ImageTarget, Options, PageSet, Result, Sink, Source, role};
use satchel_pipeline::pictures::DrawRequest;
use satchel_uploads::Memo;

#[derive(Clone)]
pub(super) struct Maker<'a> {
    pub session: &'a Session<'a>,
    subject: &'a Subject,
    fidelity: Fidelity,
    /// What is to be drawn, if the rendition is not of the whole file.
    pub picture: Option<(Picture, ImageTarget)>,
    /// Whether the copy that is there has failed its hash.
    is_lost: bool,
}

impl<'a> Maker<'a> {
    pub fn new(session: &'a Session, subject: &'a Subject, fidelity: Fidelity) -> Self {
        Self { session, subject, fidelity, picture: None, is_lost: false }
    }

    /// Makes a copy again, in place of one that was lost or changed.
    pub fn remake(&self) -> Result<Record> {
        Self { is_lost: true, ..self.clone() }.make()
    }
    /// All that the outcome depends on, beside the file.
    fn kind(&self) -> String {
        if let Some((picture, target)) = &self.picture {
            let Picture { artifact, page, region, .. } = picture;
            let ImageTarget { max_edge, max_bytes } = target;
            let path = artifact.as_ref().map_or("", |(path, _)| path);
            let region = region.as_deref().unwrap_or_default();
            return format!("picture {max_edge} {max_bytes} {page} {region} {path}");
        }
        if !self.subject.is_image() {
            return if self.subject.is_pdf() { "pdf" } else { "recording" }.into();
        }
        let provider = &self.session.settings.provider;
        let (edge, bytes) = (provider.max_image_edge, provider.max_image_bytes);
        let is_taken = provider.takes(&self.subject.mime_type);
        format!("image {edge} {bytes} {is_taken} {:?}", self.fidelity)
    }

    /// A picture is the same whichever other pages were asked for with it.
    fn key(&self) -> String {
        match self.picture {
            Some(_) => self.subject.key_of_whole(&self.kind()),
            None => self.subject.key(&self.kind()),
        }
    }

    pub fn memo(&self) -> Memo<'_> {
        self.subject.memo_under(self.session, &self.key())
    }

    pub fn open(&self, location: &Location) -> Result<Box<dyn Source>> {
        let (session, subject) = (self.session, self.subject);
        match location {
            Location::Original => subject.unchecked_original(session),
            Location::ModelImage => {
                session.uploads.open(&subject.address.key, subject.artifact(role::MODEL_IMAGE))
            }
            Location::Unlocked => {
                session.uploads.open(&subject.address.key, subject.artifact(role::UNLOCKED))
            }
            Location::Copy => session.folder.open(&self.subject.copy_path(&self.key())),
        }
    }

    pub fn make(&self) -> Result<Record> {
        let mut flaws = Vec::new();
        let (location, facts) = match self.subject {
            _ if let Some((picture, target)) = &self.picture => {
                let drawing = self.draw(picture, *target)?;
                flaws.extend(drawing.warnings.into_iter().map(|warning| warning.message));
                (Location::Copy, drawing.image.into())
            }
            pdf if pdf.is_pdf() => self.pdf()?,
            image if image.is_image() => self.image()?,
            other => (Location::Original, Facts::Recording { mime_type: other.mime_type.clone() }),
        };
        let source = self.open(&location)?;
        let sha256 = match (&location, self.subject.sha256()) {
            (Location::Original, Some(known)) => known.into(),
            _ => digest::Fingerprint::of(&*source)?.sha256,
        };
        let record = Record { location, sha256, size: source.size(), facts, flaws };
        self.memo().note(&record)?;
        Ok(record)
    }

    /// The PDF itself if a provider would take it, or else a clean copy of the chosen pages.
    fn pdf(&self) -> Result<(Location, Facts)> {
        let (session, subject) = (self.session, self.subject);
        let chosen = subject.address.pages.clone();
        let (location, source, chosen) = match &chosen {
            _ if subject.artifact(role::UNLOCKED).is_some() => (
                Location::Unlocked,
                self.open(&Location::Unlocked)?,
                chosen.and_then(|it| subject.places_in_unlocked(&it)),
            ),
            Some(_) => (Location::Original, subject.original_for_pages(session)?, chosen),
            None => (Location::Original, subject.original(session)?, chosen),
        };
        if chosen.is_none()
            && let Some(pages) = session.pages_if_valid(&*source)?
        {
            return Ok((location, Facts::Pdf { pages }));
        }
        let pages = self.write_copy(|sink| session.cut_pdf(&*source, chosen.as_ref(), sink))?;
        Ok((Location::Copy, Facts::Pdf { pages }))
    }

    fn draw(&self, picture: &Picture, target: ImageTarget) -> Result<Drawing> {
        let (session, subject) = (self.session, self.subject);
        let page = PageSet::range(picture.page, picture.page);
        let (source, mime_type, pages) = match &picture.artifact {
            Some((_, mime_type)) if !media::can_be_drawn(mime_type) => {
                let message = format!("A picture of the type {mime_type} cannot be drawn.");
                return Err(Error::unsupported(message));
            }
            Some((path, mime_type)) => {
                (session.uploads.open(&subject.address.key, Some(path))?, mime_type, None)
            }
            None if subject.artifact(role::UNLOCKED).is_some() => (
                self.open(&Location::Unlocked)?,
                &subject.mime_type,
                subject.places_in_unlocked(&page),
            ),
            None => (subject.original_for_pages(session)?, &subject.mime_type, Some(page)),
        };
        let region = picture.region.as_deref().map(str::parse).transpose()?;
        let options = Options { pages, region, ..session.settings.conversion.clone() };
        let request =
            DrawRequest { host: session.host, source: &*source, mime_type, options, target };
        let scratch = Scratch::new(session)?;
        self.write_copy(|sink| request.draw(&*scratch.folder, sink))
    }

    /// The image or its model-sized copy if that fits the provider, or else a copy that does.
    fn image(&self) -> Result<(Location, Facts)> {
        let Session { host, settings, .. } = self.session;
        let (provider, options) = (&settings.provider, settings.for_pages(None));
        let target =
            ImageTarget { max_edge: provider.max_image_edge, max_bytes: provider.max_image_bytes };
        let may_fit = |mime_type, size| provider.takes(mime_type) && size <= target.max_bytes;
        let is_kept = match self.fidelity {
            Fidelity::Small => false,
            Fidelity::Original => may_fit(&self.subject.mime_type, self.subject.size),
            Fidelity::Exact => true,
        };
        let (location, source) = match self.subject.artifact(role::MODEL_IMAGE) {
            Some(_) if !is_kept => (Location::ModelImage, self.open(&Location::ModelImage)?),
            _ => (Location::Original, self.subject.original(self.session)?),
        };
        // The host may have no decoder for HEIC, so it is not inspected. For a provider that takes
        // HEIC, fitting it can still remove its metadata.
        let stays_heic = matches!(location, Location::Original)
            && self.subject.mime_type == media::HEIC
            && provider.takes(media::HEIC);
        if !stays_heic {
            let info = host.prepare.inspect_image(&*source, &options)?;
            let is_small = info.width.max(info.height) <= target.max_edge;
            let fits = info.plain && is_small && may_fit(&info.mime_type, source.size());
            if fits || self.fidelity == Fidelity::Exact {
                return Ok((location, info.into()));
            }
        }
        let info =
            self.write_copy(|sink| host.prepare.fit_image(&*source, &target, &options, sink))?;
        Ok((Location::Copy, info.into()))
    }

    fn write_copy<T>(&self, write: impl FnOnce(&mut dyn Sink) -> Result<T>) -> Result<T> {
        let Session { uploads, folder, .. } = self.session;
        let path = self.subject.copy_path(&self.key());
        uploads.will_write_file(&path)?;
        let mut sink = folder.create(&path)?;
        let answer = write(&mut *sink)?;
        // Another call may have made the same copy meanwhile, and be reading it.
        let _turn = uploads.take_turn(&path)?;
        if self.is_lost || folder.open(&path).is_err() {
            sink.finish()?;
        }
        Ok(answer)
    }
}
