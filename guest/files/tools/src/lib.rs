//! The agent's tools: `wit/tools.wit`.

mod compare;
mod input;
mod list;
mod listing;
mod lookup;
mod make;
pub mod mcp;
mod place;
mod query;
mod range;
mod read;
mod search;
mod send;

mod table;
mod view;

pub use make::{Made, create_document, edit_pdf};
pub use send::SentFile;
pub use table::{Definition, Effect, definitions, effect_of, usable};

use input::Input;
use satchel_io::{Error, Result};
use satchel_library::{Session, is_fault};

/// What a tool answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// Bounded, and says how to get more.
    pub text: String,
    /// The tool result's content, as a JSON array: the text, then any reference.
    pub content: String,
    /// Whether the model asked for something that cannot be done. The text says why.
    pub is_error: bool,
    /// If present, the host writes it to the turn's directive slot.
    pub directive: Option<String>,
    /// The snapshot that `send_file` took.
    pub sent: Option<SentFile>,
}

/// What a tool's own code returns, and [`call`] makes an [`Answer`] of.
#[derive(Default)]
struct Reply {
    text: String,
    reference: Option<String>,
    directive: Option<String>,
    sent: Option<SentFile>,
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

/// Runs a tool on `input`, a JSON object. Only a fault of the host is an error.
pub fn call(session: &Session, name: &str, input: &str) -> Result<Answer> {
    // A wrong option is the host's fault, and not for the model to hear of.
    send::Delivery::of(session)?;
    table::check_choice(&session.settings)?;
    let replied = Input::parse(session, input).and_then(|input| {
        let tool = table::Tool::named(name, &session.settings)?;
        let reply = session.uploads.atomically(|| (tool.run)(&input))?;
        Ok(Reply { text: reply.text + &input.same_name_note.take(), ..reply })
    });
    let is_error = replied.is_err();
    let Reply { text, reference, directive, sent } = match replied {
        Ok(reply) => reply,
        Err(error) if is_fault(&error) => return Err(error),
        Err(Error { mut message, .. }) => {
            message.truncate(message.floor_char_boundary(max_answer_bytes(session)));
            message.into()
        }
    };
    let parts = [session.settings.format().text_part(&text)].into_iter().chain(reference);
    let content = format!("[{}]", parts.collect::<Vec<_>>().join(","));
    Ok(Answer { text, content, is_error, directive, sent })
}

fn max_answer_bytes(session: &Session) -> usize {
    session.limits().messages.max_tool_answer_bytes.try_into().unwrap_or(usize::MAX)
}

/// Ends an answer that has no room for all items of a list.
fn more_items(cursor: impl std::fmt::Display) -> String {
    format!("\n[More follow. Call again with \"cursor\": {cursor}.]")
}

/// Ends an answer that has no room for all of a text.
fn more_text(cursor: u64) -> String {
    format!("\n[More follows. Call again with \"cursor\": {cursor}.]")
}

/// The start of a text that is too long for an answer, marked as that.
fn cut(text: &str, max_bytes: usize) -> String {
    let end = text.floor_char_boundary(max_bytes);
    if end < text.len() { format!("{}… (cut)", &text[..end]) } else { text.into() }
}
