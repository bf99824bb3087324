//! The pictures of one file that go into a request: pages, tiles, or those of a document.

use super::{Cost, notes, reason};
use satchel_io::{Error, Result, Source};
use satchel_library::{Facts, Rendition, Session, Subject, clause, unless_fault};

/// More than the JSON around a picture and its caption.
const PART_BYTES: u64 = 512;
/// A page costs no less with any provider, so with less room none is drawn.
const MIN_PAGE_TOKENS: u64 = 258;

/// A picture that is sent.
pub struct SentPicture {
    pub source: Box<dyn Source>,
    pub mime_type: String,
    pub sha256: String,
    /// The line that follows it, if it has neighbours.
    pub caption: Option<String>,
}

/// What is sent of a gallery.
#[derive(Default)]
pub struct SentPictures {
    pub pictures: Vec<SentPicture>,
    /// Says what they are, and what is missing.
    pub note: Option<String>,
}

/// A picture that is drawn, and not yet opened.
struct Drawn<'a> {
    rendition: Rendition<'a>,
    caption: String,
    cost: Cost,
}

pub(super) struct Gallery<'a> {
    subject: &'a Subject,
    pictures: Vec<Drawn<'a>>,
    /// The captions of those that could not be drawn, and why.
    failures: Vec<(String, Error)>,
    /// Of all that the file has.
    count: usize,
}

impl<'a> Gallery<'a> {
    /// Draws the file's pictures while they fit into `room`.
    pub fn new(session: &'a Session, subject: &'a Subject, room: Cost) -> Result<Self> {
        let mut gallery = Self { subject, pictures: Vec::new(), failures: Vec::new(), count: 0 };
        if room.images == 0 || room.tokens < MIN_PAGE_TOKENS || !subject.may_have_pictures() {
            return Ok(gallery);
        }
        let all = unless_fault(subject.pictures(session))?.unwrap_or_default();
        gallery.count = all.count;
        let (target, pricing) =
            (session.settings.picture_target(), session.settings.provider.pricing);
        for picture in all.first {
            let caption = clause(&picture.caption);
            match unless_fault(Rendition::of_picture(session, subject, picture, target))? {
                Err(error) => gallery.failures.push((caption, error)),
                Ok(rendition) => {
                    let &Facts::Image { width, height, .. } = rendition.facts() else { continue };
                    let image = Cost::of_image(rendition.size(), width, height, pricing);
                    let cost = image + Cost { sent_bytes: PART_BYTES, ..Cost::of_note(&caption) };
                    gallery.pictures.push(Drawn { rendition, caption, cost });
                }
            }
            if !gallery.cost().fits(room) {
                gallery.drop_last();
                break;
            }
        }
        Ok(gallery)
    }

    pub fn is_empty(&self) -> bool {
        self.pictures.is_empty()
    }

    /// Why none could be drawn.
    pub fn failure(&self) -> Option<&Error> {
        self.failures.first().map(|(_, error)| error).filter(|_| self.is_empty())
    }

    pub fn drop_last(&mut self) {
        self.pictures.pop();
    }

    pub fn cost(&self) -> Cost {
        let note = Cost::of_note(&self.note().unwrap_or_default());
        self.pictures.iter().fold(note, |sum, picture| sum + picture.cost)
    }

    pub fn open(self) -> Result<SentPictures> {
        let show = |Drawn { rendition, caption, .. }: &Drawn| {
            Ok(SentPicture {
                source: rendition.open()?,
                mime_type: rendition.facts().mime_type().into(),
                sha256: rendition.sha256().into(),
                caption: (self.pictures.len() > 1).then(|| format!("[Above: {caption}]")),
            })
        };
        Ok(SentPictures {
            pictures: self.pictures.iter().map(show).collect::<Result<_>>()?,
            note: self.note(),
        })
    }

    fn note(&self) -> Option<String> {
        let (first, last) = (&self.pictures.first()?.caption, &self.pictures.last()?.caption);
        let (shown, source) = (self.pictures.len(), notes::identity(self.subject));
        let mut note = match shown {
            1 => format!("[The picture above is of {source}: {first}."),
            _ => format!("[The {shown} pictures above are of {source}: from {first} to {last}."),
        };
        for Drawn { rendition, caption, .. } in &self.pictures {
            for flaw in rendition.flaws() {
                note += &format!(" In {caption}: {}.", clause(flaw));
            }
        }
        for (caption, error) in &self.failures {
            note += &format!(" Not drawn is {caption}: {}.", reason(error));
        }
        let rest = self.count - shown - self.failures.len();
        if rest > 0 {
            note += &format!(" There is no room for {rest} more: see those with view_pages.");
        }
        Some(note + "]")
    }
}
