//! `query_upload`. The engine reads the SQL, and asks for each table that it names.

use crate::listing::{self, Listed, TableFile};
use crate::{Input, Reply, max_answer_bytes};
use satchel_io::{Code, Error, Folder, Options, Properties, QueryAnswer, QueryTable, Result};
use satchel_library::{Scratch, Session, caveat_line};
use satchel_tables::Table;
use satchel_uploads::{Ancestor, Status};

/// In one query. Each costs a start of the engine.
const MAX_TABLES: usize = 32;
/// So many of a table's columns are named in the error for a query that uses it.
const MAX_COLUMNS: usize = 200;

/// So many of the other tables on a queried table's sheet are named.
const LISTED_NEIGHBOURS: usize = 8;
/// In a list of all tables, one upload's may take this share of the room left, or more near its
/// end.
const UPLOAD_SHARE_DIVISOR: usize = 4;

/// A table that the query names.
struct Named<'a> {
    name: String,
    file: TableFile<'a>,
    index: usize,
}

pub(crate) struct Answer {
    pub text: String,
    /// The files that were read.
    pub ancestors: Vec<Ancestor>,
}

pub(crate) fn run(input: &Input) -> Result<Reply> {
    let (statement, workbench) = (input.required("sql")?, input.session.host.workbench);
    let answer = with_tables(input, |tables, options, scratch| {
        workbench.query(&statement, tables, options, scratch)
    })?;
    Ok(answer.text.into())
}

/// Runs a statement. Satchel does not parse SQL: the engine answers with the name of a table that
/// it lacks, which is then looked up, and `run` is called again with it. The caveats of the tables
/// that were read are added to the answer.
pub(crate) fn with_tables(
    input: &Input,
    mut run: impl FnMut(Vec<QueryTable>, &Properties, &dyn Folder) -> Result<QueryAnswer>,
) -> Result<Answer> {
    let (session, mut named) = (input.session, Vec::<Named>::new());
    let uploads = Uploads::of(input)?;
    let mut options =
        Options { limits: session.limits().clone(), ..Options::default() }.to_properties();
    options.push(("now".into(), session.host.control.now().to_string()));
    let scratch = Scratch::new(session)?;
    loop {
        let tables = named.iter().map(|Named { name, file, index }| {
            Ok(QueryTable { name: name.clone(), index: *index as u32, file: file.cells.open()? })
        });
        let name = match run(tables.collect::<Result<_>>()?, &options, &*scratch.folder) {
            Ok(QueryAnswer::Text(text)) => {
                let ancestors = named.iter().map(|it| it.file.ancestor.clone()).collect();
                return Ok(Answer { text: text + &caveats(&named), ancestors });
            }
            Ok(QueryAnswer::MissingTable(name)) => name,
            Err(error) if error.code == Code::InvalidArgument => {
                return Err(uploads.refuse(session, &error.message, &named));
            }
            Err(error) => return Err(error),
        };
        let refusal = match uploads.find(session, &name)? {
            _ if named.len() == MAX_TABLES => {
                format!("A query can name {MAX_TABLES} tables at most.")
            }
            Some(_) if named.iter().any(|it| it.name == name) => {
                format!("A table's name goes in double quotes: {}.", Table::quote(&name))
            }
            Some((file, index)) => {
                named.push(Named { name, file, index });
                continue;
            }
            None => format!("There is no table {}.", Table::quote(&name)),
        };
        return Err(uploads.refuse(session, &refusal, &[]));
    }
}

/// The uploads in which a table's name is looked up.
struct Uploads {
    /// The one that `upload` names comes first.
    all: Vec<Listed>,
    has_chosen: bool,
}

impl Uploads {
    fn of(input: &Input) -> Result<Self> {
        let mut all = listing::uploads(input.session)?;
        let Some(subject) = input.text("upload")?.map(|_| input.subject()).transpose()? else {
            return Ok(Self { all, has_chosen: false });
        };
        let chosen =
            all.iter().position(|it| it.id == subject.address.key).map(|at| all.remove(at));
        all.insert(0, chosen.unwrap_or_else(|| Listed::stored(&subject)));
        Ok(Self { all, has_chosen: true })
    }

