//! The pictures inside a document or a set of slides.

use crate::{Picture, Session, Subject, Text};
use satchel_blocks::Lines;
use satchel_io::names::CONTENT;
use satchel_io::{Artifact, Result, role};
use satchel_pipeline::CONVERTED;
use std::collections::{BTreeMap, BTreeSet};

impl Subject {
    /// The document's pictures that a model should get, each with its slide or, in a file without
    /// pages, its number. For a view, those are the pictures on the chosen slides, or with the
    /// chosen numbers. Otherwise they are the scans that no OCR has read.
    pub fn embedded_pictures(&self, session: &Session) -> Result<Vec<(u32, Picture)>> {
        let Some(upload) = self.upload() else { return Ok(Vec::new()) };
        let artifacts = session.uploads.get(&upload.upload_id)?.artifacts;
        let (is_view, has_slides) = (self.address.view.is_some(), upload.pages.is_some());

        let paths: BTreeSet<_> = artifacts.iter().map(|it| it.path.as_str()).collect();
        let was_read =
            |scan: &Artifact| paths.contains(&*format!("{CONVERTED}/{}/{CONTENT}", scan.path));
        let is_wanted = |artifact: &Artifact| match &*artifact.role {
            role::IMAGE => is_view,
            role::SCAN => is_view || !was_read(artifact),
            _ => false,
        };
        let own = artifacts.iter().filter_map(|it| Some((it.path.strip_prefix(&upload.home)?, it)));
        let wanted = own.filter(|(path, it)| !path.starts_with(CONVERTED) && is_wanted(it));

        // A picture that several slides share is kept once, under the first. So only the links
        // show whether a chosen slide has it.
        let chosen = self.address.pages.as_ref().filter(|_| has_slides || is_view);
        let linking_slides = match chosen {
            Some(_) if has_slides => links_by_page(&self.indexed_text(session)?)?,
            _ => BTreeMap::new(),
        };

        let mut pictures = Vec::new();
        for (number, (path, artifact)) in (1..).zip(wanted) {
            let slide = linking_slides.get(path).copied().or(artifact.page);
            let place = if has_slides { slide.unwrap_or(0) } else { number };
            if chosen.is_some_and(|chosen| !chosen.contains(place)) {
                continue;
            }
            let caption = match slide {
                Some(slide) => format!("{path} on slide {slide}"),
                None => path.into(),
            };
            let artifact = Some((artifact.path.clone(), artifact.mime_type.clone()));
            pictures.push((place, Picture { artifact, page: 1, region: None, caption }));
        }
        Ok(pictures)
    }
}

/// The first page that links to each of a document's own pictures.
fn links_by_page(text: &Text) -> Result<BTreeMap<String, u32>> {
    let (reader, mut pages) = (text.reader()?, BTreeMap::new());
    for entry in text.entries(&reader, |_| true) {
        let entry = entry?;
        for piece in Lines::of(&reader, &entry) {
            let line = piece?.text;
            let targets = line.split("](").filter_map(|rest| Some(rest.split_once(')')?.0));
            let Some(page) = entry.page else { continue };
            for target in targets.filter(|target| target.starts_with("images/")) {
                pages.entry(target.into()).or_insert(page);
            }
        }
    }
    Ok(pages)
}
