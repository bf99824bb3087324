//! The lines that stand for a file that is not sent. Their brackets are roj's.

use crate::files::{Origin, Subject};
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
    match &subject.origin {
        Origin::Upload(upload) if error.code == Code::Unsupported => {
            let (kind, name, id) = (kind(subject.is_image()), &subject.name, &upload.upload_id);
            format!(
                "[{kind} unavailable: {name} - {}] To work on it, use place_upload (upload \"{id}\").",
                reason(error),
            )
        }
        _ => unavailable(subject.is_image(), &subject.name, error),
    }
}

pub(crate) fn unavailable(is_image: bool, label: &str, error: &Error) -> String {
    let advice = match error.code {
        Code::Conflict => "Try read_upload on it in a while.",
        _ => "Ask for the file again if it is needed.",
    };
    format!("[{} unavailable: {label} - {}] {advice}", kind(is_image), reason(error))
}
