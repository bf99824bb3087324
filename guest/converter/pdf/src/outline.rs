//! The outline, whose entries tell which lines are headings.

use crate::file::{Document, Pages};
use crate::matrix::Matrix;
use crate::syntax::{Dict, Id, Object};
use satchel_layout::Bookmark;
use std::collections::BTreeSet;

/// Entries only guide the layout, so those past this many are left out.
const MAX_ENTRIES: usize = 50_000;
/// With more entries than this, only those near the chosen pages are resolved.
const LONG_OUTLINE: usize = 200;
pub const MAX_TITLE_BYTES: usize = 300;

struct Entry {
    page: Id,
    title: Box<str>,
    level: u8,
    /// In the page's own space.
    top: Option<f32>,
}

/// Entries sorted by the page that they point to.
pub struct Outline(Vec<Entry>);

impl Outline {
    /// Reads the entries that may point to the chosen pages.
    pub fn read(document: &Document, pages: &Pages) -> Self {
        let catalog = document.catalog();
        let names = named_destinations(document);
        let items = items(document, &catalog);
        let place = |id: Id| destination(document, &document.object(id).dict(), &names);
        let mut near = &items[..];
        // Resolving every destination would read all of the file. For a few pages of a long
        // outline, its entries are assumed to be in page order, and are found by binary search.
        if let (Some(first), Some(last)) = (pages.chosen.first(), pages.chosen.last())
            && items.len() > LONG_OUTLINE
            && last.number - first.number < pages.count / 2
        {
            let index = |id: Id| Pages::index_of(document, place(id)?.0);
            let after = |number: u32| {
                items.partition_point(|(id, _)| index(*id).is_none_or(|it| it < number))
            };
            near = items.get(after(first.number - 1)..after(last.number)).unwrap_or_default();
        }
        let entry = |&(id, level): &(Id, u8)| {
            let (page, top) = place(id)?;
            let title = document.get(&document.object(id).dict(), "Title").text();
            document.spend(title.len());
            let title = title[..title.floor_char_boundary(MAX_TITLE_BYTES)].into();
            Some(Entry { page, title, level, top })
        };
        let mut entries: Vec<_> = near.iter().filter_map(entry).collect();
        entries.sort_by_key(|entry| entry.page);
        Self(entries)
    }

    pub fn bookmarks(&self, page: Id, matrix: Matrix) -> impl Iterator<Item = Bookmark> {
        let first = self.0.partition_point(|entry| entry.page < page);
        let is_upright = matrix.0[1] == 0.;
        let on_page = self.0[first..].iter().take_while(move |entry| entry.page == page);
        on_page.map(move |entry| Bookmark {
            title: entry.title.to_string(),
            level: entry.level,
            y: entry.top.filter(|_| is_upright).map(|top| matrix.point(0., top).1),
        })
    }
}

/// Each item with its level, in reading order.
pub fn items(document: &Document, catalog: &Dict) -> Vec<(Id, u8)> {
    let (mut items, mut seen) = (Vec::new(), BTreeSet::new());
    let mut open = vec![(document.dict(catalog, "Outlines").raw("First").id(), 1u8)];
    while let Some((id, level)) = open.pop().filter(|_| items.len() < MAX_ENTRIES) {
        let Some(id) = id.filter(|id| seen.insert(*id)) else { continue };
        let item = document.object(id).dict();
        open.push((item.raw("Next").id(), level));
        open.push((item.raw("First").id(), level.saturating_add(1)));
        items.push((id, level));
    }
    items
}

/// The name tree of the places that links and bookmarks can name.
pub fn named_destinations(document: &Document) -> Dict {
    let names = document.dict(&document.catalog(), "Names");
    document.dict(&names, "Dests")
}

/// The page that a link or a bookmark leads to, and the height on it if one is given.
pub fn destination(document: &Document, item: &Dict, names: &Dict) -> Option<(Id, Option<f32>)> {
    let given = match document.get(item, "Dest") {
        Object::Null => document.get(&document.dict(item, "A"), "D"),
        given => given,
    };
    let named = match &given {
        Object::Name(name) => document.get(&document.dict(&document.catalog(), "Dests"), &**name),
        Object::String(_) => document.look_up(names, &given),
        _ => given,
    };
    let place = if named.array().is_empty() { document.get(&named.dict(), "D") } else { named };
    let top = match place.array() {
        [_, view, _, top, ..] if view.is("XYZ") => top.number(),
        [_, view, top] if view.is("FitH") || view.is("FitBH") => top.number(),
        _ => None,
    };
    Some((place.array().first()?.id()?, top))
}
