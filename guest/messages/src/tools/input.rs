//! A tool's arguments, read as leniently as models write them.

use super::members::members;
use crate::Session;
use crate::files::{Address, Origin, Subject, Text};
use satchel_io::names::{CONTENT, check_path, safe_name};
use satchel_io::{Artifact, Code, Error, PageSet, Result, media, role};
use serde_json::{Map, Value};
use std::collections::VecDeque;

/// So many uploads are named to a model that asked for one that does not exist.
const LISTED_UPLOADS: usize = 20;

pub(super) struct Input<'a> {
    pub session: &'a Session<'a>,
    arguments: Map<String, Value>,
}

impl<'a> Input<'a> {
    pub fn parse(session: &'a Session, json: &str) -> Result<Self> {
        let malformed = |_| Error::invalid_argument("The input is not a JSON object.");
        Ok(Self { session, arguments: serde_json::from_str(json).map_err(malformed)? })
    }

    /// Models fill what they do not need with null or an empty string, and mix up 7 and "7".
    pub fn text(&self, name: &str) -> Result<Option<String>> {
        match self.arguments.get(name) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => {
                Ok(Some(text.clone()).filter(|text| !text.trim().is_empty()))
            }
            Some(Value::Number(number)) => Ok(Some(number.to_string())),
            Some(_) => Err(Error::invalid_argument(format!("\"{name}\" must be a string."))),
        }
    }

    pub fn required(&self, name: &str) -> Result<String> {
        self.text(name)?.ok_or_else(|| Error::invalid_argument(format!("\"{name}\" is required.")))
    }

    pub fn ranges(&self, name: &str) -> Result<Option<PageSet>> {
        let malformed = |_| Error::invalid_argument(format!("\"{name}\" must be like 7 or 1-5,9."));
        self.text(name)?.map(|text| text.parse().map_err(malformed)).transpose()
    }

    pub fn cursor(&self) -> Result<u64> {
        let malformed = |_| Error::invalid_argument("\"cursor\" must come from an earlier answer.");
        self.text("cursor")?.map_or(Ok(0), |text| text.parse().map_err(malformed))
    }

    /// A path relative to the session's root. One that the agent sees as absolute is taken too.
    pub fn path(&self, given: &str) -> Result<String> {
        let root = self.session.host.workspace.session_path(self.session.id);
        let under_root =
            given.strip_prefix(root.trim_end_matches('/')).filter(|_| !root.is_empty());
        let path = under_root.and_then(|rest| rest.strip_prefix('/')).unwrap_or(given);
        let path = path.trim_start_matches("./");
        check_path(path)?;
        Ok(path.into())
    }

    /// What `upload` names: by its id, its `satchel:` URL, a path in its folder or its name.
    pub fn address(&self) -> Result<Address> {
        let given = self.required("upload")?;
        let key = Address::parse(&given).map_or_else(|| given.clone(), |address| address.key);
        let key = upload_in(&key).unwrap_or(&key);
        if key.starts_with(".documents/") || key.starts_with(".images/") {
            return Ok(Address::whole(key));
        }
        match self.session.upload(key) {
            Ok(_) => Ok(Address::whole(key)),
            Err(error) if error.code == Code::NotFound => self.address_by_name(&given),
            Err(error) => Err(error),
        }
    }

    pub fn subject(&self) -> Result<Subject> {
        Subject::find(self.session, &self.address()?, None)
    }

    /// The text to read or search, and what to call it.
    pub fn readable(&self) -> Result<(String, Text)> {
        let subject = self.subject()?;
        let (Some(file), Origin::Upload(upload)) = (self.text("file")?, &subject.origin) else {
            return Ok((subject.name.clone(), subject.text(self.session)?));
        };
        let in_folder = format!("uploads/{}/", upload.upload_id);
        let path = file.split_once(&in_folder).map_or(&*file, |(_, path)| path);
        // The subject has shed its list of artifacts.
        let artifacts = self.session.upload(&upload.upload_id)?.artifacts;
        let as_member = format!("/{path}/{CONTENT}");
        let named = members(&artifacts).into_iter().find(|member| member.name == path);
        let ends_so = |artifact: &&Artifact| {
            artifact.role == role::MEMBER_CONTENT && artifact.path.ends_with(&as_member)
        };
        let artifact = named
            .map(|member| member.markdown)
            .or_else(|| artifacts.iter().find(ends_so))
            .or_else(|| artifacts.iter().find(|artifact| artifact.path == path));
        let missing = || Error::not_found(format!("{} has no text file {path:?}.", subject.name));
        let artifact =
            artifact.filter(|found| media::is_text(&found.mime_type)).ok_or_else(missing)?;
        Ok((path.into(), self.artifact_text(&upload.upload_id, artifact)?))
    }

    /// The members that the upload's own Markdown only links to, unless `file` chose one.
    pub fn linked_members(&self) -> Result<impl Iterator<Item = (String, Result<Text>)>> {
        let Subject { address, links_to_members, .. } = self.subject()?;
        let mut files = Vec::new();
        if links_to_members && self.text("file")?.is_none() {
            let artifacts = self.session.upload(&address.key)?.artifacts;
            files.extend(members(&artifacts).into_iter().map(|it| (it.name, it.markdown.clone())));
        }
        Ok(files.into_iter().map(move |(name, it)| (name, self.artifact_text(&address.key, &it))))
    }

    fn artifact_text(&self, upload_id: &str, artifact: &Artifact) -> Result<Text> {
        // Asking the upload replays its log, which is too dear for each of a thousand members.
        let source = match artifact.blob_ref {
            None => self.session.folder.open(&format!("uploads/{upload_id}/{}", artifact.path))?,
            Some(_) => self.session.open_upload(upload_id, Some(&artifact.path))?,
        };
        Ok(Text { source, is_paged: artifact.mime_type == media::MARKDOWN })
    }

    /// The newest upload of that name.
    fn address_by_name(&self, given: &str) -> Result<Address> {
        let wanted = safe_name(given).to_lowercase();
        let (mut found, mut newest, mut options) = (None, VecDeque::new(), Vec::new());
        loop {
            let page = self.session.uploads.list(&options)?;
            for upload in page.uploads {
                let name = safe_name(&upload.filename);
                newest.push_front(format!("\n- {} ({name})", upload.upload_id));
                newest.truncate(LISTED_UPLOADS);
                if name.to_lowercase() == wanted {
                    found = Some(Address::whole(upload.upload_id));
                }
            }
            let Some(after) = page.next else { break };
            options = vec![("after".into(), after)];
        }
        found.ok_or_else(|| {
            let known = if newest.is_empty() { "Nothing is attached." } else { "The newest are:" };
            let list: String = newest.into_iter().collect();
            Error::not_found(format!("There is no upload \"{}\". {known}{list}", safe_name(given)))
        })
    }
}

/// The id in a path that leads into an upload's folder.
pub(super) fn upload_in(path: &str) -> Option<&str> {
    let mut segments = path.split('/');
    segments.find(|segment| *segment == "uploads")?;
    segments.next()
}
