//! What a paragraph's style or outline level says that it is.

use satchel_document::Role;

/// The role of a paragraph at an outline level counted from 0; 9 is body text.
pub fn role_of_outline_level(level: u8) -> Role {
    if level < 9 { Role::heading(level + 1) } else { Role::Body }
}

/// The role that a well-known paragraph style stands for. Files keep the English names of
/// built-in styles in every language.
pub fn role_of_style(name: &str) -> Option<Role> {
    let name = name.to_ascii_lowercase().replace("_20_", "").replace(' ', "");
    match name.as_str() {
        "title" | "heading" => Some(Role::heading(1)),
        "quote" | "intensequote" | "quotations" | "blocktext" => Some(Role::Quote),
        "code" | "sourcecode" | "codeblock" | "htmlpreformatted" | "preformattedtext" => {
            Some(Role::CODE)
        }
        _ => name.strip_prefix("heading")?.parse().ok().map(Role::heading),
    }
}
