//! The block that tells a model of an upload, in roj's shape.

use super::report::{PAGES_PROCESSED, TEXT};
use crate::journal::{Phase, Record, Report, StoredArtifact};
use satchel_io::{Limits, flag, role, size_label};
use serde_json::Value;

/// roj's order. Other capabilities follow.
const ORDER: [&str; 7] = [
    TEXT,
    flag::EMBEDDED_IMAGES,
    "captions",
    flag::OCR,
    flag::TRUNCATED,
    PAGES_PROCESSED,
    flag::ASSET_ONLY,
];

/// The name of the block's element.
const TAG: &str = "attachment";

pub fn attachment_block(record: &Record, base_path: &str, limits: &Limits) -> String {
    let (report, filename) = (&record.report, &record.file.filename);
    let capabilities = capabilities(report);
    let attributes = [
        ("uploadId", &*record.id),
        ("filename", filename),
        ("type", record.mime_type()),
        ("basePath", base_path),
        ("capabilities", &capabilities),
    ];
    let attributes = attributes.iter().filter(|(_, value)| !value.is_empty());
    let attributes: String =
        attributes.map(|(name, value)| format!(" {name}=\"{}\"", entities(value))).collect();

    let mut lines = vec![format!("<{TAG}{attributes}>")];
    let fallback = format!("[File uploaded: {filename}]");
    lines.push(escape_block_tags(report.extracted_content.as_ref().unwrap_or(&fallback)));
    lines.extend(unseen(record).map(|caveats| format!("[{}]", entities(&caveats))));
    let files = file_lines(record, limits.uploads.max_listed_lines as usize);
    lines.extend(files.iter().map(|line| entities(line)));
    if record.file.blob_ref.is_some() {
        let original = format!("{base_path}/{}", record.file.original_name);
        lines.push(entities(&stored_notice(&original, !files.is_empty())));
    }
    lines.push(format!("</{TAG}>"));
    lines.join("\n")
}

fn capabilities(report: &Report) -> String {
    let mut all: Vec<_> = report.capabilities.iter().collect();
    all.sort_by_key(|(name, _)| ORDER.iter().position(|it| it == name).unwrap_or(ORDER.len()));
    let spell = |(name, value): (&String, &Value)| match value {
        Value::Bool(true) => name.clone(),
        value => format!("{name}={value}"),
    };
    all.into_iter().map(spell).collect::<Vec<_>>().join(",")
}

/// What the model has not seen, in words.
fn unseen(record: &Record) -> Option<String> {
    match (record.phase, &record.failure) {
        (Phase::Ready, _) => {}
        (Phase::Failed, Some(failure)) => {
            return Some(format!("The file could not be read. {}", failure.message));
        }
        _ => return Some("The file is still being processed.".into()),
    }
    let report = &record.report;
    let warnings: Vec<_> = report.warnings.iter().map(Into::into).collect();
    let mut sentences = super::caveats(&report.flags().collect::<Vec<_>>(), &warnings);
    let converted = report.capabilities.get(PAGES_PROCESSED).and_then(Value::as_u64);
    if let (Some(converted), Some(all)) = (converted, report.pages)
        && converted < all.into()
    {
        sentences.push(format!("The content covers {converted} of {all} pages."));
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

fn file_lines(record: &Record, max: usize) -> Vec<String> {
    let is_listed = |file: &&StoredArtifact| !file.is_bare || record.file.blob_ref.is_some();
    let mut files: Vec<_> = record.artifacts.iter().filter(is_listed).collect();
    if files.len() > max {
        files.sort_by_key(|file| rank(file));
    }
    let mut lines: Vec<_> = files.iter().take(max).map(|file| file_line(file)).collect();
    if files.len() > max {
        lines.push(format!("- … and {} more files, which meta.json lists", files.len() - max));
    }
    lines
}

/// Puts the files that an agent can read first. A scan's text is in the content already.
fn rank(file: &StoredArtifact) -> u8 {
    match &*file.role {
        role::CONTENT => 0,
        role::DATA => 1,
        role::MEMBER_CONTENT if file.page.is_none() => 2,
        _ => 3,
    }
}

fn file_line(file: &StoredArtifact) -> String {
    if file.is_bare {
        return format!("- {}", file.path);
    }
    let description =
        file.description.as_ref().map(|text| format!(" — {text}")).unwrap_or_default();
    let kept = if file.blob_ref.is_some() { " (original kept by host)" } else { "" };
    format!("- {} ({}, {}){description}{kept}", file.path, file.mime_type, size_label(file.size))
}

fn stored_notice(original: &str, has_files: bool) -> String {
    let files = if has_files {
        "Read the derived files listed above, relative to basePath."
    } else {
        "There are no derived files to read."
    };
    format!(
        "The host keeps the original: {original} is not a file in the session. {files} \
         To place or publish the original, give {original} to a host tool."
    )
}

/// One line in which nothing is markup.
fn entities(text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    escaped.replace('"', "&quot;").replace(char::is_control, " ")
}

/// Leaves the text as it is, but for what would close the block or open another.
fn escape_block_tags(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let visible =
            piece.chars().filter(char::is_ascii_graphic).skip_while(|c| "/\\".contains(*c));
        let name = visible.take(TAG.len()).map(|c| c.to_ascii_lowercase());
        let is_tag = name.eq(TAG.chars());
        out += if is_tag { "&lt;" } else { "<" };
        out += piece;
    }
    out
}
