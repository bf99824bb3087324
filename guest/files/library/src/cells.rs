//! A file's tables as values. They are made at their first use, and kept beside the upload.

use crate::scratch::Scratch;
use crate::{Origin, Session, Subject, Text, clause};
use satchel_document::index::{Entry, Kind};
use satchel_host::digest;
use satchel_io::{
    Code, Context, Error, Folder, Options, Result, Sink, SinkWriter, Source, flag, role,
};
use satchel_markdown::table_rows;
use satchel_tables::{Catalog, Cell, CellWriter, Standing, Table};
use satchel_uploads::MODEL_COPIES;

/// Where a stored file's cells lie in a scratch folder.
const PASSING: &str = "cells";

pub struct Cells<'a> {
    pub catalog: Catalog,
    /// What follows the file's name and a slash in the name of each table. It may be empty.
    pub names: Vec<String>,
    home: Home<'a>,
}

enum Home<'a> {
    /// The file has no tables.
    None,
    Kept(&'a dyn Folder, String),
    /// An upload's key and the artifact that was written while its password was known.
    Unlocked(&'a Session<'a>, String, String),
    Passing(Scratch<'a>),
}

impl Cells<'_> {
    pub fn open(&self) -> Result<Box<dyn Source>> {
        self.home.open()
    }

    /// Its name in a query, where `file` is that of the file.
    pub fn full_name(&self, file: &str, table: usize) -> String {
        match &*self.names[table] {
            "" => file.into(),
            own => format!("{file}/{own}"),
        }
    }

    /// Sentences, each after a space.
    pub fn caveats(&self) -> String {
        self.catalog.caveats.iter().map(|sentence| format!(" {}.", clause(sentence))).collect()
    }
}

impl Home<'_> {
    fn open(&self) -> Result<Box<dyn Source>> {
        match self {
            Self::None => Err(Error::not_found("The file has no tables.")),
            Self::Kept(folder, path) => folder.open(path),
            Self::Unlocked(session, key, path) => session.uploads.open(key, Some(path)),
            Self::Passing(scratch) => scratch.folder.open(PASSING),
        }
    }

    fn catalog(&self) -> Result<Option<Catalog>> {
        match self.open() {
            Err(error) if error.code == Code::NotFound => Ok(None),
            file => Catalog::of(&*file?),
        }
    }
}

impl Subject {
    /// Whether its tables come from the file itself, and not from its Markdown.
    pub fn has_cells(&self) -> bool {
        self.upload().is_some() && media::has_cells(&self.mime_type)
    }

