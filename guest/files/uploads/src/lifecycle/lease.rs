//! Scratch folders and exclusive rights that a call holds while it runs. Each is a log that falls
//! due, so that whatever a crash, a trap or a failing store leaves behind is removed later.
//!
//! The lease on an upload's run is another thing, in `run_lease`.

use crate::Session;
use satchel_host::digest;
use satchel_io::{Folder, Result};
use serde::{Deserialize, Serialize};
use std::cell::Cell;

/// Starts the name of a scratch folder, which is also that of its log.
const SCRATCH: &str = ".scratch-";
/// Starts the name of the log of an exclusive right.
const CLAIM: &str = ".claim.";
const TAG: &str = "lease";
/// A turn's holder that shows no sign of life for this long has trapped.
const TURN_MS: u32 = 10_000;

/// The pauses between looks at a turn grow from this, since most turns are short.
const FIRST_POLL_MS: u32 = 2;

const LONGEST_POLL_MS: u32 = 200;

/// The one event of a lease's log.
#[derive(PartialEq, Serialize, Deserialize)]
struct Taken {
    /// New at each write, so that one who waits sees progress.
    #[serde(default)]
    stamp: String,
}

/// Ends when it is dropped.
pub struct Lease<'a> {
    session: &'a Session<'a>,
    name: String,
    version: Cell<u64>,
}

impl Lease<'_> {
    /// Shows those who wait for their turn that this one is still at work.
    pub(super) fn renew(&self) -> Result<()> {
        if self.session.write_lease(&self.name, self.version.get())? {
            self.version.set(self.version.get() + 1);
        }
        Ok(())
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        // If this fails, the log stays and falls due.
        drop(self.session.end_lease_at(&self.name, self.version.get()));
    }
}

impl Session<'_> {
    /// An empty folder in the workspace, which goes when the lease ends.
    pub fn lease_folder(&self) -> Result<(Box<dyn Folder>, Lease<'_>)> {
        loop {
            let name = format!("{SCRATCH}{}", digest::hex(&self.host.control.random(12)));
            if let Some(lease) = self.lease(&name, 0)? {
                return Ok((self.folder()?.folder(&lease.name)?, lease));
            }
        }
    }

    /// The sole right to write a path; none if another call has it. A file appears only when it is
    /// finished, so the workspace cannot show that a name is spoken for.
    pub fn lease_path(&self, path: &str) -> Result<Option<Lease<'_>>> {
        self.lease(&claim_of(path), 0)
    }

    /// Waits for the sole right to write `what`. It is for two calls that would write the very same
    /// thing, where neither could roll its write back. It is never held while a sender's bytes are
    /// awaited.
    pub fn take_turn(&self, what: &str) -> Result<Lease<'_>> {
        let name = claim_of(what);
        let (mut seen, mut waited) = (Vec::new(), 0);
        loop {
            let (version, holder) = self.log::<Taken>(&name).read()?;
            if holder != seen {
                (seen, waited) = (holder, 0);
            }
            if version > 0 && waited < TURN_MS {
                let pause = (waited / 4).clamp(FIRST_POLL_MS, LONGEST_POLL_MS);
                self.host.control.sleep(pause);
                waited += pause;
            } else if let Some(lease) = self.lease(&name, version)? {
                return Ok(lease);
            }
        }
    }

    pub(super) fn end_lease(&self, name: &str) -> Result<()> {
        self.end_lease_at(name, self.log::<Taken>(name).read()?.0)
    }

    fn end_lease_at(&self, name: &str, version: u64) -> Result<()> {
        if name.starts_with(SCRATCH) {
            self.remove_from_workspace(name)?;
        }
        self.log::<Taken>(name).remove_at(version).map(drop)
    }

    fn lease(&self, name: &str, version: u64) -> Result<Option<Lease<'_>>> {
        if !self.write_lease(name, version)? {
            return Ok(None);
        }
        let lease = Lease { session: self, name: name.into(), version: Cell::new(version + 1) };
        self.host.control.wake(&self.id, self.expiry())?;
        Ok(Some(lease))
    }

    fn write_lease(&self, name: &str, version: u64) -> Result<bool> {
        let taken = Taken { stamp: digest::hex(&self.host.control.random(4)) };
        self.log(name).replace(version, &[taken], TAG, Some(self.expiry()))
    }
}

fn claim_of(path: &str) -> String {
    format!("{CLAIM}{}", digest::of_text(&path.to_lowercase()))
}

pub(super) fn is_lease(log_name: &str) -> bool {
    log_name.starts_with(SCRATCH) || log_name.starts_with(CLAIM)
}
