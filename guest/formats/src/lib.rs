//! Text, tables, web pages, mail, archives and images. Each format reads a `Source` into a
//! [`Draft`](satchel_markdown::Draft).

mod archive;
mod asset;
mod csv;
pub mod html;
pub mod image;
mod mail;
mod meter;
mod notebook;
mod picture;
mod text;
mod transfer;

use satchel_io::media;
use satchel_markdown::Convert;

/// The reader for a type. A type without one is kept as an asset, and named for what it is.
pub fn format(mime_type: &str) -> Convert {
    match mime_type {
        media::CSV | media::TSV => csv::convert,
        media::HTML | media::XHTML => html::convert,
        media::MARKDOWN => text::markdown,
        media::JSON | media::JSON_LINES => text::json::convert,
        media::NOTEBOOK => notebook::convert,
        media::EML => mail::eml::convert,
        media::MBOX => mail::mbox::convert,
        media::MSG => mail::msg::convert,
        media::ZIP => archive::zip::convert,
        media::TAR => archive::tar::convert,
        media::GZIP => archive::gzip::convert,
        _ if media::is_decodable_image(mime_type) => image::convert,
        _ if mime_type.ends_with("+json") => text::json::convert,
        _ if mime_type.ends_with("+xml") || media::language(mime_type).is_some() => text::code,
        _ if media::is_text(mime_type) => text::plain,
        _ => asset::convert,
    }
}
