//! CSV and TSV as people save them. Values are text, and are never retyped.

mod dialect;
mod record;

use record::Record;
use satchel_document::{Block, Cell, CellText, Origin, strip_terminal_codes};
use satchel_draft::Draft;
use satchel_io::{Result, Source, piece_too_long, warning};
use satchel_tables::Standing;
use satchel_text::Decoded;

/// The separator and the header are found in this much of the file's start.
const SAMPLE_BYTES: usize = 128 << 10;

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let mut text = Decoded::new(source, draft)?;
    let mut pending = text.next_piece()?.unwrap_or_default().to_owned();
    strip_terminal_codes(&mut pending);
    let separator = match dialect::stated_separator(&pending) {
        Some((separator, rest)) => {
            pending = rest.into();
            separator
        }
        None => {
            let usual = if draft.mime_type == media::TSV { b'\t' } else { b',' };
            dialect::separator(sample(&pending), usual)
        }
    };
    let mut table = Table::begin(&pending, separator, draft)?;
    let (mut record, mut is_cut) = (Record::default(), false);
    loop {
        let is_last = !text.append_piece(&mut pending)?;
        strip_terminal_codes(&mut pending);
        let mut done = 0;
        while let Some(length) = next_row(&mut record, &pending[done..], separator, is_last, draft)?
        {
            done += length;
            is_cut = record.is_cut;
            table.write(&record, draft)?;
        }
        pending.drain(..done);
        if is_last {
            break;
        }
    }
    text.report(&mut draft.outcome);
    if is_cut {
        draft.omit("corrupt", "The last row ends inside quotes; the file is cut off.")?;
    }
    Ok(())
}

/// As [`Record::read`], but never asks for more text than may be held.
fn next_row(
    record: &mut Record,
    text: &str,
    separator: u8,
    is_last: bool,
    draft: &mut Draft,
) -> Result<Option<usize>> {
    let length = record.read(text, separator, is_last);
    // Each field also takes a word of memory, however short it is.
    let held = text.len() + record.len() * size_of::<u32>();
    if length.is_some() || held as u64 <= draft.options.limits.formats.max_piece_bytes {
        return Ok(length);
    }
    // A quote that is still open so many lines later was a stray one.
    draft.budget.spend(text.len() as u64)?;
    let length = record.read(text, separator, true).filter(|length| *length < text.len());
    let length = length.ok_or_else(|| piece_too_long("A row"))?;
    let message = "A quote that does not close within maxPieceBytes was read as text.";
    draft.outcome.warn(warning::REPAIRED, message);
    Ok(Some(length))
}

fn sample(text: &str) -> &str {
    &text[..text.floor_char_boundary(SAMPLE_BYTES)]
}

struct Table {
    separator: u8,
    /// Records still to come above the header.
    titles: usize,
    /// The number of the next record, which is its row in a spreadsheet.
    row: u32,
}

impl Table {
    fn begin(start: &str, separator: u8, draft: &mut Draft) -> Result<Self> {
        let titles = dialect::title_rows(sample(start), separator);
        let widths = record::sample(start, separator).skip(titles).map(|row| row.width());
        draft.begin_table(widths.max().unwrap_or(0))?;
        if let Some(cells) = &mut draft.cells {
            cells.begin_sheet("", false)?;
            cells.begin_table("")?;
            // Excel writes semicolons where the comma is taken.
            if separator == b';' {
                cells.expect_decimal_comma();
            }
        }
        Ok(Self { separator, titles, row: 0 })
    }

    fn store(&mut self, record: &Record, draft: &mut Draft) -> Result<()> {
        let row = self.row;
        let standing = Standing { is_aside: self.titles > 0, ..Standing::default() };
        self.row = row.saturating_add(1);
        self.titles = self.titles.saturating_sub(1);
        let fields =
            (0..).zip(record.fields().map(str::trim_ascii)).filter(|(_, it)| !it.is_empty());
        match record.width() {
            0 => Ok(()),
            _ => draft.store_row(
                row,
                standing,
                fields.map(|(at, it)| satchel_tables::Cell::text(at, it)),
            ),
        }
    }

    fn write(&mut self, record: &Record, draft: &mut Draft) -> Result<()> {
        if draft.cells.is_some() {
            return self.store(record, draft);
        }
        let width = record.width();
        if self.titles > 0 {
            self.titles -= 1;
            let fields: Vec<&str> =
                record.fields().take(width).skip_while(|it| it.is_empty()).collect();
            return draft
                .block(&Block::body(&*fields.join(&char::from(self.separator).to_string())));
        }
        if width == 0 {
            return Ok(());
        }
        let cells = record.fields().take(width).map(|field| Cell::new(CellText::Plain(field)));
        draft.table_row(width, cells, &Origin::NONE)
    }
}
