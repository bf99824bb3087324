//! OpenDocument text, spreadsheets and presentations (ODT, ODS, ODP), streamed.

mod blocks;
mod changes;
mod charts;
mod controls;
mod frames;
mod inlines;
mod look;
mod mathml;
mod repeats;
mod sheets;
mod slides;
mod styles;
mod tables;

use crate::container::{Package, Xml};
use crate::flow::{Counters, Flow, HeaderFilter, Notes};
use satchel_draft::Draft;
use satchel_io::{Error, Result, SinkWriter, Source};
use std::collections::HashMap;
use styles::Styles;

const STYLES: &str = "styles.xml";
const MANIFEST: &str = "META-INF/manifest.xml";
/// The one part of a file that is encrypted as a whole.
const INNER_PACKAGE: &str = "encrypted-package";

struct Reader<'r, 'f, 'd> {
    package: &'r Package<'r>,
    flow: &'r mut Flow<'f, 'd>,
    styles: Styles,
    notes: Notes,
    /// Where the last list of each style stands.
    counters: HashMap<String, Counters>,
    changes: HashMap<String, changes::Change>,
    /// What each control of a form shows.
    controls: HashMap<String, String>,
    /// Objects inside objects are not read, which ends a cycle.
    is_in_object: bool,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let mut package = Package::open(source, draft)?;
    if package.has(MANIFEST) {
        package.read_encryption(MANIFEST)?;
    }
    if !package.has(INNER_PACKAGE) {
        return write(&package, draft);
    }
    // It is deflated, and so cannot be read by range where it is.
    let scratch = draft.scratch()?;
    let mut file = SinkWriter::new(scratch.create(INNER_PACKAGE)?);
    package.part(INNER_PACKAGE)?.copy_to(&mut file)?;
    file.finish()?;
    let inner = scratch.open(INNER_PACKAGE)?;
    let written = Package::open(&*inner, draft).and_then(|package| write(&package, draft));
    written.and(scratch.remove(INNER_PACKAGE))
}

fn write(package: &Package, draft: &mut Draft) -> Result<()> {
    let mut content = package.xml("content.xml")?;
    Flow::run(draft, |flow| {
        let mut styles = Styles::default();
        if package.has(STYLES) {
            flow.attempt("The styles", |_| styles.read(&mut package.xml(STYLES)?))?;
        }
        styles.read(&mut content)?;
        let mut reader = Reader {
            package,
            flow,
            styles,
            notes: Notes::default(),
            counters: HashMap::new(),
            changes: HashMap::new(),
            controls: HashMap::new(),
            is_in_object: false,
        };
        reader.body(&mut content)?;
        reader.notes.write(reader.flow)
    })
}

impl Reader<'_, '_, '_> {
    fn body(&mut self, xml: &mut Xml) -> Result<()> {
        let body = xml.depth();
        while body > 1 && xml.child(body)? {
            match xml.name() {
                "spreadsheet" => return self.sheets(xml),
                "presentation" | "drawing" => return self.slides(xml),
                "text" => {
                    self.headers("header")?;
                    self.flow.finds_headings = true;
                    self.blocks(xml)?;
                    self.flow.end_pending()?;
                    self.flow.finds_headings = false;
                    self.flow.enclosing_marks = Default::default();
                    return self.headers("footer");
                }
                _ => {}
            }
        }
        Err(Error::corrupt("The file holds no document."))
    }

    /// Writes the headers or the footers of all page styles.
    fn headers(&mut self, kind: &str) -> Result<()> {
        if !self.styles.has_pages {
            return Ok(());
        }
        let (mut xml, mut headers) = (self.package.xml(STYLES)?, HeaderFilter::default());
        while xml.find(1, "master-page")? {
            let page = xml.depth();
            while xml.child(page)? {
                if xml.name().starts_with(kind) && xml.flag("display") != Some(false) {
                    self.flow.begin_capture();
                    self.blocks(&mut xml)?;
                    headers.end_capture(self.flow)?;
                }
            }
        }
        Ok(())
    }
}
