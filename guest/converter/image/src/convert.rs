//! Says what a picture is, and shows model-sized copies of its pages.

use crate::decode::Job;
use crate::header::Header;
use satchel_document::{Block, Text};
use satchel_draft::Draft;
use satchel_io::names::PART_OF_IMAGE;
use satchel_io::{
    BlockCache, Code, ImageInfo, ImageTarget, PageSet, Place, Region, Result, Source, flag, role,
    size_label, warning,
};
use satchel_pixels::Encoded;

/// A picture with a shorter side is an icon or a rule, and is not worth a host's OCR.
const MIN_SCAN_SIDE: u32 = 24;

/// A picture of which no copy can be made is still an asset that a host's tools may open.
pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let cache = BlockCache::new(source);
    let first = match Header::read(&cache, 1, draft.budget) {
        Err(error) if error.code == Code::Unsupported => {
            draft.outcome.warn(error.code.as_str(), error.message);
            return satchel_draft::keep_as_asset(source, draft);
        }
        other => other?,
    };
    let ImageInfo { mime_type, width, height, .. } = first.info();
    let format = media::extension(&mime_type).unwrap_or_default().to_ascii_uppercase();
    let (size, count) = (size_label(source.size()), first.pages);
    let pages = if count > 1 { format!("{count} pages, ") } else { String::new() };
    draft.outcome.raise(flag::ASSET_ONLY);
    draft.notice(&format!("{format} image, {pages}{width}x{height} pixels, {size}."))?;
    if count == 1 {
        return Page { cache: &cache, header: Ok(first), number: None }.write(draft);
    }
    draft.outcome.pages = Some(count);
    let chosen = draft.options.pages.clone().unwrap_or(PageSet::range(1, count));
    chosen.require_any_of(count)?;
    for number in chosen.within(count) {
        draft.budget.reach(number.into(), count.into());
        draft.block(&Block::Page(number))?;
        let header = Header::read(&cache, number, draft.budget);
        Page { cache: &cache, header, number: Some(number) }.write(draft)?;
    }
    Ok(())
}

struct Page<'a> {
    cache: &'a BlockCache<'a>,
    header: Result<Header>,
    /// None if it is the only one.
    number: Option<u32>,
}

impl Page<'_> {
    fn write(&self, draft: &mut Draft) -> Result<()> {
        match self.header.clone().and_then(|header| self.write_copies(&header, draft)) {
            Err(error) if error.is_damage() || error.code == Code::LimitExceeded => {
                draft.omit(error.code.as_str(), &format!("No copy for a model was made. {error}"))
            }
            other => other,
        }
    }

    fn write_copies(&self, header: &Header, draft: &mut Draft) -> Result<()> {
        header.check_pixels(&draft.options.limits)?;
        let ImageInfo { width, height, .. } = header.info();
        if draft.options.images {
            let target = ImageTarget::for_models(&draft.options.limits);
            let tiles = Region::tiles((width, height), target.max_edge);
            for (tile, region) in (1..).zip(&tiles) {
                let copy = self.copy(header, *region, target, draft)?;
                self.show(&copy, (tiles.len() > 1).then_some((tile, tiles.len())), draft)?;
            }
            if header.has_more_frames {
                draft.outcome.warn(warning::FIRST_FRAME, "The copy shows only the first frame.");
            }
        }
        if draft.options.ocr && width.min(height) >= MIN_SCAN_SIDE {
            let tiles = Region::tiles((width, height), ImageTarget::SCAN.max_edge / 2);
            for (index, &region) in tiles.iter().enumerate() {
                let place = Place::of_tile((width, height), &tiles, index);
                let Encoded { bytes, info } =
                    self.copy(header, region, ImageTarget::SCAN, draft)?;
                draft.offer_scan(
                    &info.mime_type,
                    (self.number.unwrap_or(1), place),
                    None,
                    |it| it.put(&bytes),
                )?;
            }
        }
        Ok(())
    }

    fn copy(
        &self,
        header: &Header,
        region: Region,
        target: ImageTarget,
        draft: &Draft,
    ) -> Result<Encoded> {
        let Draft { options, budget, .. } = draft;
        let job = Job::new(self.cache, header, region, target.max_edge, &options.limits, budget);
        let copy = job.decode()?.encode(target.max_bytes, budget)?;
        budget.expand(copy.bytes.len() as u64).map(|()| copy)
    }

    /// `tile` is its number and their count.
    fn show(&self, copy: &Encoded, tile: Option<(u32, usize)>, draft: &mut Draft) -> Result<()> {
        let Encoded { bytes, info: ImageInfo { mime_type, .. } } = copy;
        let numbers = self.number.into_iter().chain(tile.map(|(number, _)| number));
        let part = numbers.map(|number| number.to_string()).collect::<Vec<_>>().join("-");
        let stem =
            if part.is_empty() { "images/model".into() } else { format!("{PART_OF_IMAGE}{part}") };
        let path = format!("{stem}.{}", media::extension(mime_type).unwrap_or_default());
        let index = draft.add_file(&path, mime_type, role::MODEL_IMAGE, |it| it.put(bytes))?;
        let artifact = &mut draft.outcome.artifacts[index];
        artifact.page = self.number;
        artifact.description = tile.map(|(number, count)| format!("Part {number} of {count}"));
        let mut picture = Text::new();
        picture
            .push_image(artifact.description.as_deref().unwrap_or(draft.filename), &artifact.path);
        draft.block(&Block::body(picture))
    }
}
