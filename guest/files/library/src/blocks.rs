//! The blocks of a converted file, for users: `wit/blocks.wit`.

use crate::{Address, Session, Subject, Text};
use satchel_blocks::{Page, View};
use satchel_io::{Code, Folder, Result, names, role, setting};
use satchel_markdown::Syntax;
use satchel_pipeline::Indexed;

/// Of a folder that the pipeline has filled. A file without content has no blocks.
pub fn read_folder(folder: &dyn Folder, view: &View) -> Result<Page> {
    match Indexed::open(folder, names::CONTENT) {
        Err(error) if error.code == Code::NotFound => Ok(Page::default()),
        indexed => view.read(&indexed?.reader()?),
    }
}

/// Of an upload, or with the option `file`, of that member's Markdown among its artifacts.
pub fn read_upload(session: &Session, upload_id: &str, view: &View) -> Result<Page> {
    satchel_uploads::check_id("upload", upload_id)?;
    let file: Option<String> = session.settings.get(setting::FILE)?;
    session.uploads.atomically(|| {
        let upload = Subject::find(session, &Address::whole(upload_id), None)?;
        let Some(path) = file.as_deref().or(upload.artifact(role::CONTENT)) else {
            return Ok(Page::default());
        };
        let text = Text::whole(session.uploads.open(upload_id, Some(path))?, Syntax::Markdown);
        view.read(&upload.add_index(session, text, path)?.reader()?)
    })
}
