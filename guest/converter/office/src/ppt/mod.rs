//! PowerPoint 97-2003 presentations (PPT), one slide at a time.

mod directory;
mod look;
mod objects;
mod shapes;
mod text;

use crate::container::{Bytes, Ole, utf16};
use crate::flow::Flow;
use crate::meter::Meter;
use crate::office_art::{DRAWING_GROUP, Record};
use crate::slides::{self, Slide};
use directory::Directory;
use look::{Look, SLIDE_INFO};
use satchel_document::SymbolFont;
use satchel_draft::Draft;
use satchel_io::{BlockCache, Result, Source};
use shapes::Shapes;
use std::collections::HashMap;

const ENVIRONMENT: u16 = 1010;
const SLIDE_ENTRY: u16 = 1011;
const SLIDE_SHOW_INFO: u16 = 1017;
const DRAWINGS: u16 = 1035;
const FONTS: u16 = 2005;
const FONT: u16 = 4023;
const SLIDE_LIST: u16 = 4080;

/// The instances of the slide list.
const SLIDES: u16 = 0;
const MASTERS: u16 = 1;
const NOTES: u16 = 2;
const HIDDEN: u16 = 4;

/// A slide or a page of notes, as the document lists it.
struct Entry<'a> {
    record_id: u32,
    id: u32,
    /// The text of its placeholders, where that is kept in the list.
    outline: Vec<text::Block<'a>>,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let (cache, meter) = (BlockCache::new(source), Meter::new(draft));
    let mut ole = Ole::open(&cache, &meter)?;
    let mut directory = Directory::read(&mut ole, draft.options, &meter)?;
    let document = directory.document()?;
    let document = Record::new(&document);
    let slides = entries(document, SLIDES, &meter)?;
    let notes: HashMap<_, _> =
        entries(document, NOTES, &meter)?.into_iter().map(|entry| (entry.id, entry)).collect();
    let pictures = document.child(DRAWINGS).child(DRAWING_GROUP).picture_entries();
    let mut shapes = Shapes {
        meter: &meter,
        pictures,
        picture_stream: ole.stream("Pictures"),
        keys: directory.keys.clone(),
        fonts: fonts(document),
        look: Look::default(),
        objects: Vec::new(),
    };
    let masters = masters(document, &mut directory, &meter)?;
    Flow::run(draft, |flow| {
        for (number, entry) in (1..).zip(&slides) {
            slides::write(flow, number, |flow| {
                let bytes = directory.load(entry.record_id)?;
                let page = Record::new(&bytes);
                let is_hidden = page.child(SLIDE_SHOW_INFO).body.u16_at(10) & HIDDEN != 0;
                let mut slide = Slide::new(is_hidden);
                slide.is_animated = is_animated(&bytes);
                let info = page.child(SLIDE_INFO).body;
                let (master_id, notes_id) = (info.u32_at(12), info.u32_at(16));
                let master = masters.get(&master_id);
                shapes.look = master.map(|master| master.of_slide(page)).unwrap_or_default();
                shapes.read(page, &entry.outline, flow, &mut |shape, is_title, cover| {
                    slide.cover(cover);
                    slide.add(shape, is_title)
                })?;
                shapes.look = Look::default();
                if let Some(entry) = notes.get(&notes_id) {
                    let bytes = directory.load(entry.record_id)?;
                    let add = &mut |shape: slides::Shape, _, _| slide.notes.extend(shape.blocks);
                    shapes.read(Record::new(&bytes), &entry.outline, flow, add)?;
                }
                slide.write(flow)?;
                let mut shown = std::mem::take(&mut shapes.objects).into_iter();
                shown.try_for_each(|id| objects::embed(id, document, &mut directory, &meter, flow))
            })?;
        }
        slides::finish(flow, slides.len() as u32)
    })
}

/// Each font, if it is one of symbols.
fn fonts(document: Record) -> Vec<Option<SymbolFont>> {
    let all = document.child(ENVIRONMENT).child(FONTS).children().filter(|it| it.kind == FONT);
    let font =
        |record: Record| SymbolFont::named(utf16(record.body.slice(0, 64)).split('\0').next()?);
    all.take(u16::MAX.into()).map(font).collect()
}

/// The look of each master, by its id. A damaged one is left out, as no text is lost with it.
fn masters(
    document: Record,
    directory: &mut Directory,
    meter: &Meter,
) -> Result<HashMap<u32, Look>> {
    let mut masters = HashMap::new();
    for entry in entries(document, MASTERS, meter)? {
        let look = match directory.load(entry.record_id) {
            Err(error) if error.is_damage() => continue,
            loaded => Look::of_master(Record::new(&loaded?)),
        };
        meter.count_entry(look.backdrop.held_bytes())?;
        masters.insert(entry.id, look);
    }
    Ok(masters)
}

/// Whether a slide has effects. Their records are nested deeply, so its bytes are searched for the
/// headers of their two kinds.
fn is_animated(slide: &[u8]) -> bool {
    const EFFECTS: [&[u8]; 2] = [b"\x0f\x00\x14\x10", b"\x0f\x00\x3c\xf1"];
    slide.windows(4).any(|header| EFFECTS.contains(&header))
}

fn entries<'a>(document: Record<'a>, instance: u16, meter: &Meter) -> Result<Vec<Entry<'a>>> {
    let lists =
        document.children().filter(|list| list.kind == SLIDE_LIST && list.instance == instance);
    let mut entries: Vec<Entry> = Vec::new();
    for record in lists.flat_map(Record::children) {
        meter.count_entry(0)?;
        if record.kind == SLIDE_ENTRY {
            let (record_id, id) = (record.body.u32_at(0), record.body.u32_at(12));
            entries.push(Entry { record_id, id, outline: Vec::new() });
        } else if let Some(entry) = entries.last_mut() {
            text::gather(record, &mut entry.outline);
        }
    }
    Ok(entries)
}
