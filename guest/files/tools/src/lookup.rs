//! Finds the upload, and the text in it, that a tool's arguments name.

use crate::Input;
use crate::listing::for_each_upload;
use satchel_io::names::{CONTENT, safe_name};
use satchel_io::{Artifact, Code, Error, Result, role};
use satchel_library::{Address, Member, Origin, Subject, Text, members};
use satchel_markdown::Syntax;
use satchel_uploads::{DOCUMENTS, IMAGES, UPLOADS};
use std::collections::VecDeque;

/// So many uploads are named to a model that asked for one that does not exist.
const LISTED_UPLOADS: usize = 20;

impl Input<'_> {
    /// What `upload` names: by its id, its `satchel:` URL, a path in its folder or its name.
    pub fn address(&self) -> Result<Address> {
        self.address_named("upload")
    }

    fn address_named(&self, parameter: &str) -> Result<Address> {
        self.address_of(&self.required(parameter)?)
    }

    pub fn address_of(&self, given: &str) -> Result<Address> {
        let key = Address::parse(given).map_or_else(|| given.to_owned(), |address| address.key);
        let key = upload_in(&key).unwrap_or(&key);
        if matches!(key.split_once('/'), Some((DOCUMENTS | IMAGES, _))) {
            return Ok(Address::whole(key));
        }
        match self.session.upload(key) {
            Ok(_) => Ok(Address::whole(key)),
            Err(error) if error.code == Code::NotFound => self.address_by_name(given),
            Err(error) => Err(error),
        }
    }

    pub fn subject(&self) -> Result<Subject> {
        self.subject_named("upload")
    }

    pub fn subject_named(&self, parameter: &str) -> Result<Subject> {
        Subject::find(self.session, &self.address_named(parameter)?, None)
    }

    /// The member that `file` names, or else the upload.
    pub fn subject_or_member(&self) -> Result<Subject> {
        let key = self.address()?.key;
        let Some(file) = self.text("file")? else { return self.subject() };
        let artifacts = self.session.uploads.get(&key)?.artifacts;
        let given = path_in(&key, &file);
        let named = members(&artifacts).into_iter().find(|member| member.name == given);
        let path = named.map_or(given, |member| &member.file.path);
        Subject::find(self.session, &Address::inside(key, path), None)
    }

    /// The text to read or search, and what to call it.
    pub fn readable(&self) -> Result<(String, Text)> {
        let subject = self.subject()?;
        let (Some(file), Origin::Upload(upload)) = (self.text("file")?, &subject.origin) else {
            return Ok((subject.name.clone(), subject.indexed_text(self.session)?));
        };
        let path = path_in(&upload.upload_id, &file);
        let artifacts = self.session.uploads.get(&upload.upload_id)?.artifacts;
        let as_member = format!("/{path}/{CONTENT}");
        let named = members(&artifacts).into_iter().find(|member| member.name == path);
        let is_its_markdown = |artifact: &&Artifact| {
            artifact.role == role::MEMBER_CONTENT && artifact.path.ends_with(&as_member)
        };
        let artifact = named
            .and_then(|member| member.markdown)
            .or_else(|| artifacts.iter().find(is_its_markdown))
            .or_else(|| artifacts.iter().find(|artifact| artifact.path == path));
        let missing = || Error::not_found(format!("{} has no text file {path:?}.", subject.name));
        let artifact =
            artifact.filter(|found| media::is_text(&found.mime_type)).ok_or_else(missing)?;
        let text = self.artifact_text(&subject, artifact)?;
        let mut text = subject.add_index(self.session, text, &artifact.path)?;
        if artifact.role == role::CONTENT {
            (text.pages, text.caveats) = (subject.address.pages.clone(), subject.caveats(&[]));
            text.page_count = upload.pages;
        }
        Ok((path.into(), text))
    }

    /// The members that the upload's own Markdown only links to.
    pub fn linked_members(
        &self,
        subject: &Subject,
    ) -> Result<impl Iterator<Item = (String, Result<Text>)>> {
        let (address, mut files) = (&subject.address, Vec::new());
        if subject.links_to_members {
            let artifacts = self.session.uploads.get(&address.key)?.artifacts;
            let converted = |member: Member| Some((member.name, member.markdown?.clone()));
            files.extend(members(&artifacts).into_iter().filter_map(converted));
        }
        Ok(files.into_iter().map(move |(name, it)| (name, self.artifact_text(subject, &it))))
    }

    fn artifact_text(&self, subject: &Subject, artifact: &Artifact) -> Result<Text> {
        // Asking the upload replays its log, which is too slow for each of a thousand members.
        let source = match artifact.blob_ref {
            None => self.session.folder.open(&subject.path_of(&artifact.path))?,
            Some(_) => self.session.uploads.open(&subject.address.key, Some(&artifact.path))?,
        };
        let is_markdown = artifact.mime_type == media::MARKDOWN;
        Ok(Text::whole(source, if is_markdown { Syntax::Markdown } else { Syntax::Plain }))
    }

    /// The newest upload of that name. One that the agent sent back does not hide the person's.
    fn address_by_name(&self, given: &str) -> Result<Address> {
        let wanted = safe_name(given).to_lowercase();
        let path = self.path(given).unwrap_or(given.into());
        let path = path.split('/').map(safe_name).collect::<Vec<_>>().join("/");
        // The ids of those with the name: the person's, and those that the agent sent.
        let (mut found, mut sent) = (Vec::new(), Vec::new());
        // The paths and ids of a served folder's files whose paths end so.
        let mut in_folder = Vec::new();
        // The lines that are listed if there is no such upload.
        let mut newest = VecDeque::new();
        for_each_upload(self.session, |upload| {
            let name = upload.name();
            newest.push_front(format!("\n- {} ({name})", upload.upload_id));
            newest.truncate(LISTED_UPLOADS);
            if upload.found_in.is_some() {
                in_folder.extend(ends_in(&name, &path).then_some((name, upload.upload_id)));
            } else if name.to_lowercase() == wanted {
                let ids = if upload.is_snapshot() { &mut sent } else { &mut found };
                ids.push(upload.upload_id);
            }
        })?;
        if !in_folder.is_empty() {
            return choose_by_path(&path, &in_folder);
        }
        if let [older @ .., newest] = &found[..]
            && !older.is_empty()
        {
            let older = older[older.len().saturating_sub(LISTED_UPLOADS)..].join(", ");
            self.same_name_note.set(format!(
                "\n[{} uploads have this name. This is the newest, {newest}. The others, oldest first: {older}.]",
                found.len()
            ));
        }
        found.pop().or(sent.pop()).map(Address::whole).ok_or_else(|| {
            let known = if newest.is_empty() { "Nothing is attached." } else { "The newest are:" };
            let list: String = newest.into_iter().collect();
            Error::not_found(format!("There is no upload \"{path}\". {known}{list}"))
        })
    }
}

