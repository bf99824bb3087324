//! SHA-256, as lower-case hex.

use satchel_io::{Result, Source, copy};
use sha2::{Digest, Sha256};

/// Two digits for each byte.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The hash of the text's UTF-8.
pub fn of_text(text: &str) -> String {
    hex(&Sha256::digest(text))
}

/// `watch` hears how many bytes are done, and may stop the work.
pub fn of_source(source: &dyn Source, watch: impl Fn(u64) -> Result<()>) -> Result<String> {
    let (mut hasher, mut done) = (Sha256::new(), 0);
    copy(source, 0..source.size(), |bytes| {
        hasher.update(bytes);
        done += bytes.len() as u64;
        watch(done)
    })?;
    Ok(hex(&hasher.finalize()))
}
