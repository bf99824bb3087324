//! Writes the objects of one file after another, and at the end what holds them together.

use crate::objects::{self, array, dictionary, get, shift};
use crate::outline::{self, Bookmark};
use lopdf::{Dictionary, Document, Object, ObjectId, Writer, dictionary};
use satchel_io::{Result, SinkWriter};
use std::{collections::BTreeMap, io::Write};

const PAGE_TREE: ObjectId = (1, 0);

pub struct Output<'a> {
    out: &'a mut SinkWriter,
    offsets: BTreeMap<u32, u64>,
    last_number: u32,
    pages: Vec<Object>,
    fields: Vec<Object>,
    fonts: Dictionary,
    layers: Vec<Object>,
    /// Those of the layers that are switched off.
    hidden_layers: Vec<Object>,
    bookmarks: Vec<Bookmark>,
}

impl<'a> Output<'a> {
    pub fn new(out: &'a mut SinkWriter, pages: usize) -> Result<Self> {
        out.put(b"%PDF-1.7\n%\xb5\xb6\xb7\xb8\n")?;
        let (offsets, fields, fonts, layers, hidden_layers, bookmarks) = Default::default();
        Ok(Self {
            out,
            offsets,
            last_number: PAGE_TREE.0,
            pages: vec![Object::Null; pages],
            fields,
            fonts,
            layers,
            hidden_layers,
            bookmarks,
        })
    }

    /// `pages` are its own, each with its index in the new file.
    pub fn add(&mut self, document: Document, pages: &[(usize, ObjectId)]) -> Result<()> {
        let base = self.last_number;
        let shifted = |object: &Object| {
            let mut copy = object.clone();
            shift(&mut copy, base);
            copy
        };
        self.last_number += document.max_id;
        pages.iter().for_each(|(place, id)| self.pages[*place] = shifted(&(*id).into()));
        let catalog = objects::catalog(&document);
        let [form, layers] =
            ["AcroForm", "OCProperties"].map(|key| dictionary(&document, &catalog, key));
        self.fields.extend(array(&document, &form, "Fields").iter().map(shifted));
        for (name, font) in &dictionary(&document, &dictionary(&document, &form, "DR"), "Font") {
            self.fonts.as_hashmap_mut().entry(name.clone()).or_insert_with(|| shifted(font));
        }
        let (all, usual) = (array(&document, &layers, "OCGs"), dictionary(&document, &layers, "D"));
        let are_off =
            get(&document, &usual, "BaseState").as_name().is_ok_and(|state| state == b"OFF");
        let is_listed = |layer: &Object, key| array(&document, &usual, key).contains(layer);
        self.layers.extend(all.iter().map(shifted));
        let is_off = |it: &&Object| is_listed(it, "OFF") || (are_off && !is_listed(it, "ON"));
        self.hidden_layers.extend(all.iter().filter(is_off).map(shifted));
        self.bookmarks.extend(outline::read(&document, &catalog, pages));
        for ((number, _), mut object) in objects::contents(document) {
            shift(&mut object, base);
            if let Ok(page) = object.as_dict_mut()
                && page.has_type(b"Page")
            {
                page.set("Parent", PAGE_TREE);
            }
            self.write(base + number, &object)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        let mut catalog = dictionary! { "Type" => "Catalog", "Pages" => PAGE_TREE };
        if !self.fields.is_empty() {
            let resources = dictionary! { "Font" => std::mem::take(&mut self.fonts) };
            catalog.set(
                "AcroForm",
                dictionary! { "Fields" => std::mem::take(&mut self.fields), "DR" => resources },
            );
        }
        let layers = std::mem::take(&mut self.layers);
        if !layers.is_empty() {
            let off = std::mem::take(&mut self.hidden_layers);
            let usual = dictionary! { "Order" => layers.clone(), "OFF" => off };
            catalog.set("OCProperties", dictionary! { "OCGs" => layers, "D" => usual });
        }
        let root = self.last_number + 1;
        if !self.bookmarks.is_empty() {
            catalog.set("Outlines", (root + 1, 0));
            let items = outline::build(std::mem::take(&mut self.bookmarks), &self.pages, root + 1);
            for (number, item) in (root + 1..).zip(items) {
                self.write(number, &item.into())?;
            }
        }
        let pages = std::mem::take(&mut self.pages);
        let tree =
            dictionary! { "Type" => "Pages", "Count" => pages.len() as i64, "Kids" => pages };
        self.write(PAGE_TREE.0, &tree.into())?;
        self.write(root, &catalog.into())?;

        self.write_cross_references(root)
    }

    fn write_cross_references(&mut self, root: u32) -> Result<()> {
        let (start, size) = (self.out.size(), self.offsets.keys().last().unwrap_or(&0) + 1);
        write!(self.out, "xref\n0 {size}\n")?;
        for number in 0..size {
            match self.offsets.get(&number) {
                Some(offset) => writeln!(self.out, "{offset:010} 00000 n ")?,
                None => writeln!(self.out, "0000000000 65535 f ")?,
            }
        }
        Ok(write!(
            self.out,
            "trailer\n<</Size {size}/Root {root} 0 R>>\nstartxref\n{start}\n%%EOF\n"
        )?)
    }

    fn write(&mut self, number: u32, object: &Object) -> Result<()> {
        self.offsets.insert(number, self.out.size());
        writeln!(self.out, "{number} 0 obj")?;
        Writer::write_object(self.out, object)?;
        self.out.put(b"\nendobj\n")
    }
}
