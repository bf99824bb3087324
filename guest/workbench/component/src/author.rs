//! Exports `author`.

use crate::Workbench;
use crate::sql::{prepare, to_wit};
use crate::wit::exports::satchel::files::author::{Answer, Guest, Page, Table};
use satchel_bindings::types::{Error, Properties};
use satchel_bindings::workspace::{Folder, Sink};
use satchel_bindings::{lent_sink, report_panics, upload_source::Source};
use satchel_edit::Edit;
use satchel_fuel::with_fuel;
use satchel_io::{self as io, Limits, Options, PlannedPage, SinkWriter, property, setting};
use satchel_write::Setting;

const TOO_MUCH_WORK: &str = "The file takes more work to write than allowed (maxWritingWork).";

impl Guest for Workbench {
    fn write_document(
        markdown: String,
        mime_type: String,
        pictures: Vec<Source>,
        fonts: Vec<Source>,
        options: Properties,
        sink: &Sink,
    ) -> Result<String, Error> {
        let (limits, paper) = read_options(&options)?;
        let setting = Setting {
            pictures: &as_sources(&pictures),
            fonts: &as_sources(&fonts),
            paper,
            limits: &limits,
        };
        write_to(sink, &limits, |out| {
            with_fuel(limits.tables.max_writing_work, TOO_MUCH_WORK, || {
                satchel_write::write_document(&markdown, &mime_type, &setting, out)
            })
        })
    }

    fn write_result(
        statement: String,
        mime_type: String,
        tables: Vec<Table>,
        files: Vec<Source>,
        options: Properties,
        scratch: &Folder,
        sink: &Sink,
    ) -> Result<Answer, Error> {
        let (limits, _) = read_options(&options)?;
        let query = prepare(statement, tables, files, &options, scratch)?;
        let answer = write_to(sink, &limits, |out| {
            with_fuel(limits.tables.max_writing_work, TOO_MUCH_WORK, || {
                query.export(|names| satchel_write::write_rows(names, &mime_type, out))
            })
        });
        answer.map(to_wit)
    }

    fn edit_pdf(
        pages: Vec<Page>,
        fields: String,
        files: Vec<Source>,
        fonts: Vec<Source>,
        options: Properties,
        sink: Option<&Sink>,
    ) -> Result<String, Error> {
        let (limits, paper) = read_options(&options)?;
        let pages: Vec<_> = pages
            .into_iter()
            .map(|Page { file, index, rotate }| PlannedPage { file, index, rotate })
            .collect();
        let edit = Edit {
            pages: &pages,
            fields: &fields,
            files: &as_sources(&files),
            fonts: &as_sources(&fonts),
            paper,
            limits: &limits,
        };
        let run = |out: Option<&mut SinkWriter>| {
            with_fuel(limits.tables.max_writing_work, TOO_MUCH_WORK, || edit.run(out))
        };
        match sink {
            Some(sink) => write_to(sink, &limits, |out| run(Some(out))),
            None => Ok(run(None)?),
        }
    }
}

fn read_options(options: &Properties) -> io::Result<(Limits, (f32, f32))> {
    report_panics();
    let paper =
        match property::<String>(options, setting::PAPER)?.map(|it| it.to_lowercase()).as_deref() {
            None | Some("a4") => satchel_typeset::A4,
            Some("letter") => satchel_typeset::LETTER,
            Some(_) => return Err(io::Error::invalid_argument("The paper must be a4 or letter.")),
        };
    Ok((Options::from_properties(options)?.limits, paper))
}

fn as_sources(sources: &[Source]) -> Vec<&dyn io::Source> {
    sources.iter().map(|source| source as &dyn io::Source).collect()
}

/// Ends a file that grows past its limit, and lets the host stop the work.
struct LimitedSink {
    sink: Box<dyn io::Sink>,
    bytes_left: u64,
}

impl io::Sink for LimitedSink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let too_large =
            || io::Error::too_large("The file would be larger than allowed (maxFileBytes).");
        self.bytes_left = self.bytes_left.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        crate::report("writing")?;
        self.sink.write(bytes)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.sink.finish()
    }
}

fn write_to<T>(
    sink: &Sink,
    limits: &Limits,
    write: impl FnOnce(&mut SinkWriter) -> io::Result<T>,
) -> Result<T, Error> {
    let mut out = SinkWriter::new(Box::new(LimitedSink {
        sink: lent_sink(sink),
        bytes_left: limits.uploads.max_file_bytes,
    }));
    let answer = write(&mut out)?;
    out.finish()?;
    Ok(answer)
}
