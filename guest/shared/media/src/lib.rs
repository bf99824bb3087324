//! Media types, and telling a file's type from its bytes.

mod ole;
mod signature;
mod sniff;
mod text;
mod types;
mod wide_text;
mod zip;

pub use sniff::sniff;
pub use types::*;
pub use wide_text::{WideText, wide_text};

/// The type that a name's extension suggests.
pub fn from_name(name: &str) -> Option<&'static str> {
    let name = name.rsplit(['/', '\\']).next()?.trim_end();
    // A name without a dot counts whole, for `Makefile` and its like.
    let wanted = match name.rsplit_once('.') {
        Some((_, extension)) => extension,
        None if name.to_ascii_lowercase().ends_with("file") => name,
        None => return None,
    };
    let fits = |extensions: &str| extensions.split(' ').any(|one| one.eq_ignore_ascii_case(wanted));
    extensions().find(|(_, extensions)| fits(extensions)).map(|(mime_type, _)| mime_type)
}

/// The usual extension of a type, without its dot.
pub fn extension(mime_type: &str) -> Option<&'static str> {
    extensions().find(|(known, _)| *known == mime_type)?.1.split(' ').next()
}

/// A declared type in lower case, without parameters and under its usual name. `None` if it is
/// no media type.
pub fn essence(declared: &str) -> Option<String> {
    let essence = declared.split(';').next()?.trim().to_ascii_lowercase();
    let is_token = |part: &str| {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte);
        (1..128).contains(&part.len()) && part.bytes().all(is_allowed)
    };
    essence.split_once('/').filter(|(kind, subtype)| is_token(kind) && is_token(subtype))?;
    let alias = ALIASES.iter().find(|(alias, _)| *alias == essence);
    Some(alias.map_or(essence, |(_, usual)| (*usual).into()))
}

/// Whether files of this type are characters that a person can read as they are.
pub fn is_text(mime_type: &str) -> bool {
    mime_type.starts_with("text/")
        || mime_type.ends_with("+xml")
        || mime_type.ends_with("+json")
        || matches!(mime_type, JSON | JSON_LINES | YAML | XML | EML | MBOX)
}

/// Whether this is a picture made of pixels. SVG is text.
pub fn is_image(mime_type: &str) -> bool {
    mime_type.starts_with("image/") && mime_type != SVG
}

/// The pictures that Satchel can decode, and so fit for a model.
pub const DECODABLE_IMAGES: [&str; 7] = [JPEG, PNG, GIF, WEBP, BMP, TIFF, HEIC];

/// Whether this is one of the [`DECODABLE_IMAGES`].
pub fn is_decodable_image(mime_type: &str) -> bool {
    DECODABLE_IMAGES.contains(&mime_type)
}

/// Whether this is a picture made of shapes, which the renderer draws.
pub fn is_drawing(mime_type: &str) -> bool {
    matches!(mime_type, SVG | EMF | WMF)
}

/// Whether a file of this type can be turned into pixels.
pub fn can_be_drawn(mime_type: &str) -> bool {
    mime_type == PDF || is_drawing(mime_type) || is_decodable_image(mime_type)
}

/// Whether every request format has a part for a picture of this type.
pub fn is_web_image(mime_type: &str) -> bool {
    matches!(mime_type, JPEG | PNG | GIF | WEBP)
}

/// The language to put on a code fence around a file of this type.
pub fn language(mime_type: &str) -> Option<&'static str> {
    match mime_type {
        JSON | NOTEBOOK => Some("json"),
        JSON_LINES => Some("jsonl"),
        YAML => Some("yaml"),
        XML | SVG => Some("xml"),
        _ => {
            let (known, _) = SOURCE_CODE.iter().find(|(known, _)| *known == mime_type)?;
            Some(known.trim_start_matches("text/").trim_start_matches("x-"))
        }
    }
}

fn extensions() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMED.iter().chain(UNNAMED).chain(SOURCE_CODE).copied()
}

pub fn is_workbook(mime_type: &str) -> bool {
    matches!(mime_type, XLSX | XLSM | XLSB | XLS | XML_SPREADSHEET | ODS)
}

/// Whether its tables are read from the file itself, which stores more than its Markdown shows.
pub fn has_cells(mime_type: &str) -> bool {
    is_workbook(mime_type)
        || matches!(mime_type, CSV | TSV | JSON | JSON_LINES | PARQUET | SQLITE | NUMBERS)
}

/// Whether its reader is in the `extras` component, and not in the converter.
pub fn is_extra(mime_type: &str) -> bool {
    matches!(
        mime_type,
        SEVEN_ZIP | RAR | BZIP2 | XZ | ZSTD | PARQUET | SQLITE | IWORK | NUMBERS | VSDX
    )
}
