//! `edit_pdf`.

use super::Made;
use super::material::Material;
use super::workshop::{Destination, Workshop};
use crate::Input;
use satchel_io::{Error, ImageTarget, Options, PageSet, PlannedPage, Result, Source};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// 200 dots to the inch on A4, as a fax or a phone's scan has.
const PICTURE: ImageTarget = ImageTarget { max_edge: 2400, max_bytes: 4 << 20 };
/// Each is a file that is open while the PDF is made.
const MAX_FILES: usize = 500;
/// The workbench holds a file's bytes and its objects at once, and those take more room.
const MEMORY_DIVISOR: u64 = 3;

/// The files for the workbench, and the pages of the new one.
#[derive(Default)]
struct Plan {
    files: Vec<Box<dyn Source>>,
    pages: Vec<PlannedPage>,
    remarks: String,
}

pub fn make(input: &Input) -> Result<Made> {
    let to = Destination::of(input, |it| it == media::PDF, ".pdf")?;
    let (mut workshop, fields) =
        (Workshop::new(input.session)?, input.json("fields").unwrap_or_default());
    let Plan { files, pages, remarks } = Plan::of(input, &mut workshop)?;
    let fields = if fields.is_null() { "{}".into() } else { fields.to_string() };
    let (file, own) = workshop.fill(|workshop, sink| {
        input.session.host.workbench.edit_pdf(
            &pages,
            &fields,
            files,
            &workshop.options()?,
            Some(sink),
        )
    })?;
    let count = format!(" It has {} page{}.", pages.len(), if pages.len() == 1 { "" } else { "s" });
    workshop.land(&*file, to, count + &own + &remarks)
}

pub fn list_fields(input: &Input) -> Result<String> {
    if input.json("fields").is_some_and(|it| it.as_object().is_none_or(|all| !all.is_empty())) {
        return Err(Error::invalid_argument("\"path\" is required to fill fields."));
    }
    let mut workshop = Workshop::new(input.session)?;
    let Plan { files, pages, .. } = Plan::of(input, &mut workshop)?;
    let list =
        input.session.host.workbench.edit_pdf(&pages, "{}", files, &workshop.options()?, None)?;
    Ok(list + "\n[No file was written, since there is no \"path\".]")
}

impl Plan {
    fn of(input: &Input, workshop: &mut Workshop) -> Result<Self> {
        // An upload is cut once for all of its parts, so that they share its fonts and its fields.
        let (mut materials, mut wanted) = (Vec::<(String, Material)>::new(), Vec::new());
        for part in parts(input)? {
            let given = part.required("upload")?;
            let index =
                materials.iter().position(|(known, _)| *known == given).unwrap_or(materials.len());
            if index == materials.len() {
                materials.push((given.clone(), workshop.find(input, &given)?));
            }
            let (pages, rotate) = (
                workshop.choose_pages(&materials[index].1, part.pages_in_order()?.as_deref())?,
                rotation(&part)?,
            );
            wanted.extend(pages.into_iter().map(|page| (index, page, rotate)));
            workshop.check_page_count(wanted.len())?;
        }
        let (mut plan, mut places) = (Self::default(), BTreeMap::new());
        for (index, (_, material)) in materials.iter().enumerate() {
            let pages: BTreeSet<_> =
                wanted.iter().filter(|it| it.0 == index).map(|it| it.1).collect();
            let pages = Vec::from_iter(pages);
            let own = plan.add(workshop, material, &pages)?;
            places.extend(pages.into_iter().map(|page| (index, page)).zip(own));
        }
        let planned = |(index, page, rotate)| {
            places.get(&(index, page)).map(|&(file, index)| PlannedPage { file, index, rotate })
        };
        plan.pages = wanted.into_iter().filter_map(planned).collect();
        if plan.pages.is_empty() {
            Err(Error::invalid_argument("That is no page at all."))
        } else {
            Ok(plan)
        }
    }

    /// Returns each page's file, and its place there.
    fn add(
        &mut self,
        workshop: &mut Workshop,
        material: &Material,
        pages: &[u32],
    ) -> Result<Vec<(u32, u32)>> {
        let (session, mut pieces) = (workshop.session, pages.len());
        if self.files.len() == MAX_FILES {
            return Err(Error::limit_exceeded(format!(
                "At most {MAX_FILES} files and pictures can be joined at once."
            )));
        }
        let file = match pages {
            _ if material.mime_type == media::PDF => {
                let chosen = PageSet::of_ranges(pages.iter().map(|page| (*page, *page)).collect());
                let options = Options {
                    pages: Some(chosen),
                    editable: true,
                    ..session.settings.conversion.clone()
                }
                .to_properties();
                let (cut, _) = workshop.fill(|_, sink| {
                    session.host.prepare.cut_pdf(&*material.source, &options, sink)
                })?;
                let max_bytes = (session.limits().convert.max_image_memory / MEMORY_DIVISOR).max(1);
                pieces = (3 * cut.size()).div_ceil(2 * max_bytes) as usize;
                (cut.size() <= max_bytes || pages.len() == 1).then_some(cut)
            }
            [page] => Some(workshop.draw(material, *page, PICTURE, &mut self.remarks)?),
            _ => None,
        };
        let Some(file) = file else {
            let own = pages
                .chunks(pages.len().div_ceil(pieces.max(2)).max(1))
                .map(|piece| self.add(workshop, material, piece));
            return Ok(own.collect::<Result<Vec<_>>>()?.concat());
        };
        self.files.push(file);
        Ok((0..pages.len() as u32).map(|index| (self.files.len() as u32 - 1, index)).collect())
    }
}

/// Models also write one part without a list, or only an upload's name for a part.
fn parts<'a>(input: &Input<'a>) -> Result<Vec<Input<'a>>> {
    let part = |value: Value| match value {
        Value::Object(members) => Ok(input.with(members)),
        name @ Value::String(_) => {
            Ok(input.with([("upload".to_owned(), name)].into_iter().collect()))
        }
        _ => Err(Error::invalid_argument("Each of \"parts\" must be an object with \"upload\".")),
    };
    match input.json("parts") {
        Some(Value::Array(all)) if all.len() <= MAX_FILES * 10 => {
            all.into_iter().map(part).collect()
        }
        Some(one) => Ok(vec![part(one)?]),
        None => Err(Error::invalid_argument("\"parts\" is required.")),
    }
}

fn rotation(part: &Input) -> Result<u32> {
    let degrees = part
        .text("rotate")?
        .map_or(Some(0), |text| text.parse::<i32>().ok().filter(|it| it % 90 == 0));
    degrees
        .map(|it| it.rem_euclid(360) as u32)
        .ok_or_else(|| Error::invalid_argument("\"rotate\" must be 90, 180 or 270."))
}
