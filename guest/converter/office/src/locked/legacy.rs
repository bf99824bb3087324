//! The RC4 of Office 97-2003, plain or through CryptoAPI (MS-OFFCRYPTO 2.3.5 and 2.3.6).

use super::hash::Hash;
use super::standard::{Header, is_valid_verifier};
use super::{unlock, unsupported_encryption, utf16_bytes};
use crate::container::Bytes;
use satchel_codecs::cipher::Rc4;
use satchel_io::{Options, Result};

/// A key of 40 bits, as export laws once demanded.
const WEAK_KEY_BYTES: usize = 5;
const FULL_KEY_BYTES: usize = 16;

/// Gives each block of a file a key of its own.
#[derive(Clone)]
pub struct Keystream {
    hash: Hash,
    secret: Vec<u8>,
    key_bytes: usize,
    /// The last block that was used in part: its number, and its bytes of the stream.
    held: (usize, Vec<u8>),
}

impl Keystream {
    /// `info` starts with the version.
    pub fn open(info: &[u8], options: &Options) -> Result<Self> {
        unlock(options, |password| {
            // Version 1.1 is plain RC4, and the others are CryptoAPI.
            let (hash, secret, key_bytes, mut verifier) = match (info.u16_at(0), info.u16_at(2)) {
                (1, 1) => {
                    let first = Hash::Md5.of(&[&utf16_bytes(password)]);
                    let salted = [&first[..WEAK_KEY_BYTES], info.slice(4, 16)].concat();
                    let secret = Hash::Md5.of(&[&salted.repeat(16)])[..WEAK_KEY_BYTES].to_vec();
                    (Hash::Md5, secret, FULL_KEY_BYTES, info.slice(20, 32).to_vec())
                }
                (2..=4, 2) => {
                    let Header { key_bytes, salt, verifier } = Header::read(info);
                    let key_bytes = key_bytes.clamp(WEAK_KEY_BYTES, FULL_KEY_BYTES);
                    (
                        Hash::Sha1,
                        Hash::Sha1.of(&[salt, &utf16_bytes(password)]),
                        key_bytes,
                        verifier,
                    )
                }
                _ => return Err(unsupported_encryption("an unknown cipher")),
            };
            let stream = Self { hash, secret, key_bytes, held: Default::default() };
            stream.block(0).apply(&mut verifier);
            Ok(is_valid_verifier(&verifier, hash).then_some(stream))
        })
    }

    pub fn block(&self, number: u32) -> Rc4 {
        let mut key = self.hash.of(&[&self.secret, &number.to_le_bytes()]);
        key.truncate(self.key_bytes);
        if self.key_bytes == WEAK_KEY_BYTES {
            key.resize(FULL_KEY_BYTES, 0);
        }
        Rc4::new(&key)
    }

    /// Decrypts what stands at `offset` in a stream whose key changes every `block_bytes`.
    pub fn apply(&mut self, block_bytes: usize, mut offset: usize, mut bytes: &mut [u8]) {
        while !bytes.is_empty() {
            let (number, skipped) = (offset / block_bytes, offset % block_bytes);
            if self.held.0 != number || self.held.1.len() != block_bytes {
                let mut mask = vec![0; block_bytes];
                self.block(number as u32).apply(&mut mask);
                self.held = (number, mask);
            }
            let piece;
            (piece, bytes) = bytes.split_at_mut(bytes.len().min(block_bytes - skipped));
            piece.iter_mut().zip(&self.held.1[skipped..]).for_each(|(byte, mask)| *byte ^= mask);
            offset += piece.len();
        }
    }
}
