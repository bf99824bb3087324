//! A mailbox: each message becomes a member, unless there is only one.

use crate::{eml, resaved};
use memchr::memmem;
use satchel_draft::Draft;
use satchel_io::{BlockCache, Result, Source};
use std::io::{BufRead, Read};

const SEPARATOR: &[u8] = b"\nFrom ";
const WINDOW_BYTES: usize = 32 << 10;
/// Holds the line that starts a message.
const LINE_BYTES: usize = 200;

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let restored = resaved::restore(source, draft)?;
    let cache = BlockCache::new(restored.as_ref().map_or(source, |it| it));
    let (mut start, mut number) = (0, 1);
    while start < cache.size() {
        draft.budget.reach(start, cache.size());
        let end = next_message(&cache, start, draft)?;
        let mut message = cache.reader(start).take(end - start);
        if cache.read(start, SEPARATOR.len() - 1)? == SEPARATOR[1..] {
            message.skip_until(b'\n')?;
        }
        if start == 0 && end == cache.size() {
            return eml::write(&cache, message.into_inner().position(), draft);
        }
        draft.add_member(&format!("message-{number}.eml"), &mut message)?;
        (start, number) = (end, number + 1);
    }
    Ok(())
}

/// Where the first message after `at` starts, or else the end of the file.
fn next_message(cache: &BlockCache, mut at: u64, draft: &Draft) -> Result<u64> {
    while at < cache.size() {
        let window = cache.read(at, WINDOW_BYTES + LINE_BYTES)?;
        draft.budget.spend(window.len() as u64 / 4)?;
        let mut candidates = memmem::find_iter(&window, SEPARATOR);
        if let Some(found) = candidates.find(|found| has_time(&window[found + 1..])) {
            return Ok(at + found as u64 + 1);
        }
        at += WINDOW_BYTES as u64;
    }
    Ok(cache.size())
}

/// A sentence may start with "From" too, but a separator holds a time of day.
fn has_time(rest: &[u8]) -> bool {
    let length = rest.iter().take(LINE_BYTES).take_while(|byte| **byte != b'\n').count();
    let is_time = |word: &[u8]| matches!(word, [b'0'..=b'2', _, b':', _, _, b':', _, _]);
    rest[..length].split(|byte| *byte == b' ').any(is_time)
}
