//! Ids, and their form in a URL.

use crate::Session;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use satchel_host::digest;
use satchel_io::{Error, Result};

/// What the 12 bits after a UUID's version can count.
const MAX_IDS_PER_MILLISECOND: u32 = 0xfff;

/// All but the characters that RFC 3986 calls unreserved.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Refuses an id that does not match `[A-Za-z0-9_-]{1,64}`. `what` is `session` or `upload`.
pub fn check_id(what: &str, id: &str) -> Result<()> {
    if !is_id(id) {
        let message = format!("The {what} id must be 1 to 64 letters, digits, - or _.");
        return Err(Error::invalid_argument(message));
    }
    Ok(())
}

/// Also tells an upload's log from all others, whose names have a dot.
pub(crate) fn is_id(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    (1..=64).contains(&text.len()) && text.bytes().all(is_allowed)
}

/// `text` as one segment of a URL's path, or as an RFC 8187 value.
pub fn percent_encode(text: &str) -> String {
    utf8_percent_encode(text, ENCODED).to_string()
}

impl Session<'_> {
    /// A UUIDv7 that sorts after the session's earlier ones, even while the clock stands still.
    pub(crate) fn new_upload_id(&self) -> Result<String> {
        let time = format!("{:012x}", self.now());
        let prefix = format!("{}-{}-7", &time[..8], &time[8..12]);
        // The ids that this millisecond already has sort right after the prefix.
        let later = self.host.journal.names(&self.id, None, &prefix, MAX_IDS_PER_MILLISECOND)?;
        let counter = later.iter().filter(|name| name.starts_with(&prefix)).count();
        let mut random = self.host.control.random(8);
        random.resize(8, 0);
        // The top two bits are the UUID's variant.
        random[0] = random[0] & 0x3f | 0x80;
        let (variant, rest) = random.split_at(2);
        Ok(format!("{prefix}{counter:03x}-{}-{}", digest::hex(variant), digest::hex(rest)))
    }
}
