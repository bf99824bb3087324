//! Makes files in a session's workspace: `docs/making.md`.

use crate::runtime::{Call, exports::making as wit, wit::types};
use crate::{Options, Result, Session, UploadSource};
use serde_json::Value;

/// A file that now lies in the workspace.
#[derive(Clone)]
#[non_exhaustive]
pub struct MadeFile {
    /// It differs from the one that was asked for if that was taken.
    pub path: String,
    /// By the path's ending.
    pub mime_type: String,
    /// What a reader of the file should know, as sentences.
    pub remarks: String,
    /// Its bytes.
    pub source: UploadSource,
}

impl Session {
    /// Writes Markdown, or a query's result. `request` is the input of the tool `create_document`.
    ///
    /// ```
    /// # let session = satchel::Satchel::builder().build()?.session("s");
    /// let request = serde_json::json!({ "path": "memo.docx", "markdown": "# Memo" });
    /// let made = session.create_document(&request, &satchel::Options::new())?;
    /// assert_eq!(made.path, "memo.docx");
    /// # Ok::<(), satchel::Error>(())
    /// ```
    pub fn create_document(&self, request: &Value, options: &Options) -> Result<MadeFile> {
        self.make(options, |making, call| {
            making.call_create_document(
                &mut *call.store,
                &self.id,
                &request.to_string(),
                &options.properties,
            )
        })
    }

    /// Joins and turns pages, and fills forms. `request` is the input of the tool `edit_pdf`.
    pub fn edit_pdf(&self, request: &Value, options: &Options) -> Result<MadeFile> {
        self.make(options, |making, call| {
            making.call_edit_pdf(
                &mut *call.store,
                &self.id,
                &request.to_string(),
                &options.properties,
            )
        })
    }

    fn make(
        &self,
        options: &Options,
        make: impl FnOnce(wit::Guest, &mut Call) -> wasmtime::Result<Result<wit::Made, types::Error>>,
    ) -> Result<MadeFile> {
        Ok(self.satchel.call(options, |call| match make(call.making()?, call)? {
            Ok(wit::Made { path, mime_type, remarks, file }) => {
                Ok(Ok(MadeFile { path, mime_type, remarks, source: call.take(file)? }))
            }
            Err(error) => Ok(Err(error)),
        })??)
    }
}
