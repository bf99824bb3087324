//! RC4 and AES, also as stream filters.

use crate::filter::{Filter, Step};
use aes::cipher::{BlockCipherDecrypt, KeyInit};
use aes::{Aes128Dec, Aes192Dec, Aes256Dec, Block};
use satchel_io::Result;

pub const AES_BLOCK: usize = 16;

pub struct Rc4 {
    state: [u8; 256],
    i: u8,
    j: u8,
}

impl Rc4 {
    pub fn new(key: &[u8]) -> Self {
        let (mut state, mut j) = (std::array::from_fn(|at| at as u8), 0u8);
        for (i, byte) in (0..256).zip(key.iter().cycle()) {
            j = j.wrapping_add(state[i]).wrapping_add(*byte);
            <[u8]>::swap(&mut state, i, j.into());
        }
        Self { state, i: 0, j: 0 }
    }

    pub fn apply(&mut self, bytes: &mut [u8]) {
        let Self { state, i, j } = self;
        for byte in bytes {
            *i = i.wrapping_add(1);
            *j = j.wrapping_add(state[usize::from(*i)]);
            state.swap((*i).into(), (*j).into());
            *byte ^=
                state[usize::from(state[usize::from(*i)].wrapping_add(state[usize::from(*j)]))];
        }
    }
}

/// A stream cipher as a filter: a function that decrypts bytes in place.
pub struct InPlace<F>(pub F);

impl<F: FnMut(&mut [u8])> Filter for InPlace<F> {
    fn step(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result<Step> {
        let start = out.len();
        out.extend_from_slice(input);
        self.0(&mut out[start..]);
        Ok(Step::Used(input.len()))
    }
}

impl Filter for Rc4 {
    fn step(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result<Step> {
        InPlace(|bytes: &mut [u8]| self.apply(bytes)).step(input, out)
    }
}

/// A key to decrypt with.
pub enum Aes {
    Bits128(Box<Aes128Dec>),
    Bits192(Box<Aes192Dec>),
    Bits256(Box<Aes256Dec>),
}

impl Aes {
    pub fn new(key: &[u8]) -> Option<Self> {
        Some(match key.len() {
            16 => Self::Bits128(Aes128Dec::new_from_slice(key).ok()?.into()),
            24 => Self::Bits192(Aes192Dec::new_from_slice(key).ok()?.into()),
            _ => Self::Bits256(Aes256Dec::new_from_slice(key).ok()?.into()),
        })
    }

    /// Decrypts each whole block by itself (ECB).
    pub fn decrypt_blocks(&self, bytes: &mut [u8]) {
        let (blocks, _) = Block::slice_as_chunks_mut(bytes);
        match self {
            Self::Bits128(key) => key.decrypt_blocks(blocks),
            Self::Bits192(key) => key.decrypt_blocks(blocks),
            Self::Bits256(key) => key.decrypt_blocks(blocks),
        }
    }

    /// Decrypts the whole blocks as a chain (CBC), and leaves any padding in.
    pub fn decrypt_chain(&self, vector: &[u8], bytes: &mut [u8]) {
        let masks = [vector, bytes].concat();
        self.decrypt_blocks(bytes);
        bytes.iter_mut().zip(masks).for_each(|(byte, mask)| *byte ^= mask);
    }
}

/// AES in CBC mode, for data that starts with its initial vector and ends with padding.
pub struct AesCbc {
    key: Aes,
    /// The block before the next one, and then all that is not decrypted yet.
    pending: Vec<u8>,
}

impl AesCbc {
    pub fn new(key: &[u8]) -> Option<Self> {
        Some(Self { key: Aes::new(key)?, pending: Vec::new() })
    }

    /// Decrypts the whole blocks of `chain` after its first, and leaves any padding in.
    pub fn decrypt(&self, chain: &[u8], out: &mut Vec<u8>) {
        let whole = &chain[..chain.len() - chain.len() % AES_BLOCK];
        let Some((vector, blocks)) = whole.split_at_checked(AES_BLOCK) else { return };
        let start = out.len();
        out.extend_from_slice(blocks);
        self.key.decrypt_chain(vector, &mut out[start..]);
    }
}

impl Filter for AesCbc {
    fn step(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result<Step> {
        if input.is_empty() {
            self.decrypt(&self.pending, out);
            let padding = out.last().map(|byte| usize::from(*byte)).filter(|it| *it <= AES_BLOCK);
            out.truncate(out.len().saturating_sub(padding.unwrap_or(0)));
            return Ok(Step::Done);
        }
        self.pending.extend_from_slice(input);
        // The last block waits, since it may be the one with the padding.
        let ready = (self.pending.len() / AES_BLOCK).saturating_sub(2) * AES_BLOCK;
        if ready > 0 {
            self.decrypt(&self.pending[..ready + AES_BLOCK], out);
            self.pending.drain(..ready);
        }
        Ok(Step::Used(input.len()))
    }
}
