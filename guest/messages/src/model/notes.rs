//! The lines that stand for a file that is not sent. Their brackets are roj's.

use crate::files::Subject;
use crate::pack::reason;
use satchel_io::{Code, Error};

fn kind(is_image: bool) -> &'static str {
    if is_image { "Image" } else { "Document" }
}

pub(super) fn omitted(subject: &Subject, size: u64, reason: &str) -> String {
    let Subject { name, address, .. } = subject;
    let label = if address.is_stored() { &address.key } else { name };
    let tool = if subject.is_image() { "view_pages" } else { "read_upload" };
    format!(
        "[{} omitted: {label}, {size} bytes, {reason}] To read \"{name}\", use {tool} (upload \"{}\").",
        kind(subject.is_image()),
        address.key,
    )
}

pub(super) fn omitted_link(label: &str, reason: &str) -> String {
    format!("[Image omitted: {label}, {reason}]")
}

/// For a file that was found, but of which nothing can be sent.
pub(super) fn unsent(subject: &Subject, error: &Error) -> String {
    let Subject { name, address, .. } = subject;
    if error.code != Code::Unsupported {
        return unavailable(subject.is_image(), name, error);
    }
    let line = unavailable_line(subject.is_image(), name, error);
    format!("{line} To work on it, use place_upload (upload \"{}\").", address.key)
}

pub(crate) fn unavailable(is_image: bool, label: &str, error: &Error) -> String {
    let advice = match error.code {
        Code::Conflict => "Try read_upload on it in a while.",
        _ => "Ask for the file again if it is needed.",
    };
    format!("{} {advice}", unavailable_line(is_image, label, error))
}

fn unavailable_line(is_image: bool, label: &str, error: &Error) -> String {
    format!("[{} unavailable: {label} - {}]", kind(is_image), reason(error))
}
