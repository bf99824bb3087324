//! The hash functions that keys are made with.

use satchel_io::{Budget, Result};

/// The work of one round of stretching a password.
pub const ROUND_WORK: u64 = 100;

#[derive(Clone, Copy)]
pub enum Hash {
    Md5,
    Sha1,
    Sha256,
    Sha384,
    Sha512,
}

impl Hash {
    pub fn named(name: &str) -> Option<Self> {
        Some(match &*name.replace('-', "").to_ascii_uppercase() {
            "MD5" => Self::Md5,
            "SHA1" => Self::Sha1,
            "SHA256" => Self::Sha256,
            "SHA384" => Self::Sha384,
            "SHA512" => Self::Sha512,
            _ => return None,
        })
    }

    pub fn of(self, parts: &[&[u8]]) -> Vec<u8> {
        use sha2::Digest;
        let bytes = parts.concat();
        match self {
            Self::Md5 => md5::Md5::digest(bytes).to_vec(),
            Self::Sha1 => <sha1::Sha1 as sha1::Digest>::digest(bytes).to_vec(),
            Self::Sha256 => sha2::Sha256::digest(bytes).to_vec(),
            Self::Sha384 => sha2::Sha384::digest(bytes).to_vec(),
            Self::Sha512 => sha2::Sha512::digest(bytes).to_vec(),
        }
    }

    /// Hashes a password over and over, as Office does to slow down guessing.
    pub fn stretch(
        self,
        password: &str,
        salt: &[u8],
        rounds: u32,
        budget: &Budget,
    ) -> Result<Vec<u8>> {
        (0..rounds).try_fold(self.of(&[salt, &super::utf16_bytes(password)]), |hash, round| {
            budget.spend(ROUND_WORK).map(|()| self.of(&[&round.to_le_bytes(), &hash]))
        })
    }
}
