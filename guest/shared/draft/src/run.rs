//! Runs a format on a file.

use crate::{Convert, Draft, table::OpenTable};
use satchel_document::index::IndexWriter;
use satchel_io::memory::{MemoryFolder, MemorySource};
use satchel_io::names::{self, Names};
use satchel_io::{Artifact, Budget, Code, Context, Error, Folder, Outcome, Result, Source, role};
use satchel_markdown::Writer;

impl<'a> Draft<'a> {
    pub(crate) fn new(
        out: Writer<'a>,
        mime_type: &'a str,
        context: &'a Context,
        folder: &'a dyn Folder,
        budget: &'a Budget<'a>,
    ) -> Self {
        Self {
            out,
            cells: None,
            table: OpenTable::default(),
            outcome: Outcome::default(),
            mime_type,
            filename: &context.filename,
            options: &context.options,
            budget,
            folder,
            names: Names::default(),
            images: 0,
            members: 0,
            unplaced: Vec::new(),
            unlisted: Vec::new(),
            remarks: Default::default(),
            part: Default::default(),
        }
    }
}

/// Runs a format and writes `content.md` and its index. If the file turns out damaged, or a limit or the
/// deadline strikes, after some text was written, that text is kept and marked as partial.
pub fn convert(
    format: impl FnOnce(&dyn Source, &mut Draft) -> Result<()>,
    source: &dyn Source,
    mime_type: &str,
    context: &Context,
    folder: &dyn Folder,
    budget: &Budget,
) -> Result<Outcome> {
    if source.size() == 0 {
        return Err(Error::corrupt("The file is empty."));
    }
    let index = context.options.index.then(|| IndexWriter::new(folder, names::INDEX));
    let out = Writer::new(folder.create(names::CONTENT)?, index, &context.options.limits);
    let mut draft = Draft::new(out, mime_type, context, folder, budget);
    draft.check_name();
    if let Err(error) = format(source, &mut draft) {
        let is_partial = matches!(error.code, Code::LimitExceeded | Code::Timeout);
        if !(draft.out.has_text() && (is_partial || error.is_damage())) {
            return Err(error);
        }
        draft.out.lift_limit();
        draft.omit(error.code.as_str(), &format!("The rest is missing. {error}"))?;
    }
    draft.out.lift_limit();
    draft.end_part()?;
    draft.list_members()?;
    draft.report_hidden()?;
    draft.report_changes()?;
    draft.end_block()?;
    draft.place_images();
    let Draft { out, mut outcome, .. } = draft;
    let (size, index) = out.finish()?;
    // A small member gets no index. Writing one for each would take half as many calls to the host
    // again.
    if let Some(index) = index.filter(|it| context.role == role::UPLOAD || it.is_worth_keeping()) {
        index.finish(size)?;
    }
    let content = Artifact::new(names::CONTENT, media::MARKDOWN, role::CONTENT, size);
    // The content comes first, so the index of every other artifact goes up by one.
    outcome.artifacts.insert(0, content);
    outcome.insertions.iter_mut().for_each(|insertion| insertion.artifact += 1);
    Ok(Outcome { spent: budget.spent(), ..outcome })
}

/// Runs a format in memory, for tests. The Markdown is the folder's `content.md`.
pub fn convert_bytes(
    format: Convert,
    bytes: &[u8],
    mime_type: &str,
    context: &Context,
) -> Result<(Outcome, MemoryFolder)> {
    #[cfg(feature = "seeds")]
    crate::seeds::keep(bytes, mime_type);
    let (source, folder) = (MemorySource::new(bytes), MemoryFolder::default());
    let budget = Budget::unwatched(&context.options.limits);
    Ok((convert(format, &source, mime_type, context, &folder, &budget)?, folder))
}
