//! `create_document` and `edit_pdf`, as tools and as plain calls: `wit/making.wit`.

mod document;
mod material;
mod new_file;
mod pdf;

use crate::{Input, Reply};
use satchel_io::{Error, Result};
use satchel_library::Session;

/// A file that now lies in the workspace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Made {
    /// Relative to the session's root.
    pub path: String,
    /// By the path's ending.
    pub mime_type: String,
    /// In bytes.
    pub size: u64,
    /// Sentences, each after a space.
    pub remarks: String,
}

/// `request` is the tool's input. What a model would be told is wrong with it is an error.
pub fn create_document(session: &Session, request: &str) -> Result<Made> {
    make(session, request, document::make)
}

/// The same for `edit_pdf`.
pub fn edit_pdf(session: &Session, request: &str) -> Result<Made> {
    make(session, request, pdf::make)
}

fn make(session: &Session, request: &str, make: fn(&Input) -> Result<Made>) -> Result<Made> {
    if !session.settings.has_workbench() {
        return Err(Error::unsupported("This bundle was made without the workbench."));
    }
    let input = Input::parse(session, request)?;
    session.uploads.atomically(|| make(&input))
}

pub(crate) fn run_create(input: &Input) -> Result<Reply> {
    Ok(reply(input, document::make(input)?))
}

pub(crate) fn run_edit(input: &Input) -> Result<Reply> {
    match input.text("path")? {
        Some(_) => Ok(reply(input, pdf::make(input)?)),
        None => Ok(pdf::list_fields(input)?.into()),
    }
}

fn reply(Input { session, .. }: &Input, Made { path, size, remarks, .. }: Made) -> Reply {
    let next = if session.settings.offers("send_file") {
        "\nTo give it to the person, use send_file."
    } else {
        ""
    };
    format!("The file is at {} ({size} bytes).{remarks}{next}", session.uploads.agent_path(&path))
        .into()
}
