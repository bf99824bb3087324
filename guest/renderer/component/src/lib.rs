//! The `renderer` component: bindings over `satchel-draw`.

use satchel_bindings::types::{Error, Properties};
use satchel_bindings::{lent_sink, upload_source::Source, watched_budget, workspace::Sink};
use satchel_fuel::with_fuel;
use satchel_io::{self as io, ImageInfo, ImageTarget, Options};
use wit::exports::satchel::files::render::{Drawing, Guest};

#[allow(clippy::too_many_arguments, reason = "generated code")]
mod wit {
    use super::Renderer;

    satchel_bindings::generate!("renderer");
    export!(Renderer);
}

const TOO_MUCH_WORK: &str = "The page takes more work to draw than allowed (maxDrawingWork).";

struct Renderer;

impl Guest for Renderer {
    fn draw(
        source: &Source,
        fonts: Vec<Source>,
        max_edge: u32,
        max_bytes: u64,
        options: Properties,
        sink: &Sink,
    ) -> Result<Drawing, Error> {
        let options = Options::from_properties(&options)?;
        let budget = watched_budget(&options.limits);
        let fonts: Vec<_> = fonts.iter().map(|font| font as &dyn io::Source).collect();
        let (target, mut sink) = (ImageTarget { max_edge, max_bytes }, lent_sink(sink));
        let drawing = with_fuel(options.limits.formats.max_drawing_work, TOO_MUCH_WORK, || {
            satchel_draw::draw(source, &fonts, target, &options, &budget, &mut *sink)
        })?;
        let ImageInfo { mime_type, width, height, .. } = drawing.image;
        let warnings = drawing.warnings.into_iter().map(Into::into).collect();
        Ok(Drawing { mime_type, width, height, scale: drawing.scale, warnings })
    }
}
