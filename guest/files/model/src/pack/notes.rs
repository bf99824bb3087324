//! The lines that follow a file, or stand for one that is not sent. For the latter, the part in
//! brackets is worded as roj words it.

use super::reason;
use satchel_io::{Code, Error, flag};
use satchel_library::{Address, Subject, clause};
use satchel_providers::Provider;

fn kind(is_image: bool) -> &'static str {
    if is_image { "Image" } else { "Document" }
}

/// `what` is `file` or `text`.
pub(super) fn label(what: &str, subject: &Subject, caveats: &str) -> String {
    format!("[The {what} above is {}.{caveats}]", identity(subject))
}

/// Such as `"a.pdf" (upload "ID", 9 pages)`.
pub(super) fn identity(subject: &Subject) -> String {
    let (name, key) = (subject.quoted_name(), &subject.address.key);
    let extent = subject.extent().map(|extent| format!(", {extent}")).unwrap_or_default();
    let within = if subject.address.file().is_some() { "in " } else { "" };
    format!("{name} ({within}upload \"{key}\"{extent})")
}

/// The caveats for a model that gets the file itself, and so lacks neither its pictures nor its
/// text.
pub(super) fn caveats_about_file(subject: &Subject) -> String {
    let caveats = subject.caveats(&[flag::EMBEDDED_IMAGES, flag::ASSET_ONLY]);
    if caveats.is_empty() {
        caveats
    } else {
        format!(" From its conversion for the tools:{caveats}")
    }
}

/// For a file that is not sent as itself: how to see its pictures, if the model can take any.
pub(super) fn view_hint(subject: &Subject, provider: &Provider) -> Option<&'static str> {
    let has_pictures = subject.upload().is_some_and(|upload| upload.has(flag::EMBEDDED_IMAGES));
    let can_be_seen =
        if subject.is_pdf() { provider.can_see() } else { has_pictures && provider.max_images > 0 };
    can_be_seen.then_some("To see figures or scans, use view_pages.")
}

/// The first line of a card.
pub fn omitted(subject: &Subject, reason: &str, provider: &Provider) -> String {
    let Subject { name, address, size, mime_type, .. } = subject;
    let (label, key) = (if address.is_stored() { &address.key } else { name }, &address.key);
    let (verb, tool, other_tool) = match mime_type.split('/').next() {
        Some("image") if provider.max_images > 0 => ("see", "view_pages", ""),
        Some("audio" | "video") => ("work on", "place_upload", ""),
        _ => ("read", "read_upload", " or search_upload"),
    };
    let extent = subject.extent().map(|extent| format!(" ({extent})")).unwrap_or_default();
    let view = view_hint(subject, provider).map(|hint| format!(" {hint}")).unwrap_or_default();
    format!(
        "[{} omitted: {label}, {size} bytes, {reason}] To {verb} {}{extent}, use {tool} (upload \"{key}\"){other_tool}.{view}",
        kind(subject.is_image()),
        subject.quoted_name(),
    )
}

pub fn omitted_link(label: &str, reason: &str) -> String {
    format!("[Image omitted: {label}, {reason}]")
}

/// `address` is that of the reference, if it has one.
pub fn unavailable(
    is_image: bool,
    label: &str,
    address: Option<&Address>,
    error: &Error,
) -> String {
    let upload = address.map(|address| format!("(upload \"{}\")", clause(&address.key)));
    let advice = match (&error.code, upload) {
        (Code::Conflict, Some(upload)) => format!("Try read_upload {upload} in a while."),
        (Code::Unsupported, Some(upload)) => format!("To work on it, use place_upload {upload}."),
        (_, Some(upload)) => format!("Ask for the file {upload} again if it is needed."),
        (_, None) => "Ask for the file again if it is needed.".into(),
    };
    format!("[{} unavailable: {label} - {}] {advice}", kind(is_image), reason(error))
}
