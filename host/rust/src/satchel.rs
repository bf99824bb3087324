//! The handle from which all else is reached.

use crate::runtime::{Call, Files, Services, Watch};
use crate::{Builder, Options, Result};
use std::{fs::File, sync::Arc};

/// The product, over one set of stores. Clones share them, and calls may come from any thread.
#[derive(Clone)]
pub struct Satchel {
    pub(crate) files: Files,
    pub(crate) services: Arc<Services>,
    /// On the data folder, until the last clone is gone.
    pub(crate) _lock: Option<Arc<File>>,
}

impl Satchel {
    /// Starts from stores in memory and the built-in preprocessors.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Runs `work` on a new instance of the `files` component.
    pub(crate) fn call<T>(
        &self,
        options: &Options,
        work: impl FnOnce(&mut Call) -> wasmtime::Result<T>,
    ) -> Result<T> {
        self.files.call(&self.services, self.watch(options), work)
    }

    pub(crate) fn watch(&self, options: &Options) -> Arc<Watch> {
        let listener = options.on_progress.as_ref().or(self.services.settings.on_progress.as_ref());
        Watch::new(self.services.max_memory, listener.cloned())
    }
}
