//! The file behind a reference, be it an upload or a stored file.

use crate::{Address, Session, StoredFile, members, verify};
use satchel_host::digest::Fingerprint;
use satchel_io::names::{PART_OF_IMAGE, safe_name};
use satchel_io::{Artifact, Error, PageSet, Result, Source, Warning, role};
use satchel_json::quote;
use satchel_uploads::{Ancestor, Upload};

/// Those of the artifacts that a request can need.
const ROLES: [&str; 3] = [role::CONTENT, role::MODEL_IMAGE, role::UNLOCKED];

pub enum Origin {
    Stored(StoredFile),
    Upload(Box<Summary>),
}

/// As much of an upload as a request needs. It is small, since a history may name thousands of
/// uploads, which are all held at once.
#[derive(Default)]
pub struct Summary {
    pub upload_id: String,
    /// Below the session's root.
    pub folder: String,
    filename: String,
    sha256: Option<String>,
    pub(crate) completed_at: Option<u64>,
    pub pages: Option<u32>,
    pub chosen_pages: Option<PageSet>,
    pub capabilities: Vec<String>,
    pub warnings: Vec<Warning>,
    /// The path of the first artifact with each of [`ROLES`].
    artifacts: [Option<String>; ROLES.len()],
    /// Starts the paths of the artifacts that were made of the file. It is empty except for a
    /// member.
    pub(crate) home: String,
}

impl From<Upload> for Summary {
    fn from(upload: Upload) -> Self {
        let first = |role| upload.artifacts.iter().find(|it| it.role == role);
        // A tile or a page cannot stand for the picture.
        let is_part =
            |it: &Artifact| it.role == role::MODEL_IMAGE && it.path.starts_with(PART_OF_IMAGE);
        let path = |role| first(role).filter(|it| !is_part(it)).map(|it| it.path.clone());
        let artifacts = ROLES.map(path);
        let Upload { upload_id, folder, filename, sha256, completed_at, .. } = upload;
        let Upload { pages, chosen_pages, capabilities, warnings, .. } = upload;
        Self {
            upload_id,
            folder,
            filename,
            sha256,
            completed_at,
            pages,
            chosen_pages,
            capabilities,
            warnings,
            artifacts,
            home: String::new(),
        }
    }
}

impl Summary {
    /// Whether the conversion has raised this flag.
    pub fn has(&self, flag: &str) -> bool {
        self.capabilities.iter().any(|raised| raised == flag)
    }
}

