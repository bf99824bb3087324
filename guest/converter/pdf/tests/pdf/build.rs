//! Writes PDFs for the tests, and runs the engine on them.

use flate2::{Compression, write::ZlibEncoder};
use satchel_io::memory::{MemoryFolder, MemorySource};
use satchel_io::{Budget, Context, Folder, Options, Outcome, PdfInfo, Result, SinkWriter};
use std::io::Write;

pub const HELVETICA: &str = "<</Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>";

/// Objects 1 and 2 are the catalog and the page tree; they are written last.
#[derive(Clone, Default)]
pub struct Pdf {
    pub objects: Vec<Vec<u8>>,
    pub pages: Vec<usize>,
    pub catalog: String,
    pub trailer: String,
}

impl Pdf {
    /// One page for each text.
    pub fn with_texts(texts: &[&str]) -> Self {
        let mut pdf = Self::default();
        texts.iter().for_each(|text| _ = pdf.page(&show(text), "", ""));
        pdf
    }

    pub fn next_id(&self) -> usize {
        self.objects.len() + 3
    }

    pub fn add(&mut self, body: impl Into<Vec<u8>>) -> usize {
        self.objects.push(body.into());
        self.next_id() - 1
    }

    pub fn stream(&mut self, entries: &str, bytes: impl AsRef<[u8]>) -> usize {
        self.add(stream(entries, bytes.as_ref()))
    }

    /// A page on which `F1` is Helvetica, unless `resources` has fonts of its own.
    pub fn page(&mut self, content: &str, resources: &str, entries: &str) -> usize {
        let content = self.stream("", content);
        self.page_of(&format!("{content} 0 R"), resources, entries)
    }

    pub fn page_of(&mut self, contents: &str, resources: &str, entries: &str) -> usize {
        let resources = format!("/Resources<</Font<</F1{HELVETICA}>>{resources}>>");
        let page = self
            .add(format!("<</Type/Page/Parent 2 0 R/Contents {contents}{resources}{entries}>>"));
        self.pages.push(page);
        page
    }

    /// Each object with its number.
    pub fn numbered(&self) -> Vec<(usize, Vec<u8>)> {
        let kids: String = self.pages.iter().map(|id| format!("{id} 0 R ")).collect();
        let count = self.pages.len();
        let tree = format!("<</Type/Pages/Kids[{kids}]/Count {count}/MediaBox[0 0 612 792]>>");
        let catalog = format!("<</Type/Catalog/Pages 2 0 R{}>>", self.catalog);
        (3..).zip(self.objects.clone()).chain([(2, tree.into()), (1, catalog.into())]).collect()
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut file = b"%PDF-1.7\n".to_vec();
        append(&mut file, &self.numbered(), &self.trailer);
        file
    }

    /// With a cross-reference stream, and all that is no stream in an object stream.
    pub fn packed(&self) -> Vec<u8> {
        let (mut file, holder) = (b"%PDF-1.7\n".to_vec(), self.next_id());
        let mut rows = vec![[0; 5]; holder + 1];
        let row = |kind: u8, value: usize| {
            ((u64::from(kind) << 32) | value as u64).to_be_bytes()[3..].try_into().unwrap()
        };
        let (mut header, mut bodies) = (String::new(), Vec::new());
        for (id, body) in self.numbered() {
            if body.ends_with(b"endstream") {
                rows[id] = row(1, put(&mut file, id, &body));
            } else {
                rows[id] = row(2, holder);
                header += &format!("{id} {} ", bodies.len());
                bodies.extend(body);
            }
        }
        let entries = format!("/Type/ObjStm/First {}/Filter/FlateDecode", header.len());
        let packed = stream(&entries, &deflate(&[header.as_bytes(), &bodies].concat()));
        rows[holder] = row(1, put(&mut file, holder, &packed));
        let entries = format!("/Type/XRef/Root 1 0 R/Size {}/W[1 4 0]", rows.len());
        let start = put(&mut file, holder + 1, &stream(&entries, rows.as_flattened()));
        write!(file, "startxref\n{start}\n%%EOF\n").unwrap();
        file
    }

