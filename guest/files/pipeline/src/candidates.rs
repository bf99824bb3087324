//! Which preprocessor takes which file.

use crate::offer::Candidate;
use crate::scans;
use satchel_host::Host;
use satchel_io::{Artifact, role};

/// The host's preprocessors, in the order in which they are asked.
pub struct Candidates(Vec<Candidate>);

impl Candidates {
    pub fn of(host: Host) -> Self {
        Self(Candidate::all(host))
    }

    /// The first that takes this type in this role.
    pub fn find(&self, mime_type: &str, role: &str) -> Option<&Candidate> {
        self.0.iter().find(|candidate| candidate.takes(mime_type, role))
    }

    pub fn for_batches(&self) -> Option<&Candidate> {
        self.0.iter().find(|candidate| candidate.takes_batches())
    }

    pub fn any_reads_scans(&self) -> bool {
        self.0.iter().any(Candidate::reads_scans)
    }

    /// Whether the walk visits an artifact. A member is visited even if no preprocessor takes its
    /// declared type, since its bytes may show another.
    pub fn is_wanted(&self, artifact: &Artifact) -> bool {
        match artifact.role.as_str() {
            role::MEMBER => artifact.size > 0,
            role::SCAN if self.needs_drawing(artifact) || self.may_be_described(artifact) => true,
            role::SCAN | role::IMAGE => self.find(&artifact.mime_type, &artifact.role).is_some(),
            _ => false,
        }
    }

    /// Whether a scan can be read only once it is drawn. That holds for every scan that goes to
    /// Satchel's own OCR, which leaves decoding and scaling to the converter.
    pub fn needs_drawing(&self, Artifact { mime_type, role, .. }: &Artifact) -> bool {
        let reader_of = |mime_type| self.find(mime_type, role::SCAN);
        let can_be_read_once_drawn =
            media::can_be_drawn(mime_type) && reader_of(media::PNG).is_some();
        if role != role::SCAN || !can_be_read_once_drawn {
            return false;
        }
        match mime_type.as_str() {
            media::PNG | media::JPEG => reader_of(mime_type).is_some_and(Candidate::is_own_ocr),
            media::PDF => true,
            other => reader_of(other).is_none(),
        }
    }

    /// Whether a scan can be offered again as an image, should no text be found in it.
    pub fn may_be_described(&self, scan: &Artifact) -> bool {
        scans::is_embedded(scan) && self.find(&scan.mime_type, role::IMAGE).is_some()
    }
}
