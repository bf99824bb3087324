//! Files inside a document, which a double click would open. Each becomes a member.

use crate::container::{Bytes, Cursor, OLE_SIGNATURE, Package, code_page};
use crate::flow::Flow;
use crate::meter::Meter;
use cfb::CompoundFile;
use satchel_document::Style;
use satchel_io::memory::MemorySource;
use satchel_io::names::safe_name;
use satchel_io::{Code, Error, Result};
use std::io::{self, BufRead, Read, Seek};

/// The streams that hold a whole file: of Office since 2007, of LibreOffice, of Acrobat.
const WRAPPERS: [&str; 3] = ["Package", "package_stream", "CONTENTS"];
/// The streams that make their storage an Office 97-2003 file.
const DOCUMENTS: [&str; 4] = ["Workbook", "Book", "WordDocument", "PowerPoint Document"];
/// The stream of any file that was dragged into a document.
const PACKAGED: &str = "\u{1}Ole10Native";
/// A chart of Microsoft Graph has a workbook's stream, of this version, and no sheets.
const GRAPH_VERSION: u16 = 0x680;
/// What it costs to find a stream in a container, in units of the work budget.
const LOOKUP_WORK: u64 = 4000;
/// Room for the header and directory of a new container, which also gets a sixteenth more for its
/// tables.
const COPY_OVERHEAD_BYTES: usize = 4096;

impl Flow<'_, '_> {
    /// Takes the object in a part of a package.
    pub fn embed_part(&mut self, package: &Package, path: &str) -> Result<()> {
        self.embed(path, |flow| {
            let mut part = package.part(path)?;
            if !part.fill_buf()?.starts_with(OLE_SIGNATURE) {
                let name = path.rsplit('/').next().unwrap_or(path);
                return flow.draft.store_member(&safe_name(name), &mut part);
            }
            check_size(part.size(), &package.meter)?;
            let bytes = part.into_bytes()?;
            flow.store_object(&bytes, &package.meter)
        })
    }

    /// Runs `store`, unless the object that `key` names is gone or has been stored.
    pub fn embed(&mut self, key: &str, store: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if !self.shows_object(Style::PLAIN) || !self.embedded.insert(key.into()) {
            return Ok(());
        }
        self.hold(key.len())?;
        self.draft.budget.spend(LOOKUP_WORK)?;
        match store(self) {
            Err(error) if error.is_damage() || error.code == Code::TooLarge => {
                self.report("An embedded file", &error)
            }
            other => other,
        }
    }

    /// Stores what an object holds, given its bytes as an OLE file or as a packaged one.
    pub fn store_object(&mut self, bytes: &[u8], meter: &Meter) -> Result<()> {
        if !bytes.starts_with(OLE_SIGNATURE) {
            return self.store_packaged(bytes);
        }
        self.store_storage(&mut CompoundFile::open(io::Cursor::new(bytes))?, "", meter)
    }

    /// Stores what a storage holds. An object of an unknown program has only its preview.
    pub fn store_storage(
        &mut self,
        file: &mut CompoundFile<impl Read + Seek>,
        storage: &str,
        meter: &Meter,
    ) -> Result<()> {
        let find = |names: &[&str]| {
            let mut paths = names.iter().map(|name| format!("{storage}/{name}"));
            paths.find(|path| file.is_stream(path))
        };
        let bytes = match (find(&WRAPPERS), find(&DOCUMENTS), find(&[PACKAGED])) {
            (Some(path), ..) => read(file, &path, meter)?,
            (_, Some(path), _) if !is_graph(file, &path)? => copy_streams(file, storage, meter)?,
            (.., Some(path)) => return self.store_packaged(read(file, &path, meter)?.tail(4)),
            _ => return Ok(()),
        };
        let source = MemorySource::new(bytes);
        let mime_type = media::sniff(&source, "", None)?;
        // The data of a program that is not known may well be zipped.
        let is_known = !matches!(&*mime_type, media::BINARY | media::ZIP);
        let Some(ending) = media::extension(&mime_type).filter(|_| is_known) else {
            return Ok(());
        };
        let name = format!("object-{}.{ending}", self.embedded.len());
        self.draft.store_member(&name, &mut satchel_io::BlockCache::new(&source).reader(0))
    }

    /// Stores a file that was dragged into the document. Its stream holds a label, two paths on the
    /// author's computer, and the file.
    fn store_packaged(&mut self, bytes: &[u8]) -> Result<()> {
        const HAS_LABEL: u16 = 2;
        const IS_EMBEDDED: u32 = 0x3_0000;
        let mut strings = bytes.tail(2).splitn(3, |byte| *byte == 0);
        let label = strings.next().unwrap_or_default();
        let mut fields = Cursor(strings.nth(1).unwrap_or_default());
        if bytes.u16_at(0) != HAS_LABEL || fields.u32() != IS_EMBEDDED {
            return Ok(());
        }
        let path_bytes = fields.u32() as usize;
        fields.take(path_bytes);
        let size = fields.u32() as usize;
        if size > fields.0.len() {
            return Err(Error::corrupt("It is cut off."));
        }
        let name = safe_name(&code_page(1252).decode_without_bom_handling(label).0);
        self.draft.store_member(&name, &mut fields.take(size))
    }
}

/// An object is held twice, as it is wrapped and as it is, beside its document.
pub fn check_size(bytes: u64, meter: &Meter) -> Result<()> {
    if bytes > meter.limits.office.max_legacy_bytes / 2 {
        return Err(Error::too_large("It is larger than allowed (half of maxLegacyBytes)."));
    }
    Ok(())
}

fn read(file: &mut CompoundFile<impl Read + Seek>, path: &str, meter: &Meter) -> Result<Vec<u8>> {
    let mut stream = file.open_stream(path)?;
    check_size(stream.len(), meter)?;
    meter.budget.spend(stream.len() / 4)?;
    let mut bytes = Vec::with_capacity(stream.len() as usize);
    stream.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn is_graph(file: &mut CompoundFile<impl Read + Seek>, path: &str) -> Result<bool> {
    let mut start = Vec::new();
    file.open_stream(path)?.take(6).read_to_end(&mut start)?;
    Ok(start.u16_at(4) == GRAPH_VERSION)
}

/// The streams of a storage as a file of their own. Storages inside it are left out, because the
/// library reads the clock to create one, and the sandbox has none.
fn copy_streams(
    file: &mut CompoundFile<impl Read + Seek>,
    storage: &str,
    meter: &Meter,
) -> Result<Vec<u8>> {
    let entries = file.read_storage(format!("{storage}/"))?.filter(cfb::Entry::is_stream);
    let streams: Vec<_> = entries.map(|entry| (entry.name().to_owned(), entry.len())).collect();
    let size = streams.iter().fold(0, |sum: u64, (_, size)| sum.saturating_add(*size));
    check_size(size, meter)?;
    meter.budget.spend(size / 4 + LOOKUP_WORK * streams.len() as u64)?;
    let room = io::Cursor::new(Vec::with_capacity(size as usize / 16 * 17 + COPY_OVERHEAD_BYTES));
    let mut copy = CompoundFile::create_with_version(cfb::Version::V3, room)?;
    for (name, _) in streams {
        let mut stream = copy.create_stream(&name)?;
        io::copy(&mut file.open_stream(format!("{storage}/{name}"))?, &mut stream)?;
        io::Write::flush(&mut stream)?;
    }
    Ok(copy.into_inner().into_inner())
}
