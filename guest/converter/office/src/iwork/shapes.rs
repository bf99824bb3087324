//! What can stand on a page, a sheet or a slide.

use super::message::Message;
use super::objects::Object;
use super::{METADATA_ID, Reader};
use crate::container::Bytes;
use crate::meter::check_depth;
use crate::slides::{Frame, Shape, in_reading_order};
use satchel_document::{Role, Text};
use satchel_io::Result;

const PLACEHOLDERS: [u64; 2] = [7, 12];
const TEXT_SHAPE: u64 = 2011;
const IMAGE: u64 = 3005;
const GROUP: u64 = 3008;
const CHART: u64 = 5021;
const TABLE: u64 = 6000;
const TABLE_IN_TEXT: u64 = 6007;

impl Reader<'_, '_, '_> {
    /// Writes shapes in the order in which a person reads them.
    pub(super) fn in_order(&mut self, ids: impl Iterator<Item = u64>) -> Result<()> {
        let shapes = ids.map(|id| self.shape(id)).collect::<Result<Vec<_>>>()?;
        self.flow.replay(in_reading_order(shapes))
    }

    /// The id of the cells of a shape that is a table.
    pub(super) fn table_of(&self, shape: &Object) -> Result<Option<u64>> {
        Ok(match shape.kind {
            TABLE => shape.fields().link(2),
            TABLE_IN_TEXT => shape.fields().get(1).link(2),
            _ => None,
        })
    }

    pub(super) fn shape(&mut self, id: u64) -> Result<Shape> {
        self.flow.hold(0)?;
        let object = self.objects.get(Some(id).filter(|id| self.written.insert(*id)))?;
        // Each kind starts with the fields of the one that it extends.
        let own = object.fields();
        let (own, base) = match object.kind {
            kind if PLACEHOLDERS.contains(&kind) => (own.get(1), own.get(1).get(1).get(1)),
            TEXT_SHAPE | TABLE_IN_TEXT => (own, own.get(1).get(1)),
            _ => (own, own.get(1)),
        };
        self.depth += 1;
        check_depth(self.objects.package.meter.limits, self.depth)?;
        self.flow.begin_capture();
        match object.kind {
            kind if kind == TEXT_SHAPE || PLACEHOLDERS.contains(&kind) => {
                self.story(own.link(4).or(own.link(2)))?
            }
            IMAGE => self.picture(own.link(11), base.text(8))?,
            GROUP => self.in_order(own.links(2))?,
            CHART => self.chart(own.get(10_000).get(7))?,
            _ => self.table(self.objects.get(self.table_of(&object)?)?.fields())?,
        }
        self.depth -= 1;
        Ok(Shape::new(frame(base.get(1)), self.flow.end_capture()))
    }

    fn picture(&mut self, data: Option<u64>, description: &str) -> Result<()> {
        let metadata = self.objects.get(Some(METADATA_ID))?;
        let file = metadata.fields().all(4).find(|file| file.number(1) == data);
        let path = format!("Data/{}", file.unwrap_or_default().text(4));
        let (package, mut text) = (self.objects.package, Text::new());
        let stored = if package.has(&path) { self.flow.store_part(package, &path)? } else { None };
        self.flow.show(&mut text, description, stored.as_deref())?;
        self.flow.paragraph(Role::Body, &text)
    }
}

fn frame(geometry: Message) -> Option<Frame> {
    let part =
        |pair, field| f64::from(f32::from_le_bytes(geometry.get(pair).get(field).0.array(0)));
    let frame = Frame { left: part(1, 1), top: part(1, 2), width: part(2, 1), height: part(2, 2) };
    (!geometry.0.is_empty()).then_some(frame)
}
