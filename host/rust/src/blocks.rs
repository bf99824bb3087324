//! A converted file's blocks, chunks of them, and the place of a quotation.

use crate::stores::Folder;
use crate::{Converted, Error, Options, Result, Satchel, Session, Uploads};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{marker::PhantomData, sync::Arc, vec};

/// A paragraph, a heading, a list item, a table, or a run of the lines or rows of a long one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Block {
    /// `paragraph`, `heading`, `item`, `table`, `code`, `image`, `quote`, `math`, `note` or `notice`.
    #[serde(rename = "type")]
    pub kind: String,
    /// A heading's, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u8>,
    /// Without Markdown's marks. Tabs part the cells of a row.
    pub text: String,
    /// A picture's path or URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub src: Option<String>,
    /// Its first byte in the Markdown.
    pub start: u64,
    /// The byte after its last.
    pub end: u64,
    /// The member that it is from, where an archive's members follow in its Markdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The sheet that it is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// The page or slide that it starts on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// Its cells on that sheet, such as `A1:D20`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cells: Option<String>,
    /// Empty where the format has none.
    pub boxes: Vec<PageBox>,
}

/// Blocks that follow one another, for a search index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chunk {
    /// Markdown. Rows from the middle of a table have its header above them.
    pub text: String,
    /// An estimate.
    pub tokens: u64,
    /// Its first byte in the Markdown.
    pub start: u64,
    /// The byte after its last.
    pub end: u64,
    /// The member that it is from, where an archive's members follow in its Markdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The sheet that it is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// The headings above it, the outermost first.
    pub headings: Vec<String>,
    /// The pages or slides that it is on.
    pub pages: Vec<u32>,
    /// Those of its blocks.
    pub boxes: Vec<PageBox>,
}

/// Where a quotation stands. `start` and `end` are those of the lines of Markdown that it touches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// Its first byte in the Markdown.
    pub start: u64,
    /// The byte after its last.
    pub end: u64,
    /// The member that it is from, where an archive's members follow in its Markdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The sheet that it is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// The page or slide that it starts on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// The cells of the block that it starts in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cells: Option<String>,
    /// One for each line of the page that it touches.
    pub boxes: Vec<PageBox>,
}

/// A box in points, from the top left of the page as it is shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PageBox {
    /// From 1.
    pub page: u32,
    /// Its left edge.
    pub left: f32,
    /// Its top edge.
    pub top: f32,
    /// Its right edge.
    pub right: f32,
    /// Its bottom edge.
    pub bottom: f32,
}

/// The blocks of one converted file. They are read as they are asked for.
#[derive(Clone)]
pub struct Blocks(Place);

#[derive(Clone)]
enum Place {
    /// Without a `Satchel`, one with the defaults reads it.
    Folder(Option<Satchel>, Arc<dyn Folder>),
    Upload {
        session: Session,
        id: String,
        file: Option<String>,
    },
}

/// Blocks, chunks or locations, fetched a page at a time.
pub struct Items<T> {
    blocks: Blocks,
    view: &'static str,
    options: Options,
    page: vec::IntoIter<String>,
    /// None after the last page.
    cursor: Option<String>,
    items: PhantomData<T>,
}

impl Satchel {
    /// The blocks of a folder that [`convert`](Self::convert) has filled.
    pub fn blocks(&self, folder: impl Folder + 'static) -> Blocks {
        Blocks(Place::Folder(Some(self.clone()), Arc::new(folder)))
    }
}

impl Converted {
    /// The blocks of its Markdown.
    pub fn blocks(&self) -> Blocks {
        Blocks(Place::Folder(None, Arc::new(self.folder.clone())))
    }
}

impl Uploads {
    /// The blocks of the member whose Markdown is the artifact at `path`, or with none the upload's.
    pub fn blocks(&self, id: &str, path: Option<&str>) -> Blocks {
        Blocks(Place::Upload { session: self.0.clone(), id: id.into(), file: path.map(Into::into) })
    }
}

impl Blocks {
    /// Each block, in order.
    pub fn all(&self) -> Items<Block> {
        self.items("blocks", Options::new())
    }

    /// Chunks of about so many tokens; 500 unless given.
    pub fn chunks(&self, tokens: Option<u32>) -> Items<Chunk> {
        self.items(
            "chunks",
            tokens.iter().fold(Options::new(), |it, count| it.set("tokens", count)),
        )
    }

    /// Each place where a quotation stands, whatever its case, spacing and hyphens.
    pub fn locate(&self, quote: &str) -> Items<Location> {
        self.items("locate", Options::new().set("quote", quote))
    }

    fn items<T>(&self, view: &'static str, options: Options) -> Items<T> {
        let (blocks, page, cursor) = (self.clone(), Vec::new().into_iter(), Some("0".into()));
        Items { blocks, view, options, page, cursor, items: PhantomData }
    }
}

impl<T> Items<T> {
    fn fetch(&mut self, cursor: &str) -> Result<()> {
        let (view, options) = (self.view, self.options.clone().set("cursor", cursor));
        let page = match &self.blocks.0 {
            Place::Folder(satchel, folder) => {
                let satchel = satchel.clone().map_or_else(|| Satchel::builder().build(), Ok)?;
                satchel.call(&options, |call| {
                    let folder = call.lend(Arc::clone(folder))?;
                    call.blocks()?.call_read_folder(
                        &mut *call.store,
                        folder,
                        view,
                        &options.properties,
                    )
                })
            }
            Place::Upload { session, id, file } => {
                let options = file.iter().fold(options, |it, file| it.set("file", file));
                session.satchel.call(&options, |call| {
                    call.blocks()?.call_read_upload(
                        &mut *call.store,
                        &session.id,
                        id,
                        view,
                        &options.properties,
                    )
                })
            }
        }??;
        (self.page, self.cursor) = (page.items.into_iter(), page.next);
        Ok(())
    }
}

impl<T: DeserializeOwned> Iterator for Items<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(json) = self.page.next() {
                return Some(
                    serde_json::from_str(&json)
                        .map_err(|error| Error::from(std::io::Error::from(error))),
                );
            }
            let cursor = self.cursor.take()?;
            if let Err(error) = self.fetch(&cursor) {
                return Some(Err(error));
            }
        }
    }
}
