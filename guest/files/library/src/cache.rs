//! Where facts about a file, and copies of it, are kept for the next call.
//!
//! Both are found by a key, which names all that the result depends on. Both are erased with the
//! file, and made again if they are missing.

use crate::{Origin, Session, Subject};
use satchel_host::digest;
use satchel_uploads::{MODEL_COPIES, Memo};

/// Of a key's hash, in a copy's name. That is 128 bits, so no two keys share a name.
const NAME_DIGITS: usize = 32;

impl Subject {
    /// The key of a result of this `kind` for the chosen pages.
    pub(crate) fn key(&self, kind: &str) -> String {
        format!("{kind} {} {}", self.address.url(), self.conversion_id())
    }

    /// The key of a result that is the same whichever pages are chosen.
    pub(crate) fn key_of_whole(&self, kind: &str) -> String {
        let file = self.address.file().unwrap_or_default();
        format!("{kind} {} {} {file}", self.address.key, self.conversion_id())
    }

    /// Tells one conversion of an upload from the next.
    pub(crate) fn conversion_id(&self) -> u64 {
        self.upload().and_then(|upload| upload.completed_at).unwrap_or_default()
    }

    /// The memo of this `kind` for the chosen pages.
    pub fn memo<'a>(&self, session: &'a Session, kind: &str) -> Memo<'a> {
        self.memo_under(session, &self.key(kind))
    }

    pub(crate) fn memo_under<'a>(&self, session: &'a Session, key: &str) -> Memo<'a> {
        let about = match &self.origin {
            Origin::Upload(upload) => &upload.upload_id,
            Origin::Stored(file) => &file.sha256,
        };
        session.uploads.memo(about, key)
    }

    /// Where the copy with this key lies. An upload's are in its folder, so that they go with it.
    pub(crate) fn copy_path(&self, key: &str) -> String {
        let hash = digest::of_text(key);
        self.path_of(&format!("{MODEL_COPIES}/{}", &hash[..NAME_DIGITS]))
    }
}
