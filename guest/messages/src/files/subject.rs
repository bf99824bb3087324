//! The file behind a reference, be it an upload or a stored file.

use super::store::{store_converted, unreadable};
use super::{StoredFile, verify};
use crate::Session;
use satchel_io::{PageSet, Result, Source, flag, media, names::safe_name, role};
use satchel_uploads::Upload;

const SCHEME: &str = "satchel:";

/// What a `satchel:` URL says: `satchel:ID` or `satchel:.documents/HASH.pdf`, then `?pages=1-5`.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    /// An upload's id, or a stored file's path.
    pub key: String,
    pub pages: Option<PageSet>,
}

impl Address {
    pub fn whole(key: impl Into<String>) -> Self {
        Self { key: key.into(), pages: None }
    }

    pub fn parse(url: &str) -> Option<Self> {
        let rest = url.strip_prefix(SCHEME)?;
        let cut = rest.split_once("?pages=").and_then(|(key, pages)| {
            Some(Self { key: key.into(), pages: Some(pages.parse().ok()?) })
        });
        Some(cut.unwrap_or_else(|| Self::whole(rest)))
    }

    pub fn url(&self) -> String {
        match &self.pages {
            Some(pages) => format!("{SCHEME}{}?pages={pages}", self.key),
            None => format!("{SCHEME}{}", self.key),
        }
    }

    pub fn is_stored(&self) -> bool {
        self.key.starts_with('.')
    }
}

pub(crate) enum Origin {
    Stored(StoredFile),
    Upload(Box<Upload>),
}

/// A file that exists and, if it is an upload, is ready.
pub(crate) struct Subject {
    pub origin: Origin,
    pub address: Address,
    /// Safe, so it can stand in a line of text.
    pub name: String,
    pub mime_type: String,
    pub size: u64,
    /// Whether its Markdown names files whose text it does not hold.
    pub links_to_members: bool,
}

/// A file's Markdown.
pub(crate) struct Text {
    pub source: Box<dyn Source>,
    pub is_paged: bool,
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
        upload.artifacts.retain(|artifact| {
            artifact.role == role::CONTENT || artifact.role == role::MODEL_IMAGE
        });
        Ok(Self {
            address: address.clone(),
            name: safe_name(&upload.filename),
            mime_type: upload.mime_type.clone(),
            size: upload.size,
            links_to_members,
            origin: Origin::Upload(Box::new(upload)),
        })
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

    pub fn is_pdf(&self) -> bool {
        self.mime_type == media::PDF
    }

    pub fn is_image(&self) -> bool {
        media::is_image(&self.mime_type)
    }

    /// Whether processing raised this flag.
    pub fn has(&self, flag: &str) -> bool {
        let Origin::Upload(upload) = &self.origin else { return false };
        upload.capabilities.iter().any(|raised| raised == flag)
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
        let Origin::Upload(upload) = &self.origin else { return None };
        Some(&upload.artifacts.iter().find(|artifact| artifact.role == role)?.path)
    }

    /// The Markdown of the whole file.
    pub fn text(&self, session: &Session) -> Result<Text> {
        match &self.origin {
            Origin::Upload(upload) => {
                let path = self.artifact(role::CONTENT).filter(|_| !self.has(flag::ASSET_ONLY));
                let path = path.ok_or_else(|| unreadable(&self.mime_type))?;
                let source = session.uploads.open(&upload.upload_id, Some(path))?;
                Ok(Text { source, is_paged: upload.pages.is_some() })
            }
            Origin::Stored(_) if self.is_image() => Err(unreadable(&self.mime_type)),
            Origin::Stored(file) if self.is_pdf() => {
                Ok(Text { source: self.stored_pdf_text(session, file)?, is_paged: true })
            }
            Origin::Stored(_) => Ok(Text { source: self.original(session)?, is_paged: true }),
        }
    }

    fn stored_pdf_text(&self, session: &Session, pdf: &StoredFile) -> Result<Box<dyn Source>> {
        let original = self.original(session)?;
        let memo = session.uploads.memo(&pdf.sha256, &format!("text {}", pdf.sha256));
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
