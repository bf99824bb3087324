//! What the tags of a tagged PDF say about a page.

use crate::{Page, Role};

/// Deeper nesting than this is a loop.
const MAX_DEPTH: usize = 48;

/// The elements around one tag, each as an index into [`Page::tags`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    /// The position in the order of the structure tree.
    pub order: u32,
    /// The innermost paragraph, heading, item or cell.
    pub block: Option<u16>,
    pub heading: Option<u8>,
    /// The innermost table, row and cell.
    pub cell: Option<[u16; 3]>,
}

#[derive(Default)]
pub(crate) struct Structure {
    places: Vec<Place>,
}

impl Structure {
    pub fn new(page: &Page) -> Self {
        let ancestors = |index: u16| {
            let tag = |index: u16| Some((index, page.tags.get(usize::from(index))?));
            std::iter::successors(tag(index), move |(_, child)| tag(child.parent?)).take(MAX_DEPTH)
        };
        let mut places = Vec::new();
        let mut paths = Vec::new();
        for index in (0..=u16::MAX).take(page.tags.len()) {
            let find = |role| ancestors(index).find(|(_, tag)| tag.role == role).map(|(at, _)| at);
            let block = ancestors(index).find(|(_, tag)| {
                matches!(tag.role, Role::Heading(_) | Role::Paragraph | Role::Item | Role::Cell)
            });
            let heading = match block.map(|(_, tag)| tag.role) {
                Some(Role::Heading(level)) => Some(level),
                _ => None,
            };
            let cell = find(Role::Cell)
                .and_then(|cell| Some([find(Role::Table)?, find(Role::Row)?, cell]));
            places.push(Place { order: 0, block: block.map(|(at, _)| at), heading, cell });
            // Inline elements are read where they stand in their block.
            let root = block.map_or(index, |(at, _)| at);
            let mut path: Vec<u32> = ancestors(root).map(|(_, tag)| tag.rank).collect();
            path.reverse();
            paths.push((path, index));
        }
        paths.sort_unstable();
        for (order, alike) in paths.chunk_by(|one, other| one.0 == other.0).enumerate() {
            alike.iter().for_each(|(_, index)| places[usize::from(*index)].order = order as u32);
        }
        Self { places }
    }

    pub fn place(&self, tag: Option<u16>) -> Option<&Place> {
        self.places.get(usize::from(tag?))
    }
}
