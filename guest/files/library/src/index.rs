//! Finds the index of an upload's text, and makes one for a long text that has none.

use crate::{Session, Subject, Text, unless_fault};
use satchel_io::Result;
use satchel_io::names::index_beside;
use satchel_markdown::Syntax;
use satchel_pipeline::open_index;

/// A text up to this size is one read, and indexed faster than an index could be fetched.
const SHORT_TEXT_BYTES: u64 = 256 << 10;

impl Subject {
    /// Gives `text`, which is this upload's artifact at `path`, its index.
    pub fn add_index(&self, session: &Session, mut text: Text, path: &str) -> Result<Text> {
        let own = self.path_of(&index_beside(path));
        let has_own = text.syntax == Syntax::Markdown && text.take_index(session, &own)?;
        if has_own || text.source.size() <= SHORT_TEXT_BYTES {
            return Ok(text);
        }
        let copy = self.copy_path(&format!("index {} {path}", self.conversion_id()));
        if !text.take_index(session, &copy)? {
            // Without it, the text is only slower to read.
            drop(unless_fault(text.make_index(session, &copy))?);
        }
        Ok(text)
    }
}

impl Text {
    /// Takes the file at `path` as the text's index, and tells whether it is one.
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
