//! Writes chosen pages as a new, sound and unencrypted PDF, one object at a time.
//!
//! Streams are copied as they are stored, so memory does not grow with the pages' images.

mod appearance;
mod drawable;
mod editable;
mod labels;
mod resample;
mod resources;
mod typeset;
mod writer;

use crate::fields::{PASSWORD_FLAG, field_chain};
use crate::file::{Document, PageEntry, Pages};
use crate::matrix::LETTER;
use crate::syntax::{Dict, Id, Object};
pub use drawable::{cut_page, write_page};
use editable::Editable;
use satchel_io::{Budget, Error, Options, PageSet, Result, SinkWriter, Source};
use std::collections::BTreeSet;
use writer::Writer;

/// What a page needs to be shown. The rest leads to other pages or to an editor's private data.
const PAGE_KEYS: &str = "Contents MediaBox CropBox BleedBox TrimBox ArtBox Rotate UserUnit Group";
/// Entries that lead from what is shown to what is not.
const DROPPED_KEYS: &str = "Metadata PieceInfo StructParent StructParents AA AF OPI Alternates";
/// What a widget may inherit from the fields above it, which are not copied.
const FIELD_KEYS: &str = "FT Ff V DV DA Q Opt MaxLen T TU";

/// `keys` are separated by spaces.
fn is_among(keys: &str, key: &[u8]) -> bool {
    keys.split(' ').any(|known| known.as_bytes() == key)
}

fn name(name: &str) -> Object {
    Object::Name(name.as_bytes().into())
}

fn dict<const N: usize>(entries: [(&str, Object); N]) -> Object {
    Object::Dict(Dict::new(entries.map(|(key, value)| (key.as_bytes().into(), value)).into()))
}

/// Writes the pages that `options` chooses, or all, and returns how many they are.
/// The caller finishes `out`.
pub fn cut(
    source: &dyn Source,
    options: &Options,
    budget: &Budget,
    out: &mut SinkWriter,
) -> Result<u32> {
    let document = &Document::open(source, options, budget)?;
    let pages = Pages::find(document, options.pages.as_ref())?;
    if pages.is_capped {
        return Err(Pages::cap_error(document));
    }
    let is_within = |wanted: &PageSet| !wanted.contains(pages.count.saturating_add(1));
    if pages.may_lack_some && !options.pages.as_ref().is_some_and(is_within) {
        return Err(Error::corrupt("The PDF is damaged or cut off, and pages may be missing."));
    }
    let mut cutter = Cutter::new(document, Writer::new(document, out)?);
    cutter.editable = options.editable.then(|| Editable::new(document, &pages.chosen));
    let kids: Vec<Id> =
        pages.chosen.iter().map(|entry| cutter.writer.reserve(entry.id())).collect();
    for (done, (entry, number)) in pages.chosen.iter().zip(&kids).enumerate() {
        budget.reach(done as u64, kids.len() as u64);
        let losses = document.losses();
        cutter.page(&load(document, entry)?, *number)?;
        // A page that silently lacks a part would mislead more than its text with a notice does.
        if document.losses() > losses {
            return Err(damaged(entry));
        }
    }
    cutter.finish(&kids)?;
    Ok(kids.len() as u32)
}

fn damaged(entry: &PageEntry) -> Error {
    Error::corrupt(format!("Page {} of the PDF is damaged.", entry.number))
}

fn load(document: &Document, entry: &PageEntry) -> Result<Dict> {
    let page = entry.load(document);
    document.check()?;
    page.ok_or_else(|| damaged(entry))
}

/// Decides what of each page is kept. The `Writer` copies whatever that refers to.
struct Cutter<'a> {
    document: &'a Document<'a>,
    writer: Writer<'a>,
    /// The number of the new page tree.
    tree: Id,
    fields: Vec<Id>,
    editable: Option<Editable>,
}

impl<'a> Cutter<'a> {
    fn new(document: &'a Document, mut writer: Writer<'a>) -> Self {
        Self { document, tree: writer.reserve(None), writer, fields: Vec::new(), editable: None }
    }

    fn page(&mut self, page: &Dict, number: Id) -> Result<()> {
        let document = self.document;
        let parts = document.contents(page);
        let mut kept = page.filtered(|key| is_among(PAGE_KEYS, key));
        kept = kept.with(
            "Contents",
            Object::Array(parts.iter().map(|part| Object::Ref(part.id)).collect()),
        );
        kept = kept.with("Resources", Object::Dict(resources::used(document, page, &parts)));
        if document.numbers::<4>(page, "MediaBox").is_none() {
            kept = kept
                .with("MediaBox", Object::Array(LETTER.map(|at| Object::Int(at as i64)).into()));
        }
        let annotations = self.annotations(page)?;
        let page = self.writer.translate(&Object::Dict(kept)).dict();
        let own = dict([
            ("Type", name("Page")),
            ("Parent", Object::Ref(self.tree)),
            ("Annots", annotations),
        ]);
        self.writer.write(number, &Object::Dict(own.dict().or(&page)))?;
        self.writer.copy_pending()
    }

