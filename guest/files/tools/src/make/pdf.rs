//! `edit_pdf`.

use super::Made;
use super::material::Material;
use super::new_file::{Destination, NewFile};
use crate::Input;
use satchel_io::{Error, ImageTarget, Options, PlannedPage, Result, Source};
use satchel_library::Session;
use satchel_pipeline::pictures::check_page_count;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// 200 dots to the inch on A4, as a fax or a phone's scan has.
const PICTURE: ImageTarget = ImageTarget { max_edge: 2400, max_bytes: 4 << 20 };
/// Each is a file that is open while the PDF is made.
const MAX_FILES: usize = 500;

/// Of the list `parts`. Several may come from one file.
const MAX_PARTS: usize = 10 * MAX_FILES;

/// One file may have this share of the workbench's memory, which holds its bytes and its parsed
/// objects at once. Those take more room than the bytes.
const MEMORY_DIVISOR: u64 = 3;
/// Its pages come from the unlocked copy, which was made for models.
const WAS_ENCRYPTED: &str = "Its password, bookmarks and links between pages are not kept.";

/// The files for the workbench, and the pages of the new one.
#[derive(Default)]
struct Plan {
    files: Vec<Box<dyn Source>>,
    pages: Vec<PlannedPage>,
    remarks: String,
}

/// A page of the new file.
struct WantedPage {
    /// An index into the materials.
    material: usize,
    page: u32,
    rotate: u32,
}

pub fn make(input: &Input) -> Result<Made> {
    let to = Destination::of(input, |it| it == media::PDF, ".pdf")?;
    let mut new_file = NewFile::new(input.session)?;
    let Plan { files, pages, remarks } = Plan::of(input, &mut new_file)?;
    let fields = input.json("fields").filter(|fields| !fields.is_null());
    let fields = fields.map_or("{}".into(), |fields| fields.to_string());
    let workbench = input.session.host.workbench;
    let (file, own) = new_file.fill(|new_file, sink| {
        workbench.edit_pdf(&pages, &fields, files, &new_file.options()?, Some(sink))
    })?;
    let count = format!(" It has {} page{}.", pages.len(), if pages.len() == 1 { "" } else { "s" });
    new_file.save(&*file, to, count + &own + &remarks)
}

pub fn list_fields(input: &Input) -> Result<String> {
    if input.json("fields").is_some_and(|it| it.as_object().is_none_or(|all| !all.is_empty())) {
        return Err(Error::invalid_argument("\"path\" is required to fill fields."));
    }
    let mut new_file = NewFile::new(input.session)?;
    let Plan { files, pages, .. } = Plan::of(input, &mut new_file)?;
    let list =
        input.session.host.workbench.edit_pdf(&pages, "{}", files, &new_file.options()?, None)?;
    Ok(list + "\n[No file was written, since there is no \"path\".]")
}

impl Plan {
    fn of(input: &Input, new_file: &mut NewFile) -> Result<Self> {
        let (materials, wanted) = read_parts(input, new_file)?;
        let mut plan = Self::default();
        // An upload is cut once for all of its parts, so that they share its fonts and its fields.
        let mut places = BTreeMap::new();
        for (index, material) in materials.iter().enumerate() {
            let own = wanted.iter().filter(|wanted| wanted.material == index);
            let pages: BTreeSet<_> = own.map(|wanted| wanted.page).collect();
            let pages = Vec::from_iter(pages);
            let added = plan.add(new_file, material, &pages)?;
            if material.encrypted.is_some() {
                plan.remarks += &format!(" {}: {WAS_ENCRYPTED}", material.name);
            }
            places.extend(pages.into_iter().map(|page| (index, page)).zip(added));
        }
        for WantedPage { material, page, rotate } in wanted {
            if let Some(&(file, index)) = places.get(&(material, page)) {
                plan.pages.push(PlannedPage { file, index, rotate });
            }
        }
        if plan.pages.is_empty() {
            return Err(Error::invalid_argument("That is no page at all."));
        }
        Ok(plan)
    }

