//! Joins, orders and turns pages, and fills forms, on lopdf.
//!
//! lopdf holds a document whole. So it is given only the chosen pages, which the converter has cut,
//! one file at a time, and each is written out before the next is read.

mod appearance;
mod describe;
mod field;
mod form;
mod frame;
mod objects;
mod outline;
mod output;
mod picture;
mod widget_text;

use form::Form;
use lopdf::{Document, Object};
use output::Output;
use satchel_io::{Error, Limits, PlannedPage, Result, SinkWriter, Source, read_all};
use satchel_typeset::Fonts;

pub struct Edit<'a> {
    pub pages: &'a [PlannedPage],
    /// A JSON object: each field's value, by its name.
    pub fields: &'a str,
    pub files: &'a [&'a dyn Source],
    pub fonts: &'a [&'a dyn Source],
    /// For pictures: its width and height, in points.
    pub paper: (f32, f32),
    pub limits: &'a Limits,
}

impl Edit<'_> {
    /// Returns what to say of the file, or without `out` the list of its fields.
    pub fn run(&self, out: Option<&mut SinkWriter>) -> Result<String> {
        let max_bytes = self.limits.convert.max_image_memory;
        let (mut form, mut fonts) = (Form::new(self.fields)?, Fonts::new(self.fonts, max_bytes));
        let mut output = out.map(|out| Output::new(out, self.pages.len())).transpose()?;
        for (number, file) in (0..).zip(self.files) {
            let bytes = read_all(*file, max_bytes, "page")?;
            let bytes = if bytes.starts_with(b"%PDF") {
                bytes
            } else {
                picture::as_page(bytes, self.paper)?
            };
            let mut document = objects::load(&bytes)?;
            drop(bytes);
            let pages = self.take_pages(&mut document, number)?;
            form.fill(&mut document, &pages, &mut fonts)?;
            if let Some(output) = &mut output {
                output.add(document, &pages)?;
            }
        }
        let max_listed = self.limits.messages.max_tool_answer_bytes as usize;
        form.check_all_filled(max_listed)?;
        let Some(output) = output else { return Ok(form.list(max_listed)) };
        output.finish()?;
        Ok(form.remarks())
    }

    /// Turns the file's pages, and copies those that are wanted again. Each comes with its new index.
    fn take_pages(
        &self,
        document: &mut Document,
        file: u32,
    ) -> Result<Vec<(usize, lopdf::ObjectId)>> {
        let originals =
            document.page_iter().map(|id| Some((id, document.get_dictionary(id).ok()?.clone())));
        let originals: Vec<_> = originals.flatten().collect();
        let (mut is_used, mut taken) = (vec![false; originals.len()], Vec::new());
        for (place, planned) in self.pages.iter().enumerate().filter(|(_, page)| page.file == file)
        {
            let index = planned.index as usize;
            let (id, mut page) = originals
                .get(index)
                .cloned()
                .ok_or_else(|| Error::corrupt("A page of the PDF is damaged."))?;
            let turned = objects::number(document, &page, "Rotate").unwrap_or(0.0) as i64
                + i64::from(planned.rotate);
            page.set("Rotate", turned.rem_euclid(360));
            let id = if std::mem::replace(&mut is_used[index], true) {
                document.new_object_id()
            } else {
                id
            };
            document.set_object(id, Object::Dictionary(page));
            taken.push((place, id));
        }
        Ok(taken)
    }
}
