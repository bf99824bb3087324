//! Brings a session that an earlier release stored up to date. Each step can be repeated.

use crate::Session;
use crate::journal::{Event, Holders, Phase, Record};
use crate::session::unless;
use satchel_io::{Code, Result};

impl Session<'_> {
    /// Format 1 lists the holders of originals only, and keeps the password of a file that was
    /// never converted.
    pub(super) fn migrate_from_format_1(&self) -> Result<()> {
        self.for_each_readable_upload(|record| {
            for blob_ref in record.held.difference(&record.releasing).filter(|_| record.is_live()) {
                unless(&[Code::NotFound], Holders::of_blob(self, blob_ref).join(&record.id))?;
            }
            self.forget_password(record)
        })
    }

    fn forget_password(&self, record: &Record) -> Result<()> {
        let is_password = |event: &Event| matches!(event, Event::Unlocked { .. });
        if record.phase != Phase::Ready || !record.events.iter().any(is_password) {
            return Ok(());
        }
        let kept: Vec<_> = record.events.iter().filter(|it| !is_password(it)).cloned().collect();
        if self.log(&record.id).replace(record.version, &kept, record.tag(), None)? {
            return Ok(());
        }
        self.load(&record.id)?.iter().try_for_each(|record| self.forget_password(record))
    }
}
