//! A file's tables as values. They are made at their first use, and kept beside the upload.

use crate::caveats::joined;
use crate::markdown_tables::{has_tables, store_tables};
use crate::scratch::Scratch;
use crate::{Origin, Session, Subject};
use satchel_io::{Code, Context, Error, Folder, Options, Result, Sink, Source, flag, role};
use satchel_tables::{Catalog, Table};

/// Where a stored file's cells lie in a scratch folder.
const SCRATCH_FILE: &str = "cells";

pub struct Cells<'a> {
    pub catalog: Catalog,
    /// What follows the file's name and a slash in the name of each table. It may be empty.
    pub names: Vec<String>,
    home: Home<'a>,
}

/// Where the file of cells is.
enum Home<'a> {
    /// The file has no tables.
    None,
    /// Among an upload's copies: the session's folder, and the path there.
    Kept(&'a dyn Folder, String),
    /// An upload's key and the artifact that was written while its password was known.
    Unlocked(&'a Session<'a>, String, String),
    /// For this call alone, as with a stored file.
    Temporary(Scratch<'a>),
}

impl Cells<'_> {
    pub fn open(&self) -> Result<Box<dyn Source>> {
        self.home.open()
    }

    /// The name of a table in a query. `file` is the file's name there.
    pub fn full_name(&self, file: &str, table: usize) -> String {
        match &*self.names[table] {
            "" => file.into(),
            own => format!("{file}/{own}"),
        }
    }

    /// Sentences, each after a space.
    pub fn caveats(&self) -> String {
        joined(&self.catalog.caveats)
    }
}

impl Home<'_> {
    fn open(&self) -> Result<Box<dyn Source>> {
        match self {
            Self::None => Err(Error::not_found("The file has no tables.")),
            Self::Kept(folder, path) => folder.open(path),
            Self::Unlocked(session, key, path) => session.uploads.open(key, Some(path)),
            Self::Temporary(scratch) => scratch.folder.open(SCRATCH_FILE),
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
        let path = self.copy_path(&self.key("cells"));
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
        let text = if self.has_cells() { None } else { Some(self.indexed_text(session)?) };
        if let Some(text) = &text
            && !has_tables(text)?
        {
            return Ok(Home::None);
        }
        let write = |mut sink: Box<dyn Sink>| match &text {
            Some(text) => store_tables(text, &self.caveats(&[flag::EMBEDDED_IMAGES]), sink),
            None => self.store_cells(session, &mut *sink).and_then(|()| sink.finish()),
        };
        let Home::Kept(folder, path) = &home else {
            let scratch = Scratch::new(session)?;
            write(scratch.folder.create(SCRATCH_FILE)?)?;
            return Ok(Home::Temporary(scratch));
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
        let source = self.unchecked_original(session)?;
        let scratch = Scratch::new(session)?;
        let (prepare, options) = (session.host.prepare, context.to_properties());
        prepare.store_cells(&*source, &self.mime_type, &options, &*scratch.folder, sink)
    }
}

/// The tables' names. A sheet's largest table is called as the sheet is, and its others `SHEET/2`
/// and so on. Tables outside sheets are `table 1` and so on, and a file's only one needs no name.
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
