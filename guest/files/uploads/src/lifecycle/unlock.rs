//! The password is erased when a run ends, so what the tools need of the file is kept without one.

use crate::journal::Record;
use crate::session::unless;
use crate::{MODEL_COPIES, Session};
use satchel_io::{Artifact, Code, Context, Folder, Options, Result, Sink, Source, role};

/// With these the file is at fault, and a model gets its text.
const CANNOT_BE_COPIED: [Code; 6] = [
    Code::Corrupt,
    Code::Unsupported,
    Code::Encrypted,
    Code::LimitExceeded,
    Code::TooLarge,
    Code::Crashed,
];

impl Session<'_> {
    /// The pages of an encrypted PDF or the values of a workbook, if the upload came with a password.
    pub(super) fn unlock(
        &self,
        record: &Record,
        source: &dyn Source,
        context: &Context,
        folder: &dyn Folder,
    ) -> Result<Option<Artifact>> {
        let copy = match record.mime_type() {
            _ if context.options.password.is_none() => Ok(None),
            media::PDF => self.unlock_pages(source, &context.options, folder),
            kind if media::is_workbook(kind) => self.unlock_cells(source, kind, context, folder),
            _ => Ok(None),
        };
        Ok(unless(&CANNOT_BE_COPIED, copy)?.flatten())
    }

    fn unlock_pages(
        &self,
        source: &dyn Source,
        options: &Options,
        folder: &dyn Folder,
    ) -> Result<Option<Artifact>> {
        let (prepare, options) = (self.host.prepare, options.to_properties());
        if !prepare.inspect_pdf(source, &options)?.encrypted {
            return Ok(None);
        }
        keep("pdf", media::PDF, folder, |sink| prepare.cut_pdf(source, &options, sink).map(drop))
    }

    fn unlock_cells(
        &self,
        source: &dyn Source,
        mime_type: &str,
        context: &Context,
        folder: &dyn Folder,
    ) -> Result<Option<Artifact>> {
        let options = Options { images: false, scans: false, ..context.options.clone() };
        let options = Context::new(&context.filename, options).to_properties();
        keep("cells", media::BINARY, folder, |sink| {
            self.host.prepare.store_cells(source, mime_type, &options, folder, sink)
        })
    }
}

fn keep(
    ending: &str,
    mime_type: &str,
    folder: &dyn Folder,
    write: impl FnOnce(&mut dyn Sink) -> Result<()>,
) -> Result<Option<Artifact>> {
    let path = format!("{MODEL_COPIES}/unlocked.{ending}");
    let mut sink = folder.create(&path)?;
    write(&mut *sink)?;
    sink.finish()?;
    Ok(Some(Artifact::new(&path, mime_type, role::UNLOCKED, folder.open(&path)?.size())))
}
