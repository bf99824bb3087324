//! Mail: the headers that a person sees, the best body, and the attachments as members.

mod body;
pub mod cards;
pub mod eml;
mod header_block;
pub mod mbox;
mod mime;
pub mod msg;
mod outlook_items;
mod properties;
mod property_ids;
mod resaved;
mod rtf;
mod signed;
pub mod tnef;

use satchel_document::{Block, Style, Text};
use satchel_draft::{Draft, Verbatim};
use satchel_io::Result;
use satchel_io::names::safe_name;

/// Writes the subject as a heading, and below it the fields that have a value.
fn write_headers(
    level: u8,
    subject: &str,
    fields: &[(impl std::fmt::Display, String)],
    draft: &mut Draft,
) -> Result<()> {
    let mut text = Text::new();
    for (name, value) in fields.iter().filter(|(_, value)| !value.trim().is_empty()) {
        text.push(&format!("{name}:"), Style::BOLD);
        text.push(&format!(" {}\n", value.replace(['\r', '\n'], " ")), Style::PLAIN);
    }
    draft.block(&Block::heading(level, subject))?;
    draft.block(&Block::body(text))
}

/// `Name (address)`, or whichever of the two there is. Angle brackets would need escaping.
fn mailbox(name: Option<&str>, address: Option<&str>) -> String {
    match (name.filter(|name| !name.is_empty() && Some(*name) != address), address) {
        (Some(name), Some(address)) => format!("{name} ({address})"),
        (name, address) => name.or(address).unwrap_or_default().into(),
    }
}

/// The label of whoever sent a mail on behalf of its author.
const SENT_BY: &str = "Sent on their behalf by";

/// An attachment's name is no path, but a date or a subject in it may hold slashes.
fn member_name(name: &str) -> String {
    safe_name(&name.replace(['/', '\\'], "_"))
}

fn write_plain_body(body: &str, draft: &mut Draft) -> Result<()> {
    let body = body.trim_start_matches(['\r', '\n']).trim_end();
    if body.is_empty() {
        return Ok(());
    }
    draft.budget.spend(body.len() as u64)?;
    draft.begin_verbatim(Verbatim::Plain)?;
    draft.verbatim(body)
}

fn write_attachments_heading(draft: &mut Draft) -> Result<()> {
    draft.report_hidden()?;
    draft.block(&Block::heading(2, "Attachments"))
}
