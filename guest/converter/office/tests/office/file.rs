//! Builds the files that the tests convert.

use satchel_io::memory::MemoryFolder;
use satchel_io::{Context, Options, Outcome, Result};
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

/// As much of a picture as is needed to tell its type.
pub const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0";

pub const LEFT_OUT: &str = "*[Text that nobody can see is left out.]*";

#[derive(Clone, Copy)]
pub enum Container {
    Zip,
    Ole,
    /// The file is its only part.
    Bare,
}

#[derive(Clone)]
pub struct File {
    pub mime_type: &'static str,
    pub container: Container,
    pub parts: Vec<(String, Vec<u8>)>,
}

pub struct Converted {
    pub markdown: String,
    pub outcome: Outcome,
    pub folder: MemoryFolder,
}

impl File {
    pub fn new(mime_type: &'static str, container: Container) -> Self {
        Self { mime_type, container, parts: Vec::new() }
    }

    /// Adds or replaces a part.
    pub fn with(mut self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.parts.retain(|(known, _)| known != name);
        self.parts.push((name.into(), bytes.as_ref().into()));
        self
    }

    /// Gives `part` relationships, each a kind and a target. A kind is also its id, and may end
    /// in a digit to tell several apart.
    pub fn linking(self, part: &str, links: &[(&str, &str)]) -> Self {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let link = |(id, target): &(&str, &str)| {
            let kind = id.trim_end_matches(char::is_numeric);
            format!(
                r#"<Relationship Id="{id}" Type="http://example.com/{kind}" Target="{target}"/>"#
            )
        };
        let all: String = links.iter().map(link).collect();
        self.with(
            &format!("{folder}_rels/{name}.rels"),
            format!("<Relationships>{all}</Relationships>"),
        )
    }

    pub fn bytes(&self) -> Vec<u8> {
        match self.container {
            Container::Bare => self.parts[0].1.clone(),
            Container::Zip => {
                let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
                for (name, bytes) in &self.parts {
                    let options = SimpleFileOptions::default().compression_level(Some(1));
                    zip.start_file(name, options).unwrap();
                    zip.write_all(bytes).unwrap();
                }
                zip.finish().unwrap().into_inner()
            }
            Container::Ole => {
                let (version, empty) = (cfb::Version::V3, Cursor::new(Vec::new()));
                let mut ole = cfb::CompoundFile::create_with_version(version, empty).unwrap();
                for (name, bytes) in &self.parts {
                    ole.create_storage_all(name.rsplit_once('/').map_or("/", |it| it.0)).unwrap();
                    ole.create_stream(name).unwrap().write_all(bytes).unwrap();
                }
                ole.into_inner().into_inner()
            }
        }
    }

    pub fn convert(&self, options: &[(&str, &str)]) -> Result<Converted> {
        convert(&self.bytes(), self.mime_type, options)
    }

    /// Checks the lines with these options, and the codes of the warnings.
    #[track_caller]
    pub fn check(&self, options: &[(&str, &str)], lines: &[&str], warnings: &[&str]) {
        let converted = self.convert(options).unwrap();
        assert_lines(&converted.markdown, lines);
        assert_eq!(
            converted.outcome.warnings.iter().map(|it| &it.code).collect::<Vec<_>>(),
            warnings
        );
    }

    /// The Markdown of a conversion that has nothing to warn of.
    pub fn markdown(&self) -> String {
        let converted = self.convert(&[]).unwrap();
        assert_eq!(converted.outcome.warnings, []);
        converted.markdown
    }
}

pub fn convert(bytes: &[u8], mime_type: &str, options: &[(&str, &str)]) -> Result<Converted> {
    let options: Vec<_> =
        options.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    let context = Context::new("file", Options::from_properties(&options)?);
    let format = match mime_type {
        media::IWORK => satchel_office::iwork,
        media::VSDX => satchel_office::vsdx,
        _ => satchel_formats::format(mime_type),
    };
    let (outcome, folder) = satchel_draft::convert_bytes(format, bytes, mime_type, &context)?;
    Ok(Converted { markdown: folder.text("content.md").unwrap(), outcome, folder })
}

/// Compares the lines that are not empty.
#[track_caller]
pub fn assert_lines(markdown: &str, expected: &[&str]) {
    let lines: Vec<_> = markdown.lines().filter(|line| !line.is_empty()).collect();
    assert_eq!(lines, expected, "in\n{markdown}");
}

pub fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn u16s(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().copied().flat_map(u16::to_le_bytes).collect()
}

pub fn u32s(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().copied().flat_map(u32::to_le_bytes).collect()
}

/// A record of a PPT file or of a drawing.
pub fn art(kind: u16, instance: u16, body: &[Vec<u8>]) -> Vec<u8> {
    let body = body.concat();
    [u16s(&[instance << 4, kind]), u32s(&[body.len() as u32]), body].concat()
}

/// A drawing's entry that holds [`PNG`].
pub fn picture_entry() -> Vec<u8> {
    art(0xf007, 6, &[vec![0; 36], art(0xf01e, 0x6e0, &[vec![0; 17], PNG.into()])])
}

/// The options of a shape that shows the first picture.
pub fn picture_options() -> Vec<u8> {
    art(0xf00b, 1, &[u16s(&[0x4104]), u32s(&[1])])
}
