//! PowerPoint presentations (PPTX), one slide at a time.

mod comments;
mod shapes;
mod surface;
mod template;

use crate::container::{Package, Xml};
use crate::flow::Flow;
use crate::ooxml::{Relationships, main_part, people};
use crate::slides::{self, Slide};
use satchel_draft::Draft;
use satchel_io::{Error, Result, Source};
use shapes::Shapes;
use template::{Template, Templates};

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let package = Package::open(source, draft)?;
    let main = main_part(&package, "ppt/presentation.xml")?;
    let links = Relationships::of(&package, &main)?;
    let ids = slide_ids(&mut package.xml(&main)?)?;
    let authors = people(&links, &["commentAuthors", "authors"], "name")?;
    let mut templates = Templates::default();
    Flow::run(draft, |flow| {
        flow.draft.outcome.pages = Some(ids.len() as u32);
        for (number, id) in (1..).zip(&ids) {
            slides::write(flow, number, |flow| {
                let path = links.require(id)?;
                let links = Relationships::of(&package, path)?;
                write_slide(&mut package.xml(path)?, &links, templates.of(&links)?, flow)?;
                comments::write(&links, &authors, flow)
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
    let mut slide = Slide::new(xml.flag("show") == Some(false));
    let mut shapes = Shapes::new(links, template);
    let read = shapes.read(xml, flow, &mut |shape, kind, cover| {
        slide.cover(cover);
        slide.add(shape, kind == "title");
    });
    slide.is_animated = shapes.is_animated;
    let read = read.and_then(|_| {
        let Some(path) = links.first("notesSlide") else { return Ok(()) };
        let links = Relationships::of(links.package, path)?;
        let template = Template::default();
        let mut notes = Shapes::new(&links, &template);
        notes.read(&mut links.package.xml(path)?, flow, &mut |shape, kind, _| {
            if kind != "ftr" {
                slide.notes.extend(shape.blocks);
            }
        })?;
        Ok(())
    });
    slide.write(flow).and(read)
}
