//! SHA-256, as lower-case hex.

use satchel_io::{Result, Source, copy};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// What a file's bytes are known by. A stored format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub sha256: String,
    pub size: u64,
}

impl Fingerprint {
    /// Reads the whole source.
    pub fn of(source: &dyn Source) -> Result<Self> {
        Ok(Self { sha256: of_source(source, |_| Ok(()))?, size: source.size() })
    }
}

/// Whether `text` has the form of a hash.
pub fn is_hash(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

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
