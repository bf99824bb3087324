//! The files that are embedded in a presentation.

use super::directory::Directory;
use crate::container::Bytes;
use crate::embedded;
use crate::flow::Flow;
use crate::meter::Meter;
use crate::office_art::Record;
use flate2::bufread::ZlibDecoder;
use satchel_io::Result;
use std::io::Read;

const OBJECT_LIST: u16 = 1033;
const OBJECT_INFO: u16 = 4035;
const EMBEDDED: u16 = 4044;

pub fn embed(
    id: u32,
    document: Record,
    directory: &mut Directory,
    meter: &Meter,
    flow: &mut Flow,
) -> Result<()> {
    let list = document.child(OBJECT_LIST);
    meter.budget.spend(list.body.len() as u64 / 8)?;
    let mut all =
        list.children().filter(|it| it.kind == EMBEDDED).map(|it| it.child(OBJECT_INFO).body);
    // An object's info has its id, and the id of the record that holds its bytes.
    let Some(info) = all.find(|info| info.u32_at(8) == id) else { return Ok(()) };
    flow.embed(&id.to_string(), |flow| {
        let bytes = unpack(Record::new(&directory.load(info.u32_at(16))?), meter)?;
        flow.store_object(&bytes, meter)
    })
}

fn unpack(record: Record, meter: &Meter) -> Result<Vec<u8>> {
    let is_packed = record.instance == 1;
    let size = if is_packed { record.body.u32_at(0).into() } else { record.body.len() as u64 };
    embedded::check_size(size, meter)?;
    meter.budget.expand(size)?;
    if !is_packed {
        return Ok(record.body.into());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    ZlibDecoder::new(record.body.tail(4)).take(size).read_to_end(&mut bytes)?;
    Ok(bytes)
}
