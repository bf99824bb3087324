//! A preprocessor for the host's tests. It takes CSV, and misbehaves as the file's name says.

wit_bindgen::generate!({
    path: "../../wit",
    inline: "
        package satchel:tests;

        world unruly {
            export satchel:files/preprocessor@0.1.0;
        }
    ",
    world: "satchel:tests/unruly",
    generate_all,
});

use exports::satchel::files::preprocessor::{Description, Guest, GuestPreprocessor, Preprocessor};
use satchel::files::types::{Error, Outcome, Properties};
use satchel::files::{upload_source::Source, workspace, workspace::Folder};
use std::hint::black_box;

struct Unruly;

export!(Unruly);

impl Guest for Unruly {
    type Preprocessor = Self;

    fn preprocessors() -> Vec<Preprocessor> {
        vec![Preprocessor::new(Self)]
    }
}

impl GuestPreprocessor for Unruly {
    fn describe(&self) -> Description {
        Description { name: "unruly".into(), mime_types: vec!["text/csv".into()], roles: vec![] }
    }

    fn process(
        &self,
        _: &Source,
        _: String,
        context: Properties,
        folder: &Folder,
    ) -> Result<Outcome, Error> {
        let name = context.iter().find(|(key, _)| key == "filename").map(|(_, name)| name.as_str());
        match name.unwrap_or_default() {
            "spin.csv" => loop {
                black_box(());
            },
            "hoard.csv" => loop {
                black_box(vec![1_u8; 1 << 20]).leak();
            },
            "snoop.csv" => drop(workspace::session_folder("other")?),
            "escape.csv" => drop(folder.create("../outside.txt")?),
            _ => {}
        }
        std::process::abort()
    }
}
