use super::Imports;
use crate::wit::satchel::files::{author, sql};
use satchel_bindings::{host_folder, host_sink, into_host_source, upload_source};
use satchel_host::Workbench;
use satchel_io::{Folder, PlannedPage, QueryAnswer, QueryTable, Result, Sink, Source};

impl Workbench for Imports {
    fn query(
        &self,
        statement: &str,
        tables: Vec<QueryTable>,
        options: &[(String, String)],
        scratch: &dyn Folder,
    ) -> Result<QueryAnswer> {
        let (tables, files) = lower(tables)?;
        Ok(lift(sql::query(statement, &tables, files, options, host_folder(scratch)?)?))
    }

    fn write_document(
        &self,
        markdown: &str,
        mime_type: &str,
        pictures: Vec<Box<dyn Source>>,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<String> {
        Ok(author::write_document(
            markdown,
            mime_type,
            hand_over(pictures)?,
            Vec::new(),
            options,
            host_sink(sink)?,
        )?)
    }

    fn write_result(
        &self,
        statement: &str,
        mime_type: &str,
        tables: Vec<QueryTable>,
        options: &[(String, String)],
        scratch: &dyn Folder,
        sink: &mut dyn Sink,
    ) -> Result<QueryAnswer> {
        let ((tables, files), scratch) = (lower(tables)?, host_folder(scratch)?);
        Ok(lift(author::write_result(
            statement,
            mime_type,
            &tables,
            files,
            options,
            scratch,
            host_sink(sink)?,
        )?))
    }

    fn edit_pdf(
        &self,
        pages: &[PlannedPage],
        fields: &str,
        files: Vec<Box<dyn Source>>,
        options: &[(String, String)],
        sink: Option<&mut dyn Sink>,
    ) -> Result<String> {
        let page = |&PlannedPage { file, index, rotate }| author::Page { file, index, rotate };
        let (pages, sink): (Vec<_>, _) =
            (pages.iter().map(page).collect(), sink.map(|it| host_sink(it)).transpose()?);
        Ok(author::edit_pdf(&pages, fields, hand_over(files)?, Vec::new(), options, sink)?)
    }
}

fn hand_over(sources: Vec<Box<dyn Source>>) -> Result<Vec<upload_source::Source>> {
    sources.into_iter().map(into_host_source).collect()
}

fn lower(tables: Vec<QueryTable>) -> Result<(Vec<sql::Table>, Vec<upload_source::Source>)> {
    let lower = |QueryTable { name, index, file }| {
        Ok((sql::Table { name, index }, into_host_source(file)?))
    };
    tables.into_iter().map(lower).collect()
}

fn lift(sql::Answer { text, missing_table }: sql::Answer) -> QueryAnswer {
    missing_table.map_or(QueryAnswer::Text(text), QueryAnswer::MissingTable)
}
