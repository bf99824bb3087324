//! One conversation's files.

use crate::{Options, Result, Satchel, Uploads};

/// One conversation's uploads, documents and folder. It exists from its first use.
#[derive(Clone)]
pub struct Session {
    pub(crate) satchel: Satchel,
    pub(crate) id: String,
}

impl Satchel {
    /// Ids match `[A-Za-z0-9_-]{1,64}`; with any other, each call fails.
    pub fn session(&self, id: &str) -> Session {
        Session { satchel: self.clone(), id: id.into() }
    }
}

impl Session {
    /// The id that it was made with.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The files that people have attached.
    pub fn uploads(&self) -> Uploads {
        Uploads(self.clone())
    }

    /// Stops the session's runs, which go on after [`open`](Self::open). Reading and erasing
    /// still work.
    pub fn close(&self) -> Result<()> {
        Ok(self.satchel.call(&Options::new(), |call| {
            call.uploads()?.call_close_session(&mut *call.store, &self.id)
        })??)
    }

    /// Reopens a closed session, and takes in the uploads that roj left in its folder.
    pub fn open(&self) -> Result<()> {
        Ok(self.satchel.call(&Options::new(), |call| {
            call.uploads()?.call_open_session(&mut *call.store, &self.id)
        })??)
    }

    /// Copies the uploads and the stored documents to a new session, which shares nothing with
    /// this one afterwards.
    pub fn fork(&self, new_id: &str) -> Result<Self> {
        self.satchel.call(&Options::new(), |call| {
            call.uploads()?.call_fork_session(&mut *call.store, &self.id, new_id)
        })??;
        Ok(self.satchel.session(new_id))
    }

    /// Erases the session's uploads, blobs, folder and logs, and returns once they are gone.
    pub fn delete(&self) -> Result<()> {
        Ok(self.satchel.call(&Options::new(), |call| {
            call.uploads()?.call_delete_session(&mut *call.store, &self.id)
        })??)
    }
}
