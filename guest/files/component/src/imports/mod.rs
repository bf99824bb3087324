//! The imported interfaces, behind the traits that the rules are written against.

mod batch;
mod blob_store;
mod control;
mod journal;
mod prepare;
mod preprocessor;
mod workbench;

use crate::wit::satchel::files::body;
use satchel_bindings::{monitor, report_panics, types, workspace};
use satchel_host::{Body, Host, Monitor, Owner, Progress, Workspace};
use satchel_io::{Folder, Result};

pub struct Imports;

/// Where each export starts.
pub fn host() -> Host<'static> {
    report_panics();
    Host {
        workspace: &Imports,
        journal: &Imports,
        blobs: &Imports,
        control: &Imports,
        monitor: &Imports,
        preprocessors: &Imports,
        batch: &Imports,
        prepare: &Imports,
        workbench: &Imports,
    }
}

impl Workspace for Imports {
    fn session_folder(&self, session_id: &str) -> Result<Box<dyn Folder>> {
        Ok(Box::new(workspace::session_folder(session_id)?))
    }

    fn session_path(&self, session_id: &str) -> String {
        workspace::session_path(session_id)
    }
}

impl Monitor for Imports {
    fn report(&self, progress: &Progress) -> Result<()> {
        let Progress { stage, done, total } = progress.clone();
        Ok(monitor::report(&types::Progress { stage, done, total })?)
    }
}

impl Body for body::Reader {
    fn next(&self, max: u32) -> Result<Vec<u8>> {
        Ok(self.next(max)?)
    }
}

fn lower(owner: &Owner) -> types::Owner {
    types::Owner { session_id: owner.session_id.clone(), upload_id: owner.upload_id.clone() }
}
