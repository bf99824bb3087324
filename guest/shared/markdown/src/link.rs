//! The targets of links and pictures.

use crate::escape::is_markup;
use std::fmt::Write;

/// A path or URL as it stands between the parentheses of a link.
pub fn link_target(target: &str) -> String {
    let mut out = String::with_capacity(target.len());
    for (at, c) in target.char_indices() {
        if c.is_ascii_control() || " ()<>|\\`\"[]".contains(c) {
            let _ = write!(out, "%{:02X}", c as u32);
        } else if c == '&' && starts_reference(target, at) {
            out.push_str("&amp;");
        } else {
            out.push(c);
        }
    }
    out
}

/// Markdown decodes character references in a target, so they could spell any scheme. Browsers
/// take a numeric one even without its `;`.
fn starts_reference(target: &str, ampersand: usize) -> bool {
    target[ampersand..].starts_with("&#") || is_markup(target.as_bytes(), ampersand)
}

/// Whether a link would run code, or carry a payload into the text.
pub(crate) fn is_unsafe_target(target: &str) -> bool {
    // Browsers overlook white space and controls in a scheme.
    let shown = || target.bytes().filter(|byte| *byte > b' ').map(|byte| byte.to_ascii_lowercase());
    let schemes = ["javascript:", "vbscript:", "data:"];
    schemes.iter().any(|scheme| shown().take(scheme.len()).eq(scheme.bytes()))
}
