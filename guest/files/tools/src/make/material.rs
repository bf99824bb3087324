//! Finds a PDF or a picture that is to go into a new file, and chooses and draws its pages.

use super::new_file::NewFile;
use crate::lookup::{path_in, upload_in};
use crate::{Input, listing};
use satchel_host::digest::Fingerprint;
use satchel_io::{Code, Error, ImageTarget, Options, PageSet, Result, Source, role};
use satchel_library::{Address, Subject, members, unless_fault};
use satchel_pipeline::pictures::{DrawRequest, check_page_count, count_pages};

pub struct Material {
    pub name: String,
    pub mime_type: String,
    pub source: Box<dyn Source>,
    /// The pages that the person attached, if not all.
    allowed: Option<PageSet>,
    /// The encrypted upload, if `source` is its unlocked copy.
    pub encrypted: Option<Subject>,
}

impl Material {
    /// Where these pages of the file are in `source`.
    pub fn places_of(&self, pages: PageSet) -> PageSet {
        self.encrypted.as_ref().and_then(|it| it.places_in_unlocked(&pages)).unwrap_or(pages)
    }
}

impl NewFile<'_> {
    /// `given` is an upload, a file inside one, or a file in the workspace.
    pub fn find(&mut self, input: &Input, given: &str) -> Result<Material> {
        let address = unless_fault(address_of(input, given))?;
        let file = self.open_file(input, given)?;
        let material = match (address, file) {
            (Ok(address), _) => self.take_upload(&address)?,
            (Err(_), Some((path, source))) => self.take_file(path, source)?,
            (Err(error), None) => return Err(error),
        };
        if !media::can_be_drawn(&material.mime_type) {
            let message = format!("{} is neither a PDF nor a picture.", material.name);
            return Err(Error::unsupported(message));
        }
        Ok(material)
    }

    fn take_upload(&mut self, address: &Address) -> Result<Material> {
        let subject = Subject::find(self.session, address, None)?;
        self.ancestors.push(subject.as_ancestor(self.session)?);
        let (name, mime_type) = (subject.name.clone(), subject.mime_type.clone());
        let allowed = subject.address.pages.clone();
        let (source, encrypted) = match subject.unlocked_pdf(self.session)? {
            Some(copy) => (copy, Some(subject)),
            None => (subject.unchecked_original(self.session)?, None),
        };
        Ok(Material { name, mime_type, source, allowed, encrypted })
    }

    fn take_file(&mut self, path: String, source: Box<dyn Source>) -> Result<Material> {
        let bytes = Fingerprint::of(&*source)?;
        self.ancestors.extend(self.session.uploads.ancestors_of(&path, &bytes)?);
        let mime_type = media::sniff(&*source, &path, None)?;
        Ok(Material { name: path, mime_type, source, allowed: None, encrypted: None })
    }

    /// A file in the workspace. One in an upload's folder is reached only through that upload, so
    /// that the person's choice of pages holds.
    fn open_file(&self, input: &Input, given: &str) -> Result<Option<(String, Box<dyn Source>)>> {
        let Some(path) = input.path(given).ok().filter(|path| upload_in(path).is_none()) else {
            return Ok(None);
        };
        let Ok(source) = unless_fault(self.session.folder.open(&path))? else { return Ok(None) };
        self.session.uploads.rely_on_file(&path);
        Ok(Some((path, source)))
    }

    /// The pages in the order in which `wanted` has them, such as `3,1-2` or `9-1`; without it,
    /// all.
    pub fn choose_pages(&self, material: &Material, wanted: Option<&str>) -> Result<Vec<u32>> {
        let Material { name, mime_type, source, allowed, encrypted } = material;
        let session = self.session;
        let count = match encrypted.as_ref().and_then(|it| it.upload()?.pages) {
            Some(count) => count,
            None => count_pages(session.host, &**source, mime_type, &session.settings.conversion)?,
        };
        let is_allowed = |page: &u32| allowed.as_ref().is_none_or(|it| it.contains(*page));
        let Some(wanted) = wanted else { return Ok((1..=count).filter(is_allowed).collect()) };
        let mut pages = Vec::new();
        for item in wanted.split(',').map(str::trim) {
            let (range, is_backwards) = parse_range(item)?;
            let with_name =
                |error: Error| Error { message: format!("{name}: {}", error.message), ..error };
            range.require_all_of(count).map_err(with_name)?;
            let start = pages.len();
            pages.extend(range.within(count));
            if is_backwards {
                pages[start..].reverse();
            }
            check_page_count(pages.len(), session.limits())?;
        }
        match allowed.as_ref().filter(|_| !pages.iter().all(is_allowed)) {
            Some(allowed) => Err(Error::forbidden(format!(
                "Of {name} the person attached only {}.",
                allowed.label().to_lowercase()
            ))),
            None => Ok(pages),
        }
    }

    /// Draws a page as an upright PNG or JPEG, without a photo's location. What the picture lacks
    /// is added to `remarks`.
    pub fn draw(
        &mut self,
        material: &Material,
        page: u32,
        target: ImageTarget,
        remarks: &mut String,
    ) -> Result<Box<dyn Source>> {
        let (file, drawing) = self.fill(|Self { session, scratch, .. }, sink| {
            let options = Options {
                pages: Some(material.places_of(PageSet::range(page, page))),
                ..session.settings.conversion.clone()
            };
            let (source, mime_type) = (&*material.source, &*material.mime_type);
            DrawRequest { host: session.host, source, mime_type, options, target }
                .draw(&*scratch.folder, sink)
        })?;
        for warning in drawing.warnings {
            *remarks += &format!(" {}: {}", material.name, warning.message);
        }
        Ok(file)
    }
}

