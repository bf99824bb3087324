//! Notes which message uses an upload.

use super::file::check_value;
use crate::Session;
use crate::journal::{Event, Record};
use crate::session::{no_such_upload, unless};
use satchel_io::{Code, Result};

/// The turn of a call that marks several uploads, so that no other call sees only some marked.
pub(super) const MARKING: &str = "marking";

impl Session<'_> {
    /// Changes nothing unless every upload exists. An upload keeps its first message.
    pub fn mark_used(&self, upload_ids: &[String], message_id: &str) -> Result<()> {
        check_value("message id", message_id)?;
        let mut unused = Vec::new();
        for id in upload_ids {
            unused.extend(self.find_live(id)?.used_in.is_none().then_some(id));
        }
        let _turn = (unused.len() > 1).then(|| self.take_turn(MARKING)).transpose()?;
        let marked = unused.iter().try_for_each(|id| {
            let decide = |record: &Record| match record.used_in {
                _ if !record.is_live() => Err(no_such_upload(id)),
                Some(_) => Ok(Vec::new()),
                None => Ok(vec![Event::Used { message_id: message_id.into() }]),
            };
            self.update(id, decide).map(drop)
        });
        // If one of them was erased meanwhile, the others' marks are taken back.
        if marked.as_ref().is_err_and(|error| error.code == Code::NotFound) {
            let unmark = |record: &Record| {
                let is_ours = record.is_live() && record.used_in.as_deref() == Some(message_id);
                Ok(is_ours.then_some(Event::Unused).into_iter().collect())
            };
            for id in unused {
                unless(&[Code::NotFound], self.update(id, unmark))?;
            }
        }
        marked
    }
}