    /// The file and the index of the table `name`. The name may start with that of an upload.
    /// Otherwise it is a table of the chosen upload, or else starts with an upload's name without
    /// the extension: the chosen one's, or one that no other upload shares.
    fn find<'a>(&self, session: &'a Session, name: &str) -> Result<Option<(TableFile<'a>, usize)>> {
        let find_in = |upload: &Listed| match upload.rest_of(name) {
            Some(rest) => upload.find_table(session, rest),
            None => Ok(None),
        };
        if let Some(named) = self.all.iter().find(|upload| upload.is_named_in(name)) {
            return find_in(named);
        }
        if let Some(chosen) = self.all.first().filter(|_| self.has_chosen) {
            if let Some(found) = chosen.find_table(session, name)? {
                return Ok(Some(found));
            }
            if chosen.rest_of(name).is_some() {
                return find_in(chosen);
            }
        }
        let by_stem: Vec<_> =
            self.all.iter().filter(|upload| upload.rest_of(name).is_some()).collect();
        if let [only] = by_stem[..] { find_in(only) } else { Ok(None) }
    }

    /// The error for a query, which lists the tables that it names, or else those that it could
    /// name.
    fn refuse(&self, session: &Session, reason: &str, named: &[Named]) -> Error {
        let describe =
            |it: &Named| it.file.cells.catalog.tables[it.index].describe(&it.name, MAX_COLUMNS);
        let lines = if named.is_empty() {
            self.describe(session)
        } else {
            Ok(named.iter().map(describe).collect())
        };
        match lines {
            Ok(lines) if lines.is_empty() => {
                Error::invalid_argument(format!("{reason} No table was found."))
            }
            Ok(lines) => {
                Error::invalid_argument(format!("{reason} The tables:\n- {}", lines.join("\n- ")))
            }
            Err(error) => error,
        }
    }

    fn describe(&self, session: &Session) -> Result<Vec<String>> {
        let count = if self.has_chosen { 1 } else { self.all.len() };
        let (mut lines, mut room) = (Vec::new(), max_answer_bytes(session) / 2);
        let ready =
            self.all[..count].iter().enumerate().filter(|(_, it)| it.status == Status::Ready);
        for (done, upload) in ready {
            let left = count - done;
            if room == 0 {
                lines.push(format!("and those of {left} more uploads. Name one with \"upload\"."));
                break;
            }
            let own = upload.describe_tables(session, room / left.min(UPLOAD_SHARE_DIVISOR))?;
            room = room.saturating_sub(own.iter().map(String::len).sum());
            lines.extend(own);
        }
        Ok(lines)
    }
}

/// What is missing from the files, and from a sheet that has more than one table.
fn caveats(named: &[Named]) -> String {
    let mut lines = Vec::new();
    for Named { file: TableFile { name, cells, .. }, index, .. } in named {
        let (tables, mut said) = (&cells.catalog.tables, cells.caveats());
        let is_beside = |at: &usize| {
            at != index && tables[*at].sheet.is_some() && tables[*at].sheet == tables[*index].sheet
        };
        let describe = |at: usize| {
            format!("{} ({})", Table::quote(&cells.full_name(name, at)), tables[at].place)
        };
        let others = (0..tables.len()).filter(is_beside).take(LISTED_NEIGHBOURS);
        let others: Vec<_> = others.map(describe).collect();
        if !others.is_empty() {
            let (place, others) = (&tables[*index].place, others.join(", "));
            said += &format!(" This table is {place}. Its sheet also has {others}.");
        }
        if cells.catalog.sheet_of(&tables[*index]).is_some_and(|sheet| sheet.is_hidden) {
            said += " The sheet is hidden.";
        }
        let line = caveat_line(&format!("{name}:{said}"));
        if !said.is_empty() && !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines.concat()
}
