//! Files to the model and back. Messages are JSON in other people's shapes, so they pass as
//! [`Value`], or as streams where they may be large.

mod ag_ui;
mod documents;
mod model;
mod tools;
mod turn;

pub use ag_ui::InlinedRun;
pub use documents::Documents;
pub use model::{FileReport, Ingested, Resolved};
pub use tools::{ToolDefinition, ToolResult, Tools};
pub use turn::Turn;

use crate::runtime::{Call, SinkHandle, wit::types};
use crate::stores::{Folder, MemoryFolder, Sink};
use crate::{Code, Error, Options, Result, Session, UploadSource};
use serde_json::Value;
use std::io::Write;
use wasmtime::component::Resource;

type Answer<T> = wasmtime::Result<Result<T, types::Error>>;

impl Session {
    /// Runs an export that writes to a sink.
    fn write_to<T>(
        &self,
        sink: Box<dyn Sink>,
        options: &Options,
        work: impl FnOnce(&mut Call, Resource<SinkHandle>) -> Answer<T>,
    ) -> Result<T> {
        let sink = SinkHandle::new(sink);
        let answer = self.satchel.call(options, |call| {
            let lent = call.lend(sink.clone())?;
            work(call, lent)
        })??;
        sink.finish().map(|()| answer)
    }

    /// As [`Self::write_to`], and returns the JSON that was written.
    fn collect<T>(
        &self,
        options: &Options,
        work: impl Fn(&mut Call, Resource<SinkHandle>) -> Answer<T>,
    ) -> Result<(Value, T)> {
        let folder = MemoryFolder::new();
        let write = || self.write_to(folder.create("output")?, options, &work);
        // The component cannot take back what it has written, but nobody has seen that yet.
        let answer = write().or_else(|error| match error.code {
            Code::Overtaken => write(),
            _ => Err(error),
        })?;
        Ok((parse(folder.open("output")?.bytes()?)?, answer))
    }
}

struct WriterSink<W>(W);

impl<W: Write + Send> Sink for WriterSink<W> {
    /// Flushes, since a reader may be waiting for this very event.
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(self.0.write_all(bytes).and_then(|()| self.0.flush())?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

fn json_source(json: &Value) -> UploadSource {
    UploadSource::from_bytes(json.to_string())
}

fn parse(json: impl AsRef<[u8]>) -> Result<Value> {
    serde_json::from_slice(json.as_ref())
        .map_err(|error| Error::new(Code::Corrupt, format!("The JSON cannot be read: {error}.")))
}
