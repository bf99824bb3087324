//! A PDF, an image or a recording in the form in which a provider takes it. It is made once and remembered,
//! so the same history gives the same bytes, and a file that does not fit is never read.

use crate::scratch::Scratch;
use crate::{Picture, Session, StoredFile, Subject, is_fault, verify};
use satchel_host::digest;
use satchel_io::{
    Drawing, Error, ImageInfo, ImageTarget, Options, PageSet, Result, Sink, Source, role,
};
use satchel_pipeline::pictures::Sitting;
use satchel_uploads::{MODEL_COPIES, Memo};
use serde::{Deserialize, Serialize};

/// Under the default budgets, no model gets a longer PDF as itself.
const MOST_PAGES_SENT: u32 = 1000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Facts {
    Pdf { pages: u32 },
    Image { mime_type: String, width: u32, height: u32 },
    Recording { mime_type: String },
}

impl Facts {
    pub fn mime_type(&self) -> &str {
        match self {
            Self::Pdf { .. } => media::PDF,
            Self::Image { mime_type, .. } | Self::Recording { mime_type } => mime_type,
        }
    }
}

impl From<ImageInfo> for Facts {
    fn from(ImageInfo { mime_type, width, height, .. }: ImageInfo) -> Self {
        Self::Image { mime_type, width, height }
    }
}

#[derive(Serialize, Deserialize)]
enum Location {
    Original,
    ModelImage,
    Unlocked,
    Copy,
}

#[derive(Serialize, Deserialize)]
struct Record {
    location: Location,
    sha256: String,
    size: u64,
    facts: Facts,
    /// What a drawn page lacks, as sentences.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    flaws: Vec<String>,
}

/// How close to the original an image stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fidelity {
    /// Its model-sized copy is preferred.
    Small,
    /// The original goes if it fits.
    Original,
    /// Not a byte changes, since the model made and signed it.
    Exact,
}

pub struct Rendition<'a> {
    maker: Maker<'a>,
    record: Record,
}

impl<'a> Rendition<'a> {
    pub fn of(session: &'a Session, subject: &'a Subject, fidelity: Fidelity) -> Result<Self> {
        Self::by(Maker { session, subject, fidelity, picture: None, is_lost: false })
    }

    /// One page, tile or picture of the file, drawn to fit `target`.
    pub fn of_picture(
        session: &'a Session,
        subject: &'a Subject,
        picture: Picture,
        target: ImageTarget,
    ) -> Result<Self> {
        let (fidelity, picture) = (Fidelity::Small, Some((picture, target)));
        Self::by(Maker { session, subject, fidelity, picture, is_lost: false })
    }

    fn by(maker: Maker<'a>) -> Result<Self> {
        let record = match maker.memo().recall()? {
            Some(record) => record,
            None => maker.make()?,
        };
        Ok(Self { maker, record })
    }

    /// Notes that a stored PDF is sound, and what it costs, so that no inference needs the converter for it.
    pub(crate) fn note_sound(session: &Session, pdf: &StoredFile, pages: u32) -> Result<()> {
        let (sha256, size, facts) = (pdf.sha256.clone(), pdf.size, Facts::Pdf { pages });
        let subject = Subject::stored(pdf.clone(), None);
        let maker = Maker {
            session,
            subject: &subject,
            fidelity: Fidelity::Small,
            picture: None,
            is_lost: false,
        };
        maker.memo().note(&Record {
            location: Location::Original,
            sha256,
            size,
            facts,
            flaws: Vec::new(),
        })?;
        if pages <= MOST_PAGES_SENT {
            subject.pdf_text_tokens(session, pages)?;
        }
        Ok(())
    }

    pub fn size(&self) -> u64 {
        self.record.size
    }

    pub fn sha256(&self) -> &str {
        &self.record.sha256
    }

    pub fn facts(&self) -> &Facts {
        &self.record.facts
    }

    pub fn flaws(&self) -> &[String] {
        &self.record.flaws
    }

    pub fn is_original(&self) -> bool {
        matches!(self.record.location, Location::Original)
    }

    /// The bytes, checked against their hash. A copy that was lost or changed is made again.
    pub fn open(&self) -> Result<Box<dyn Source>> {
        self.open_with(|source| self.maker.session.hold(source))
    }

    /// The same, as a source that can be handed to the host.
    pub fn open_for_host(&self) -> Result<Box<dyn Source>> {
        self.open_with(Ok)
    }

    fn open_with(
        &self,
        hold: impl Fn(Box<dyn Source>) -> Result<Box<dyn Source>>,
    ) -> Result<Box<dyn Source>> {
        let Record { location, sha256, .. } = &self.record;
        let open = || verify(hold(self.maker.open(location)?)?, Some(sha256));
        match open() {
            Err(error) if matches!(location, Location::Copy) && !is_fault(&error) => {
                Maker { is_lost: true, ..self.maker.clone() }.make().and_then(|_| open())
            }
            opened => opened,
        }
    }
}

