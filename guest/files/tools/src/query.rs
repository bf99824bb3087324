//! `query_upload`. The engine reads the SQL, and asks for each table that it names.

use crate::shelf::{self, Listed, Shelved};
use crate::{Input, Reply, max_answer_bytes};
use satchel_io::{Code, Error, Folder, Options, Properties, QueryAnswer, QueryTable, Result};
use satchel_library::{Scratch, Session, caveat_line};
use satchel_tables::Table;
use satchel_uploads::{Ancestor, Status};

/// In one query. Each costs a start of the engine.
const MAX_TABLES: usize = 32;
const MAX_COLUMNS: usize = 200;

/// A table that the query names.
struct Named<'a> {
    name: String,
    file: Shelved<'a>,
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

/// Calls `run` until it has all the tables that it asks for. Adds their caveats to its answer.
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

struct Uploads {
    /// The one that `upload` names comes first.
    all: Vec<Listed>,
    has_chosen: bool,
}

impl Uploads {
    fn of(input: &Input) -> Result<Self> {
        let mut all = shelf::uploads(input.session)?;
        let Some(subject) = input.text("upload")?.map(|_| input.subject()).transpose()? else {
            return Ok(Self { all, has_chosen: false });
        };
        let chosen =
            all.iter().position(|it| it.id == subject.address.key).map(|at| all.remove(at));
        all.insert(0, chosen.unwrap_or_else(|| Listed::stored(&subject)));
        Ok(Self { all, has_chosen: true })
    }

    fn find<'a>(&self, session: &'a Session, name: &str) -> Result<Option<(Shelved<'a>, usize)>> {
        let named = self.all.iter().find(|it| it.is_named_in(name));
        let chosen = self.all.first().filter(|_| self.has_chosen && named.is_none());
        if let Some(found) = chosen.map(|it| it.find_table(session, name)).transpose()?.flatten() {
            return Ok(Some(found));
        }
        let mut by_stem = self.all.iter().filter(|it| it.rest_of(name).is_some());
        let by_stem = chosen
            .filter(|it| it.rest_of(name).is_some())
            .or_else(|| by_stem.next().filter(|_| by_stem.next().is_none()));
        let found = named.or(by_stem).and_then(|it| Some((it, it.rest_of(name)?)));
        found.map_or(Ok(None), |(upload, rest)| upload.find_table(session, rest))
    }

    /// With the tables that the query names, or else with those that it could name.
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
        for (done, upload) in
            self.all[..count].iter().enumerate().filter(|(_, it)| it.status == Status::Ready)
        {
            if room == 0 {
                lines.push(format!(
                    "and those of {} more uploads. Name one with \"upload\".",
                    count - done
                ));
                break;
            }
            let own = upload.describe_tables(session, room / (count - done).min(4))?;
            room = room.saturating_sub(own.iter().map(String::len).sum());
            lines.extend(own);
        }
        Ok(lines)
    }
}

/// What is missing from the files, and from a sheet that has more than one table.
fn caveats(named: &[Named]) -> String {
    let mut lines = Vec::new();
    for Named { file: Shelved { name, cells, .. }, index, .. } in named {
        let (tables, mut said) = (&cells.catalog.tables, cells.caveats());
        let is_beside = |at: &usize| {
            at != index && tables[*at].sheet.is_some() && tables[*at].sheet == tables[*index].sheet
        };
        let others = (0..tables.len()).filter(is_beside).take(8);
        let others: Vec<_> = others
            .map(|at| {
                format!("{} ({})", Table::quote(&cells.full_name(name, at)), tables[at].place)
            })
            .collect();
        if !others.is_empty() {
            said += &format!(
                " This table is {}. Its sheet also has {}.",
                tables[*index].place,
                others.join(", ")
            );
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
