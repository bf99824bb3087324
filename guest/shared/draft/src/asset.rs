//! Files from which no text is taken: the content says what they are.

use crate::Draft;
use satchel_io::size_label;
use satchel_io::{Result, Source, flag};

pub fn keep_as_asset(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let (mime_type, size) = (draft.mime_type, size_label(source.size()));
    draft.outcome.raise(flag::ASSET_ONLY);
    let notice = format!("{} ({mime_type}, {size}). No text was taken from it.", kind(mime_type));
    draft.notice(&notice)
}

fn kind(mime_type: &str) -> String {
    let noun = match (mime_type, mime_type.split('/').next()) {
        (media::SEVEN_ZIP | media::RAR | media::BZIP2 | media::XZ | media::ZSTD, _) => "archive",
        (media::JAR | media::APK | media::WASM, _) => "program",
        (media::SQLITE | media::PARQUET, _) => "database",
        (media::IWORK | media::NUMBERS, _) => return "Apple iWork document".into(),
        (_, Some("audio")) => "audio recording",
        (_, Some(noun @ ("image" | "video" | "font"))) => noun,
        _ => "file",
    };
    let format = media::extension(mime_type).map_or("Binary".into(), str::to_ascii_uppercase);
    format!("{format} {noun}")
}
