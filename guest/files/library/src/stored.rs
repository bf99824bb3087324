//! Files named by their hash: `.documents/HASH.pdf`, `.images/HASH.png` and their like.

use crate::{Session, is_fault};
use satchel_host::digest::{Fingerprint, is_hash};
use satchel_host::store_copy;
use satchel_io::{Error, Result, Source};
use satchel_json::quote;
use satchel_uploads::{DOCUMENTS, IMAGES};

/// The types that can be stored, each with its folder and its extension.
const KINDS: [(&str, &str, &str); 7] = [
    (media::PDF, DOCUMENTS, "pdf"),
    (media::MARKDOWN, DOCUMENTS, "md"),
    (media::PNG, IMAGES, "png"),
    (media::JPEG, IMAGES, "jpg"),
    (media::GIF, IMAGES, "gif"),
    (media::WEBP, IMAGES, "webp"),
    (media::TIFF, IMAGES, "tiff"),
];

#[derive(Clone, Debug)]
pub struct StoredFile {
    pub path: String,
    pub sha256: String,
    pub mime_type: &'static str,
    pub size: u64,
}

impl StoredFile {
    pub fn can_hold(mime_type: &str) -> bool {
        KINDS.iter().any(|(known, ..)| *known == mime_type)
    }

    /// Writes the file, unless it is already there and whole. `origin` is the person's file that
    /// it was made from, if it is not that file itself.
    pub(crate) fn keep(
        session: &Session,
        source: &dyn Source,
        mime_type: &str,
        origin: Option<&dyn Source>,
    ) -> Result<Self> {
        let kind = KINDS.into_iter().find(|(known, ..)| *known == mime_type);
        let unknown = || Error::unsupported(format!("A {mime_type} file cannot be stored."));
        let (mime_type, folder, extension) = kind.ok_or_else(unknown)?;
        let own = Fingerprint::of(source)?;
        let path = format!("{folder}/{}.{extension}", own.sha256);
        let file = Self { path, sha256: own.sha256.clone(), mime_type, size: own.size };
        let origin = origin.map_or_else(|| Ok(own.clone()), Fingerprint::of)?;
        // Before the write and after it, for the reasons that `note_document` gives.
        let note = || session.uploads.note_document(origin.clone(), own.clone(), &file.path);
        note()?;
        if !file.is_whole(session)? {
            file.write(session, source)?;
        }
        session.uploads.rely_on_file(&file.path);
        note().map(|()| file)
    }

    /// Calls that store the same file take turns, or one would replace the file that another reads.
    fn write(&self, session: &Session, source: &dyn Source) -> Result<()> {
        let _turn = session.uploads.take_turn(&self.path)?;
        if self.is_whole(session)? {
            return Ok(());
        }
        session.uploads.charge(self.size)?;
        session.uploads.will_write_file(&self.path)?;
        store_copy(source, session.folder.create(&self.path)?)
    }

    /// The file at a path of the exact form, if it has the size that a reference claims.
    pub fn find(session: &Session, path: &str, claimed_size: Option<u64>) -> Result<Self> {
        let parsed = KINDS.into_iter().find_map(|(mime_type, folder, extension)| {
            let name = path.strip_prefix(folder)?.strip_prefix('/')?;
            let sha256 = name.strip_suffix(extension)?.strip_suffix('.')?;
            is_hash(sha256).then_some((mime_type, sha256))
        });
        let foreign = || Error::forbidden("The path is not that of a stored file.");
        let (mime_type, sha256) = parsed.ok_or_else(foreign)?;
        let size = session.folder.open(path)?.size();
        session.uploads.rely_on_file(path);
        if claimed_size.is_some_and(|claimed| claimed != size) {
            return Err(changed());
        }
        Ok(Self { path: path.into(), sha256: sha256.into(), mime_type, size })
    }

    pub(crate) fn is_whole(&self, session: &Session) -> Result<bool> {
        match session.folder.open(&self.path).and_then(|file| verify(file, Some(&self.sha256))) {
            Err(error) if is_fault(&error) => Err(error),
            checked => Ok(checked.is_ok()),
        }
    }

    /// The content item that stands for the file in a message.
    pub fn reference(&self, filename: Option<&str>, detail: Option<&str>) -> String {
        let Self { path, mime_type, size, .. } = self;
        if media::is_image(mime_type) {
            return Self::image_item(&format!("file://{path}"), detail, filename);
        }
        let filename = member("filename", filename);
        format!(
            r#"{{"type":"document","document":{{"mediaType":"{mime_type}","path":"{path}","byteLength":{size}{filename}}}}}"#
        )
    }

    pub fn image_item(url: &str, detail: Option<&str>, filename: Option<&str>) -> String {
        let (url, more) = (quote(url), member("detail", detail) + &member("filename", filename));
        format!(r#"{{"type":"image_url","imageUrl":{{"url":{url}{more}}}}}"#)
    }
}

fn member(name: &str, value: Option<&str>) -> String {
    value.map(|value| format!(r#","{name}":{}"#, quote(value))).unwrap_or_default()
}

/// Passes a source on if it has the hash. The agent can write wherever such a file lies.
pub fn verify(source: Box<dyn Source>, sha256: Option<&str>) -> Result<Box<dyn Source>> {
    match sha256 {
        Some(expected) if Fingerprint::of(&*source)?.sha256 != expected => Err(changed()),
        _ => Ok(source),
    }
}

fn changed() -> Error {
    Error::corrupt("The file was changed after it was stored, and fails its hash.")
}
