//! A converted file's blocks, chunks of them, and the place of a quotation.

mod items;

pub use items::{Block, Chunk, Location, PageBox};

use crate::stores::Folder;
use crate::{Converted, Options, Result, Satchel, Session, Uploads};
use serde::de::DeserializeOwned;
use std::{io, marker::PhantomData, sync::Arc, vec};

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
        let options = tokens.iter().fold(Options::new(), |it, count| it.set("tokens", count));
        self.items("chunks", options)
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
                let item = serde_json::from_str(&json).map_err(io::Error::from);
                return Some(item.map_err(Into::into));
            }
            let cursor = self.cursor.take()?;
            if let Err(error) = self.fetch(&cursor) {
                return Some(Err(error));
            }
        }
    }
}
