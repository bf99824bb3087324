use super::session;
use crate::Files;
use crate::wit::exports::satchel::files::transfer::{Dropped, Guest, Turn, TurnFile, TurnImage};
use satchel_bindings::types::{Error, Properties};
use satchel_bindings::{lent_sink, upload_source::Source, workspace::Sink};
use satchel_protocols::transfer;

impl Guest for Files {
    fn begin_turn(session_id: String, frame: &Source, options: Properties) -> Result<Turn, Error> {
        let transfer::Turn { text, message, images, files, dropped } =
            transfer::begin_turn(&session(&session_id, &options)?, frame)?;
        let images = images.into_iter().map(lower_image).collect();
        let files = files.into_iter().map(lower_file).collect();
        Ok(Turn { text, message, images, files, dropped: lower_dropped(dropped) })
    }

    fn finish_turn(
        session_id: String,
        response: String,
        directive: Option<String>,
        output: &Sink,
    ) -> Result<Vec<Dropped>, Error> {
        let (session, mut output) = (session(&session_id, &[])?, lent_sink(output));
        let dropped =
            transfer::finish_turn(&session, &response, directive.as_deref(), &mut *output)?;
        Ok(lower_dropped(dropped))
    }
}

fn lower_image(transfer::TurnImage { url, detail }: transfer::TurnImage) -> TurnImage {
    TurnImage { url, detail }
}

fn lower_file(file: transfer::TurnFile) -> TurnFile {
    let transfer::TurnFile { name, mime_type, path, size, url } = file;
    TurnFile { name, mime_type, path, size, url }
}

fn lower_dropped(all: Vec<transfer::Dropped>) -> Vec<Dropped> {
    all.into_iter().map(|transfer::Dropped { field, reason }| Dropped { field, reason }).collect()
}
