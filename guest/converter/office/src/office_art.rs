//! OfficeArt: the nested records of PPT files and of the drawings in DOC and XLS files, and their
//! pictures. A record's header gives its kind, a number called its instance, and its length.

use crate::container::{Bytes, OleStream};
use crate::flow::Picture;
use crate::locked::Keystream;
use crate::meter::Meter;
use flate2::bufread::ZlibDecoder;
use satchel_io::Result;
use std::io::Read;

pub const HEADER_BYTES: usize = 8;
pub const DRAWING_GROUP: u16 = 0xf000;
pub const DRAWING: u16 = 0xf002;
pub const GROUP: u16 = 0xf003;
pub const SHAPE: u16 = 0xf004;
pub const PICTURE_ENTRY: u16 = 0xf007;
/// Gives a shape's id, and in its instance the kind of shape.
pub const SHAPE_INFO: u16 = 0xf00a;
const PICTURE_STORE: u16 = 0xf001;
const OPTIONS: [u16; 2] = [0xf00b, 0xf122];
/// The records that hold a picture.
const EMF: u16 = 0xf01a;
const WMF: u16 = 0xf01b;
const PICT: u16 = 0xf01c;
const JPEG: u16 = 0xf01d;
const PNG: u16 = 0xf01e;
const TIFF: u16 = 0xf029;
const CMYK_JPEG: u16 = 0xf02a;
/// Such a record has one id, or two if its instance is odd, then a header, then the file.
const ID_BYTES: usize = 16;
const METAFILE_HEADER_BYTES: usize = 34;
const BITMAP_HEADER_BYTES: usize = 1;
/// The properties of a shape.
pub const FILL_TYPE: u16 = 0x180;
pub const FILL_COLOUR: u16 = 0x181;
const PICTURE_PROPERTY: u16 = 0x104;

#[derive(Clone, Copy, Default)]
pub struct Record<'a> {
    pub kind: u16,
    pub instance: u16,
    pub body: &'a [u8],
}

pub fn records(mut bytes: &[u8]) -> impl Iterator<Item = Record<'_>> {
    std::iter::from_fn(move || {
        let record = (bytes.len() >= HEADER_BYTES).then(|| Record::new(bytes))?;
        bytes = bytes.tail(HEADER_BYTES + record.body.len());
        Some(record)
    })
}

/// The bytes of the record at `offset`, with its header.
pub fn load(stream: &mut OleStream, offset: usize) -> Result<Vec<u8>> {
    let length = stream.read(offset, HEADER_BYTES)?.size_at(4);
    stream.read(offset, length.saturating_add(HEADER_BYTES))
}

/// As [`load`], where each field of a picture's record is encrypted by itself.
pub fn load_encrypted_picture(
    stream: &mut OleStream,
    offset: usize,
    keys: &Keystream,
) -> Result<Vec<u8>> {
    let mut header = stream.read(offset, HEADER_BYTES)?;
    keys.block(0).apply(&mut header);
    let mut bytes = stream.read(offset, header.size_at(4).saturating_add(HEADER_BYTES))?;
    let record = Record::new(&header);
    let second_id = ID_BYTES * usize::from(record.instance & 1);
    let is_metafile = matches!(record.kind, EMF | WMF | PICT);
    let description = if is_metafile { METAFILE_HEADER_BYTES } else { BITMAP_HEADER_BYTES };
    let mut rest = &mut bytes[..];
    for length in [HEADER_BYTES, ID_BYTES, second_id, description, usize::MAX] {
        let field;
        (field, rest) = rest.split_at_mut(length.min(rest.len()));
        keys.block(0).apply(field);
    }
    Ok(bytes)
}

impl<'a> Record<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let body = bytes.slice(HEADER_BYTES, bytes.size_at(4));
        Self { kind: bytes.u16_at(2), instance: bytes.u16_at(0) >> 4, body }
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        records(self.body)
    }

    /// The first child of a kind; an empty record if there is none.
    pub fn child(self, kind: u16) -> Self {
        self.children().find(|child| child.kind == kind).unwrap_or_default()
    }

    /// A property of this shape.
    pub fn property(self, id: u16) -> Option<u32> {
        let tables = self.children().filter(|child| OPTIONS.contains(&child.kind));
        let mut all =
            tables.flat_map(|table| table.body.chunks_exact(6).take(table.instance.into()));
        // An entry is an id, whose top two bits are flags, and a value.
        all.find(|entry| entry.u16_at(0) & 0x3fff == id).map(|entry| entry.u32_at(2))
    }

    /// The index of this shape's picture among those of the drawing group.
    pub fn picture_index(self) -> Option<usize> {
        (self.property(PICTURE_PROPERTY)? as usize).checked_sub(1)
    }

    /// The picture entries of this drawing group.
    pub fn picture_entries(self) -> Vec<Self> {
        self.child(PICTURE_STORE).children().take(u16::MAX.into()).collect()
    }

    /// The picture of this entry, which either holds it or gives an offset for `fetch`.
    pub fn picture(
        self,
        meter: &Meter,
        fetch: impl FnOnce(usize) -> Result<Vec<u8>>,
    ) -> Result<Option<Picture>> {
        /// An entry's fixed fields. Its name follows them.
        const ENTRY_BYTES: usize = 36;
        let offset = self.body.size_at(28);
        let name_bytes = usize::from(self.body.u8_at(33));
        match self.body.tail(ENTRY_BYTES + name_bytes) {
            [] => Record::new(&fetch(offset)?).decode(meter),
            held => Record::new(held).decode(meter),
        }
    }

    fn decode(self, meter: &Meter) -> Result<Option<Picture>> {
        let data = self.body.tail(ID_BYTES + ID_BYTES * usize::from(self.instance & 1));
        let mime_type = match self.kind {
            EMF => media::EMF,
            WMF => media::WMF,
            JPEG | CMYK_JPEG => media::JPEG,
            PNG => media::PNG,
            TIFF => media::TIFF,
            _ => return Ok(None),
        };
        let is_deflated = data.u8_at(32) == 0;
        let bytes = match mime_type {
            media::EMF | media::WMF if is_deflated => {
                let (size, mut bytes) = (data.u32_at(0).into(), Vec::new());
                meter.check_size(size)?;
                ZlibDecoder::new(data.tail(METAFILE_HEADER_BYTES))
                    .take(size)
                    .read_to_end(&mut bytes)?;
                bytes
            }
            media::EMF | media::WMF => data.tail(METAFILE_HEADER_BYTES).to_vec(),
            _ => data.tail(BITMAP_HEADER_BYTES).to_vec(),
        };
        Ok(Some((mime_type, bytes)))
    }
}
