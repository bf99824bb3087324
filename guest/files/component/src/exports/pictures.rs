use crate::wit::exports::satchel::files::pictures::{Guest, Picture};
use crate::{Files, imports::host};
use satchel_bindings::types::{Error, Properties};
use satchel_bindings::{upload_source::Source, workspace::Folder};
use satchel_io::{Drawing, ImageInfo};
use satchel_pipeline::pictures;

impl Guest for Files {
    fn choose_pages(source: &Source, options: Properties) -> Result<Vec<u32>, Error> {
        Ok(pictures::choose_pages(host(), source, &options)?)
    }

    fn draw_page(
        source: &Source,
        page: u32,
        options: Properties,
        folder: &Folder,
    ) -> Result<Picture, Error> {
        let (path, drawing) = pictures::draw_page(host(), source, page, &options, folder)?;
        let Drawing { image: ImageInfo { mime_type, width, height, .. }, scale, warnings } =
            drawing;
        let warnings = warnings.into_iter().map(Into::into).collect();
        Ok(Picture { path, mime_type, width, height, scale, warnings })
    }
}