    pub fn cells<'a>(&self, session: &'a Session) -> Result<Cells<'a>> {
        let name = digest::of_text(&self.key("cells"));
        let path = self.path_of(&format!("{MODEL_COPIES}/{}", &name[..32]));
        let unlocked = self.artifact(role::UNLOCKED).filter(|_| self.has_cells());
        let mut home = match (&self.origin, unlocked) {
            (_, Some(path)) => Home::Unlocked(session, self.address.key.clone(), path.into()),
            (Origin::Upload(_), None) => Home::Kept(&*session.folder, path),
            (Origin::Stored(_), None) => Home::None,
        };
        let mut catalog = home.catalog()?;
        if catalog.is_none() {
            home = self.make_cells(session, home)?;
            catalog = home.catalog()?;
        }
        let catalog = catalog.unwrap_or_default();
        Ok(Cells { names: names(&catalog), catalog, home })
    }

    fn make_cells<'a>(&self, session: &'a Session, home: Home<'a>) -> Result<Home<'a>> {
        let text = (!self.has_cells()).then(|| self.indexed_text(session)).transpose()?;
        if text.as_ref().map(has_tables).transpose()? == Some(false) {
            return Ok(Home::None);
        }
        let write = |mut sink: Box<dyn Sink>| match &text {
            Some(text) => self.store_tables(text, sink),
            None => self.store_cells(session, &mut *sink).and_then(|()| sink.finish()),
        };
        let Home::Kept(folder, path) = &home else {
            let scratch = Scratch::new(session)?;
            write(scratch.folder.create(PASSING)?)?;
            return Ok(Home::Passing(scratch));
        };
        // Another call may be making the same one, and would lose the file that it reads.
        let _turn = session.uploads.take_turn(path)?;
        if home.catalog()?.is_none() {
            session.uploads.will_write_file(path)?;
            write(folder.create(path)?)?;
        }
        Ok(home)
    }

    fn store_cells(&self, session: &Session, sink: &mut dyn Sink) -> Result<()> {
        let options = Options::from_properties(&session.uploads.options_of(&self.address.key)?)?;
        let context = Context::new(&self.name, Options { images: false, scans: false, ..options });
        let (source, scratch) = (self.unchecked_original(session)?, Scratch::new(session)?);
        let options = context.to_properties();
        session.host.prepare.store_cells(
            &*source,
            &self.mime_type,
            &options,
            &*scratch.folder,
            sink,
        )
    }

    /// A table that goes on under the same header, after a page's end or its notes, is one.
    fn store_tables(&self, text: &Text, sink: Box<dyn Sink>) -> Result<()> {
        let (reader, mut out) = (text.reader()?, CellWriter::new(SinkWriter::new(sink)));
        let (mut heading, mut header, mut is_interrupted) = (String::new(), Vec::new(), false);
        let mut store = || {
            for entry in text.entries(&reader, |_| true) {
                let entry = entry?;
                match entry.kind {
                    Kind::Table => {}
                    Kind::Page | Kind::Note | Kind::Notice | Kind::Image | Kind::Blank => {
                        is_interrupted = true;
                        continue;
                    }
                    kind => {
                        header.clear();
                        kind.heading_level().inspect(|_| heading = entry.title);
                        continue;
                    }
                }
                let is_start = entry.table_start.is_none_or(|start| start == entry.span.start);
                let mut is_first = is_start;
                for (_, cells) in table_rows(&reader.text(entry.span.clone())?) {
                    if std::mem::take(&mut is_first) {
                        if std::mem::take(&mut is_interrupted) && cells == header {
                            continue;
                        }
                        header.clone_from(&cells);
                        out.begin_table(&place(entry.page, entry.line, &heading))?;
                    }
                    let filled = (0..).zip(&cells).filter(|(_, it)| !it.is_empty());
                    out.row(0, Standing::default(), filled.map(|(at, it)| Cell::text(at, it)))?;
                }
            }
            Ok(())
        };
        match store() {
            Err::<_, Error>(error) if error.code == Code::LimitExceeded => {
                out.caveat(&error.message)
            }
            stored => stored?,
        }
        let caveats = self.caveats(&[flag::EMBEDDED_IMAGES]);
        caveats.split_inclusive(". ").for_each(|sentence| out.caveat(sentence));
        out.finish()
    }
}

fn has_tables(text: &Text) -> Result<bool> {
    let reader = text.reader()?;
    let is_other = |entry: &Result<Entry>| entry.as_ref().is_ok_and(|it| it.kind != Kind::Table);
    let first = text.entries(&reader, |_| true).find(|entry| !is_other(entry));
    Ok(first.transpose()?.is_some())
}

fn place(page: Option<u32>, line: u64, heading: &str) -> String {
    let page = page.map(|page| format!("page {page}, ")).unwrap_or_default();
    let heading = &heading[..heading.floor_char_boundary(60)];
    let under = if heading.is_empty() { String::new() } else { format!(", under {heading:?}") };
    format!("{page}line {line}{under}")
}

/// A sheet's name is that of its largest table. Its others have their numbers after that.
fn names(catalog: &Catalog) -> Vec<String> {
    let name_group = |tables: &[Table]| {
        let sheet = catalog.sheet_of(&tables[0]).map(|sheet| &sheet.name);
        let size = |at: &usize| tables[*at].rows.saturating_mul(tables[*at].columns.len() as u64);
        let largest = (0..tables.len()).rev().max_by_key(size);
        let name = |at: usize| match sheet {
            None if tables.len() == 1 => String::new(),
            None => format!("table {}", at + 1),
            Some(sheet) if Some(at) == largest => sheet.clone(),
            Some(sheet) => format!("{sheet}/{}", at + 1),
        };
        (0..tables.len()).map(name).collect::<Vec<_>>()
    };
    catalog.tables.chunk_by(|one, next| one.sheet == next.sheet).flat_map(name_group).collect()
}
