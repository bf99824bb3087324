//! Apple's Pages, Numbers and Keynote, in their format since 2013: a ZIP file of objects that refer
//! to one another by id.

mod cells;
mod message;
mod objects;
mod schema;
mod shapes;
mod stored_cell;
mod styles;
mod text;

use crate::container::Package;
use crate::flow::{Flow, Notes};
use crate::locked::unsupported_encryption;
use crate::sheet::{self, Recoloured, Sheet};
use crate::slides::{self, Slide};
use crate::unsupported;
use message::Message;
use objects::Objects;
use satchel_document::Block;
use satchel_draft::Draft;
use satchel_io::{Result, Source};
use std::collections::HashSet;

const ROOT_ID: u64 = 1;
const METADATA_ID: u64 = 2;
const PAGES_DOCUMENT: u64 = 10_000;
const NUMBERS_SHEET: u64 = 2;

struct Reader<'r, 'f, 'd> {
    objects: &'r Objects<'r>,
    flow: &'r mut Flow<'f, 'd>,
    notes: Notes,
    /// Each shape is written once, which ends a cycle.
    written: HashSet<u64>,
    depth: usize,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let package = Package::open(source, draft)?;
    if package.has(".iwpv2") {
        return Err(unsupported_encryption("a password of Pages, Numbers or Keynote"));
    } else if !package.has("Index/Document.iwa") {
        let format = "an iWork document from before 2013, or one saved as a package";
        return Err(unsupported::refusal(format, "a single file in today's iWork, or export it"));
    }
    let objects = Objects::read(&package)?;
    let root = objects.get(Some(ROOT_ID))?;
    Flow::run(draft, |flow| {
        let (notes, written) = Default::default();
        let mut reader = Reader { objects: &objects, flow, notes, written, depth: 0 };
        // Numbers and Keynote give their roots the same kind.
        if root.kind == PAGES_DOCUMENT {
            reader.document(root.fields())?;
        } else if objects.get(root.fields().link(1))?.kind == NUMBERS_SHEET {
            root.fields().links(1).try_for_each(|id| reader.sheet(id))?;
        } else {
            reader.show(objects.get(root.fields().link(2))?.fields())?;
        }
        reader.notes.write(reader.flow)
    })
}

impl Reader<'_, '_, '_> {
    /// The body, then what floats on each page: behind the text, among it and before it.
    fn document(&mut self, document: Message) -> Result<()> {
        self.flow.finds_headings = true;
        self.story(document.link(schema::pages::BODY))?;
        self.flow.finds_headings = false;
        for page in self.objects.get(document.link(schema::pages::FLOATING))?.fields().all(1) {
            let entries = [2, 4, 3].into_iter().flat_map(|layer| page.all(layer));
            self.in_order(entries.filter_map(|entry| entry.link(1)))?;
        }
        Ok(())
    }

    /// A sheet is a canvas. Each table on it becomes a sheet as Excel has them.
    fn sheet(&mut self, id: u64) -> Result<()> {
        let canvas = self.objects.get(Some(id))?;
        let name = canvas.fields().text(schema::sheet::NAME);
        let is_hidden = canvas.fields().is_on(schema::sheet::IS_HIDDEN);
        let mut tables = Vec::new();
        for id in canvas.fields().links(schema::sheet::SHAPES) {
            if let Some(table) = self.table_of(&self.objects.get(Some(id))?)? {
                self.written.insert(id);
                self.objects.package.meter.count_entry(0)?;
                tables.push(table);
            }
        }
        if tables.is_empty() {
            self.flow.block(&Block::Sheet { name: name.into(), is_hidden })?;
        }
        for table in &tables {
            let table = self.objects.get(Some(*table))?;
            let both = format!("{name}: {}", table.fields().text(schema::table::NAME));
            let name = if tables.len() == 1 { name } else { &both };
            sheet::heading(self.flow, name, is_hidden)?;
            let mut sheet = Sheet::new(name, &|| Ok(Recoloured::default()));
            let read = self.fill_sheet(table.fields(), &mut sheet);
            read.and(sheet.finish(self.flow.draft))?;
        }
        self.in_order(canvas.fields().links(schema::sheet::SHAPES))
    }

    /// The slides form a tree, as the navigator indents them.
    fn show(&mut self, show: Message) -> Result<()> {
        let tree = show.get(3);
        let mut pending: Vec<u64> = tree.links(2).chain(tree.link(1)).collect();
        pending.reverse();
        let mut count = 0;
        while let Some(id) = pending.pop() {
            let node = self.objects.get(Some(id).filter(|id| self.written.insert(*id)))?;
            let start = pending.len();
            pending.extend(node.fields().links(schema::slide_node::CHILDREN));
            pending[start..].reverse();
            if let Some(slide) = node.fields().link(schema::slide_node::SLIDE) {
                count += 1;
                if slides::begin(self.flow, count)? {
                    let is_hidden = node.fields().is_on(schema::slide_node::IS_HIDDEN);
                    self.slide(self.objects.get(Some(slide))?.fields(), is_hidden)?;
                }
            }
        }
        slides::finish(self.flow, count)
    }

    fn slide(&mut self, fields: Message, is_hidden: bool) -> Result<()> {
        let (mut slide, title) = (Slide::new(is_hidden), fields.link(schema::slide::TITLE));
        // A title or a body that is turned off keeps its text, but is not among the shapes.
        for id in fields.links(schema::slide::SHAPES) {
            slide.add(self.shape(id)?, Some(id) == title);
        }
        self.flow.begin_capture();
        self.story(self.objects.get(fields.link(schema::slide::NOTES))?.fields().link(1))?;
        slide.notes = self.flow.end_capture();
        slide.write(self.flow)
    }
}