    pub fn convert(&self) -> Converted {
        convert(&self.bytes(), Options::default()).unwrap()
    }
}

pub fn stream(entries: &str, bytes: &[u8]) -> Vec<u8> {
    [format!("<</Length {}{entries}>>\nstream\n", bytes.len()).as_bytes(), bytes, b"\nendstream"]
        .concat()
}

fn put(file: &mut Vec<u8>, id: usize, body: &[u8]) -> usize {
    let offset = file.len();
    file.extend([format!("{id} 0 obj\n").as_bytes(), body, b"\nendobj\n"].concat());
    offset
}

/// Appends objects with their table, as the first version of a file or as an update.
pub fn append(file: &mut Vec<u8>, objects: &[(usize, Vec<u8>)], trailer: &str) {
    let entry =
        |(id, body): &(usize, Vec<u8>)| format!("{id} 1\n{:010} 00000 n \n", put(file, *id, body));
    let table: String = objects.iter().map(entry).collect();
    let (start, size) = (file.len(), objects.len() + 1);
    write!(
        file,
        "xref\n{table}trailer\n<</Root 1 0 R/Size {size}{trailer}>>\nstartxref\n{start}\n%%EOF\n"
    )
    .unwrap();
}

pub fn show(text: &str) -> String {
    format!("BT /F1 12 Tf 72 600 Td ({text}) Tj ET ")
}

pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn unhex(digits: &str) -> Vec<u8> {
    let digits = digits.replace(' ', "");
    (0..digits.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap())
        .collect()
}

pub fn position(bytes: &[u8], needle: &str) -> Option<usize> {
    memchr::memmem::find(bytes, needle.as_bytes())
}

pub fn replace(bytes: &[u8], from: &str, to: &str) -> Vec<u8> {
    let at = position(bytes, from).unwrap();
    [&bytes[..at], to.as_bytes(), &bytes[at + from.len()..]].concat()
}

pub fn options(properties: &[(&str, &str)]) -> Options {
    let owned: Vec<_> =
        properties.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    Options::from_properties(&owned).unwrap()
}

pub struct Converted {
    pub markdown: String,
    pub outcome: Outcome,
    pub folder: MemoryFolder,
}

impl Converted {
    /// The Markdown on one line, without page markers.
    pub fn text(&self) -> String {
        let lines =
            self.markdown.lines().filter(|line| !line.is_empty() && !line.starts_with("<!--"));
        lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }

    pub fn warnings(&self) -> Vec<&str> {
        self.outcome.warnings.iter().map(|warning| warning.code.as_str()).collect()
    }
}

pub fn convert(bytes: &[u8], options: Options) -> Result<Converted> {
    let context = Context::new("test.pdf", options);
    let (outcome, folder) =
        satchel_draft::convert_bytes(satchel_pdf::convert, bytes, media::PDF, &context)?;
    Ok(Converted { markdown: folder.text("content.md").unwrap(), outcome, folder })
}

pub fn text(bytes: &[u8]) -> String {
    convert(bytes, Options::default()).unwrap().text()
}

pub fn inspect(bytes: &[u8], options: Options) -> Result<PdfInfo> {
    satchel_pdf::inspect(&MemorySource::new(bytes), &options, &Budget::unwatched(&options.limits))
}

pub fn cut(bytes: &[u8], options: Options) -> Result<Vec<u8>> {
    let (folder, budget) = (MemoryFolder::default(), Budget::unwatched(&options.limits));
    let mut out = SinkWriter::new(folder.create("cut.pdf")?);
    satchel_pdf::cut(&MemorySource::new(bytes), &options, &budget, &mut out)?;
    out.finish()?;
    Ok(folder.bytes("cut.pdf").unwrap())
}
