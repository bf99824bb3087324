//! What a cut keeps if it is to be edited, and not only shown: whole fields with their labels, and
//! the links and bookmarks that lead to its own pages.

use super::{Cutter, is_among, labels, name};
use crate::content::{Interpreter, Shared};
use crate::fields::field_chain;
use crate::file::{Document, PageEntry};
use crate::outline::{MAX_TITLE_BYTES, destination, items, named_destinations};
use crate::page_content::PageContent;
use crate::syntax::{Dict, Id, Object};
use satchel_io::{BOOKMARKS_KEY, LABEL_KEY, Result, abridged};
use std::collections::{BTreeMap, BTreeSet};

pub struct Editable {
    pages: BTreeSet<Id>,
    /// Each field above a widget, by its old number: its new one, and those of its kids in the cut.
    fields: BTreeMap<Id, (Id, Vec<Id>)>,
    /// The named places.
    names: Dict,
    shared: Shared,
}

impl Editable {
    pub fn new(document: &Document, pages: &[PageEntry]) -> Self {
        Self {
            pages: pages.iter().filter_map(PageEntry::id).collect(),
            fields: BTreeMap::new(),
            names: named_destinations(document),
            shared: Shared::new(document),
        }
    }

    /// Where a link or a bookmark leads, if that is in the cut: a page's old number, and a height.
    fn place(&self, document: &Document, item: &Dict) -> Option<[Object; 2]> {
        let (page, top) =
            destination(document, item, &self.names).filter(|it| self.pages.contains(&it.0))?;
        Some([Object::Ref(page), top.map_or(Object::Null, |top| Object::Real(top.into()))])
    }

    pub fn link_target(&self, document: &Document, link: &Dict) -> Option<Object> {
        let [page, top] = self.place(document, link)?;
        Some(Object::Array([page, name("XYZ"), Object::Null, top, Object::Null].into()))
    }

    /// For each of a page's annotations, the words beside it if it is a widget.
    pub fn labels(&self, document: &Document, page: &Dict) -> Vec<String> {
        let annotations = document.get(page, "Annots");
        let widget = |entry| {
            Some(document.resolve(entry).dict())
                .filter(|it| document.get(it, "Subtype").is("Widget"))
        };
        let widgets: Vec<_> = annotations.array().iter().map(widget).collect();
        if widgets.iter().all(Option::is_none) {
            return Vec::new();
        }
        let mut content = PageContent::default();
        let mut interpreter = Interpreter::new(document, &self.shared, page, &mut content);
        interpreter.draw_page(page);
        let matrix = interpreter.page_matrix;
        let (_, work) = content.visibility.apply(&mut content.page, false, false);
        document.spend(work);
        labels::of_widgets(document, &widgets, &matrix, &content.page)
    }
}

impl Cutter<'_> {
    /// Ties a widget, whose references are new ones, to the fields above it.
    pub(super) fn link_to_parents(
        &mut self,
        own: &Dict,
        kept: Dict,
        number: Id,
        label: &str,
    ) -> Dict {
        let (mut child, mut own_parent) = (number, Object::Null);
        let Some(editable) = &mut self.editable else { return kept };
        let mut is_new = true;
        for old in field_chain(self.document, own).map_while(|field| field.raw("Parent").id()) {
            is_new = !editable.fields.contains_key(&old);
            let (parent, kids) = editable
                .fields
                .entry(old)
                .or_insert_with(|| (self.writer.reserve(None), Vec::new()));
            kids.push(std::mem::replace(&mut child, *parent));
            own_parent = if own_parent.is_null() { Object::Ref(*parent) } else { own_parent };
            if !is_new {
                break;
            }
        }
        self.fields.extend(is_new.then_some(child));
        kept.with("Parent", own_parent).with(LABEL_KEY, Object::String(label.as_bytes().into()))
    }

    /// Writes the fields above the widgets, and returns the catalog's entry for the bookmarks.
    pub(super) fn finish_editable(&mut self) -> Result<Dict> {
        let (document, Some(editable)) = (self.document, self.editable.take()) else {
            return Ok(Dict::default());
        };
        for (old, (number, kids)) in &editable.fields {
            let field = document.object(*old).dict();
            let parent = field.raw("Parent").id().and_then(|id| editable.fields.get(&id));
            let kept = without_signature(
                document,
                field.filtered(|key| !is_among("Kids Parent AA P", key)),
            );
            let kept = self.writer.translate(&Object::Dict(kept)).dict();
            let kept =
                kept.with("Kids", Object::Array(kids.iter().copied().map(Object::Ref).collect()));
            let kept = kept.with("Parent", parent.map_or(Object::Null, |it| Object::Ref(it.0)));
            self.writer.write(*number, &Object::Dict(kept))?;
        }
        let bookmark = |(id, level): (Id, u8)| {
            let item = document.object(id).dict();
            let ([page, top], title) =
                (editable.place(document, &item)?, document.get(&item, "Title").text());
            let title = Object::String(abridged(&title, MAX_TITLE_BYTES).as_bytes().into());
            Some(Object::Array([Object::Int(level.into()), title, page, top].into()))
        };
        let bookmarks = Object::Array(
            items(document, &document.catalog()).into_iter().filter_map(bookmark).collect(),
        );
        Ok(Dict::default().with(BOOKMARKS_KEY, self.writer.translate(&bookmarks)))
    }
}

/// Removes a field's signature, which holds only for the old file's bytes. No other kind of field
/// has a dictionary as its value.
pub fn without_signature(document: &Document, field: Dict) -> Dict {
    let is_signed = matches!(document.get(&field, "V"), Object::Dict(_));
    field.filtered(|key| !(is_signed && is_among("V Lock SV", key)))
}
