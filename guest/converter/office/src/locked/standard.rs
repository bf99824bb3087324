//! The encryption of Office 2007 (MS-OFFCRYPTO 2.3.4.5), and the header that it shares with RC4.

use super::hash::Hash;
use super::{unlock, unsupported_encryption};
use crate::container::{Bytes, Cursor};
use crate::meter::Meter;
use satchel_codecs::cipher::Aes;
use satchel_io::{Options, Result};

const ROUNDS: u32 = 50_000;
const SHA1_BYTES: usize = 20;

pub struct Header<'a> {
    pub key_bytes: usize,
    pub salt: &'a [u8],
    /// Sixteen random bytes and their hash, encrypted.
    pub verifier: Vec<u8>,
}

impl<'a> Header<'a> {
    /// `info` starts with the version.
    pub fn read(info: &'a [u8]) -> Self {
        let mut fields = Cursor(info.tail(12));
        let key_bytes = fields.take(info.size_at(8)).size_at(16) / 8;
        let rest = fields.0;
        let verifier = [rest.slice(20, 16), rest.slice(40, 32)].concat();
        Self { key_bytes, salt: rest.slice(4, 16), verifier }
    }
}

/// Whether a decrypted verifier holds its own hash.
pub fn is_valid_verifier(verifier: &[u8], hash: Hash) -> bool {
    verifier.tail(16).starts_with(&hash.of(&[verifier.slice(0, 16)]))
}

pub fn open(info: &[u8], options: &Options, meter: &Meter) -> Result<Aes> {
    let header = Header::read(info);
    unlock(options, |password| {
        let stretched = Hash::Sha1.stretch(password, header.salt, ROUNDS, meter.budget)?;
        let hash = Hash::Sha1.of(&[&stretched, &[0; 4]]);
        // The key is two hashes of that one, padded as in HMAC (MS-OFFCRYPTO 2.3.4.7).
        let half = |fill: u8| {
            let mut block = [fill; 64];
            (0..SHA1_BYTES).for_each(|at| block[at] ^= hash[at]);
            Hash::Sha1.of(&[&block])
        };
        let key = Aes::new([half(0x36), half(0x5c)].concat().slice(0, header.key_bytes));
        let key = key.ok_or_else(|| unsupported_encryption("an unknown cipher"))?;
        let mut verifier = header.verifier.clone();
        key.decrypt_blocks(&mut verifier);
        Ok(is_valid_verifier(&verifier, Hash::Sha1).then_some(key))
    })
}