/// The file that a reference or a tool's argument stands for: an upload, a member or a picture in
/// one, or a stored file. It exists and, if it is an upload, is ready.
pub struct Subject {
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
            return Ok(Self::stored(file, name).at(address));
        }
        let upload = session.ready_upload(&address.key)?;
        let has_members = upload.artifacts.iter().any(|artifact| artifact.role == role::MEMBER);
        let links_to_members = has_members && !session.uploads.inlines_members(&address.key)?;
        let mut subject = Self {
            address: Address { pages: upload.chosen_pages.clone(), ..address.clone() },
            name: upload.name(),
            mime_type: upload.mime_type.clone(),
            size: upload.size,
            links_to_members,
            origin: Origin::Upload(Box::new(upload.into())),
        };
        if let Some(path) = address.file() {
            subject.select_member(session, path)?;
        }
        address.pages.iter().try_for_each(|pages| subject.narrow_to(pages))?;
        Ok(subject)
    }

    /// Becomes the member or the picture at `path`. The upload's pages do not bound its own.
    fn select_member(&mut self, session: &Session, path: &str) -> Result<()> {
        let artifacts = session.uploads.get(&self.address.key)?.artifacts;
        let member = members(&artifacts).into_iter().find(|member| member.file.path == path);
        let is_picture = |it: &&Artifact| it.path == path && it.mime_type.starts_with("image/");
        let file = member.as_ref().map(|it| it.file).or_else(|| artifacts.iter().find(is_picture));
        let (Some(file), Origin::Upload(upload)) = (file, &mut self.origin) else {
            return Err(Error::not_found("The upload holds no such file."));
        };
        let markdown = member.as_ref().and_then(|it| it.markdown).map(|it| it.path.clone());
        let (name, home) =
            member.map_or((path.into(), format!("{path}/")), |it| (it.name, it.home));
        self.name = safe_name(&name);
        self.mime_type = file.mime_type.clone();
        self.size = file.size;
        self.address.pages = None;
        self.links_to_members = false;
        **upload = Summary {
            upload_id: self.address.key.clone(),
            folder: std::mem::take(&mut upload.folder),
            filename: name,
            completed_at: upload.completed_at,
            artifacts: [markdown, None, None],
            home,
            ..Summary::default()
        };
        let pages = self.count_pages(session)?;
        if let Origin::Upload(upload) = &mut self.origin {
            upload.pages = pages;
        }
        Ok(())
    }

    /// Takes the pages and the view of a stored file from a reference.
    pub fn at(self, address: &Address) -> Self {
        Self { address: Address { key: self.address.key, ..address.clone() }, ..self }
    }

    pub fn stored(file: StoredFile, name: Option<&str>) -> Self {
        let kind = if media::is_image(file.mime_type) { "image" } else { "document" };
        let extension = media::extension(file.mime_type).unwrap_or_default();
        Self {
            address: Address::whole(&file.path),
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

    pub fn upload(&self) -> Option<&Summary> {
        match &self.origin {
            Origin::Upload(upload) => Some(upload),
            Origin::Stored(_) => None,
        }
    }

    /// The path of a file in its upload's folder, or for a stored file in the session's.
    pub fn path_of(&self, path: &str) -> String {
        self.upload().map_or(path.into(), |upload| format!("{}/{path}", upload.folder))
    }

    pub fn is_pdf(&self) -> bool {
        self.mime_type == media::PDF
    }

    pub fn is_image(&self) -> bool {
        media::is_image(&self.mime_type)
    }

    /// The name that the person gave it, in quotes.
    pub fn quoted_name(&self) -> String {
        quote(self.upload().map_or(&self.name, |upload| &upload.filename))
    }

    /// Such as `9 pages` or `pages 2-3 of 9`.
    pub fn extent(&self) -> Option<String> {
        let count = self.upload().and_then(|upload| upload.pages);
        let pages = self.address.pages.as_ref().filter(|_| self.is_pdf() || count.is_some());
        match (pages.map(|pages| pages.label().to_lowercase()), count) {
            (Some(pages), Some(count)) => Some(format!("{pages} of {count}")),
            (None, Some(1)) => Some("1 page".into()),
            (None, Some(count)) => Some(format!("{count} pages")),
            (pages, None) => pages,
        }
    }

    pub fn sha256(&self) -> Option<&str> {
        match &self.origin {
            Origin::Stored(file) => Some(&file.sha256),
            Origin::Upload(upload) => upload.sha256.as_deref(),
        }
    }

    /// For a file that is made from it, and must be purged with it.
    pub fn as_ancestor(&self, session: &Session) -> Result<Ancestor> {
        match &self.origin {
            Origin::Stored(file) => {
                Ok(Fingerprint { sha256: file.sha256.clone(), size: file.size }.into())
            }
            Origin::Upload(upload) => session.uploads.as_ancestor(&upload.upload_id),
        }
    }

    /// The original, to take a few pages from. An upload's hash is not checked for that, since it
    /// would cost a pass over all of a large file.
    pub(crate) fn original_for_pages(&self, session: &Session) -> Result<Box<dyn Source>> {
        match self.origin {
            Origin::Upload(_) => self.unchecked_original(session),
            Origin::Stored(_) => self.original(session),
        }
    }

    /// The file as it came, checked against its hash.
    pub fn original(&self, session: &Session) -> Result<Box<dyn Source>> {
        verify(self.unchecked_original(session)?, self.sha256())
    }

    pub fn unchecked_original(&self, session: &Session) -> Result<Box<dyn Source>> {
        match &self.origin {
            Origin::Stored(file) => session.folder.open(&file.path),
            Origin::Upload(upload) => session.uploads.open(&upload.upload_id, self.address.file()),
        }
    }

    /// The copy without a password that is kept of an encrypted PDF.
    pub fn unlocked_pdf(&self, session: &Session) -> Result<Option<Box<dyn Source>>> {
        let path = self.artifact(role::UNLOCKED).filter(|_| self.mime_type == media::PDF);
        path.map(|path| session.uploads.open(&self.address.key, Some(path))).transpose()
    }

    /// The unlocked copy has only the pages that the person chose, and counts them from 1.
    pub fn places_in_unlocked(&self, wanted: &PageSet) -> Option<PageSet> {
        let upload = self.upload()?;
        let Some(kept) = &upload.chosen_pages else { return Some(wanted.clone()) };
        let numbered = kept.within(upload.pages?).zip(1..);
        Some(numbered.filter(|(page, _)| wanted.contains(*page)).map(|(_, place)| place).collect())
    }

    /// The path of an upload's first artifact with this role.
    pub(crate) fn artifact(&self, role: &str) -> Option<&str> {
        self.upload()?.artifacts[ROLES.iter().position(|known| *known == role)?].as_deref()
    }
}
