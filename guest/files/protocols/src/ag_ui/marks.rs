//! Recognises an inlined file in any string, whatever an endpoint has wrapped it in.

use base64::{Engine, engine::general_purpose::STANDARD};
use memchr::memmem;
use satchel_io::{Result, Source};
use satchel_json::Node;
use satchel_model::pack::{Delivery, Packed};
use serde::{Deserialize, Serialize};

/// A multiple of three, so that a sample's base64 stands in that of the file.
const SAMPLE_BYTES: u64 = 48;
/// So much of a string is searched, and held, at a time.
const CHUNK_BYTES: usize = 64 << 10;

/// Enough of a file's contents to know them again.
#[derive(Serialize, Deserialize)]
pub(super) struct Mark {
    /// The reference that stands for them.
    pub url: String,
    /// A string that holds them has at least so many bytes, and each of the samples.
    bytes: u64,
    samples: [String; 2],
}

impl Mark {
    /// One for each part that holds something of the file.
    pub fn all(packed: &Packed, url: &str) -> Result<Vec<Self>> {
        let own = match &packed.delivery {
            Delivery::File { source, .. } => Some(of_file(&**source)),
            Delivery::Text { excerpt, .. } => {
                let mut text = String::new();
                excerpt.stream(&mut |piece| {
                    text += piece;
                    Ok(())
                })?;
                Some(Ok(of_text(&text)))
            }
            Delivery::Omitted { details, .. } if !details.is_empty() => Some(Ok(of_text(details))),
            _ => None,
        };
        let pictures = packed.showing.pictures.iter().map(|picture| of_file(&*picture.source));
        let mark = |(bytes, samples)| Self { url: url.into(), bytes, samples };
        own.into_iter().chain(pictures).map(|found| found.map(mark)).collect()
    }

    pub fn is_in(&self, string: Node) -> Result<bool> {
        let [first, second] = &self.samples;
        Ok(string.size() > self.bytes && holds(string, first)? && holds(string, second)?)
    }
}

/// The length of the base64, and samples of it from the middle and the end. Files of one type share
/// their start, so that would tell little.
fn of_file(source: &dyn Source) -> Result<(u64, [String; 2])> {
    let sample = |offset: u64| {
        source.read(offset / 3 * 3, SAMPLE_BYTES as usize).map(|it| STANDARD.encode(it))
    };
    let last = source.size().saturating_sub(SAMPLE_BYTES + 3);
    Ok((source.size() / 3 * 4, [sample(last / 2)?, sample(last)?]))
}

/// The length, and samples from the start and the end.
fn of_text(text: &str) -> (u64, [String; 2]) {
    let length = 2 * SAMPLE_BYTES as usize;
    let end = &text[text.ceil_char_boundary(text.len().saturating_sub(length))..];
    (text.len() as u64, [text[..text.floor_char_boundary(length)].into(), end.into()])
}

fn holds(string: Node, sample: &str) -> Result<bool> {
    let (Some(mut reader), mut window) = (string.string(), Vec::new()) else { return Ok(false) };
    loop {
        let chunk = reader.next(CHUNK_BYTES)?;
        window.extend_from_slice(&chunk);
        let is_found = memmem::find(&window, sample.as_bytes()).is_some();
        if is_found || chunk.is_empty() {
            return Ok(is_found);
        }
        window.drain(..window.len().saturating_sub(sample.len()));
    }
}
