//! `send_file`.

use crate::lookup::upload_in;
use crate::{Input, Reply};
use satchel_io::{Code, Error, Result, Source, names::safe_name, setting};
use satchel_library::{Address, Session};
use satchel_protocols::transfer::directive::Listed;
use satchel_uploads::Upload;

/// A snapshot that `send_file` took. It is an upload, and never pending.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SentFile {
    /// The upload that holds it.
    pub upload_id: String,
    /// What the person sees.
    pub name: String,
    /// By its bytes.
    pub mime_type: String,
    /// In bytes.
    pub size: u64,
    /// On the download route.
    pub url: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delivery {
    Link,
    Directive,
    /// The workspace is the person's own folder.
    InPlace,
}

impl Delivery {
    pub fn of(session: &Session) -> Result<Self> {
        match session.settings.get::<String>(setting::DELIVERY)?.as_deref() {
            None | Some("link") => Ok(Self::Link),
            Some("directive") => Ok(Self::Directive),
            Some("in-place") => Ok(Self::InPlace),
            Some(_) => {
                Err(Error::invalid_argument("The delivery must be link, directive or in-place."))
            }
        }
    }
}

pub(crate) fn run(input: &Input) -> Result<Reply> {
    let (session, path) = (input.session, input.path(&input.required("path")?)?);
    let delivery = Delivery::of(session)?;
    session.uploads.enter()?;
    let source = open(session, &path)?;
    if delivery == Delivery::InPlace {
        let (path, size) = (session.uploads.agent_path(&path), source.size());
        return Ok(
            format!("The person has the file at {path} ({size} bytes). Tell them so.").into()
        );
    }
    let listed = Listed::in_slot(session.settings.get::<String>(setting::DIRECTIVE)?.as_deref());
    if delivery == Delivery::Directive {
        listed.check_room(session, source.size())?;
    }
    let name = safe_name(&input.text("name")?.unwrap_or_else(|| path.clone()));
    let options = &session.settings.options;
    let upload = session.uploads.add_snapshot(&*source, &path, &name, upload_in(&path), options)?;
    let base_url: String = session.settings.get(setting::BASE_URL)?.unwrap_or_default();
    let url = format!("{}{}", base_url.trim_end_matches('/'), upload.download_path());
    let Upload { upload_id, mime_type, size, .. } = upload;
    let (text, directive) = match delivery {
        Delivery::Directive => (
            format!("The person gets {name} ({size} bytes) with your answer."),
            Some(listed.with(&name, &mime_type, &Address::whole(&upload_id))),
        ),
        _ => (format!("The person can download {name} ({size} bytes) at {url}"), None),
    };
    let sent = Some(SentFile { upload_id, name, mime_type, size, url });
    Ok(Reply { text, directive, sent, reference: None })
}

/// Opens a file of the workspace, or the original of an upload that is in the blob store. The agent
/// is told a path for that too.
fn open(session: &Session, path: &str) -> Result<Box<dyn Source>> {
    // First, so that the call relies on the upload before it looks into its folder.
    let upload = upload_in(path).map(|id| session.upload(id));
    // A hidden upload's folder is in the workspace all the same.
    if let Some(Err(error)) = upload.as_ref().filter(|_| session.settings.is_used_only) {
        return Err(error.clone());
    }
    let error = match session.folder.open(path) {
        Ok(file) => {
            session.uploads.rely_on_file(path);
            return Ok(file);
        }
        Err(error) => error,
    };
    let is_original = |upload: &Upload| path.ends_with(&format!("/{}", upload.original_name));
    match upload {
        Some(Ok(upload)) if error.code == Code::NotFound && is_original(&upload) => {
            session.uploads.open(&upload.upload_id, None)
        }
        _ => Err(error),
    }
}
