//! What lies on top of a sheet's cells: comments, pictures, text boxes, charts and files.

use super::{binary, is_binary, tables::rich_text};
use crate::container::Xml;
use crate::flow::Flow;
use crate::ooxml::{self, People, Relationships, chart, drawing_text};
use crate::sheet;
use satchel_document::Position;
use satchel_io::Result;

pub fn write(links: &Relationships, people: &People, flow: &mut Flow) -> Result<()> {
    let (package, threads) = (links.package, links.first("threadedComment"));
    match links.first("comments") {
        Some(path) if is_binary(path) => binary::write_comments(package, path, flow)?,
        Some(path) => write_notes(&mut package.xml(path)?, threads.is_some(), flow)?,
        None => {}
    }
    if let Some(path) = threads {
        let mut xml = package.xml(path)?;
        while xml.find(1, "threadedComment")? {
            let (at, author) = (position(&xml), people.get(&xml.string("personId")));
            let body = drawing_text::plain_text(&mut xml)?;
            sheet::comment(flow, at, author.map_or("", String::as_str), &body)?;
        }
    }
    if let Some(path) = links.first("drawing") {
        write_drawing(&mut package.xml(path)?, &Relationships::of(package, path)?, flow)?;
    }
    let mut objects = links.parts("package").chain(links.parts("oleObject"));
    objects.try_for_each(|path| flow.embed_part(package, path))
}

fn write_notes(xml: &mut Xml, has_threads: bool, flow: &mut Flow) -> Result<()> {
    let mut authors = Vec::new();
    while xml.descendant(1)? {
        match xml.name() {
            "author" => {
                let name = xml.text()?;
                xml.meter.count_entry(name.len())?;
                authors.push(name);
            }
            "comment" => {
                let author = xml.number("authorId").and_then(|id: usize| authors.get(id));
                let (at, author) = (position(xml), author.map_or("", String::as_str));
                // Each thread is repeated as a note, for older versions of Excel.
                if !(has_threads && author.starts_with("tc=")) {
                    let mut body = String::new();
                    rich_text(xml, &Default::default(), &mut body)?;
                    sheet::comment(flow, at, author, &body)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn write_drawing(xml: &mut Xml, links: &Relationships, flow: &mut Flow) -> Result<()> {
    let mut description = String::new();
    while xml.descendant(1)? {
        match xml.name() {
            "cNvPr" => description = ooxml::description(xml),
            "blip" => ooxml::write_picture(xml, links, flow, &description)?,
            "txBody" => drawing_text::write_body(xml, links, flow, Default::default())?,
            "relIds" => ooxml::graphic(xml, links, flow)?,
            "chart" => {
                if let Some(path) = xml.relationship_id().and_then(|id| links.part(&id)) {
                    chart::write_caption(&mut links.package.xml(path)?, flow)?;
                }
            }
            "Fallback" => xml.skip()?,
            _ => {}
        }
    }
    Ok(())
}

fn position(xml: &Xml) -> Position {
    Position::parse_range(&xml.string("ref")).unwrap_or_default().0
}
