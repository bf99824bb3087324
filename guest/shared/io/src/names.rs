//! The one place that makes names and paths safe.

use crate::{Error, Result};
use std::collections::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;

/// The Markdown of a processed file.
pub const CONTENT: &str = "content.md";
/// Where the blocks of that Markdown are, and where they came from. It is no artifact.
pub const INDEX: &str = "content.index";
/// Starts the path of an image's copy that shows only one page or tile of it.
pub const PART_OF_IMAGE: &str = "images/model-";
/// An upload's metadata.
pub const META: &str = "meta.json";

/// Filesystems allow 255 bytes; the rest is room for a counter and a suffix.
const MAX_NAME_BYTES: usize = 180;
const MAX_EXTENSION_BYTES: usize = 16;
const MAX_SEGMENTS: usize = 12;
/// Nested archives add their paths up, and the sum must stay under 4,096 bytes.
const MAX_FOLDER_BYTES: usize = 400;

/// One path segment that is harmless on Linux, macOS and Windows, as close to `name` as can be.
pub fn safe_name(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).find(|segment| !segment.is_empty()).unwrap_or_default();
    let cleaned: String = last.nfc().map(|c| if is_unsafe(c) { '_' } else { c }).collect();
    let (stem, extension) = split_extension(cleaned.trim_start().trim_end_matches(is_padding));
    let stem = &stem[..stem.floor_char_boundary(MAX_NAME_BYTES - extension.len())];
    let name = format!("{stem}{extension}");
    match name.trim_end_matches(is_padding) {
        "" => "file".into(),
        name if is_device(name) => format!("_{name}"),
        name => name.into(),
    }
}

/// Where the index of the Markdown at `path` lies.
pub fn index_beside(path: &str) -> String {
    format!("{}{INDEX}", &path[..path.rfind('/').map_or(0, |slash| slash + 1)])
}

/// Refuses a path that is empty, absolute, or could leave its folder.
pub fn check_path(path: &str) -> Result<()> {
    let is_odd = |segment: &str| matches!(segment, "" | "." | "..");
    if path.contains(['\0', '\\']) || path.split('/').any(is_odd) {
        return Err(Error::forbidden(format!("The path {path:?} does not stay in its folder.")));
    }
    Ok(())
}

/// As [`check_path`], where the empty path names the folder itself.
pub fn check_path_or_root(path: &str) -> Result<()> {
    if path.is_empty() { Ok(()) } else { check_path(path) }
}

/// The stem, and the extension with its dot.
pub fn split_extension(name: &str) -> (&str, &str) {
    match name.rfind('.') {
        Some(dot) if dot > 0 && name.len() - dot <= MAX_EXTENSION_BYTES => name.split_at(dot),
        _ => (name, ""),
    }
}

fn is_padding(c: char) -> bool {
    c == '.' || c.is_whitespace()
}

/// Controls, what Windows forbids, and the marks that make a name read as another.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '<' | '>' | ':' | '"' | '|' | '?' | '*')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    matches!(
        stem.as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
    )
}

/// Hands out safe paths that overwrite nothing, even where case is ignored.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    /// The last counter tried for a wanted path, so that many equal names stay cheap.
    counters: HashMap<String, u32>,
    /// The path given to each folder that was asked for.
    folders: HashMap<String, String>,
}

impl Names {
    /// Marks a path as taken.
    pub fn reserve(&mut self, path: &str) {
        self.taken.insert(path.to_lowercase());
    }

    /// A free name for a file; any folders in `name` are dropped.
    pub fn claim(&mut self, name: &str) -> String {
        self.claim_in("", name)
    }

    /// A free path for a file that keeps its folders, without `.`, `..` or a root.
    pub fn claim_path(&mut self, path: &str) -> String {
        let mut segments = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
        let name = segments.next_back().unwrap_or_default();
        let mut parent = String::new();
        for segment in segments.take(MAX_SEGMENTS) {
            let wanted = format!("{parent}{}", safe_name(segment));
            if wanted.len() > MAX_FOLDER_BYTES {
                break;
            }
            parent = match self.folders.get(&wanted) {
                Some(given) => given.clone(),
                None => self.claim_in(&parent, segment) + "/",
            };
            self.folders.insert(wanted, parent.clone());
        }
        self.claim_in(&parent, name)
    }

    fn claim_in(&mut self, parent: &str, name: &str) -> String {
        let name = safe_name(name);
        let (stem, extension) = split_extension(&name);
        let mut path = format!("{parent}{name}");
        let counter = self.counters.entry(path.to_lowercase()).or_insert(1);
        while !self.taken.insert(path.to_lowercase()) {
            *counter += 1;
            path = format!("{parent}{stem}-{counter}{extension}");
        }
        path
    }
}
