//! Exports `prepare`.

use crate::Converter;
use crate::wit::exports::satchel::files::prepare::{Guest, ImageInfo, ImageTarget, PdfInfo};
use satchel_bindings::types::{Error, Properties};
use satchel_bindings::{lent_sink, upload_source::Source, watched_budget, workspace::Sink};
use satchel_formats::prepare;
use satchel_io::{self as io, Budget, Options, SinkWriter};

impl Guest for Converter {
    fn inspect_pdf(source: &Source, options: Properties) -> Result<PdfInfo, Error> {
        let io::PdfInfo { pages, encrypted, damaged } =
            run(&options, |options, budget| prepare::inspect_pdf(source, options, budget))?;
        Ok(PdfInfo { pages, encrypted, damaged })
    }

    fn cut_pdf(source: &Source, options: Properties, sink: &Sink) -> Result<u32, Error> {
        write(&options, sink, |options, budget, out| prepare::cut_pdf(source, options, budget, out))
    }

    fn inspect_image(source: &Source, options: Properties) -> Result<ImageInfo, Error> {
        run(&options, |options, budget| prepare::inspect_image(source, options, budget)).map(image)
    }

    fn fit_image(
        source: &Source,
        ImageTarget { max_edge, max_bytes }: ImageTarget,
        options: Properties,
        sink: &Sink,
    ) -> Result<ImageInfo, Error> {
        let target = io::ImageTarget { max_edge, max_bytes };
        write(&options, sink, |options, budget, out| {
            prepare::fit_image(source, target, options, budget, out).map(image)
        })
    }
}

pub fn run<T>(
    options: &Properties,
    work: impl FnOnce(&Options, &Budget) -> io::Result<T>,
) -> Result<T, Error> {
    let options = Options::from_properties(options)?;
    Ok(work(&options, &watched_budget(&options.limits))?)
}

pub fn write<T>(
    options: &Properties,
    sink: &Sink,
    work: impl FnOnce(&Options, &Budget, &mut SinkWriter) -> io::Result<T>,
) -> Result<T, Error> {
    run(options, |options, budget| {
        let mut out = SinkWriter::new(lent_sink(sink));
        let answer = work(options, budget, &mut out)?;
        out.finish().map(|_| answer)
    })
}

fn image(io::ImageInfo { mime_type, width, height, plain }: io::ImageInfo) -> ImageInfo {
    ImageInfo { mime_type, width, height, plain }
}
