//! Links from a `content.md` to the artifacts below it.

use memchr::{memchr, memmem};
use satchel_io::{Artifact, Result, Source, copy};
use satchel_markdown::link_target;
use std::collections::HashSet;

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

    /// Streams `text`, which lies at `path`. Links to anything but an artifact stay as they are.
    pub fn copy(
        &self,
        text: &dyn Source,
        path: &str,
        mut write: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let home = link_to(&path[..path.rfind('/').map_or(0, |slash| slash + 1)]).into_bytes();
        let (mut held, mut left) = (Vec::new(), text.size());
        copy(text, 0..text.size(), |bytes| {
            held.extend_from_slice(bytes);
            left = left.saturating_sub(bytes.len() as u64);
            // A link that starts after `end` may go on in the next chunk.
            let unsure = if left == 0 { 0 } else { OPENER.len() + self.longest };
            let end = held.len().saturating_sub(unsure);
            let mut written = 0;
            for at in memmem::find_iter(&held, OPENER).take_while(|at| *at < end) {
                let start = at + OPENER.len();
                if !is_escaped(&held[..at]) && self.is_artifact(&home, &held[start..]) {
                    write(&held[written..start])?;
                    write(&home)?;
                    written = start;
                }
            }
            let end = end.max(written);
            write(&held[written..end])?;
            held.drain(..end);
            Ok(())
        })
    }

    fn is_artifact(&self, home: &[u8], rest: &[u8]) -> bool {
        let length = memchr(b')', &rest[..rest.len().min(self.longest + 1)]);
        length.is_some_and(|length| self.targets.contains(&[home, &rest[..length]].concat()))
    }
}

fn is_escaped(before: &[u8]) -> bool {
    before.iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1
}
