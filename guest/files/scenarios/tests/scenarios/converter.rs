//! Toy files and their converter. A toy is a real signature, then words that say what it is, so
//! a test can state a page count or a size outright.

use satchel_host::Prepare;
use satchel_io::{
    Drawing, Error, Folder, ImageInfo, ImageTarget, Options, PdfInfo, Result, Sink, Source, Warning,
};
use std::cell::Cell;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";
const GIF: &[u8] = b"GIF89a\x01\x00\x01\x00\x00";

/// `words` may hold `encrypted`, `damaged`, `hopeless` (it cannot be rewritten) or `locked`.
pub fn pdf(pages: u32, words: &str, size: usize) -> Vec<u8> {
    toy(b"%PDF-1.7\n", &format!("pages={pages} {words}"), size)
}

/// `words` may hold `rotated`, or `vast` (it is too large to decode).
pub fn png(edge: u32, words: &str, size: usize) -> Vec<u8> {
    toy(PNG, &format!("edge={edge} {words}"), size)
}

pub fn gif(edge: u32) -> Vec<u8> {
    toy(GIF, &format!("edge={edge}"), 0)
}

fn toy(signature: &[u8], words: &str, size: usize) -> Vec<u8> {
    let mut bytes = [signature, format!(" {words} ").as_bytes()].concat();
    bytes.resize(size.max(bytes.len()), b'.');
    bytes
}

pub fn words(source: &dyn Source) -> Result<String> {
    Ok(String::from_utf8_lossy(&source.read(0, 200)?).into_owned())
}

pub fn number(words: &str, name: &str) -> Option<u32> {
    words.split(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
}

pub fn count_pages(source: &dyn Source) -> Result<u32> {
    let words = words(source)?;
    if words.contains("locked") {
        return Err(Error::encrypted("The PDF needs a password."));
    }
    number(&words, "pages").ok_or_else(|| Error::corrupt("The PDF is damaged."))
}

#[derive(Default)]
pub struct Converter {
    pub calls: Cell<u32>,
}

impl Prepare for Converter {
    fn inspect_pdf(&self, source: &dyn Source, _: &[(String, String)]) -> Result<PdfInfo> {
        self.calls.update(|calls| calls + 1);
        let words = words(source)?;
        let has = |word| words.contains(word);
        let damaged = has("damaged") || has("hopeless");
        Ok(PdfInfo { pages: count_pages(source)?, encrypted: has("encrypted"), damaged })
    }

    fn cut_pdf(
        &self,
        source: &dyn Source,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<u32> {
        let count = self.inspect_pdf(source, options)?.pages;
        if words(source)?.contains("hopeless") {
            return Err(Error::corrupt("The PDF cannot be repaired."));
        }
        let chosen = Options::from_properties(options)?.pages;
        let count = chosen.as_ref().map_or(count, |pages| pages.within(count).count() as u32);
        let chosen = chosen.map_or("all".into(), |pages| pages.to_string());
        sink.write(&pdf(count, &format!("cut={chosen}"), 0)).map(|()| count)
    }

    fn inspect_image(&self, source: &dyn Source, _: &[(String, String)]) -> Result<ImageInfo> {
        self.calls.update(|calls| calls + 1);
        let words = words(source)?;
        let edge = number(&words, "edge").ok_or_else(|| Error::corrupt("The image is damaged."))?;
        let mime_type = if words.starts_with("GIF") { media::GIF } else { media::PNG }.into();
        Ok(ImageInfo { mime_type, width: edge, height: edge, plain: !words.contains("rotated") })
    }

    fn fit_image(
        &self,
        source: &dyn Source,
        target: &ImageTarget,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<ImageInfo> {
        if words(source)?.contains("vast") {
            return Err(Error::limit_exceeded("Decoding takes too much memory."));
        }
        let edge = self.inspect_image(source, options)?.width.min(target.max_edge);
        sink.write(&png(edge, "fitted", 0))?;
        Ok(ImageInfo { mime_type: media::PNG.into(), width: edge, height: edge, plain: true })
    }

    fn store_cells(
        &self,
        _: &dyn Source,
        _: &str,
        _: &[(String, String)],
        _: &dyn Folder,
        _: &mut dyn Sink,
    ) -> Result<()> {
        Err(Error::corrupt("It has no cells."))
    }

    fn count_pages(&self, source: &dyn Source, options: &[(String, String)]) -> Result<u32> {
        Ok(self.inspect_pdf(source, options)?.pages)
    }

    fn cut_page(
        &self,
        source: &dyn Source,
        _: u32,
        options: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<Vec<Warning>> {
        self.cut_pdf(source, options, sink).map(|_| Vec::new())
    }

    fn draw(
        &self,
        source: &dyn Source,
        target: &ImageTarget,
        _: &[(String, String)],
        sink: &mut dyn Sink,
    ) -> Result<Drawing> {
        self.calls.update(|calls| calls + 1);
        let (edge, page) = (target.max_edge, number(&words(source)?, "cut").unwrap_or(1));
        sink.write(&png(edge, &format!("drawn={page}"), 0))?;
        let image =
            ImageInfo { mime_type: media::PNG.into(), width: edge, height: edge, plain: true };
        Ok(Drawing { image, scale: None, warnings: Vec::new() })
    }
}
