//! Finds the index of an upload's text, and makes one for a long text that has none.

use crate::{Session, Subject, Text, unless_fault};
use satchel_host::digest;
use satchel_io::Result;
use satchel_io::names::index_beside;
use satchel_markdown::Syntax;
use satchel_pipeline::open_index;
use satchel_uploads::MODEL_COPIES;

/// A text up to this size is one read, and indexed faster than an index could be fetched.
const SHORT_TEXT_BYTES: u64 = 256 << 10;

impl Subject {
    /// `text` is this upload's artifact at `path`.
    pub fn add_index(&self, session: &Session, mut text: Text, path: &str) -> Result<Text> {
        let own = self.path_of(&index_beside(path));
        let has_own = text.syntax == Syntax::Markdown && text.take_index(session, &own)?;
        if has_own || text.source.size() <= SHORT_TEXT_BYTES {
            return Ok(text);
        }
        let name = digest::of_text(&format!("index {} {path}", self.run()));
        let copy = self.path_of(&format!("{MODEL_COPIES}/{}", &name[..32]));
        if !text.take_index(session, &copy)? {
            // Without it, the text is only slower to read.
            drop(unless_fault(text.make_index(session, &copy))?);
        }
        Ok(text)
    }
}

impl Text {
    /// Whether the file at `path` is its index.
    fn take_index(&mut self, session: &Session, path: &str) -> Result<bool> {
        self.index = open_index(&*session.folder, path)?;
        Ok(self.index.is_some() && self.reader()?.has_index())
    }

    fn make_index(&mut self, session: &Session, path: &str) -> Result<()> {
        // Another call may be making the same one, and would lose the file that it reads.
        let _turn = session.uploads.take_turn(path)?;
        if !self.take_index(session, path)? {
            session.uploads.will_write_file(path)?;
            self.reader()?.write_index(&*session.folder, path)?;
            self.take_index(session, path)?;
        }
        Ok(())
    }
}
