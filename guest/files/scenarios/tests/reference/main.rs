//! `docs/reference.md` is written from the declarations. To write it anew:
//!
//!     UPDATE_DOCS=1 cargo test -p satchel-scenarios --test reference

mod markdown;
mod sections;

use std::{env, fs};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../docs/reference.md");

/// The page's own prose, with each `{name}` on a line filled in.
fn page() -> String {
    let sections = [
        ("options", sections::options()),
        ("preprocessor-options", sections::preprocessor_options()),
        ("settings", sections::settings()),
        ("model-entries", sections::model_entries()),
        ("tools", sections::tools()),
        ("limits", sections::limits()),
        ("errors", sections::errors()),
        ("warnings", sections::meanings("Code", &satchel_io::warning::declared())),
        ("flags", sections::meanings("Flag", &satchel_io::flag::declared())),
        ("roles", sections::meanings("Role", &satchel_io::role::declared())),
    ];
    let mut page = include_str!("template.md").to_owned();
    for (name, text) in sections {
        let place = format!("\n{{{name}}}\n");
        assert!(page.contains(&place), "The template has no place for {name}.");
        page = page.replace(&place, &format!("\n{text}\n"));
    }
    page
}

#[test]
fn the_reference_says_what_the_declarations_say() {
    let page = page();
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, &page).unwrap();
    }
    assert!(
        fs::read_to_string(PAGE).unwrap() == page,
        "docs/reference.md is stale. Run: UPDATE_DOCS=1 cargo test -p satchel-scenarios --test reference"
    );
}

#[test]
#[should_panic(expected = "maxThings needs a description")]
fn an_item_without_a_description_is_refused() {
    markdown::description("maxThings", " ");
}
