//! Links from a `content.md` to the artifacts below it.

use memchr::{memchr, memmem};
use satchel_io::Artifact;
use satchel_markdown::link_target;
use std::collections::HashSet;

/// What stands before the target of a Markdown link.
const OPENER: &[u8] = b"](";

/// A file's path as a link's target. In a name, `%` starts no escape and `#` no fragment.
pub fn link_to(path: &str) -> String {
    link_target(&path.replace('%', "%25").replace('#', "%23"))
}

/// Keeps a member's links to its own artifacts working when its text moves to its parent's folder.
pub struct Relinker {
    /// Every artifact, as its parent links to it.
    targets: HashSet<Vec<u8>>,
    longest: usize,
}

impl Relinker {
    pub fn new(artifacts: &[Artifact]) -> Self {
        let targets: HashSet<Vec<u8>> =
            artifacts.iter().map(|artifact| link_to(&artifact.path).into()).collect();
        Self { longest: targets.iter().map(Vec::len).max().unwrap_or(0), targets }
    }

    /// `text` is a block of the Markdown at `path`. Links to anything but an artifact stay as they
    /// are.
    pub fn relink(&self, text: Vec<u8>, path: &str) -> Vec<u8> {
        let mut openers = memmem::find_iter(&text, OPENER).peekable();
        if openers.peek().is_none() {
            return text;
        }
        let home = link_to(&path[..path.rfind('/').map_or(0, |slash| slash + 1)]).into_bytes();
        let (mut relinked, mut copied) = (Vec::new(), 0);
        for at in openers {
            let start = at + OPENER.len();
            if !is_escaped(&text[..at]) && self.is_artifact(&home, &text[start..]) {
                relinked.extend([&text[copied..start], &home].concat());
                copied = start;
            }
        }
        [&relinked, &text[copied..]].concat()
    }

    fn is_artifact(&self, home: &[u8], rest: &[u8]) -> bool {
        let length = memchr(b')', &rest[..rest.len().min(self.longest + 1)]);
        length.is_some_and(|length| self.targets.contains(&[home, &rest[..length]].concat()))
    }
}

fn is_escaped(before: &[u8]) -> bool {
    before.iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1
}
