//! The file behind a reference, be it an upload or a stored file.

use super::{Address, StoredFile, verify};
use crate::{Session, json::quote};
use satchel_io::{Error, PageSet, Result, Source, media, names::safe_name, role};
use satchel_uploads::{Memo, Upload};

pub(crate) enum Origin {
    Stored(StoredFile),
    Upload(Box<Upload>),
}

/// A file that exists and, if it is an upload, is ready.
pub(crate) struct Subject {
    pub origin: Origin,
    /// Its pages lie within those that the person chose.
    pub address: Address,
    /// Safe, so it can stand in a line of text.
    pub name: String,
    pub mime_type: String,
    pub size: u64,
    /// Whether its Markdown names files whose text it does not hold.
    pub links_to_members: bool,
}

impl Subject {
    /// `name` counts for a stored file, which has none of its own.
    pub fn find(session: &Session, address: &Address, name: Option<&str>) -> Result<Self> {
        if address.is_stored() {
            let file = StoredFile::find(session, &address.key, None)?;
            return Ok(Self::stored(file, address.pages.clone(), name));
        }
        let mut upload = session.ready_upload(&address.key)?;
        // A history's subjects are all held at once.
        upload.extracted_content = None;
        let has_members = upload.artifacts.iter().any(|artifact| artifact.role == role::MEMBER);
        let links_to_members = has_members && !session.uploads.inlines_members(&address.key)?;
        let needed = [role::CONTENT, role::MODEL_IMAGE, role::UNLOCKED];
        upload.artifacts.retain(|artifact| needed.contains(&artifact.role.as_str()));
        let mut subject = Self {
            address: Address { key: address.key.clone(), pages: upload.chosen_pages.clone() },
            name: safe_name(&upload.filename),
            mime_type: upload.mime_type.clone(),
            size: upload.size,
            links_to_members,
            origin: Origin::Upload(Box::new(upload)),
        };
        address.pages.iter().try_for_each(|pages| subject.narrow_to(pages))?;
        Ok(subject)
    }

    pub fn stored(file: StoredFile, pages: Option<PageSet>, name: Option<&str>) -> Self {
        let kind = if media::is_image(file.mime_type) { "image" } else { "document" };
        let extension = media::extension(file.mime_type).unwrap_or_default();
        Self {
            address: Address { key: file.path.clone(), pages },
            name: name.map_or_else(|| format!("{kind}.{extension}"), safe_name),
            mime_type: file.mime_type.into(),
            size: file.size,
            links_to_members: false,
            origin: Origin::Stored(file),
        }
    }

    /// Keeps those of its pages that are among `wanted`. Fails if none is.
    pub fn narrow_to(&mut self, wanted: &PageSet) -> Result<()> {
        let Some(chosen) = &self.address.pages else {
            self.address.pages = Some(wanted.clone());
            return Ok(());
        };
        let left = chosen.intersection(wanted);
        if left.is_empty() {
            let (name, chosen) = (&self.name, chosen.label().to_lowercase());
            return Err(Error::invalid_argument(format!(
                "Of {name} the person attached only {chosen}."
            )));
        }
        self.address.pages = Some(left);
        Ok(())
    }

    pub fn upload(&self) -> Option<&Upload> {
        match &self.origin {
            Origin::Upload(upload) => Some(upload),
            Origin::Stored(_) => None,
        }
    }

    pub fn is_pdf(&self) -> bool {
        self.mime_type == media::PDF
    }

    pub fn is_image(&self) -> bool {
        media::is_image(&self.mime_type)
    }

    /// What a model knows it by, such as `"a.pdf" (upload "ID", pages 2-3 of 9)`.
    pub fn identity(&self) -> String {
        let name = quote(self.upload().map_or(&self.name, |upload| &upload.filename));
        let count = self.upload().and_then(|upload| upload.pages);
        let pages = self.address.pages.as_ref().filter(|_| self.is_pdf() || count.is_some());
        let extent = match (pages.map(|pages| pages.label().to_lowercase()), count) {
            (Some(pages), Some(count)) => format!(", {pages} of {count}"),
            (Some(pages), None) => format!(", {pages}"),
            (None, Some(1)) => ", 1 page".into(),
            (None, Some(count)) => format!(", {count} pages"),
            (None, None) => String::new(),
        };
        format!("{name} (upload \"{}\"{extent})", self.address.key)
    }

    pub fn sha256(&self) -> Option<&str> {
        match &self.origin {
            Origin::Stored(file) => Some(&file.sha256),
            Origin::Upload(upload) => upload.sha256.as_deref(),
        }
    }

    /// The file as it came, checked against its hash.
    pub fn original(&self, session: &Session) -> Result<Box<dyn Source>> {
        verify(self.unchecked_original(session)?, self.sha256())
    }

    pub fn unchecked_original(&self, session: &Session) -> Result<Box<dyn Source>> {
        match &self.origin {
            Origin::Stored(file) => session.folder.open(&file.path),
            Origin::Upload(upload) => session.uploads.open(&upload.upload_id, None),
        }
    }

    /// The path of an upload's first artifact with this role.
    pub(super) fn artifact(&self, role: &str) -> Option<&str> {
        Some(&self.upload()?.artifacts.iter().find(|artifact| artifact.role == role)?.path)
    }

    /// Names one thing that is found out about these pages of this run.
    pub(super) fn key(&self, kind: &str) -> String {
        let run = self.upload().and_then(|upload| upload.completed_at).unwrap_or_default();
        format!("{kind} {} {run}", self.address.url())
    }

    /// Where that is kept until the file is erased.
    pub fn memo<'a>(&self, session: &'a Session, kind: &str) -> Memo<'a> {
        let about = match &self.origin {
            Origin::Upload(upload) => &upload.upload_id,
            Origin::Stored(file) => &file.sha256,
        };
        session.uploads.memo(about, &self.key(kind))
    }
}
