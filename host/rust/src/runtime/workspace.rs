//! The imports `upload-source` and `workspace`: the files behind an instance's handles.

use super::sandbox::Sandbox;
use super::wit::{upload_source, workspace};
use crate::source::TRANSFER_BYTES;
use crate::stores::{Entry, Folder, Sink};
use crate::{Code, Error, Result, UploadSource};
use parking_lot::Mutex;
use std::sync::Arc;
use wasmtime::component::Resource;

pub type FolderHandle = Arc<dyn Folder>;

/// Shared, so that one instance can lend it to another. Empty once it is finished.
#[derive(Clone)]
pub struct SinkHandle(Arc<Mutex<Option<Box<dyn Sink>>>>);

impl SinkHandle {
    pub fn new(sink: Box<dyn Sink>) -> Self {
        Self(Arc::new(Mutex::new(Some(sink))))
    }

    pub fn finish(&self) -> Result<()> {
        self.0.lock().take().ok_or_else(finished)?.finish()
    }
}

pub fn finished() -> Error {
    Error::new(Code::Conflict, "The file is already finished.")
}

impl upload_source::Host for Sandbox {}

impl upload_source::HostSource for Sandbox {
    fn size(&mut self, source: Resource<UploadSource>) -> wasmtime::Result<u64> {
        Ok(self.table.get(&source)?.size())
    }

    fn read(&mut self, source: Resource<UploadSource>, at: u64, length: u32) -> Result<Vec<u8>> {
        if length as usize > TRANSFER_BYTES {
            return Err(Error::new(Code::InvalidArgument, "A read may ask for 1 MiB at most."));
        }
        self.table.get(&source)?.range(at..at.saturating_add(length.into()))
    }

    fn local_path(&mut self, source: Resource<UploadSource>) -> wasmtime::Result<Option<String>> {
        Ok(self.table.get(&source)?.local_path().and_then(|path| path.to_str()).map(Into::into))
    }

    fn drop(&mut self, source: Resource<UploadSource>) -> wasmtime::Result<()> {
        Ok(self.table.delete(source).map(drop)?)
    }
}

impl workspace::Host for Sandbox {
    fn session_folder(&mut self, session_id: String) -> Result<Resource<FolderHandle>> {
        let refusal = || Error::new(Code::Forbidden, "A preprocessor may not open a session.");
        let folder = self.workspace.as_ref().ok_or_else(refusal)?.session_folder(&session_id)?;
        Ok(self.table.push(folder)?)
    }

    fn session_path(&mut self, session_id: String) -> wasmtime::Result<String> {
        Ok(self.workspace.as_ref().map(|all| all.session_path(&session_id)).unwrap_or_default())
    }
}

impl workspace::HostFolder for Sandbox {
    fn open(&mut self, of: Resource<FolderHandle>, path: String) -> Result<Resource<UploadSource>> {
        let source = self.table.get(&of)?.open(&path)?;
        Ok(self.table.push(source)?)
    }

    fn create(&mut self, of: Resource<FolderHandle>, path: String) -> Result<Resource<SinkHandle>> {
        let sink = self.table.get(&of)?.create(&path)?;
        Ok(self.table.push(SinkHandle::new(sink))?)
    }

    fn list(&mut self, of: Resource<FolderHandle>, path: String) -> Result<Vec<Entry>> {
        self.table.get(&of)?.list(&path)
    }

    fn remove(&mut self, of: Resource<FolderHandle>, path: String) -> Result<()> {
        self.table.get(&of)?.remove(&path)
    }

    fn subfolder(
        &mut self,
        of: Resource<FolderHandle>,
        path: String,
    ) -> Result<Resource<FolderHandle>> {
        let folder = self.table.get(&of)?.subfolder(&path)?;
        Ok(self.table.push(folder)?)
    }

    fn drop(&mut self, folder: Resource<FolderHandle>) -> wasmtime::Result<()> {
        Ok(self.table.delete(folder).map(drop)?)
    }
}

impl workspace::HostSink for Sandbox {
    fn write(&mut self, sink: Resource<SinkHandle>, bytes: Vec<u8>) -> Result<()> {
        self.table.get(&sink)?.0.lock().as_mut().ok_or_else(finished)?.write(&bytes)
    }

    fn finish(&mut self, sink: Resource<SinkHandle>) -> Result<()> {
        self.table.get(&sink)?.finish()
    }

    fn drop(&mut self, sink: Resource<SinkHandle>) -> wasmtime::Result<()> {
        Ok(self.table.delete(sink).map(drop)?)
    }
}
