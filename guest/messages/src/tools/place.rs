//! `place_upload`.

use super::{Input, Reply};
use crate::files::{INBOX, Inbox, Subject, verify};
use satchel_io::{Result, copy, names::safe_name};

pub(super) fn run(input: &Input) -> Result<Reply> {
    let (session, address) = (input.session, input.address()?);
    // An upload that failed is the one that the agent most needs its own tools for.
    let (name, source) = if address.is_stored() {
        let subject = Subject::find(session, &address, None)?;
        (subject.name.clone(), subject.original(session)?)
    } else {
        let upload = session.upload(&address.key)?;
        let source = session.open_upload(&address.key, None)?;
        (upload.filename, verify(source, upload.sha256.as_deref())?)
    };
    let mut wanted = input.text("path")?.unwrap_or_else(|| format!("{INBOX}/"));
    if wanted == "." {
        wanted.push('/');
    }
    if wanted.ends_with('/') {
        wanted += &safe_name(&name);
    }
    let wanted = input.path(&wanted)?;
    let (folder, name) = wanted.rsplit_once('/').unwrap_or(("", &wanted));
    let (path, ()) = Inbox::open(session, folder)?
        .land(name, |sink| copy(&*source, 0..source.size(), |bytes| sink.write(bytes)))?;
    let root = session.host.workspace.session_path(session.id);
    let slash = if root.is_empty() || root.ends_with('/') { "" } else { "/" };
    Ok(format!("The file is at {root}{slash}{path} ({} bytes).", source.size()).into())
}