    /// Adds files that hold these pages, and returns each page's file and its index there. A PDF
    /// is cut to the pages, in several files if one would be too large. Of any other material,
    /// each page is drawn as a picture.
    fn add(
        &mut self,
        new_file: &mut NewFile,
        material: &Material,
        pages: &[u32],
    ) -> Result<Vec<(u32, u32)>> {
        if self.files.len() == MAX_FILES {
            let message = format!("At most {MAX_FILES} files and pictures can be joined at once.");
            return Err(Error::limit_exceeded(message));
        }
        let file = if material.mime_type == media::PDF {
            let cut = cut_pdf(new_file, material, pages)?;
            let memory = new_file.session.limits().convert.max_image_memory;
            let max_bytes = (memory / MEMORY_DIVISOR).max(1);
            if cut.size() > max_bytes && pages.len() != 1 {
                // Pages differ in size, so the pieces aim at two thirds of the limit.
                let pieces = (3 * cut.size()).div_ceil(2 * max_bytes) as usize;
                drop(cut);
                return self.add_in_pieces(new_file, material, pages, pieces);
            }
            cut
        } else if let [page] = pages {
            new_file.draw(material, *page, PICTURE, &mut self.remarks)?
        } else {
            return self.add_in_pieces(new_file, material, pages, pages.len());
        };
        let file_index = self.files.len() as u32;
        self.files.push(file);
        Ok((0..pages.len() as u32).map(|index| (file_index, index)).collect())
    }

    fn add_in_pieces(
        &mut self,
        new_file: &mut NewFile,
        material: &Material,
        pages: &[u32],
        pieces: usize,
    ) -> Result<Vec<(u32, u32)>> {
        let pages_per_piece = pages.len().div_ceil(pieces.max(2)).max(1);
        let mut places = Vec::new();
        for piece in pages.chunks(pages_per_piece) {
            places.extend(self.add(new_file, material, piece)?);
        }
        Ok(places)
    }
}

/// The files that `parts` names, each once, and the pages that it takes from them.
fn read_parts(input: &Input, new_file: &mut NewFile) -> Result<(Vec<Material>, Vec<WantedPage>)> {
    let (mut names, mut materials, mut wanted) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts(input)? {
        let given = part.required("upload")?;
        let material = names.iter().position(|name| *name == given).unwrap_or(names.len());
        if material == names.len() {
            materials.push(new_file.find(input, &given)?);
            names.push(given);
        }
        let pages =
            new_file.choose_pages(&materials[material], part.pages_in_order()?.as_deref())?;
        let rotate = rotation(&part)?;
        wanted.extend(pages.into_iter().map(|page| WantedPage { material, page, rotate }));
        check_page_count(wanted.len(), input.session.limits())?;
    }
    Ok((materials, wanted))
}

fn cut_pdf(new_file: &mut NewFile, pdf: &Material, pages: &[u32]) -> Result<Box<dyn Source>> {
    let Session { host, settings, .. } = new_file.session;
    let pages = Some(pdf.places_of(pages.iter().copied().collect()));
    let options = Options { pages, editable: true, ..settings.conversion.clone() }.to_properties();
    let (cut, _) = new_file.fill(|_, sink| host.prepare.cut_pdf(&*pdf.source, &options, sink))?;
    Ok(cut)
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
        Some(Value::Array(all)) if all.len() <= MAX_PARTS => all.into_iter().map(part).collect(),
        Some(one) => Ok(vec![part(one)?]),
        None => Err(Error::invalid_argument("\"parts\" is required.")),
    }
}

/// In degrees, from 0 to 270.
fn rotation(part: &Input) -> Result<u32> {
    let Some(text) = part.text("rotate")? else { return Ok(0) };
    match text.parse::<i32>() {
        Ok(degrees) if degrees % 90 == 0 => Ok(degrees.rem_euclid(360) as u32),
        _ => Err(Error::invalid_argument("\"rotate\" must be 90, 180 or 270.")),
    }
}
