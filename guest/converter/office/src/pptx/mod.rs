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
    Package::read_or_salvage(source, draft, write)
}

fn write(package: &Package, draft: &mut Draft) -> Result<()> {
    let main = main_part(package, "ppt/presentation.xml")?;
    let links = Relationships::of(package, &main)?;
    let paths = match package.xml(&main).and_then(|mut xml| slide_paths(&mut xml, &links)) {
        Ok(paths) if !package.is_truncated || paths.iter().any(Option::is_some) => paths,
        Err(error) if !package.is_truncated || !error.is_damage() => return Err(error),
        _ => numbered_slides(package),
    };
    let authors = people(&links, &["commentAuthors", "authors"], "name")?;
    let mut templates = Templates::default();
    Flow::run(draft, |flow| {
        flow.draft.outcome.pages = Some(paths.len() as u32);
        for (number, path) in (1..).zip(&paths) {
            slides::write(flow, number, |flow| {
                let path = path.as_deref().ok_or_else(|| Error::corrupt("Its part is missing."))?;
                let links = Relationships::of(package, path)?;
                write_slide(&mut package.xml(path)?, &links, templates.of(&links)?, flow)?;
                comments::write(&links, &authors, flow)
            })?;
        }
        slides::finish(flow, paths.len() as u32)
    })
}

/// For a file that has lost its list of slides. Writers number the parts in the order shown.
fn numbered_slides(package: &Package) -> Vec<Option<String>> {
    let number =
        |path: &str| path.strip_prefix("ppt/slides/slide")?.strip_suffix(".xml")?.parse().ok();
    let last: usize = package.paths().filter_map(number).max().unwrap_or(0);
    let numbers = 1..=last.min(package.paths().count());
    numbers.map(|number| Some(format!("ppt/slides/slide{number}.xml"))).collect()
}

fn slide_paths(xml: &mut Xml, links: &Relationships) -> Result<Vec<Option<String>>> {
    if xml.name() != "presentation" {
        return Err(Error::corrupt("The file holds no presentation."));
    }
    let mut paths = Vec::new();
    // Sections list the slides again, but without a relationship.
    while xml.find(1, "sldId")? {
        if let Some(id) = xml.relationship_id() {
            let path = links.part(&id);
            xml.meter.count_entry(path.map_or(0, str::len))?;
            paths.push(path.map(String::from));
        }
    }
    Ok(paths)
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
