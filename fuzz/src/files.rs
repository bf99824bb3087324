//! The converter's parsers. A file gives Markdown in UTF-8, or an error about the file.

use satchel_formats::prepare::{cut_page, cut_pdf, inspect_image, inspect_pdf};
use satchel_io::memory::{MemoryFolder, MemorySource};
use satchel_io::{
    Budget, Code, Context, Folder, Options, Outcome, Result, Sink, SinkWriter, Source, names,
};

type Process = fn(&dyn Source, &str, &Context, &dyn Folder, &Budget) -> Result<Outcome>;
type StoreCells =
    fn(&dyn Source, &str, &Context, &dyn Folder, &Budget, Box<dyn Sink>) -> Result<()>;

/// Little work, so that a loop that spends none shows as a timeout; little output, since it is
/// kept in memory here.
fn options() -> Options {
    // That of the locked files among the seeds.
    let mut options = Options { password: Some("Schlüssel".into()), ..Options::default() };
    options.limits.convert.max_work = 3_000_000;
    options.limits.convert.max_output_bytes = 2 << 20;
    options.limits.convert.max_expanded_bytes = 2 << 20;
    options
}

fn explained<T>(result: Result<T>) -> Option<T> {
    use Code::{Corrupt, Encrypted, LimitExceeded, TooLarge, Unsupported};
    let expected = [Corrupt, Encrypted, LimitExceeded, TooLarge, Unsupported];
    result.inspect_err(|error| assert!(expected.contains(&error.code), "{error:?}")).ok()
}

fn convert(mime_type: &str, bytes: &[u8]) {
    let (source, folder) = (MemorySource::new(bytes), MemoryFolder::default());
    let (process, store_cells): (Process, StoreCells) = match media::is_extra(mime_type) {
        true => (satchel_extra_formats::process, satchel_extra_formats::store_cells),
        false => (satchel_formats::process, satchel_formats::store_cells),
    };
    let context = Context::new("file", options());
    let budget = Budget::unwatched(&context.options.limits);
    if media::has_cells(mime_type) {
        let (scratch, budget) =
            (MemoryFolder::default(), Budget::unwatched(&context.options.limits));
        let sink = scratch.create("cells").unwrap();
        explained(store_cells(&source, mime_type, &context, &scratch, &budget, sink));
    }
    let result = process(&source, mime_type, &context, &folder, &budget);
    let Some(outcome) = explained(result) else { return };
    let markdown = folder.text(names::CONTENT).expect("the Markdown should be UTF-8");
    for insertion in &outcome.insertions {
        let end = insertion.offset + insertion.placeholder;
        assert!(markdown.get(insertion.offset as usize..end as usize).is_some(), "{insertion:?}");
    }
    for artifact in &outcome.artifacts {
        assert_eq!(folder.open(&artifact.path).unwrap().size(), artifact.size);
    }
}

pub fn convert_as(extension: &str, bytes: &[u8]) {
    convert(media::from_name(&format!("a.{extension}")).expect("no such target"), bytes);
}

pub fn convert_text(bytes: &[u8]) {
    [media::TEXT, media::MARKDOWN, media::XML].into_iter().for_each(|kind| convert(kind, bytes));
}

/// The bytes decide which kind of picture it is.
pub fn convert_image(bytes: &[u8]) {
    convert(media::PNG, bytes);
    let (source, options) = (MemorySource::new(bytes), options());
    explained(inspect_image(&source, &options, &Budget::unwatched(&options.limits)));
}

pub fn convert_pdf(bytes: &[u8]) {
    convert(media::PDF, bytes);
}

pub fn convert_and_cut_pdf(bytes: &[u8]) {
    convert_pdf(bytes);
    let (source, options) = (MemorySource::new(bytes), options());
    let budget = || Budget::unwatched(&options.limits);
    explained(inspect_pdf(&source, &options, &budget()));
    let mut out = SinkWriter::new(MemoryFolder::default().create("cut.pdf").unwrap());
    explained(cut_pdf(&source, &options, &budget(), &mut out));
    explained(cut_pdf(
        &source,
        &Options { editable: true, ..options.clone() },
        &budget(),
        &mut out,
    ));
    explained(cut_page(&source, 200, &options, &budget(), &mut out));
}

/// Any bytes have a type, whatever they claim to be.
pub fn sniff(bytes: &[u8]) {
    let source = MemorySource::new(bytes);
    let line = bytes.split(|byte| *byte == b'\n').next().unwrap_or_default();
    let line = String::from_utf8_lossy(&line[..line.len().min(100)]);
    for (name, declared) in [("", None), ("a.csv", None), ("a.docx", None), (&line, Some(&*line))] {
        let mime_type = media::sniff(&source, name, declared).unwrap();
        assert!(media::essence(&mime_type).is_some(), "{mime_type}");
    }
}
