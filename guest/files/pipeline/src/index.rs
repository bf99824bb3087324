//! The index of a converted file, whoever converted it.

use crate::batch::MAX_FILES;
use satchel_document::index::{Kind, title};
use satchel_host::{Batch, Found};
use satchel_io::memory::MemorySource;
use satchel_io::names::{INDEX, index_beside};
use satchel_io::{Code, Folder, Result, SMALL_FILE_BYTES, Source, TRANSFER_BYTES};
use satchel_markdown::{Reader, Syntax, plain_text};

/// An index is seldom longer than its text by more than this. One that is gets a call of its own.
const INDEX_OVERHEAD_BYTES: u32 = 1024;

/// Markdown in a folder, and the index beside it if there is one.
pub struct Indexed {
    text: Box<dyn Source>,
    index: Option<Box<dyn Source>>,
}

impl Indexed {
    pub fn open(folder: &dyn Folder, path: &str) -> Result<Self> {
        Ok(Self { text: folder.open(path)?, index: open_index(folder, &index_beside(path))? })
    }

    /// Opens as many of `texts` as one call can fetch, and at least one. Each is a path and a size.
    pub(crate) fn open_next(
        batch: &dyn Batch,
        folder: &dyn Folder,
        texts: &[(&str, u64)],
    ) -> Result<Vec<Self>> {
        // Two entries for each text: the text, and its index.
        let mut wanted = Vec::new();
        let mut bytes = 0;
        let small = texts.iter().take_while(|(_, size)| *size <= SMALL_FILE_BYTES as u64);
        for &(path, size) in small.take(MAX_FILES) {
            let size = size as u32;
            let index_size = size + INDEX_OVERHEAD_BYTES;
            bytes += (size + index_size) as usize;
            if bytes > TRANSFER_BYTES {
                break;
            }
            wanted.extend([(path.into(), size), (index_beside(path), index_size)]);
        }
        if wanted.len() <= 2 {
            return texts.iter().take(1).map(|(path, _)| Self::open(folder, path)).collect();
        }
        let whole = |found: Found| {
            let (_, bytes) = found.ok().filter(|(size, bytes)| *size == bytes.len() as u64)?;
            Some(Box::new(MemorySource::new(bytes)) as Box<dyn Source>)
        };
        let mut found = batch.read_files(folder, &wanted)?.into_iter();
        let mut fetched = || {
            let (text, index) = (found.next()?, found.next()?);
            let index = match index {
                Err(error) if error.code == Code::NotFound => None,
                index => Some(whole(index)?),
            };
            Some(Self { text: whole(text)?, index })
        };
        let open = |(path, _): &(&str, u64)| fetched().map_or_else(|| Self::open(folder, path), Ok);
        texts[..wanted.len() / 2].iter().map(open).collect()
    }

    pub fn reader(&self) -> Result<Reader<'_>> {
        Reader::new(&*self.text, Syntax::Markdown, self.index.as_deref())
    }
}

/// Anything but a file there counts as no index.
pub fn open_index(folder: &dyn Folder, path: &str) -> Result<Option<Box<dyn Source>>> {
    match folder.open(path) {
        Err(error) if matches!(error.code, Code::NotFound | Code::Forbidden) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Makes the index match the Markdown of a host's preprocessor. One that wraps the built-ins keeps
/// their index, and so its boxes, unless it has changed the text since. It may have redacted a
/// heading, whose title must then not live on in the index.
pub(crate) fn renew(folder: &dyn Folder, path: &str, needs_index: bool) -> Result<()> {
    let indexed = Indexed::open(folder, path)?;
    let reader = indexed.reader()?;
    if reader.has_index() && titles_match_text(&reader)? {
        return Ok(());
    }
    if needs_index {
        Reader::new(&*indexed.text, Syntax::Markdown, None)?.write_index(folder, INDEX)
    } else if indexed.index.is_some() {
        folder.remove(INDEX)
    } else {
        Ok(())
    }
}

/// Whether each title in the index is still in the text of its heading.
fn titles_match_text(reader: &Reader) -> Result<bool> {
    for entry in reader.entries_in(|segment| segment.has_headings) {
        let entry = entry?;
        if entry.kind.heading_level().is_none() {
            continue;
        }
        let heading = plain_text(Kind::Heading(1), &reader.text(entry.span)?);
        if !has_letters_in_order(&title(&heading.text), &entry.title) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether the letters and digits of `wanted` occur in `text`, whatever stands between them.
fn has_letters_in_order(text: &str, wanted: &str) -> bool {
    let mut rest = text.chars();
    wanted.chars().filter(|c| c.is_alphanumeric()).all(|letter| rest.any(|c| c == letter))
}
