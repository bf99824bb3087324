//! The ZIP package around a DOCX or an XLSX.

use crate::escape::Escaped;
use satchel_io::{Error, Result, SinkWriter};
use std::fmt::Write as _;
use std::io::Write;
use zip::write::{SimpleFileOptions, StreamWriter, ZipWriter};

pub const SCHEMAS: &str = "http://schemas.openxmlformats.org";
pub const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
const OFFICE_TYPE: &str = "application/vnd.openxmlformats-officedocument";

pub struct Package<'a> {
    zip: ZipWriter<StreamWriter<&'a mut SinkWriter>>,
    types: String,
}

/// The links of one part.
#[derive(Default)]
pub struct Relationships {
    xml: String,
    count: usize,
}

impl<'a> Package<'a> {
    pub fn new(out: &'a mut SinkWriter) -> Self {
        Self { zip: ZipWriter::new_stream(out), types: String::new() }
    }

    /// Starts a part. `kind` ends its type, such as `spreadsheetml.styles`, unless its name tells that.
    pub fn begin(&mut self, path: &str, kind: Option<&str>) -> Result<()> {
        if let Some(kind) = kind {
            _ = write!(
                self.types,
                r#"<Override PartName="/{path}" ContentType="{OFFICE_TYPE}.{kind}+xml"/>"#
            );
        }
        let options =
            SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated);
        self.zip.start_file(path, options.compression_level(Some(2))).map_err(failure)
    }

    pub fn put(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        Ok(self.zip.write_all(bytes.as_ref())?)
    }

    pub fn add(&mut self, path: &str, kind: Option<&str>, xml: &str) -> Result<()> {
        self.begin(path, kind)?;
        self.put(format!("{DECLARATION}{xml}"))
    }

    pub fn add_links(&mut self, path: &str, links: &Relationships) -> Result<()> {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let xml = format!(
            r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{}</Relationships>"#,
            links.xml
        );
        self.add(&format!("{folder}_rels/{name}.rels"), None, &xml)
    }

    pub fn finish(mut self, main: &str, title: Option<&str>) -> Result<()> {
        let mut links = Relationships::default();
        links.add("officeDocument", main);
        links.xml += &format!(
            r#"<Relationship Id="core" Type="{SCHEMAS}/package/2006/relationships/metadata/core-properties" Target="docProps/core.xml"/>"#
        );
        self.add_links("", &links)?;
        let title = title
            .map(|title| format!("<dc:title>{}</dc:title>", Escaped(title)))
            .unwrap_or_default();
        let core = format!(
            r#"<cp:coreProperties xmlns:cp="{SCHEMAS}/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/">{title}</cp:coreProperties>"#
        );
        self.add("docProps/core.xml", None, &core)?;
        let types = format!(include_str!("content_types.xml"), parts = self.types);
        self.add("[Content_Types].xml", None, &types)?;
        self.zip.finish().map(drop).map_err(failure)
    }
}

impl Relationships {
    /// Returns its id.
    pub fn add(&mut self, kind: &str, target: &str) -> String {
        self.count += 1;
        let (id, target) = (format!("rId{}", self.count), Escaped(target));
        let mode = if kind == "hyperlink" { r#" TargetMode="External""# } else { "" };
        _ = write!(
            self.xml,
            r#"<Relationship Id="{id}" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"{mode}/>"#
        );
        id
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }
}

fn failure(error: zip::result::ZipError) -> Error {
    std::io::Error::from(error).into()
}
