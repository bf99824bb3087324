//! Jupyter notebooks, one cell at a time.

mod cell;

use crate::{html, picture};
use cell::{Bundle, Cell, Output};
use memchr::memmem;
use satchel_document::{Block, Role, Text, strip_terminal_codes};
use satchel_draft::{Draft, Verbatim};
use satchel_io::{Error, Meter, Result, Source};
use satchel_text::{Decoded, json, transfer};
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::fmt;
use std::io::{self, BufReader};

/// The notebook's metadata is looked for in this much of each end of the file.
const METADATA_BYTES: usize = 64 << 10;

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let language = language(source)?;
    let meter = Meter::for_pieces("A cell", &draft.options.limits);
    let mut text = Decoded::new(source, draft)?;
    let reader = BufReader::new(meter.watch(&mut text));
    let mut cells = Cells { draft, language: &language, meter: &meter, failure: None };
    let read = (&mut cells).deserialize(&mut serde_json::Deserializer::from_reader(reader));
    let read = read.map_err(|error| cells.failure.unwrap_or_else(|| io::Error::from(error).into()));
    if !draft.has_text() && read.as_ref().err().is_none_or(Error::is_damage) {
        return json::convert(source, draft);
    }
    text.report(&mut draft.outcome);
    read
}

/// The language is needed for the first cell, but most notebooks name it after the last.
fn language(source: &dyn Source) -> Result<String> {
    #[derive(Deserialize)]
    struct Kernel {
        language: Option<String>,
        name: Option<String>,
    }
    let tail = source.size().saturating_sub(METADATA_BYTES as u64);
    let ends = [source.read(0, METADATA_BYTES)?, source.read(tail, METADATA_BYTES)?].concat();
    let kernel = |key: &str| {
        let value = &ends[memmem::rfind(&ends, key.as_bytes())? + key.len()..];
        Kernel::deserialize(&mut serde_json::Deserializer::from_slice(value)).ok()
    };
    let stated = kernel("\"language_info\":").and_then(|it| it.name);
    let language = stated.or_else(|| kernel("\"kernelspec\":")?.language);
    Ok(language.map_or("python".into(), |language| language.to_lowercase()))
}

/// Visits the notebook and its list of cells, and writes each cell as it is read.
struct Cells<'a, 'd> {
    draft: &'a mut Draft<'d>,
    language: &'a str,
    meter: &'a Meter,
    /// An error of ours, which serde's cannot carry.
    failure: Option<Error>,
}

impl<'de> DeserializeSeed<'de> for &mut Cells<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Cells<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of cells")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut notebook: A) -> Result<(), A::Error> {
        while let Some(key) = notebook.next_key::<String>()? {
            if key == "cells" {
                notebook.next_value_seed(&mut *self)?;
            } else {
                self.meter.lift();
                notebook.next_value::<IgnoredAny>()?;
            }
            self.meter.reset();
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut cells: A) -> Result<(), A::Error> {
        while let Some(cell) = cells.next_element()? {
            self.meter.reset();
            if let Err(error) = write_cell(cell, self.language, self.draft) {
                return Err(de::Error::custom(self.failure.insert(error)));
            }
        }
        Ok(())
    }
}

fn write_cell(cell: Cell, language: &str, draft: &mut Draft) -> Result<()> {
    let mut source = cell.source.0;
    if cell.cell_type == "markdown" {
        for (name, bundle) in &cell.attachments.0 {
            draft.budget.spend(source.len() as u64)?;
            if let Some(path) = store_picture(bundle, draft)? {
                source = source.replace(&format!("attachment:{name}"), &path);
            }
        }
        return write_markdown(&source, draft);
    }
    let language = if cell.cell_type == "code" { language } else { "" };
    draft.block(&Block::code(language, &source))?;
    cell.outputs.0.iter().try_for_each(|(_, output)| write_output(output, draft))
}

fn write_output(output: &Output, draft: &mut Draft) -> Result<()> {
    write_printed(&output.text.0, draft)?;
    if !output.ename.0.is_empty() {
        write_printed(&format!("{}: {}", output.ename.0, output.evalue.0), draft)?;
    }
    let Some(bundle) = &output.data else { return Ok(()) };
    if let Some(path) = store_picture(bundle, draft)? {
        let mut picture = Text::new();
        picture.push_image("Output", &path);
        draft.block(&Block::body(picture))
    } else if !bundle.markdown.0.is_empty() {
        write_markdown(&bundle.markdown.0, draft)
    } else if bundle.html.0.contains("<table") {
        html::write_fragment(&bundle.html.0, draft, &mut |_, _| Ok(None))
    } else if !bundle.latex.0.is_empty() {
        draft.paragraph(&Role::Math, &bundle.latex.0.trim().trim_matches('$').into())
    } else {
        write_printed(&bundle.plain.0, draft)
    }
}

fn store_picture(bundle: &Bundle, draft: &mut Draft) -> Result<Option<String>> {
    let forms = [(media::PNG, &bundle.png.0), (media::JPEG, &bundle.jpeg.0)];
    let Some((mime_type, text)) = forms.into_iter().find(|(_, text)| !text.is_empty()) else {
        return Ok(None);
    };
    picture::store(mime_type, &mut transfer::base64(text.as_bytes()), draft)
}

fn write_markdown(markdown: &str, draft: &mut Draft) -> Result<()> {
    if markdown.trim().is_empty() {
        return Ok(());
    }
    draft.begin_verbatim(Verbatim::Markdown)?;
    draft.verbatim(markdown.trim_end())
}

/// Writes what a terminal would show: no colour codes, and a progress bar's last state.
fn write_printed(printed: &str, draft: &mut Draft) -> Result<()> {
    let mut code = String::new();
    for line in printed.lines() {
        code.extend([line.rsplit('\r').find(|it| !it.is_empty()).unwrap_or(""), "\n"]);
    }
    strip_terminal_codes(&mut code);
    draft.block(&Block::code("output", &code))
}
