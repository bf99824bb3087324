//! A person's folder as a session's workspace, and its files as the blobs of its uploads.

use satchel::stores::{
    BlobStore, DiskFolder, Entry, Folder, MemoryFolder, Owner, Part, PartedBlob, Sink, Workspace,
};
use satchel::{Code, Error, Result, UploadSource};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How the paths start that Satchel writes to, beside those of the uploads.
const OWN_FOLDERS: [&str; 4] = [".documents", ".images", ".model", ".scratch-"];

/// What Satchel writes for itself goes to a nameless temporary file, and all else to the folder.
#[derive(Clone)]
pub struct UserFolder {
    pub root: PathBuf,
    pub theirs: DiskFolder,
    own: MemoryFolder,
}

impl UserFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let root = path.canonicalize().ok().filter(|root| root.is_dir());
        let missing =
            || Error::new(Code::NotFound, format!("There is no folder {}.", path.display()));
        let root = root.ok_or_else(missing)?;
        Ok(Self { theirs: DiskFolder::output(&root)?, own: MemoryFolder::scratch()?, root })
    }

    fn holder(&self, path: &str) -> Result<&dyn Folder> {
        let is_id = |name: &str| {
            name.len() == 36 && name.bytes().all(|it| it.is_ascii_hexdigit() || it == b'-')
        };
        let is_of_upload =
            path.strip_prefix("uploads/").and_then(|it| it.split('/').next()).is_some_and(is_id);
        if is_of_upload || OWN_FOLDERS.iter().any(|start| path.starts_with(start)) {
            return Ok(&self.own);
        }
        // Such as `.env` and `.git`.
        if path.split('/').any(|name| name.starts_with('.')) {
            return Err(Error::new(Code::Forbidden, "Hidden files and folders are not served."));
        }
        Ok(&self.theirs)
    }
}

impl Workspace for UserFolder {
    fn session_folder(&self, _: &str) -> Result<Arc<dyn Folder>> {
        Ok(Arc::new(self.clone()))
    }

    fn session_path(&self, _: &str) -> String {
        self.root.to_string_lossy().into()
    }
}

impl Folder for UserFolder {
    fn open(&self, path: &str) -> Result<UploadSource> {
        self.holder(path)?.open(path)
    }

    fn create(&self, path: &str) -> Result<Box<dyn Sink>> {
        self.holder(path)?.create(path)
    }

    fn list(&self, path: &str) -> Result<Vec<Entry>> {
        self.holder(path)?.list(path)
    }

    /// Nothing of the person's is ever removed, not even what was made from a file that is gone.
    fn remove(&self, path: &str) -> Result<()> {
        self.own.remove(path)
    }

    /// Only Satchel asks for one, and for its own files.
    fn subfolder(&self, path: &str) -> Result<Arc<dyn Folder>> {
        self.own.subfolder(path)
    }
}

/// A ref is a number that tells the file's versions apart, a slash and its path.
impl BlobStore for UserFolder {
    fn open(&self, _: &Owner, blob_ref: &str) -> Result<UploadSource> {
        self.theirs.open(blob_ref.split_once('/').unwrap_or_default().1)
    }

    fn release(&self, _: &Owner, _: &[String]) -> Result<()> {
        Ok(())
    }

    fn new_ref(&self, _: &Owner) -> Result<String> {
        read_only()
    }

    fn create(&self, _: &Owner, _: &str, _: Option<u64>) -> Result<Box<dyn Sink>> {
        read_only()
    }

    fn begin_parts(&self, _: &Owner, _: &str) -> Result<String> {
        read_only()
    }

    fn create_part(&self, _: PartedBlob, _: u32, _: u64) -> Result<Box<dyn Part>> {
        read_only()
    }

    fn complete_parts(&self, _: PartedBlob, _: &[String]) -> Result<()> {
        read_only()
    }

    fn abort_parts(&self, _: PartedBlob) -> Result<()> {
        read_only()
    }
}

fn read_only<T>() -> Result<T> {
    Err(Error::new(Code::Unsupported, "A served folder takes no blobs."))
}
