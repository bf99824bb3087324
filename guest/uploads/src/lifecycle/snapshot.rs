//! Uploads that the agent makes of its files, to give them to the person.

use crate::{FileInfo, Session, Upload, host::Body};
use satchel_io::{Properties, Result};

/// A snapshot is used from the start, so that it never comes back as a new attachment.
const MESSAGE_ID: &str = "send_file";

impl Session<'_> {
    /// Keeps a file as it is now. It is purged with any upload of the same bytes, and with
    /// `origin`, the upload in whose folder the file lies.
    pub fn add_snapshot(
        &self,
        file: &FileInfo,
        body: &dyn Body,
        options: &[(String, String)],
        origin: Option<&str>,
    ) -> Result<Upload> {
        let own = [("convert".into(), "false".into()), ("messageId".into(), MESSAGE_ID.into())];
        self.take_in_stream(file, body, &[options, &own].concat(), |id, found| {
            self.note_snapshot(id, found, origin).map(|()| Properties::new())
        })
    }
}

impl Upload {
    /// Whether the agent sent it, and the person did not.
    pub fn is_snapshot(&self) -> bool {
        self.used_in_message_id.as_deref() == Some(MESSAGE_ID)
    }
}