/// The upload that `given` names, or the member or picture in one. That may be given by its path in
/// the upload's folder, after the upload's name, or by itself if only one upload has it.
fn address_of(input: &Input, given: &str) -> Result<Address> {
    let inside = |key: &str, path: &str| -> Result<Option<Address>> {
        let artifacts = input.session.uploads.get(key)?.artifacts;
        let member = members(&artifacts).into_iter().find(|it| it.name == path).map(|it| it.file);
        let is_picture = |role: &str| matches!(role, role::IMAGE | role::SCAN | role::MEMBER);
        let file =
            member.or_else(|| artifacts.iter().find(|it| it.path == path && is_picture(&it.role)));
        Ok(file.map(|file| Address::inside(key, &file.path)))
    };
    if let Some(key) = upload_in(given) {
        // A served folder may have one of its own that is called `uploads`.
        let found = unless_fault(inside(key, path_in(key, given)))?.unwrap_or_default();
        return found.map_or_else(|| input.address_of(given), Ok);
    }
    if !given.contains('/') || given.starts_with(['.', '/']) || Address::parse(given).is_some() {
        let address = input.address_of(given)?;
        let is_other_path = given.contains('/') && !address.is_stored();
        return if is_other_path { Err(missing(given)) } else { Ok(address) };
    }
    let uploads = listing::uploads(input.session)?;
    if let Some((upload, path)) = uploads.iter().find_map(|it| Some((it, it.rest_of(given)?))) {
        return inside(&upload.id, path)?.ok_or_else(|| missing(given));
    }
    // As an upload's own Markdown names a picture.
    let mut found = Vec::new();
    for upload in &uploads {
        found.extend(inside(&upload.id, given)?);
    }
    match (found.pop(), found.is_empty()) {
        (Some(address), true) => Ok(address),
        (Some(_), false) => Err(Error::new(
            Code::Conflict,
            format!("Several uploads have {given}. Put one's name and a slash before it."),
        )),
        (None, _) => Err(missing(given)),
    }
}

/// A page or a range, and whether it is written from its end to its start.
fn parse_range(item: &str) -> Result<(PageSet, bool)> {
    let number = |text: &str| text.trim().parse::<u32>().ok();
    let ends = item.split_once('-').and_then(|(first, last)| number(first).zip(number(last)));
    let reversed = ends.filter(|(first, last)| first > last);
    let forwards = reversed.map_or(item.into(), |(first, last)| format!("{last}-{first}"));
    let malformed = |_| Error::invalid_argument("\"pages\" must be like 7, 3,1-2 or 9-1.");
    Ok((forwards.parse().map_err(malformed)?, reversed.is_some()))
}

fn missing(given: &str) -> Error {
    Error::not_found(format!("There is no upload or file {given:?}."))
}
