//! Jupyter notebooks, one cell at a time.

use crate::meter::Meter;
use crate::text::{Decoded, json};
use crate::{html, picture, transfer};
use satchel_io::{Error, Result, Source, media};
use satchel_markdown::{Block, Draft, Text};
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, BufReader};

pub(crate) fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    // The language stands after the cells, so it takes a pass of its own.
    let outline = serde_json::from_reader(BufReader::new(Decoded::new(source, draft.budget)));
    let language = match outline {
        Ok(Outline { metadata, .. }) => metadata.language(),
        Err(error) if error.is_eof() => Metadata::default().language(),
        Err(error) if error.is_io() => return Err(read_error(error)),
        Err(_) => return json::convert(source, draft),
    };
    let meter = Meter::for_pieces("A cell", &draft.options.limits);
    let text = BufReader::new(meter.watch(Decoded::new(source, draft.budget)));
    let mut cells = Cells { draft, language: &language, meter: &meter, failure: None };
    let read = (&mut cells).deserialize(&mut serde_json::Deserializer::from_reader(text));
    read.map_err(|error| cells.failure.unwrap_or_else(|| read_error(error)))
}

fn read_error(error: serde_json::Error) -> Error {
    io::Error::from(error).into()
}

#[derive(Deserialize)]
struct Outline {
    #[serde(rename = "cells")]
    _cells: IgnoredAny,
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    language_info: Kernel,
    kernelspec: Kernel,
}

#[derive(Default, Deserialize)]
struct Kernel {
    name: Option<String>,
    language: Option<String>,
}

impl Metadata {
    fn language(self) -> String {
        let language = self.language_info.name.or(self.kernelspec.language);
        language.map_or("python".into(), |language| language.to_lowercase())
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cell {
    cell_type: String,
    source: Lines,
    outputs: Vec<Output>,
    attachments: Option<BTreeMap<String, Bundle>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Output {
    text: Lines,
    data: Option<Box<Bundle>>,
    ename: Lines,
    evalue: Lines,
}

/// One result in several forms.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Bundle {
    #[serde(rename = "image/png")]
    png: Lines,
    #[serde(rename = "image/jpeg")]
    jpeg: Lines,
    #[serde(rename = "text/markdown")]
    markdown: Lines,
    #[serde(rename = "text/latex")]
    latex: Lines,
    #[serde(rename = "text/html")]
    html: Lines,
    #[serde(rename = "text/plain")]
    plain: Lines,
}

/// Text that is stored as one string or as a list of its lines.
#[derive(Default)]
struct Lines(String);

impl<'de> Deserialize<'de> for Lines {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Lines {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut lines: A) -> Result<Self, A::Error> {
        while let Some(line) = lines.next_element::<String>()? {
            self.0.push_str(&line);
        }
        Ok(self)
    }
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
        for (name, bundle) in cell.attachments.iter().flatten() {
            draft.budget.spend(source.len() as u64)?;
            if let Some(path) = store_picture(bundle, draft)? {
                source = source.replace(&format!("attachment:{name}"), &path);
            }
        }
        return write_markdown(&source, draft);
    }
    let language = if cell.cell_type == "code" { language } else { "" };
    draft.block(Block::Code { language, code: &source })?;
    cell.outputs.iter().try_for_each(|output| write_output(output, draft))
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
        draft.block(Block::Paragraph(&picture))
    } else if !bundle.markdown.0.is_empty() {
        write_markdown(&bundle.markdown.0, draft)
    } else if bundle.html.0.contains("<table") {
        html::write_fragment(&bundle.html.0, draft, &mut |_, _| Ok(None))
    } else if !bundle.latex.0.is_empty() {
        draft.block(Block::Math(bundle.latex.0.trim().trim_matches('$')))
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
    draft.out.begin_markdown();
    draft.out.verbatim(markdown.trim_end())
}

/// Writes what a terminal would show: no colour codes, and a progress bar's last state.
fn write_printed(printed: &str, draft: &mut Draft) -> Result<()> {
    let mut code = String::new();
    for line in printed.lines() {
        let mut parts = line.rsplit('\r').find(|it| !it.is_empty()).unwrap_or("").split("\x1b[");
        code.extend(parts.next());
        code.extend(parts.filter_map(|part| Some(part.split_once(char::is_alphabetic)?.1)));
        code.push('\n');
    }
    draft.block(Block::Code { language: "output", code: &code })
}
