//! The `ocr` component: bindings over `satchel-ocr`.

use satchel_bindings::types::{Error, Outcome, Properties};
use satchel_bindings::{upload_source::Source, watched_budget, workspace::Folder};
use satchel_io::{self as io, Context, OCR_NAME, role};
use satchel_ocr::{Accelerator, Grey, MIME_TYPES, Models, Native};
use wit::exports::satchel::files::recognize::{Description, Guest};
use wit::satchel::files::accelerator::{self, Network, Picture};

#[allow(clippy::too_many_arguments, reason = "generated code")]
mod wit {
    use super::Ocr;

    satchel_bindings::generate!("ocr");
    export!(Ocr);
}

struct Ocr;

impl Guest for Ocr {
    fn describe() -> Description {
        let mime_types = MIME_TYPES.map(String::from).into();
        Description { name: OCR_NAME.into(), mime_types, roles: vec![role::SCAN.into()] }
    }

    fn check_models(names: Vec<String>) -> Result<(), Error> {
        Ok(Models::check(&names)?)
    }

    fn read(
        source: &Source,
        mime_type: String,
        names: Vec<String>,
        models: Vec<Source>,
        context: Properties,
        folder: &Folder,
    ) -> Result<Outcome, Error> {
        let context = Context::from_properties(&context)?;
        let budget = watched_budget(&context.options.limits);
        let files: Vec<_> = models.iter().map(|model| model as &dyn io::Source).collect();
        let models = Models::new(&names, &files, &Host)?;
        Ok(satchel_ocr::read(source, &mime_type, &models, &context, folder, &budget)?.into())
    }
}

struct Host;

impl Accelerator for Host {
    fn load(&self, model: usize) -> io::Result<Option<Native>> {
        Ok(accelerator::load(model as u32)?.map(|Network { alphabet, classes, threads }| Native {
            alphabet,
            classes: classes as usize,
            threads: threads as usize,
        }))
    }

    fn run(&self, model: usize, pictures: &[Grey]) -> io::Result<Vec<Vec<u8>>> {
        let picture = |it: &Grey| Picture { width: it.width as u32, pixels: it.pixels.clone() };
        Ok(accelerator::run(model as u32, &pictures.iter().map(picture).collect::<Vec<_>>())?)
    }
}
