//! Finds the pages in the page tree, without loading the branches that are not wanted.

use super::{Document, OBJECT_WORK};
use crate::syntax::{Dict, Id, Object, Stream};
use satchel_io::{Error, PageSet, Result};
use std::collections::BTreeSet;
use std::rc::Rc;

const INHERITED: [&[u8]; 4] = [b"Resources", b"MediaBox", b"CropBox", b"Rotate"];
/// Some tools add a level with each merge. This many fit the stack.
const MAX_DEPTH: usize = 500;
/// A branch that claims more pages than this is walked, and not taken at its word.
const MAX_SKIPPED_PAGES: u32 = 1 << 20;

pub struct PageEntry {
    /// From 1.
    pub number: u32,
    node: Object,
    inherited: Dict,
}

impl PageEntry {
    pub fn id(&self) -> Option<Id> {
        self.node.id()
    }

    /// The page's dictionary with what it inherits, or `None` if it is lost.
    pub fn load(&self, document: &Document) -> Option<Dict> {
        let own = Some(document.resolve(&self.node).dict()).filter(|own| !own.is_empty())?;
        Some(if self.inherited.is_empty() { own } else { own.or(&self.inherited) })
    }
}

pub struct Pages {
    /// Of the whole file.
    pub count: u32,
    pub chosen: Vec<PageEntry>,
    /// Whether `maxPages` left wanted pages out.
    pub is_capped: bool,
    /// Whether a part of the page tree is lost, and with it the number of its pages.
    pub may_lack_some: bool,
}

struct Walk<'a> {
    document: &'a Document<'a>,
    wanted: Option<&'a PageSet>,
    pages: Pages,
    branches: BTreeSet<Id>,
    has_page: bool,
}

impl Document<'_> {
    /// The streams of a page's instructions. Notes a loss for each that is missing.
    pub fn contents(&self, page: &Dict) -> Vec<Rc<Stream>> {
        let (entry, resolved) = (page.raw("Contents"), self.get(page, "Contents"));
        let parts =
            if matches!(resolved, Object::Array(_)) { resolved.list() } else { entry.list() };
        let stream =
            |part| self.require(part).stream().cloned().ok_or_else(|| self.note_loss()).ok();
        parts.iter().filter(|part| !part.is_null()).filter_map(stream).collect()
    }
}

impl Pages {
    /// The index of a page, counted upwards through its parents.
    pub fn index_of(document: &Document, mut page: Id) -> Option<u32> {
        let mut index = 0u32;
        for _ in 0..MAX_DEPTH {
            let Some(parent) = document.object(page).dict().raw("Parent").id() else {
                return Some(index);
            };
            let node = document.object(parent).dict();
            let kids = document.get(&node, "Kids");
            document.spend(kids.array().len());
            let before =
                &kids.array()[..kids.array().iter().position(|kid| kid.id() == Some(page))?];
            let is_flat = document.get(&node, "Count").int() == Some(kids.array().len());
            let count = |kid: &Object| {
                if is_flat {
                    None
                } else {
                    document.get(&document.resolve(kid).dict(), "Count").int()
                }
            };
            index =
                before.iter().fold(index, |sum, kid| sum.saturating_add(count(kid).unwrap_or(1)));
            page = parent;
        }
        None
    }

    pub fn find(document: &Document, wanted: Option<&PageSet>) -> Result<Self> {
        let mut walk = Walk::new(document, wanted);
        walk.node(document.catalog().raw("Pages"), &Dict::default(), 0);
        if !walk.has_page {
            document.check()?;
            walk = Walk::new(document, wanted);
            walk.orphaned_pages()?;
        }
        document.check()?;
        let Walk { pages, has_page, .. } = walk;
        if !has_page {
            return Err(Error::corrupt("The PDF is damaged: no page of it can be found."));
        }
        if pages.chosen.is_empty() && !pages.is_capped {
            PageSet::default().require_any_of(pages.count)?;
        }
        Ok(pages)
    }

    pub fn cap_error(document: &Document) -> Error {
        let max = document.limits.convert.max_pages;
        Error::limit_exceeded(format!("The PDF has more than {max} pages (maxPages)."))
    }
}

impl<'a> Walk<'a> {
    fn new(document: &'a Document, wanted: Option<&'a PageSet>) -> Self {
        let pages = Pages { count: 0, chosen: Vec::new(), is_capped: false, may_lack_some: false };
        Self { document, wanted, pages, branches: BTreeSet::new(), has_page: false }
    }

    fn node(&mut self, node: &Object, inherited: &Dict, depth: usize) {
        let dict = self.document.require(node).dict();
        if !dict.has("Kids") && !dict.raw("Type").is("Pages") {
            self.has_page |= !dict.is_empty();
            if node.id().is_some() || !dict.is_empty() {
                self.add_page(node, inherited);
            }
            return;
        }
        if depth > MAX_DEPTH || node.id().is_some_and(|id| !self.branches.insert(id)) {
            self.pages.may_lack_some = true;
            return self.document.note_loss();
        }
        let count = self.document.get(&dict, "Count").int::<u32>();
        if depth > 0 && count.is_some_and(|count| count > 0 && self.skip(count)) {
            return;
        }
        let inherited = dict.filtered(|key| INHERITED.contains(&key)).or(inherited);
        let kids = self.document.get(&dict, "Kids");
        // With as many pages as kids, each kid is taken for a page and need not be loaded.
        let is_flat = count == Some(kids.array().len() as u32);
        for kid in kids.array().iter().take_while(|_| self.document.spend(OBJECT_WORK)) {
            if !(is_flat && self.skip(1)) {
                self.node(kid, &inherited, depth + 1);
            }
        }
    }

    /// Passes over the next `count` pages if none of them is wanted.
    fn skip(&mut self, count: u32) -> bool {
        let (before, last) = (self.pages.count, self.pages.count.saturating_add(count));
        let has_none = |wanted: &PageSet| {
            self.document.spend(count.min(MAX_SKIPPED_PAGES) as usize)
                && count <= MAX_SKIPPED_PAGES
                && !(before..last).any(|index| wanted.contains(index + 1))
        };
        let is_skipped = self.wanted.is_some_and(has_none);
        if is_skipped {
            (self.pages.count, self.has_page) = (last, true);
        }
        is_skipped
    }

    fn add_page(&mut self, node: &Object, inherited: &Dict) {
        let number = self.pages.count.saturating_add(1);
        self.pages.count = number;
        if self.wanted.is_some_and(|wanted| !wanted.contains(number)) {
            return;
        }
        if self.pages.chosen.len() as u64 >= self.document.limits.convert.max_pages {
            self.pages.is_capped = true;
        } else {
            let (node, inherited) = (node.clone(), inherited.clone());
            self.pages.chosen.push(PageEntry { number, node, inherited });
        }
    }

    /// Takes the page objects that are left of a file whose tree is lost.
    fn orphaned_pages(&mut self) -> Result<()> {
        let document = self.document;
        if !document.is_rebuilt() {
            document.rebuild()?;
        }
        document.note_loss();
        self.pages.may_lack_some = true;
        for id in document.objects_of_type("Page") {
            let parent = document.dict(&document.object(id).dict(), "Parent");
            self.node(&Object::Ref(id), &parent.filtered(|key| INHERITED.contains(&key)), 0);
        }
        Ok(())
    }
}