/// Whether `end` is the path, or its last segments. Case is ignored.
fn ends_in(path: &str, end: &str) -> bool {
    format!("/{path}").to_lowercase().ends_with(&format!("/{end}").to_lowercase())
}

/// Of a served folder's files, each with its id, the one that has this very path or the only one.
fn choose_by_path(path: &str, files: &[(String, String)]) -> Result<Address> {
    let only = files.first().filter(|_| files.len() == 1);
    let chosen = files.iter().find(|(name, _)| name == path).or(only);
    chosen.map(|(_, id)| Address::whole(id)).ok_or_else(|| {
        let names: Vec<_> = files.iter().take(LISTED_UPLOADS).map(|(name, _)| &**name).collect();
        let (count, names) = (files.len(), names.join(", "));
        Error::invalid_argument(format!("{count} files end in {path}. Give a whole path: {names}."))
    })
}

/// A path as it is in an upload's folder, which a model may have put before it.
pub(crate) fn path_in<'a>(upload_id: &str, given: &'a str) -> &'a str {
    let rest = given.split_once(&format!("{UPLOADS}/{upload_id}")).map(|(_, rest)| rest);
    let inside = rest.filter(|rest| rest.starts_with(['/', '.'])).and_then(|it| it.split_once('/'));
    inside.map_or(given, |(_, path)| path)
}

/// The id in a path that leads into an upload's folder.
pub(crate) fn upload_in(path: &str) -> Option<&str> {
    let mut segments = path.split('/');
    segments.find(|segment| *segment == UPLOADS)?;
    // The folder of an upload that was taken over has a number after the id.
    segments.next()?.split('.').next()
}
