//! The session's uploads, and the tables in them by the names that a query uses.

use satchel_io::{Result, role};
use satchel_library::{Address, Cells, Member, Session, Subject, members, unless_fault};
use satchel_uploads::{Ancestor, Status, Upload};
use std::collections::HashSet;

/// So many of a table's columns are named where all tables are listed.
const MAX_COLUMNS: usize = 60;
/// Of an archive's members, so many are opened to list their tables.
const LISTED_MEMBERS: usize = 10;

/// As much of an upload as finding it takes.
pub(crate) struct Listed {
    pub id: String,
    pub name: String,
    filename: String,
    pub status: Status,
    /// Whether the agent sent it to the person.
    pub is_sent: bool,
    /// Whether a newer upload has its name.
    pub is_shadowed: bool,
}

/// A file inside an upload.
pub(crate) struct ListedMember {
    pub name: String,
    path: String,
    has_cells: bool,
}

/// A file whose tables can be queried.
pub(crate) struct TableFile<'a> {
    /// Starts the name of each of its tables.
    pub name: String,
    pub cells: Cells<'a>,
    pub ancestor: Ancestor,
}

/// Visits the session's uploads, oldest first, without their texts and artifacts.
pub(crate) fn for_each_upload(session: &Session, mut visit: impl FnMut(Upload)) -> Result<()> {
    let mut next = Some(String::new());
    while let Some(after) = next {
        let options = [("brief".into(), "true".into()), ("after".into(), after)];
        let page = session.uploads.list(&options)?;
        page.uploads.into_iter().filter(|upload| session.may_see(upload)).for_each(&mut visit);
        next = page.next;
    }
    Ok(())
}

/// The person's uploads, newest first, and then those that the agent sent.
pub(crate) fn uploads(session: &Session) -> Result<Vec<Listed>> {
    let mut all = Vec::new();
    for_each_upload(session, |upload| all.push(Listed::from(upload)))?;
    all.reverse();
    all.sort_by_key(|upload| upload.is_sent);
    let mut names = HashSet::new();
    for upload in &mut all {
        upload.is_shadowed = !names.insert(upload.name.to_lowercase());
    }
    Ok(all)
}

impl From<Upload> for Listed {
    fn from(upload: Upload) -> Self {
        let name = upload.name();
        Self {
            is_sent: upload.is_snapshot(),
            is_shadowed: false,
            id: upload.upload_id,
            // In a folder, the bare name is that of a file at the top.
            filename: if upload.found_in.is_some() { name.clone() } else { upload.filename },
            name,
            status: upload.status,
        }
    }
}

impl Listed {
    /// For a stored file, which is no upload.
    pub fn stored(subject: &Subject) -> Self {
        let (id, name) = (subject.address.key.clone(), subject.name.clone());
        Self {
            filename: id.clone(),
            id,
            name,
            status: Status::Ready,
            is_sent: false,
            is_shadowed: false,
        }
    }

    /// What is left of a table's name after this upload's id, its name, or its name without the
    /// extension.
    pub fn rest_of<'n>(&self, table: &'n str) -> Option<&'n str> {
        let stem = self.name.rsplit_once('.').map_or(&*self.name, |(stem, _)| stem);
        [&self.id, &self.name, &self.filename, stem].iter().find_map(|name| rest_after(table, name))
    }

    /// Whether a table's name starts with this upload's id or its whole name.
    pub fn is_named_in(&self, table: &str) -> bool {
        [&self.id, &self.name, &self.filename].iter().any(|name| rest_after(table, name).is_some())
    }

    /// The file and the index of the table that `rest` names in this upload.
    pub fn find_table<'a>(
        &self,
        session: &'a Session,
        rest: &str,
    ) -> Result<Option<(TableFile<'a>, usize)>> {
        let members = self.members(session)?;
        // Of members inside one another, the innermost leaves the shortest rest.
        let named_members =
            members.iter().filter_map(|member| Some((member, rest_after(rest, &member.name)?)));
        let member = named_members.min_by_key(|(_, rest)| rest.len());
        let (file, rest) = match member {
            Some((member, rest)) => (self.open(session, Some(member))?, rest),
            None => (self.open(session, None)?, rest),
        };
        let (wanted, numbered) = (rest.to_lowercase(), format!("table {rest}"));
        let names = &file.cells.names;
        let named =
            names.iter().position(|name| name.to_lowercase() == wanted || *name == numbered);
        // A workbook of one sheet, or a document of one table, needs no more than its own name.
        let mut main = (0..names.len()).filter(|at| !names[*at].contains('/'));
        let names_first = matches!(&*wanted, "" | "1" | "table 1");
        let only = main.next().filter(|_| names_first && main.next().is_none());
        Ok(named.or(only).map(|index| (file, index)))
    }

    /// A line for each table, in no more than about so many bytes.
    pub fn describe_tables(&self, session: &Session, max_bytes: usize) -> Result<Vec<String>> {
        let members = self.members(session)?;
        let members = members.iter().filter(|member| member.has_cells).take(LISTED_MEMBERS);
        let (mut lines, mut bytes, mut left_out) = (Vec::new(), 0, 0);
        for member in [None].into_iter().chain(members.map(Some)) {
            let Ok(TableFile { name, cells, .. }) = unless_fault(self.open(session, member))?
            else {
                continue;
            };
            for (index, table) in cells.catalog.tables.iter().enumerate() {
                if bytes > max_bytes {
                    left_out += 1;
                    continue;
                }
                lines.push(table.describe(&cells.full_name(&name, index), MAX_COLUMNS));
                bytes += lines.last().map_or(0, String::len);
            }
        }
        lines.extend((left_out > 0).then(|| format!("and {left_out} more tables")));
        Ok(lines)
    }

    /// The files inside the upload, at any depth.
    pub fn members(&self, session: &Session) -> Result<Vec<ListedMember>> {
        let has_members =
            |upload: Upload| upload.artifacts.iter().any(|it| it.role == role::MEMBER);
        if !unless_fault(session.upload(&self.id))?.is_ok_and(has_members) {
            return Ok(Vec::new());
        }
        let artifacts = session.uploads.get(&self.id)?.artifacts;
        let listed = |Member { name, file, .. }| ListedMember {
            name,
            path: file.path.clone(),
            has_cells: media::has_cells(&file.mime_type),
        };
        Ok(members(&artifacts).into_iter().map(listed).collect())
    }

    fn open<'a>(
        &self,
        session: &'a Session,
        member: Option<&ListedMember>,
    ) -> Result<TableFile<'a>> {
        let own = if self.is_shadowed { &self.id } else { &self.name };
        let (address, name) = match member {
            Some(member) => {
                (Address::inside(&self.id, &member.path), format!("{own}/{}", member.name))
            }
            None => (Address::whole(&self.id), own.clone()),
        };
        let subject = Subject::find(session, &address, None)?;
        Ok(TableFile {
            name,
            cells: subject.cells(session)?,
            ancestor: subject.as_ancestor(session)?,
        })
    }
}

/// What follows `start` and a slash, or nothing if `name` is just that. Case is ignored.
fn rest_after<'n>(name: &'n str, start: &str) -> Option<&'n str> {
    let (head, rest) = name.split_at_checked(start.len())?;
    if head.to_lowercase() != start.to_lowercase() {
        return None;
    }
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}
