//! `place_upload`.

use super::{Input, Reply};
use crate::Session;
use crate::files::{Address, Inbox, Subject, verify};
use satchel_io::{Result, Source, copy, names::safe_name};
use satchel_uploads::{INBOX, digest::Fingerprint};

pub(super) fn run(input: &Input) -> Result<Reply> {
    let session = input.session;
    let address = input.address()?;
    let Original { name, source, sha256 } = Original::at(session, &address)?;
    let size = source.size();
    let bytes = match sha256 {
        Some(sha256) => Fingerprint { sha256, size },
        None => Fingerprint::of(&*source)?,
    };
    let wanted = destination(input, &name)?;
    let (folder, name) = wanted.rsplit_once('/').unwrap_or(("", &wanted));
    let (path, ()) = Inbox::open(session, folder)?.land(name, |path, sink| {
        session.uploads.charge(size)?;
        session.uploads.note_placed(
            bytes,
            path,
            (!address.is_stored()).then_some(&*address.key),
        )?;
        copy(&*source, 0..size, |bytes| sink.write(bytes))
    })?;
    Ok(format!("The file is at {} ({size} bytes).", session.uploads.agent_path(&path)).into())
}

/// A file as it came, checked against its hash if that is known.
struct Original {
    name: String,
    source: Box<dyn Source>,
    sha256: Option<String>,
}

impl Original {
    fn at(session: &Session, address: &Address) -> Result<Self> {
        if address.is_stored() {
            let subject = Subject::find(session, address, None)?;
            let (source, sha256) = (subject.original(session)?, subject.sha256().map(Into::into));
            return Ok(Self { name: subject.name, source, sha256 });
        }
        // An upload that failed is the one that the agent most needs its own tools for.
        let upload = session.upload(&address.key)?;
        let source = verify(session.uploads.open(&address.key, None)?, upload.sha256.as_deref())?;
        Ok(Self { name: upload.filename, source, sha256: upload.sha256 })
    }
}

fn destination(input: &Input, name: &str) -> Result<String> {
    let mut wanted = input.text("path")?.unwrap_or_else(|| format!("{INBOX}/"));
    if wanted == "." {
        wanted.push('/');
    }
    if wanted.ends_with('/') {
        wanted += &safe_name(name);
    }
    input.path(&wanted)
}
