//! Turns a page or a picture into pixels, with the converter and the renderer: `wit/pictures.wit`.

use satchel_host::{Host, store_copy};
use satchel_io::{
    Drawing, Error, Folder, ImageTarget, Limits, Options, PageSet, Result, Sink, Source, property,
    setting,
};

/// The one page that the renderer gets. It lies in the folder only while it is drawn.
const CUT_PAGE: &str = ".page.pdf";
/// The picture, until its type is known and so its name.
const UNNAMED: &str = ".picture";
/// Twice what any model looks at.
const MAX_EDGE: u32 = 8192;

/// One page of one file, and what it is to become.
pub struct DrawRequest<'a> {
    pub host: Host<'a>,
    pub source: &'a dyn Source,
    pub mime_type: &'a str,
    /// They choose the page and the region.
    pub options: Options,
    pub target: ImageTarget,
}

impl DrawRequest<'_> {
    /// Writes a PNG or a JPEG. The caller finishes the sink.
    pub fn draw(&self, scratch: &dyn Folder, sink: &mut dyn Sink) -> Result<Drawing> {
        let Self { host: Host { prepare, .. }, source, mime_type, target, .. } = *self;
        let options = &self.options.to_properties();
        if mime_type == media::PDF {
            let drawn = self.draw_pdf(scratch, sink);
            return scratch.remove(CUT_PAGE).and(drawn);
        }
        if media::is_drawing(mime_type) {
            PageSet::range(1, self.options.first_page()).require_all_of(1)?;
            return prepare.draw(source, &target, options, sink);
        }
        let image = prepare.fit_image(source, &target, options, sink)?;
        match media::is_web_image(&image.mime_type) {
            true => Ok(Drawing { image, scale: None, warnings: Vec::new() }),
            false => Err(Error::unsupported("The image cannot be decoded.")),
        }
    }

    /// Writes the picture as `stem` with the ending of its type, and returns that path too.
    pub fn draw_into(&self, folder: &dyn Folder, stem: &str) -> Result<(String, Drawing)> {
        let mut sink = folder.create(UNNAMED)?;
        let drawing = self.draw(folder, &mut *sink)?;
        sink.finish()?;
        let path =
            format!("{stem}.{}", media::extension(&drawing.image.mime_type).unwrap_or_default());
        let copied =
            folder.open(UNNAMED).and_then(|file| store_copy(&*file, folder.create(&path)?));
        let removed = folder.remove(UNNAMED);
        copied.and(removed)?;
        Ok((path, drawing))
    }

    fn draw_pdf(&self, scratch: &dyn Folder, sink: &mut dyn Sink) -> Result<Drawing> {
        let (prepare, mut page) = (self.host.prepare, scratch.create(CUT_PAGE)?);
        let options = self.options.to_properties();
        let mut warnings =
            prepare.cut_page(self.source, self.target.max_edge, &options, &mut *page)?;
        page.finish()?;
        // The renderer needs no password.
        let options =
            Options { limits: self.options.limits.clone(), ..Options::default() }.to_properties();
        let drawing = prepare.draw(&*scratch.open(CUT_PAGE)?, &self.target, &options, sink)?;
        warnings.extend(drawing.warnings);
        Ok(Drawing { warnings, ..drawing })
    }
}

/// Of a file that [can be drawn](media::can_be_drawn).
pub fn count_pages(
    host: Host,
    source: &dyn Source,
    mime_type: &str,
    options: &Options,
) -> Result<u32> {
    match mime_type {
        media::PDF | media::TIFF => host.prepare.count_pages(source, &options.to_properties()),
        _ => Ok(1),
    }
}

/// The pages that `options` choose, or all.
pub fn choose_pages(
    host: Host,
    source: &dyn Source,
    options: &[(String, String)],
) -> Result<Vec<u32>> {
    let (mime_type, options, _) = read_request(host, source, options)?;
    let count = count_pages(host, source, &mime_type, &options)?;
    let chosen = options.pages.unwrap_or(PageSet::range(1, count));
    chosen.require_all_of(count)?;
    let max = options.limits.convert.max_pages;
    let pages: Vec<_> = chosen.within(count).take(max.saturating_add(1) as usize).collect();
    check_page_count(pages.len(), &options.limits)?;
    Ok(pages)
}

/// Refuses more pages than `maxPages` allows.
pub fn check_page_count(count: usize, limits: &Limits) -> Result<()> {
    let max = limits.convert.max_pages;
    if count as u64 > max {
        return Err(Error::limit_exceeded(format!("That is more than {max} pages (maxPages).")));
    }
    Ok(())
}

/// Writes `page-N.png` or `page-N.jpg`, and returns that name.
pub fn draw_page(
    host: Host,
    source: &dyn Source,
    page: u32,
    options: &[(String, String)],
    folder: &dyn Folder,
) -> Result<(String, Drawing)> {
    let (mime_type, options, target) = read_request(host, source, options)?;
    let options = Options { pages: Some(page.to_string().parse()?), ..options };
    DrawRequest { host, source, mime_type: &mime_type, options, target }
        .draw_into(folder, &format!("page-{page}"))
}

fn read_request(
    host: Host,
    source: &dyn Source,
    given: &[(String, String)],
) -> Result<(String, Options, ImageTarget)> {
    let given = [&host.control.settings(), given].concat();
    let filename = property::<String>(&given, setting::FILENAME)?.unwrap_or_default();
    let mime_type = media::sniff(source, &filename, None)?;
    if !media::can_be_drawn(&mime_type) {
        let message = format!("Only a PDF or a picture can be drawn, and this is {mime_type}.");
        return Err(Error::unsupported(message));
    }
    let options = Options::from_properties(&given)?;
    let target = match property(&given, setting::EDGE)? {
        None => ImageTarget::for_models(&options.limits),
        Some(max_edge @ 1..=MAX_EDGE) => ImageTarget { max_edge, max_bytes: u64::MAX },
        Some(_) => {
            return Err(Error::invalid_argument(format!("The edge must be 1 to {MAX_EDGE}.")));
        }
    };
    Ok((mime_type, options, target))
}
