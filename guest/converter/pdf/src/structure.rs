//! A tagged PDF's structure, read upwards from the content of one page at a time.

use crate::cache::Cache;
use crate::file::Document;
use crate::syntax::{Dict, Id, Object};
use satchel_layout::{Role, Tag};
use std::collections::BTreeMap;
use std::rc::Rc;

const MAX_DEPTH: usize = 48;
/// A custom type may be mapped to another custom type.
const MAX_ROLE_STEPS: usize = 4;
/// A description becomes the text of a link, so it is kept to a few sentences.
const MAX_DESCRIPTION_BYTES: usize = 500;

pub struct Structure {
    parents: Dict,
    roles: Dict,
    /// Where among its children each element was last searched. The next is usually close by.
    last_ranks: Cache<Id, usize>,
}

/// An element's index in the page's tags, and the description that holds for it.
type Found = (Option<u16>, Option<Rc<str>>);

pub struct PageTags<'a> {
    document: &'a Document<'a>,
    structure: &'a Structure,
    /// The element of each piece of marked content.
    owners: Object,
    known: BTreeMap<Id, Found>,
}

impl Structure {
    pub fn new(document: &Document) -> Self {
        let root = document.dict(&document.catalog(), "StructTreeRoot");
        let (parents, roles) =
            (document.dict(&root, "ParentTree"), document.dict(&root, "RoleMap"));
        Self { parents, roles, last_ranks: Cache::new(1024) }
    }

    pub fn for_page<'a>(&'a self, document: &'a Document, page: &Dict) -> PageTags<'a> {
        let key = document.get(page, "StructParents");
        let owners = if key.is_null() { key } else { document.look_up(&self.parents, &key) };
        PageTags { document, structure: self, owners, known: BTreeMap::new() }
    }
}

impl PageTags<'_> {
    /// Adds the element that owns a piece of marked content to `tags`, with its ancestors.
    pub fn tag(&mut self, content_id: usize, tags: &mut Vec<Tag>) -> Found {
        let owner = self.owners.array().get(content_id).and_then(Object::id);
        owner.map_or((None, None), |id| self.element(id, tags, 0))
    }

    /// The replacement text of an element whose only content is this piece.
    pub fn actual_text(&self, content_id: usize) -> Option<String> {
        let element = self.document.resolve(self.owners.array().get(content_id)?).dict();
        let text =
            element.has("ActualText").then(|| self.document.get(&element, "ActualText").text())?;
        let is_only_content = element.raw("K").list().len() == 1;
        (self.document.spend(text.len()) && !text.is_empty() && is_only_content).then_some(text)
    }

    fn element(&mut self, id: Id, tags: &mut Vec<Tag>, depth: usize) -> Found {
        if let Some(found) = self.known.get(&id) {
            return found.clone();
        }
        let dict = self.document.object(id).dict();
        if !dict.has("S") || depth > MAX_DEPTH || tags.len() + MAX_DEPTH >= u16::MAX.into() {
            return (None, None);
        }
        let parent_id = dict.raw("P").id();
        let (parent, outer_alt) =
            parent_id.map_or((None, None), |it| self.element(it, tags, depth + 1));
        let rank = parent_id.and_then(|parent| self.rank(id, parent)).unwrap_or(0) as u32;
        tags.push(Tag { role: self.role(self.document.get(&dict, "S")), parent, rank });
        let alt = Some(self.document.get(&dict, "Alt").text()).filter(|alt| !alt.is_empty());
        let alt = alt.filter(|alt| self.document.spend(alt.len())).as_deref().map(description);
        let found = (Some(tags.len() as u16 - 1), alt.or(outer_alt));
        self.known.insert(id, found.clone());
        found
    }

    /// An element's position among its parent's children.
    fn rank(&self, id: Id, parent: Id) -> Option<usize> {
        let kids = self.document.get(&self.document.object(parent).dict(), "K");
        let kids = kids.array();
        let start = self.structure.last_ranks.get(parent).unwrap_or(0).min(kids.len());
        let is_it = |at: &usize| self.document.spend(1) && kids[*at].id() == Some(id);
        let rank = (start..kids.len()).chain((0..start).rev()).find(is_it)?;
        self.structure.last_ranks.insert(parent, rank, 1);
        Some(rank)
    }

    fn role(&self, name: Object) -> Role {
        let mapped = |name: &Object| Some(self.document.get(&self.structure.roles, name.bytes()));
        let mut names = std::iter::successors(Some(name), mapped).take(MAX_ROLE_STEPS);
        names.find_map(|name| standard_role(name.bytes())).unwrap_or(Role::Other)
    }
}

fn standard_role(name: &[u8]) -> Option<Role> {
    Some(match name {
        b"H" | b"Title" => Role::Heading(1),
        [b'H', level @ b'1'..=b'6'] => Role::Heading(level - b'0'),
        b"P" | b"Caption" | b"TOCI" | b"Note" | b"BlockQuote" => Role::Paragraph,
        b"L" => Role::List,
        b"LI" => Role::Item,
        b"Table" => Role::Table,
        b"TR" => Role::Row,
        b"TD" | b"TH" => Role::Cell,
        _ => return None,
    })
}

/// A picture's description, from its `Alt` entry.
pub fn description(alt: &str) -> Rc<str> {
    alt[..alt.floor_char_boundary(MAX_DESCRIPTION_BYTES)].into()
}
