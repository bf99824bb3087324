//! Keeps files for the model out of the log. `wit/documents.wit` lists the options of each call.

use super::{json_source, parse};
use crate::{Options, Result, Session, UploadSource};
use serde_json::Value;

/// A session's stored documents and images.
#[derive(Clone)]
pub struct Documents(Session);

impl Session {
    /// Files that are stored under their hash, so that messages can refer to them.
    pub fn documents(&self) -> Documents {
        Documents(self.clone())
    }
}

impl Documents {
    /// Stores a file and returns its reference: a small content item, safe to log. A PDF is
    /// repaired or decrypted first. One that cannot be, and any file that is neither PDF nor
    /// image, is stored as its Markdown.
    pub fn store(&self, file: UploadSource, filename: &str, options: &Options) -> Result<Value> {
        let (Session { satchel, id }, options) =
            (&self.0, options.clone().set("filename", filename));
        parse(satchel.call(&options, |call| {
            let file = call.lend(file)?;
            call.documents()?.call_store_file(&mut *call.store, id, file, &options.properties)
        })??)
    }

    /// A message, or an array of them, with each inline document or image stored and replaced by
    /// its reference. Call it before they are logged.
    pub fn store_messages(&self, messages: &Value, options: &Options) -> Result<Value> {
        let (id, properties) = (&self.0.id, &options.properties);
        let (stored, ()) = self.0.collect(options, |call, output| {
            let input = call.lend(json_source(messages))?;
            call.documents()?.call_store_messages(&mut *call.store, id, input, properties, output)
        })?;
        Ok(stored)
    }

    /// Copies the stored files to another session. [`Session::fork`] does this too.
    pub fn fork(&self, target_session_id: &str) -> Result<()> {
        let Session { satchel, id } = &self.0;
        Ok(satchel.call(&Options::new(), |call| {
            call.documents()?.call_fork(&mut *call.store, id, target_session_id)
        })??)
    }
}
