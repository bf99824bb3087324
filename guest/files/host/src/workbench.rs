//! Running a model's SQL, and writing the files that it asks for.

use satchel_io::{Folder, PlannedPage, QueryAnswer, QueryTable, Result, Sink, Source};

/// `wit/sql.wit` and `wit/author.wit`.
pub trait Workbench {
    fn query(
        &self,
        statement: &str,
        tables: Vec<QueryTable>,
        options: &[(String, String)],
        scratch: &dyn Folder,
    ) -> Result<QueryAnswer>;

    fn write_document(
        &self,
        markdown: &str,
        mime_type: &str,
        pictures: Vec<Box<dyn Source>>,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<String>;

    fn write_result(
        &self,
        statement: &str,
        mime_type: &str,
        tables: Vec<QueryTable>,
        options: &[(String, String)],
        scratch: &dyn Folder,
        sink: &mut dyn Sink,
    ) -> Result<QueryAnswer>;

    fn edit_pdf(
        &self,
        pages: &[PlannedPage],
        fields: &str,
        files: Vec<Box<dyn Source>>,
        options: &[(String, String)],
        sink: Option<&mut dyn Sink>,
    ) -> Result<String>;
}
