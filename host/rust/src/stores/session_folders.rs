//! Keeps sessions whose ids differ only in case apart, where a file system would not.
//!
//! The first such session has its id as its folder's name. A later one has a suffix after it, which
//! spells the id's case. That is so on every system, so that a data folder can move between them.

use cap_std::fs::Dir;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::io;

pub struct SessionFolders {
    /// By each name in lower case, the spelling that has the plain name.
    spellings: Mutex<HashMap<String, String>>,
}

impl SessionFolders {
    pub fn read(root: &Dir) -> io::Result<Self> {
        let spellings = names_in(root)?.into_iter().map(|name| (name.to_ascii_lowercase(), name));
        Ok(Self { spellings: Mutex::new(spellings.collect()) })
    }

    pub fn name_of(&self, root: &Dir, id: &str) -> io::Result<String> {
        let suffixed = suffixed(id);
        let mut spellings = self.spellings.lock();
        if let Some(own) = spellings.get(&suffixed.to_ascii_lowercase()) {
            return Ok(own.clone());
        }
        let is_first = spellings.entry(id.to_ascii_lowercase()).or_insert_with(|| id.into()) == id;
        // Where case counts, both may have a folder already.
        let has_plain_name = is_first || names_in(root)?.iter().any(|name| name == id);
        let name = if has_plain_name { id } else { &suffixed };
        if !is_first {
            spellings.insert(suffixed.to_ascii_lowercase(), name.into());
        }
        Ok(name.into())
    }
}

/// `aB` becomes `aB~2`: in hex, one bit for each capital.
fn suffixed(id: &str) -> String {
    let capitals =
        id.bytes().rev().fold(0_u64, |bits, it| bits << 1 | u64::from(it.is_ascii_uppercase()));
    format!("{id}~{capitals:x}")
}

fn names_in(root: &Dir) -> io::Result<Vec<String>> {
    root.entries()?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
}
