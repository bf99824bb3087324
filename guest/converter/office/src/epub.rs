//! EPUB books: their chapters in spine order, each read as HTML.

use crate::container::{Package, resolve};
use crate::flow::Flow;
use satchel_document::Block;
use satchel_draft::Draft;
use satchel_io::{Error, Result, Source};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
struct Book {
    title: String,
    authors: Vec<String>,
    chapters: Vec<String>,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let package = Package::open(source, draft)?;
    let mut container = package.xml("META-INF/container.xml")?;
    if !container.find(1, "rootfile")? {
        return Err(Error::corrupt("The book names no package document."));
    }
    let book = Book::read(&package, &container.string("full-path"))?;
    refuse_protected(&package, &book)?;
    Flow::run(draft, |flow| {
        flow.heading(1, &book.title)?;
        flow.draft.block(&Block::body(&*book.authors.join(", ")))?;
        book.chapters.iter().try_for_each(|path| {
            flow.attempt(&format!("The chapter {path}"), |flow| flow.write_html(&package, path))
        })
    })
}

impl Book {
    fn read(package: &Package, path: &str) -> Result<Self> {
        let (mut xml, mut book, mut items) = (package.xml(path)?, Self::default(), HashMap::new());
        while xml.descendant(1)? {
            match xml.name() {
                "title" if book.title.is_empty() => book.title = xml.text()?,
                "creator" => {
                    let name = xml.text()?;
                    package.meter.count_entry(name.len())?;
                    book.authors.push(name);
                }
                "item" if !xml.string("media-type").starts_with("image/") => {
                    let (id, target) = (xml.string("id"), resolve(path, &xml.string("href")));
                    package.meter.count_entry(id.len() + target.len())?;
                    items.insert(id, target);
                }
                "itemref" => book.chapters.extend(items.remove(&xml.string("idref"))),
                _ => {}
            }
        }
        if book.chapters.is_empty() {
            return Err(Error::corrupt("The book has no chapters."));
        }
        Ok(book)
    }
}

/// Many books encrypt their fonts alone, and can be read.
fn refuse_protected(package: &Package, book: &Book) -> Result<()> {
    const ENCRYPTION: &str = "META-INF/encryption.xml";
    if !package.has(ENCRYPTION) {
        return Ok(());
    }
    let (mut xml, chapters) = (package.xml(ENCRYPTION)?, HashSet::<_>::from_iter(&book.chapters));
    while xml.find(1, "CipherReference")? {
        if chapters.contains(&resolve("", &xml.string("URI"))) {
            return Err(Error::encrypted("The book is copy-protected (DRM)."));
        }
    }
    Ok(())
}
