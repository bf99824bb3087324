//! Reads the text of a scan.
//!
//! | Step | Module |
//! |---|---|
//! | A network marks the core of each line of text | `detect`, `tiles` |
//! | Each mark becomes a line that may be tilted or bent | `line` |
//! | A few lines show which way is up, and another network reads each | `reading`, `recognize` |
//! | The ink gives each word its place, size and weight | `ink`, `words` |
//! | Lines that cannot be believed are left out | `confidence` |
//! | The page is straightened, its rules are found, and all goes to the layout of PDFs | `straighten`, `rules`, `page` |

mod blobs;
mod confidence;
mod decode;
mod detect;
mod dictionary;
mod geometry;
mod grey;
mod ink;
mod line;
mod models;
mod network;
mod page;
mod polynomial;
mod reading;
mod recognize;
mod rules;
mod sizes;
mod straighten;
mod tiles;
mod words;

pub use grey::Grey;
pub use models::Models;
pub use network::{Accelerator, Native};

use reading::Reading;
use recognize::Recognizer;
use satchel_draft::Draft;
use satchel_io::{
    Budget, Context, Folder, NEEDS_OCR_ENDING, Outcome, Region, Result, Source, flag, warning,
};
use satchel_layout::Layout;

/// What the converter and the renderer write.
pub const MIME_TYPES: [&str; 2] = [media::PNG, media::JPEG];

/// A unit of work is about 10 ns.
const WORK_PER_MILLISECOND: u64 = 100_000;
const LIKELY_CAUSES: &str =
    "It may be in a script that the OCR models lack, handwritten, or too faint.";

pub fn read(
    source: &dyn Source,
    mime_type: &str,
    models: &Models,
    context: &Context,
    folder: &dyn Folder,
    budget: &Budget,
) -> Result<Outcome> {
    let picture = Grey::decode(source, mime_type)?;
    let resumed = if context.may_pause { Reading::resume(folder)? } else { None };
    let mut reading = match resumed {
        Some(reading) => reading,
        None => Reading::new(detect::lines(&picture, models, context.place, budget)?),
    };
    if !reading.is_done() {
        let recognizer = Recognizer::load(models, budget)?;
        let slice = context.options.limits.uploads.slice_ms.saturating_mul(WORK_PER_MILLISECOND);
        let may_pause = context.may_pause && !recognizer.is_native();
        reading.read_more(&picture, &recognizer, may_pause.then_some(slice), budget)?;
    }
    let mut unread = Outcome { spent: budget.spent(), ..Outcome::default() };
    if !reading.is_done() {
        unread.raise(flag::UNFINISHED);
        return reading.keep(folder).map(|()| unread);
    }
    Reading::forget(folder)?;
    let verdict = confidence::judge(reading.into_lines());
    if verdict.lines.is_empty() {
        if verdict.doubtful > 0 {
            unread.flags = vec![flag::ASSET_ONLY.into(), flag::NEEDS_OCR.into()];
            unread.warn(
                warning::NEEDS_OCR,
                format!("Its text could not be read with confidence. {LIKELY_CAUSES}"),
            );
        } else if !picture.is_nearly_blank()
            && context.place.is_none_or(|it| it.own == Region::WHOLE)
        {
            // A model should still see the photo or the drawing.
            unread.raise(flag::ASSET_ONLY);
        }
        return Ok(unread);
    }
    let mut context = context.clone();
    context.options.index &= context.place.is_some();
    let write = |_: &dyn Source, draft: &mut Draft| {
        let (page, mut layout) = (page::of(&picture, verdict.lines, &context), Layout::default());
        layout.sample(&page, budget)?;
        layout.write(&page, draft, &mut |_, _| Ok(None))?;
        report_doubt(verdict.doubtful, context.page, draft)
    };
    satchel_draft::convert(write, source, mime_type, &context, folder, budget)
}

fn report_doubt(lines: usize, page: Option<u32>, draft: &mut Draft) -> Result<()> {
    let amount = match lines {
        0 => return Ok(()),
        1 => "A line".into(),
        _ => format!("{lines} lines"),
    };
    draft.outcome.raise(flag::NEEDS_OCR);
    draft.outcome.warn(
        warning::NEEDS_OCR,
        format!("{amount} could not be read with confidence. {LIKELY_CAUSES}"),
    );
    let subject = page.map_or("The picture".into(), |page| format!("Page {page}"));
    draft
        .notice(&format!("{subject} has more text, which could not be read and {NEEDS_OCR_ENDING}"))
}
