//! Finds a PDF or a picture that is to go into a new file.

use super::workshop::Workshop;
use crate::lookup::{path_in, upload_in};
use crate::{Input, shelf};
use satchel_host::digest::Fingerprint;
use satchel_io::{Code, Error, ImageTarget, Options, PageSet, Result, Source, role};
use satchel_library::{Address, Subject, View, members, unless_fault};
use satchel_pipeline::pictures::{DrawRequest, count_pages};

pub struct Material {
    pub name: String,
    pub mime_type: String,
    pub source: Box<dyn Source>,
    /// Those that the person attached.
    allowed: Option<PageSet>,
}

impl Workshop<'_> {
    /// `given` is an upload, a file inside one, or a file in the workspace.
    pub fn find(&mut self, input: &Input, given: &str) -> Result<Material> {
        let session = self.session;
        let material =
            match (unless_fault(address_of(input, given))?, self.open_file(input, given)?) {
                (Ok(address), _) => {
                    let subject = Subject::find(session, &address, None)?;
                    self.ancestors.push(subject.as_ancestor(session)?);
                    let source = subject.unchecked_original(session)?;
                    Material {
                        name: subject.name,
                        mime_type: subject.mime_type,
                        source,
                        allowed: subject.address.pages,
                    }
                }
                (Err(error), None) => return Err(error),
                (Err(_), Some((path, source))) => {
                    self.ancestors
                        .extend(session.uploads.ancestors_of(&path, &Fingerprint::of(&*source)?)?);
                    Material {
                        mime_type: media::sniff(&*source, &path, None)?,
                        name: path,
                        source,
                        allowed: None,
                    }
                }
            };
        match media::can_be_drawn(&material.mime_type) {
            true => Ok(material),
            false => Err(Error::unsupported(format!(
                "{} is neither a PDF nor a picture.",
                material.name
            ))),
        }
    }

    /// An upload's files are reached only through it, so that its `pages` hold.
    fn open_file(&self, input: &Input, given: &str) -> Result<Option<(String, Box<dyn Source>)>> {
        let Some(path) = input.path(given).ok().filter(|path| upload_in(path).is_none()) else {
            return Ok(None);
        };
        let source = unless_fault(self.session.folder.open(&path))?.ok();
        Ok(source
            .inspect(|_| self.session.uploads.rely_on_file(&path))
            .map(|source| (path, source)))
    }

    /// In the order in which `wanted` has them, such as `3,1-2`.
    pub fn choose_pages(&self, material: &Material, wanted: Option<&str>) -> Result<Vec<u32>> {
        let Material { name, mime_type, source, allowed } = material;
        let count = count_pages(
            self.session.host,
            &**source,
            mime_type,
            &self.session.settings.conversion,
        )?;
        let is_allowed = |page: &u32| allowed.as_ref().is_none_or(|it| it.contains(*page));
        let Some(wanted) = wanted else { return Ok((1..=count).filter(is_allowed).collect()) };
        let mut pages = Vec::new();
        for item in wanted.split(',').map(str::trim) {
            let ends = item.split_once('-').and_then(|(first, last)| {
                first.trim().parse::<u32>().ok().zip(last.trim().parse().ok())
            });
            let backwards = ends
                .filter(|(first, last)| first > last)
                .map(|(first, last)| format!("{last}-{first}"));
            let malformed = |_| Error::invalid_argument("\"pages\" must be like 7, 3,1-2 or 9-1.");
            let (set, start): (PageSet, _) =
                (backwards.as_deref().unwrap_or(item).parse().map_err(malformed)?, pages.len());
            set.require_all_of(count).map_err(|error| Error {
                message: format!("{name}: {}", error.message),
                ..error
            })?;
            pages.extend(set.within(count));
            if backwards.is_some() {
                pages[start..].reverse();
            }
            self.check_page_count(pages.len())?;
        }
        match allowed.as_ref().filter(|_| !pages.iter().all(is_allowed)) {
            Some(allowed) => Err(Error::forbidden(format!(
                "Of {name} the person attached only {}.",
                allowed.label().to_lowercase()
            ))),
            None => Ok(pages),
        }
    }

    pub fn check_page_count(&self, count: usize) -> Result<()> {
        let max = self.session.limits().convert.max_pages;
        if count as u64 > max {
            Err(Error::limit_exceeded(format!("That is more than {max} pages (maxPages).")))
        } else {
            Ok(())
        }
    }

    /// As an upright PNG or JPEG, without the place where it was taken. Adds what it lacks to `remarks`.
    pub fn draw(
        &mut self,
        material: &Material,
        page: u32,
        target: ImageTarget,
        remarks: &mut String,
    ) -> Result<Box<dyn Source>> {
        let (file, drawing) = self.fill(|Self { session, scratch, .. }, sink| {
            let options = Options {
                pages: Some(PageSet::range(page, page)),
                ..session.settings.conversion.clone()
            };
            let (source, mime_type) = (&*material.source, &*material.mime_type);
            DrawRequest { host: session.host, source, mime_type, options, target }
                .draw(&*scratch.folder, sink)
        })?;
        remarks.extend(
            drawing
                .warnings
                .iter()
                .map(|warning| format!(" {}: {}", material.name, warning.message)),
        );
        Ok(file)
    }
}

/// After an upload's name may stand a member's, or a picture's path.
fn address_of(input: &Input, given: &str) -> Result<Address> {
    let inside = |key: &str, path: &str| -> Result<Option<Address>> {
        let artifacts = input.session.uploads.get(key)?.artifacts;
        let member = members(&artifacts).into_iter().find(|it| it.name == path).map(|it| it.file);
        let is_picture = |role: &str| matches!(role, role::IMAGE | role::SCAN | role::MEMBER);
        let file =
            member.or_else(|| artifacts.iter().find(|it| it.path == path && is_picture(&it.role)));
        Ok(file.map(|it| Address {
            view: Some(View { file: Some(it.path.clone()), region: None }),
            ..Address::whole(key)
        }))
    };
    if let Some(key) = upload_in(given) {
        // A served folder may have one of its own that is called `uploads`.
        let found = unless_fault(inside(key, path_in(key, given)))?.unwrap_or_default();
        return found.map_or_else(|| input.address_of(given), Ok);
    }
    if !given.contains('/') || given.starts_with(['.', '/']) || Address::parse(given).is_some() {
        return input.address_of(given).and_then(|it| {
            if given.contains('/') && !it.is_stored() { Err(missing(given)) } else { Ok(it) }
        });
    }
    let uploads = shelf::uploads(input.session)?;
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

fn missing(given: &str) -> Error {
    Error::not_found(format!("There is no upload or file {given:?}."))
}
