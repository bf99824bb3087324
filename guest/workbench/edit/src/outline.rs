//! One outline, of the bookmarks that lead to the chosen pages.

use crate::objects::array;
use lopdf::{Dictionary, Document, Object, ObjectId, dictionary};
use std::collections::HashMap;

pub struct Bookmark {
    level: i64,
    title: String,
    /// Its page's index in the new file.
    page: usize,
    top: Object,
}

/// The converter lists them under a key of its own.
pub fn read(
    document: &Document,
    catalog: &Dictionary,
    pages: &[(usize, ObjectId)],
) -> Vec<Bookmark> {
    let places: HashMap<_, _> = pages.iter().map(|(place, id)| (*id, *place)).collect();
    let bookmark = |entry: &Object| {
        let [level, title, page, top] = &entry.as_array().ok()?[..] else { return None };
        let title = String::from_utf8_lossy(title.as_str().ok()?).into();
        let page = *places.get(&page.as_reference().ok()?)?;
        Some(Bookmark { level: level.as_i64().ok()?, title, page, top: top.clone() })
    };
    array(document, catalog, satchel_io::BOOKMARKS_KEY).iter().filter_map(bookmark).collect()
}

/// The outline's own dictionary, which gets the number `first`, and then its items.
pub fn build(mut bookmarks: Vec<Bookmark>, pages: &[Object], first: u32) -> Vec<Dictionary> {
    bookmarks.sort_by_key(|bookmark| bookmark.page);
    let id = |index: usize| Object::Reference((first + index as u32, 0));
    let mut items = vec![dictionary! { "Type" => "Outlines" }];
    // The items that a next one may lie under: each one's level, index, and last child.
    let mut open = vec![(i64::MIN, 0, None)];
    for Bookmark { level, title, page, top } in bookmarks {
        open.truncate(open.iter().take_while(|(above, ..)| *above < level).count().max(1));
        let (index, last) = (items.len(), open.len() - 1);
        let (parent, before) = (open[last].1, open[last].2.replace(index));
        let place = vec![pages[page].clone(), "XYZ".into(), Object::Null, top, Object::Null];
        let title = lopdf::text_string(&title);
        items.push(dictionary! { "Title" => title, "Parent" => id(parent), "Dest" => place });
        match before {
            Some(before) => {
                items[before].set("Next", id(index));
                items[index].set("Prev", id(before));
            }
            None => items[parent].set("First", id(index)),
        }
        // A count below zero keeps an item closed.
        let count = items[parent].get(b"Count").and_then(Object::as_i64).unwrap_or(0);
        items[parent].set("Count", if parent == 0 { count + 1 } else { count - 1 });
        items[parent].set("Last", id(index));
        open.push((level, index, None));
    }
    items
}
