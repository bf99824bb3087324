//! A PDF, an image or a recording in the form in which a provider takes it. It is made once and
//! remembered, so the same history gives the same bytes, and a file that does not fit is never
//! read.

mod maker;

use crate::{Picture, Session, StoredFile, Subject, is_fault, verify};
use maker::Maker;
use satchel_io::{ImageInfo, ImageTarget, Result, Source};
use serde::{Deserialize, Serialize};

/// Under the default budgets, no model gets a longer PDF as itself.
const MAX_PAGES_SENT: u32 = 1000;

/// What a rendition is, as far as its cost and its part in a request depend on it.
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

/// Where a rendition's bytes are.
#[derive(Serialize, Deserialize)]
enum Location {
    Original,
    /// The model-sized copy that the conversion made.
    ModelImage,
    /// The copy without a password that the conversion made.
    Unlocked,
    /// A copy that was made for this rendition.
    Copy,
}

/// What the memo of a rendition holds.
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
        Self::by(Maker::new(session, subject, fidelity))
    }

    /// One page, tile or picture of the file, drawn to fit `target`.
    pub fn of_picture(
        session: &'a Session,
        subject: &'a Subject,
        picture: Picture,
        target: ImageTarget,
    ) -> Result<Self> {
        let mut maker = Maker::new(session, subject, Fidelity::Small);
        maker.picture = Some((picture, target));
        Self::by(maker)
    }

    fn by(maker: Maker<'a>) -> Result<Self> {
        let record = match maker.memo().recall()? {
            Some(record) => record,
            None => maker.make()?,
        };
        Ok(Self { maker, record })
    }

    /// Notes that a stored PDF can be sent as it is, and what it costs, so that no later request
    /// needs the converter for it.
    pub(crate) fn note_valid_pdf(session: &Session, pdf: &StoredFile, pages: u32) -> Result<()> {
        let (sha256, size, facts) = (pdf.sha256.clone(), pdf.size, Facts::Pdf { pages });
        let subject = Subject::stored(pdf.clone(), None);
        let record =
            Record { location: Location::Original, sha256, size, facts, flaws: Vec::new() };
        Maker::new(session, &subject, Fidelity::Small).memo().note(&record)?;
        if pages <= MAX_PAGES_SENT {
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
                self.maker.remake().and_then(|_| open())
            }
            opened => opened,
        }
    }
}
