//! How the parts of an OOXML package refer to one another and to URLs.

use crate::container::{Package, resolve};
use satchel_io::{Error, Result};
use std::collections::HashMap;

struct Relationship {
    /// The last segment of the type, which strict and transitional files share.
    kind: String,
    target: String,
    is_external: bool,
    bytes: usize,
}

/// The relationships of one part.
pub struct Relationships<'a> {
    pub package: &'a Package<'a>,
    all: Vec<Relationship>,
    by_id: HashMap<String, usize>,
}

impl<'a> Relationships<'a> {
    pub fn of(package: &'a Package<'a>, part: &str) -> Result<Self> {
        let mut links = Self { package, all: Vec::new(), by_id: HashMap::new() };
        let name = part.rsplit('/').next().unwrap_or_default();
        let path = format!("{}_rels/{name}.rels", &part[..part.len() - name.len()]);
        if !package.has(&path) {
            return Ok(links);
        }
        let mut xml = package.xml(&path)?;
        while xml.child(1)? {
            let (id, target) = (xml.string("Id"), xml.string("Target"));
            let kind = xml.string("Type").rsplit('/').next().unwrap_or_default().to_owned();
            let is_external = xml.has("TargetMode", "External") || kind == "hyperlink";
            let target = if is_external { target } else { resolve(part, &target) };
            let bytes = id.len() + kind.len() + target.len();
            package.meter.count_entry(bytes)?;
            links.by_id.insert(id, links.all.len());
            links.all.push(Relationship { kind, target, is_external, bytes });
        }
        Ok(links)
    }

    pub fn part(&self, id: &str) -> Option<&str> {
        self.target(id, false)
    }

    /// The part of a sheet or a slide, which must be there.
    pub fn require(&self, id: &str) -> Result<&str> {
        self.part(id).ok_or_else(|| Error::corrupt("Its part is missing."))
    }

    /// None for a place in the file itself.
    pub fn url(&self, id: &str) -> Option<&str> {
        self.target(id, true).filter(|url| !url.is_empty() && !url.starts_with('#'))
    }

    /// The parts of a kind, such as `styles`, that the package really holds.
    pub fn parts(&self, kind: &'static str) -> impl Iterator<Item = &str> {
        let of_kind = self.all.iter().filter(move |link| link.kind == kind && !link.is_external);
        of_kind.map(|link| link.target.as_str()).filter(|path| self.package.has(path))
    }

    pub fn first(&self, kind: &'static str) -> Option<&str> {
        self.parts(kind).next()
    }

    fn target(&self, id: &str, is_external: bool) -> Option<&str> {
        let link = &self.all[*self.by_id.get(id)?];
        (link.is_external == is_external).then_some(&link.target)
    }
}

impl Drop for Relationships<'_> {
    fn drop(&mut self) {
        self.all.iter().for_each(|link| self.package.meter.release(link.bytes));
    }
}

/// The path of the document, workbook or presentation; `usual` if the package names none.
pub fn main_part(package: &Package, usual: &str) -> Result<String> {
    Ok(Relationships::of(package, "")?.first("officeDocument").unwrap_or(usual).into())
}