    /// Writes a page's annotations without their actions and their ties to other pages.
    fn annotations(&mut self, page: &Dict) -> Result<Object> {
        let document = self.document;
        let (mut written, mut seen) = (Vec::new(), BTreeSet::new());
        let labels = self.editable.as_ref().map(|it| it.labels(document, page)).unwrap_or_default();
        for (index, entry) in document.get(page, "Annots").array().iter().enumerate() {
            let own = document.resolve(entry).dict();
            let subtype = document.get(&own, "Subtype");
            let is_shown = !matches!(
                subtype.bytes(),
                b"" | b"Popup"
                    | b"Screen"
                    | b"RichMedia"
                    | b"3D"
                    | b"Movie"
                    | b"Sound"
                    | b"FileAttachment"
            );
            let uri = document.get(&document.dict(&own, "A"), "URI");
            let target = self.editable.as_ref().and_then(|it| it.link_target(document, &own));
            if !is_shown
                || (subtype.is("Link") && uri.is_null() && target.is_none())
                || entry.id().is_some_and(|id| !seen.insert(id))
            {
                continue;
            }
            let mut kept = own.filtered(|key| {
                !is_among("P Parent Popup IRT Dest A AA AF PA Kids StructParent", key)
            });
            if subtype.is("Link") {
                kept = match target {
                    Some(target) => kept.with("Dest", target),
                    None => kept.with("A", dict([("S", name("URI")), ("URI", uri)])),
                };
            }
            let number = self.writer.reserve(None);
            let label = labels.get(index).filter(|_| subtype.is("Widget"));
            if label.is_some() {
                kept = editable::without_signature(document, kept);
            } else if subtype.is("Widget") {
                kept = self.as_field(&own, kept, number);
                self.fields.push(number);
            }
            let mut kept = self.writer.translate(&Object::Dict(kept)).dict();
            if let Some(label) = label {
                kept = self.link_to_parents(&own, kept, number, label);
            }
            let kept = self.with_appearance(&own, kept)?;
            self.writer.write(number, &Object::Dict(kept))?;
            written.push(Object::Ref(number));
        }
        Ok(if written.is_empty() { Object::Null } else { Object::Array(written.into()) })
    }

    /// Makes a widget a field of its own, under a name that no other has.
    fn as_field(&self, widget: &Dict, kept: Dict, number: Id) -> Dict {
        let field = field_chain(self.document, widget)
            .skip(1)
            .fold(kept, |kept, it| kept.or(&it.filtered(|key| is_among(FIELD_KEYS, key))));
        let flags = self.document.get(&field, "Ff").int().unwrap_or(0u32);
        let field = match self.document.get(&field, "FT").bytes() {
            b"Sig" => field.filtered(|key| !is_among("V Lock SV", key)),
            b"Tx" if flags & PASSWORD_FLAG != 0 => {
                field.filtered(|key| !is_among("V DV RV AP", key))
            }
            _ => field,
        };
        let label =
            self.document.get(&field, "T").text().replace(|c: char| !c.is_ascii() || c == '.', "");
        field.with("T", Object::String(format!("{label} {number}").as_bytes().into()))
    }

    fn finish(&mut self, kids: &[Id]) -> Result<()> {
        let own = self.finish_editable()?;
        let (document, tree, Self { writer, fields, .. }) = (self.document, self.tree, self);
        let references = |ids: &[Id]| Object::Array(ids.iter().copied().map(Object::Ref).collect());
        let count = Object::Int(kids.len() as i64);
        writer.write(
            tree,
            &dict([("Type", name("Pages")), ("Kids", references(kids)), ("Count", count)]),
        )?;
        let old = document.catalog();
        let kept = Object::Dict(old.filtered(|key| is_among("OCProperties Lang", key)));
        let mut catalog = writer.translate(&kept).dict().or(&own);
        if !fields.is_empty() {
            let form = document
                .dict(&old, "AcroForm")
                .filtered(|key| is_among("DR DA Q NeedAppearances", key));
            let form =
                writer.translate(&Object::Dict(form)).dict().with("Fields", references(fields));
            catalog = catalog.with("AcroForm", Object::Dict(form));
        }
        let root = writer.reserve(None);
        let catalog = catalog.with("Type", name("Catalog")).with("Pages", Object::Ref(tree));
        writer.write(root, &Object::Dict(catalog))?;
        writer.copy_pending()?;
        writer.finish(root)
    }
}
