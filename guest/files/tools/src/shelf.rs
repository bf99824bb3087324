//! The session's uploads, and the tables in them by the names that a query uses.

use satchel_io::{Result, role};
use satchel_library::{Address, Cells, Session, Subject, View, members, unless_fault};
use satchel_uploads::{Ancestor, Status, Upload};

const MAX_COLUMNS: usize = 60;
/// Of an archive's members, so many are opened to list their tables.
const LISTED_MEMBERS: usize = 10;

/// As much of an upload as finding it takes.
pub(crate) struct Listed {
    pub id: String,
    pub name: String,
    filename: String,
    pub status: Status,
    pub is_sent: bool,
    /// Whether a newer upload has its name.
    pub is_shadowed: bool,
}

/// A file, under the name with which those of its tables start.
pub(crate) struct Shelved<'a> {
    pub name: String,
    pub cells: Cells<'a>,
    pub ancestor: Ancestor,
}

/// The person's newest first, and then those that the agent sent.
pub(crate) fn uploads(session: &Session) -> Result<Vec<Listed>> {
    let (mut all, mut after) = (Vec::new(), Some(String::new()));
    while let Some(last) = after {
        let page =
            session.uploads.list(&[("brief".into(), "true".into()), ("after".into(), last)])?;
        all.extend(page.uploads.into_iter().map(Listed::from));
        after = page.next;
    }
    all.reverse();
    all.sort_by_key(|upload: &Listed| upload.is_sent);
    let mut names = std::collections::HashSet::new();
    all.iter_mut()
        .for_each(|upload| upload.is_shadowed = !names.insert(upload.name.to_lowercase()));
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
        let (is_sent, is_shadowed) = Default::default();
        Self { filename: id.clone(), id, name, status: Status::Ready, is_sent, is_shadowed }
    }

    /// What is left of a table's name after a name of this upload.
    pub fn rest_of<'n>(&self, table: &'n str) -> Option<&'n str> {
        let stem = self.name.rsplit_once('.').map_or(&*self.name, |(stem, _)| stem);
        [&self.id, &self.name, &self.filename, stem].iter().find_map(|name| rest_after(table, name))
    }

    /// Whether a table's name starts with more than its stem.
    pub fn is_named_in(&self, table: &str) -> bool {
        [&self.id, &self.name, &self.filename].iter().any(|name| rest_after(table, name).is_some())
    }

    /// The file and the index of the table that `rest` names in this upload.
    pub fn find_table<'a>(
        &self,
        session: &'a Session,
        rest: &str,
    ) -> Result<Option<(Shelved<'a>, usize)>> {
        let members = self.members(session)?;
        let member = members
            .iter()
            .filter_map(|it| Some((it, rest_after(rest, &it.0)?)))
            .min_by_key(|it| it.1.len());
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
        let only = main
            .next()
            .filter(|_| main.next().is_none() && matches!(&*wanted, "" | "1" | "table 1"));
        Ok(named.or(only).map(|index| (file, index)))
    }

    /// A line for each table, in no more than about so many bytes.
    pub fn describe_tables(&self, session: &Session, max_bytes: usize) -> Result<Vec<String>> {
        let members = self.members(session)?;
        let members = members.iter().filter(|(.., has_cells)| *has_cells).take(LISTED_MEMBERS);
        let (mut lines, mut bytes, mut left_out) = (Vec::new(), 0, 0);
        for member in [None].into_iter().chain(members.map(Some)) {
            let Ok(Shelved { name, cells, .. }) = unless_fault(self.open(session, member))? else {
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

    /// Each one's name, its path, and whether it is a file of tables.
    pub fn members(&self, session: &Session) -> Result<Vec<(String, String, bool)>> {
        let has_members =
            |upload: Upload| upload.artifacts.iter().any(|it| it.role == role::MEMBER);
        if !unless_fault(session.upload(&self.id))?.is_ok_and(has_members) {
            return Ok(Vec::new());
        }
        let artifacts = session.uploads.get(&self.id)?.artifacts;
        let all = members(&artifacts).into_iter();
        Ok(all
            .map(|it| (it.name, it.file.path.clone(), media::has_cells(&it.file.mime_type)))
            .collect())
    }

    fn open<'a>(
        &self,
        session: &'a Session,
        member: Option<&(String, String, bool)>,
    ) -> Result<Shelved<'a>> {
        let view = member.map(|(_, path, _)| View { file: Some(path.clone()), region: None });
        let subject = Subject::find(session, &Address { view, ..Address::whole(&self.id) }, None)?;
        let own = if self.is_shadowed { &self.id } else { &self.name };
        let name = member.map_or(own.clone(), |(name, ..)| format!("{own}/{name}"));
        Ok(Shelved {
            name,
            cells: subject.cells(session)?,
            ancestor: subject.as_ancestor(session)?,
        })
    }
}

/// What follows `start` and a slash, or nothing if `name` is just that. Case is ignored.
fn rest_after<'n>(name: &'n str, start: &str) -> Option<&'n str> {
    let (head, rest) = name.split_at_checked(start.len())?;
    (head.to_lowercase() == start.to_lowercase()).then_some(())?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}
