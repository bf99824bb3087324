//! Every format, on files that the tests generate.

mod archives;
mod cards;
mod csv;
mod damage;
mod html;
mod html_styles;
mod images;
mod large_images;
mod limits;
mod mail;
mod menus;
mod notebooks;
mod outlook;
mod senders;
mod sniffing;
mod text;
mod tiff;
mod wordless;

use satchel_io::memory::{MemoryFolder, MemorySource};
use satchel_io::{Context, Options, Outcome, Result};

struct Converted {
    markdown: String,
    outcome: Outcome,
    folder: MemoryFolder,
}

impl Converted {
    fn warns(&self, words: &str) -> bool {
        self.outcome.warnings.iter().any(|warning| warning.message.contains(words))
    }

    fn paths(&self, role: &str) -> Vec<&str> {
        let artifacts = self.outcome.artifacts.iter().filter(|artifact| artifact.role == role);
        artifacts.map(|artifact| artifact.path.as_str()).collect()
    }
}

fn convert_with(name: &str, bytes: &[u8], options: Options) -> Result<Converted> {
    let mime_type = media::sniff(&MemorySource::new(bytes), name, None)?;
    let (format, context) = (satchel_formats::format(&mime_type), Context::new(name, options));
    let (outcome, folder) = satchel_draft::convert_bytes(format, bytes, &mime_type, &context)?;
    Ok(Converted { markdown: folder.text("content.md").unwrap(), outcome, folder })
}

fn convert(name: &str, bytes: impl AsRef<[u8]>) -> Converted {
    convert_with(name, bytes.as_ref(), Options::default()).unwrap()
}

fn limited(name: &str, value: u64) -> Options {
    let mut options = Options::default();
    options.limits.set(name, value).unwrap();
    options
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}
