use super::session;
use crate::Files;
use crate::wit::exports::satchel::files::blocks::{Guest, Page};
use satchel_bindings::types::{Error, Properties};
use satchel_bindings::workspace::Folder;
use satchel_blocks::View;

fn lower(page: satchel_blocks::Page) -> Page {
    Page { items: page.items, next: page.next.map(|cursor| cursor.to_string()) }
}

impl Guest for Files {
    fn read_folder(folder: &Folder, view: String, options: Properties) -> Result<Page, Error> {
        Ok(lower(satchel_library::read_folder(folder, &View::new(&view, &options)?)?))
    }

    fn read_upload(
        session_id: String,
        upload_id: String,
        view: String,
        options: Properties,
    ) -> Result<Page, Error> {
        let (session, view) = (session(&session_id, &options)?, View::new(&view, &options)?);
        Ok(lower(satchel_library::read_upload(&session, &upload_id, &view)?))
    }
}
