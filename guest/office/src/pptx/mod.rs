//! PowerPoint presentations (PPTX), one slide at a time.

mod shapes;
mod template;

use crate::container::{Package, Xml};
use crate::flow::{Flow, Role};
use crate::ooxml::{Relationships, drawing_text::plain_text, main_part};
use crate::slides::{self, Slide};
use satchel_io::{Error, Result, Source};
use satchel_markdown::{Draft, Style, Text};
use shapes::Shapes;
use std::collections::HashMap;
use template::{Template, Templates};

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let package = Package::open(source, draft)?;
    let main = main_part(&package, "ppt/presentation.xml")?;
    let links = Relationships::of(&package, &main)?;
    let ids = slide_ids(&mut package.xml(&main)?)?;
    let (mut templates, authors) = (Templates::default(), authors(&links)?);
    Flow::run(draft, |flow| {
        flow.draft.outcome.pages = Some(ids.len() as u32);
        for (number, id) in (1..).zip(&ids) {
            slides::write(flow, number, |flow| {
                let path = links.part(id).ok_or_else(|| Error::corrupt("Its part is missing."))?;
                let links = Relationships::of(&package, path)?;
                write_slide(&mut package.xml(path)?, &links, templates.of(&links)?, flow)?;
                write_comments(&links, &authors, flow)
            })?;
        }
        slides::finish(flow, ids.len() as u32)
    })
}

fn slide_ids(xml: &mut Xml) -> Result<Vec<String>> {
    if xml.name() != "presentation" {
        return Err(Error::corrupt("The file holds no presentation."));
    }
    let mut ids = Vec::new();
    // Sections list the slides again, but without a relationship.
    while xml.find(1, "sldId")? {
        if let Some(id) = xml.relationship_id() {
            xml.meter.index(id.len())?;
            ids.push(id.into_owned());
        }
    }
    Ok(ids)
}

fn write_slide(
    xml: &mut Xml,
    links: &Relationships,
    template: &Template,
    flow: &mut Flow,
) -> Result<()> {
    let mut slide = Slide { is_hidden: xml.flag("show") == Some(false), ..Slide::default() };
    let shapes = Shapes { links, template };
    let read = shapes.read(xml, flow, &mut |shape, kind| slide.add(shape, kind == "title"));
    let read = read.and_then(|_| {
        let Some(path) = links.first("notesSlide") else { return Ok(()) };
        let links = Relationships::of(links.package, path)?;
        let notes = Shapes { links: &links, template: &Template::default() };
        notes.read(&mut links.package.xml(path)?, flow, &mut |shape, kind| {
            if kind != "ftr" {
                slide.notes.extend(shape.pieces);
            }
        })?;
        Ok(())
    });
    slide.write(flow).and(read)
}

/// The names of those who commented, by id.
fn authors(links: &Relationships) -> Result<HashMap<String, String>> {
    let mut authors = HashMap::new();
    for path in links.first("commentAuthors").into_iter().chain(links.first("authors")) {
        let mut xml = links.package.xml(path)?;
        while xml.child(1)? {
            let (id, name) = (xml.string("id"), xml.string("name"));
            xml.meter.index(id.len() + name.len())?;
            authors.insert(id, name);
        }
    }
    Ok(authors)
}

fn write_comments(
    links: &Relationships,
    authors: &HashMap<String, String>,
    flow: &mut Flow,
) -> Result<()> {
    for path in links.parts("comments") {
        let mut xml = links.package.xml(path)?;
        while xml.find(1, "cm")? {
            write_thread(&mut xml, authors, flow)?;
        }
    }
    Ok(())
}

/// A comment's replies stand before its own text in the file.
fn write_thread(xml: &mut Xml, authors: &HashMap<String, String>, flow: &mut Flow) -> Result<()> {
    let opening = match authors.get(&xml.string("authorId")) {
        Some(name) => format!("Comment by {name}: "),
        None => "Comment: ".into(),
    };
    let (comment, mut text) = (xml.depth(), Text::from(opening.as_str()));
    flow.begin_capture();
    while xml.descendant(comment)? {
        match xml.name() {
            "reply" => write_thread(xml, authors, flow)?,
            "text" => flow.push(&mut text, &xml.text()?, Style::PLAIN, None)?,
            "txBody" => flow.push(&mut text, &plain_text(xml)?, Style::PLAIN, None)?,
            _ => {}
        }
    }
    let replies = flow.end_capture();
    flow.paragraph(Role::BULLET, &text)?;
    flow.replay(replies)
}
