//! The lines that follow a file, or stand for one that is not sent. The latter's brackets are roj's.

use super::reason;
use crate::files::{Address, Subject};
use crate::provider::Provider;
use satchel_io::{Code, Error, flag};

fn kind(is_image: bool) -> &'static str {
    if is_image { "Image" } else { "Document" }
}

/// `what` is `file` or `text`.
pub(super) fn label(what: &str, subject: &Subject, caveats: &str) -> String {
    format!("[The {what} above is {}.{caveats}]", subject.identity())
}

/// For a model that sees the file itself, and so its pictures.
pub(super) fn caveats_about_file(subject: &Subject) -> String {
    let caveats = subject.caveats(&[flag::EMBEDDED_IMAGES, flag::ASSET_ONLY]);
    if caveats.is_empty() {
        caveats
    } else {
        format!(" From its conversion for the tools:{caveats}")
    }
}

/// How to see a file that is not sent as itself, if the model could.
pub(super) fn view_hint(subject: &Subject, provider: &Provider) -> Option<String> {
    let key = &subject.address.key;
    (subject.is_pdf() && provider.max_documents > 0)
        .then(|| format!("To see figures or scans, use view_pages (upload \"{key}\")."))
}

/// The first line of a card.
pub(crate) fn omitted(subject: &Subject, reason: &str, provider: &Provider) -> String {
    let Subject { name, address, size, .. } = subject;
    let (label, key) = (if address.is_stored() { &address.key } else { name }, &address.key);
    let is_recording = ["audio/", "video/"].iter().any(|it| subject.mime_type.starts_with(it));
    let advice = match subject.is_image() {
        true if provider.max_images > 0 => format!("To see it, use view_pages (upload \"{key}\")."),
        _ if is_recording => format!("To work on it, use place_upload (upload \"{key}\")."),
        _ => format!("To read it, use read_upload (upload \"{key}\") or search_upload."),
    };
    let view = view_hint(subject, provider).map(|hint| format!(" {hint}")).unwrap_or_default();
    let (kind, identity) = (kind(subject.is_image()), subject.identity());
    format!("[{kind} omitted: {label}, {size} bytes, {reason}] This is {identity}. {advice}{view}")
}

pub(crate) fn omitted_link(label: &str, reason: &str) -> String {
    format!("[Image omitted: {label}, {reason}]")
}

/// `address` is that of the reference, if it has one.
pub(crate) fn unavailable(
    is_image: bool,
    label: &str,
    address: Option<&Address>,
    error: &Error,
) -> String {
    let upload =
        address.map(|address| format!("(upload \"{}\")", crate::files::clause(&address.key)));
    let advice = match (&error.code, upload) {
        (Code::Conflict, Some(upload)) => format!("Try read_upload {upload} in a while."),
        (Code::Unsupported, Some(upload)) => format!("To work on it, use place_upload {upload}."),
        (_, Some(upload)) => format!("Ask for the file {upload} again if it is needed."),
        (_, None) => "Ask for the file again if it is needed.".into(),
    };
    format!("[{} unavailable: {label} - {}] {advice}", kind(is_image), reason(error))
}