#[derive(Clone)]
struct Maker<'a> {
    session: &'a Session<'a>,
    subject: &'a Subject,
    fidelity: Fidelity,
    picture: Option<(Picture, ImageTarget)>,
    /// Whether the copy that is there has failed its hash.
    is_lost: bool,
}

impl Maker<'_> {
    /// All that the outcome depends on, beside the file.
    fn kind(&self) -> String {
        if let Some((Picture { artifact, page, region, .. }, ImageTarget { max_edge, max_bytes })) =
            &self.picture
        {
            let path = artifact.as_ref().map_or("", |(path, _)| path);
            let region = region.as_deref().unwrap_or_default();
            return format!("picture {max_edge} {max_bytes} {page} {region} {path}");
        }
        if !self.subject.is_image() {
            return if self.subject.is_pdf() { "pdf" } else { "recording" }.into();
        }
        let provider = &self.session.settings.provider;
        let (edge, bytes) = (provider.max_image_edge, provider.max_image_bytes);
        format!(
            "image {edge} {bytes} {} {:?}",
            provider.takes(&self.subject.mime_type),
            self.fidelity
        )
    }

    /// A picture is the same whichever other pages were asked for with it.
    fn key(&self) -> String {
        match self.picture {
            Some(_) => self.subject.key_of_whole(&self.kind()),
            None => self.subject.key(&self.kind()),
        }
    }

    fn memo(&self) -> Memo<'_> {
        self.subject.memo_under(self.session, &self.key())
    }

    /// An upload's copies lie in its folder, so that they are erased with it.
    fn copy_path(&self) -> String {
        let name = &digest::of_text(&self.key())[..32];
        self.subject.path_of(&format!("{MODEL_COPIES}/{name}"))
    }

    fn open(&self, location: &Location) -> Result<Box<dyn Source>> {
        let (session, subject) = (self.session, self.subject);
        match location {
            Location::Original => subject.unchecked_original(session),
            Location::ModelImage => {
                session.uploads.open(&subject.address.key, subject.artifact(role::MODEL_IMAGE))
            }
            Location::Unlocked => {
                session.uploads.open(&subject.address.key, subject.artifact(role::UNLOCKED))
            }
            Location::Copy => session.folder.open(&self.copy_path()),
        }
    }

    fn make(&self) -> Result<Record> {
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

    fn pdf(&self) -> Result<(Location, Facts)> {
        let (session, subject) = (self.session, self.subject);
        let chosen = subject.address.pages.clone();
        let (location, source, chosen) = match &chosen {
            _ if subject.artifact(role::UNLOCKED).is_some() => (
                Location::Unlocked,
                self.open(&Location::Unlocked)?,
                chosen.and_then(|it| self.places_in_unlocked(&it)),
            ),
            Some(_) => (Location::Original, subject.original_for_pages(session)?, chosen),
            None => (Location::Original, subject.original(session)?, chosen),
        };
        if chosen.is_none()
            && let Some(pages) = session.sound_pages(&*source)?
        {
            return Ok((location, Facts::Pdf { pages }));
        }
        let pages = self.write_copy(|sink| session.cut_pdf(&*source, chosen.as_ref(), sink))?;
        Ok((Location::Copy, Facts::Pdf { pages }))
    }

    /// The unlocked copy has only the pages that the person chose, and counts them from 1.
    fn places_in_unlocked(&self, wanted: &PageSet) -> Option<PageSet> {
        let upload = self.subject.upload()?;
        let Some(kept) = &upload.chosen_pages else { return Some(wanted.clone()) };
        let numbered = kept.within(upload.pages?).zip(1..);
        Some(numbered.filter(|(page, _)| wanted.contains(*page)).map(|(_, place)| place).collect())
    }

    fn draw(&self, picture: &Picture, target: ImageTarget) -> Result<Drawing> {
        let (session, subject) = (self.session, self.subject);
        let page = PageSet::range(picture.page, picture.page);
        let (source, mime_type, pages) = match &picture.artifact {
            Some((_, mime_type)) if !media::can_be_drawn(mime_type) => {
                return Err(Error::unsupported(format!(
                    "A picture of the type {mime_type} cannot be drawn."
                )));
            }
            Some((path, mime_type)) => {
                (session.uploads.open(&subject.address.key, Some(path))?, mime_type, None)
            }
            None if subject.artifact(role::UNLOCKED).is_some() => (
                self.open(&Location::Unlocked)?,
                &subject.mime_type,
                self.places_in_unlocked(&page),
            ),
            None => (subject.original_for_pages(session)?, &subject.mime_type, Some(page)),
        };
        let region = picture.region.as_deref().map(str::parse).transpose()?;
        let options = Options { pages, region, ..session.settings.conversion.clone() };
        let sitting = Sitting { host: session.host, source: &*source, mime_type, options, target };
        let scratch = Scratch::new(session)?;
        self.write_copy(|sink| sitting.draw(&*scratch.folder, sink))
    }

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
        // Where it cannot be decoded, it can still be cleaned.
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
        let path = self.copy_path();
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
