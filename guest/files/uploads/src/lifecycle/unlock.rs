//! The password is erased when a run ends, so the pages that it opened are kept without one.

use crate::journal::Record;
use crate::session::unless;
use crate::{MODEL_COPIES, Session};
use satchel_io::{Artifact, Code, Folder, Options, Result, Source, role};

/// With these the PDF is at fault, and a model gets its text.
const CANNOT_BE_COPIED: [Code; 6] = [
    Code::Corrupt,
    Code::Unsupported,
    Code::Encrypted,
    Code::LimitExceeded,
    Code::TooLarge,
    Code::Crashed,
];

impl Session<'_> {
    /// None unless the upload is an encrypted PDF that came with a password.
    pub(super) fn unlock(
        &self,
        record: &Record,
        source: &dyn Source,
        options: &Options,
        folder: &dyn Folder,
    ) -> Result<Option<Artifact>> {
        if record.mime_type() != media::PDF || options.password.is_none() {
            return Ok(None);
        }
        let (prepare, options) = (self.host.prepare, options.to_properties());
        let copy = || {
            if !prepare.inspect_pdf(source, &options)?.encrypted {
                return Ok(None);
            }
            let path = format!("{MODEL_COPIES}/unlocked.pdf");
            let mut sink = folder.create(&path)?;
            prepare.cut_pdf(source, &options, &mut *sink)?;
            sink.finish()?;
            Ok(Some(Artifact::new(&path, media::PDF, role::UNLOCKED, folder.open(&path)?.size())))
        };
        Ok(unless(&CANNOT_BE_COPIED, copy())?.flatten())
    }
}
