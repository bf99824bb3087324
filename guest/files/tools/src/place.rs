//! `place_upload`.

use crate::{Input, Reply};
use satchel_host::digest::Fingerprint;
use satchel_host::write_all;
use satchel_io::{Error, Result, Source, names::safe_name};
use satchel_library::{Address, Fidelity, Inbox, Rendition, Session, Subject, verify};
use satchel_uploads::INBOX;

pub(crate) fn run(input: &Input) -> Result<Reply> {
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
    let (path, ()) = Inbox::open(session, folder)?.add(name, |path, sink| {
        session.uploads.charge(size)?;
        let upload_id = (!address.is_stored()).then_some(&*address.key);
        session.uploads.note_placed(bytes, path, upload_id)?;
        write_all(&*source, sink)
    })?;
    Ok(format!("The file is at {} ({size} bytes).", session.uploads.agent_path(&path)).into())
}

/// A file as it came, or the pages of it that the person chose. It is checked against its hash.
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
        if upload.chosen_pages.is_some() {
            return Self::chosen_pages(session, address);
        }
        let source = verify(session.uploads.open(&address.key, None)?, upload.sha256.as_deref())?;
        Ok(Self { name: upload.filename, source, sha256: upload.sha256 })
    }

    /// Only a PDF can be cut to them.
    fn chosen_pages(session: &Session, address: &Address) -> Result<Self> {
        let subject = Subject::find(session, address, None)?;
        if !subject.is_pdf() {
            return Err(Error::forbidden(format!(
                "The person attached only some slides of {}, so it cannot be copied. Use read_upload.",
                subject.name
            )));
        }
        let cut = Rendition::of(session, &subject, Fidelity::Original)?;
        Ok(Self {
            source: cut.open()?,
            sha256: Some(cut.sha256().into()),
            name: subject.name.clone(),
        })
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
