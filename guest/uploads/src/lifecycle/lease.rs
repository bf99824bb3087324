//! What a call holds only while it runs. Each is a log that falls due, so that whatever a crash, a
//! trap or a failing store leaves behind is removed later.

use crate::{Session, digest};
use satchel_io::{Folder, Result};
use serde::{Deserialize, Serialize};

/// Starts the name of a scratch folder, which is also that of its log.
const SCRATCH: &str = ".scratch-";
const CLAIM: &str = ".claim.";
const TAG: &str = "lease";

/// The one event of a lease's log, whose name says all.
#[derive(Serialize, Deserialize)]
struct Taken {}

/// Ends when it is dropped.
pub struct Lease<'a> {
    session: &'a Session<'a>,
    name: String,
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        // If this fails, the log stays and falls due.
        drop(self.session.end_lease(&self.name));
    }
}

impl Session<'_> {
    /// An empty folder in the workspace, which goes when the lease ends.
    pub fn lease_folder(&self) -> Result<(Box<dyn Folder>, Lease<'_>)> {
        loop {
            let name = format!("{SCRATCH}{}", digest::hex(&self.host.control.random(12)));
            if let Some(lease) = self.lease(name)? {
                return Ok((self.folder()?.folder(&lease.name)?, lease));
            }
        }
    }

    /// The sole right to write a path; none if another call has it. A file appears only when it is
    /// finished, so the workspace cannot show that a name is spoken for.
    pub fn lease_path(&self, path: &str) -> Result<Option<Lease<'_>>> {
        self.lease(format!("{CLAIM}{}", digest::of_text(&path.to_lowercase())))
    }

    pub(super) fn end_lease(&self, name: &str) -> Result<()> {
        if name.starts_with(SCRATCH) {
            self.remove_from_workspace(name)?;
        }
        self.log::<Taken>(name).remove_at(1).map(drop)
    }

    fn lease(&self, name: String) -> Result<Option<Lease<'_>>> {
        let expires_at = self.expiry();
        if !self.log(&name).append(0, &[Taken {}], TAG, Some(expires_at))? {
            return Ok(None);
        }
        let lease = Lease { session: self, name };
        self.host.control.wake(&self.id, expires_at)?;
        Ok(Some(lease))
    }
}

pub(super) fn is_lease(log_name: &str) -> bool {
    log_name.starts_with(SCRATCH) || log_name.starts_with(CLAIM)
}
