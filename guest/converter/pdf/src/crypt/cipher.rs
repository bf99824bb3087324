//! RC4 and AES as stream filters.

use aes::cipher::{BlockDecrypt, KeyInit};
use aes::{Aes128Dec, Aes256Dec, Block};
use satchel_codecs::filter::{Filter, Step};
use satchel_io::Result;

const BLOCK: usize = 16;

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

impl Filter for Rc4 {
    fn step(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result<Step> {
        let start = out.len();
        out.extend_from_slice(input);
        self.apply(&mut out[start..]);
        Ok(Step::Used(input.len()))
    }
}

enum Key {
    Short(Box<Aes128Dec>),
    Long(Box<Aes256Dec>),
}

/// AES in CBC mode, for data that starts with its initial vector and ends with padding.
pub struct AesCbc {
    key: Key,
    /// The block before the next one, and then all that is not decrypted yet.
    pending: Vec<u8>,
}

impl AesCbc {
    pub fn new(key: &[u8]) -> Option<Self> {
        let key = match Aes128Dec::new_from_slice(key) {
            Ok(short) => Key::Short(short.into()),
            Err(_) => Key::Long(Aes256Dec::new_from_slice(key).ok()?.into()),
        };
        Some(Self { key, pending: Vec::new() })
    }

    /// Decrypts the whole blocks of `chain` after its first, and leaves any padding in.
    pub fn decrypt(&self, chain: &[u8], out: &mut Vec<u8>) {
        let mut blocks: Vec<Block> =
            chain.chunks_exact(BLOCK).skip(1).map(Block::clone_from_slice).collect();
        match &self.key {
            Key::Short(key) => key.decrypt_blocks(&mut blocks),
            Key::Long(key) => key.decrypt_blocks(&mut blocks),
        }
        for (block, before) in blocks.iter().zip(chain.chunks_exact(BLOCK)) {
            out.extend(block.iter().zip(before).map(|(byte, mask)| byte ^ mask));
        }
    }
}

impl Filter for AesCbc {
    fn step(&mut self, input: &[u8], out: &mut Vec<u8>) -> Result<Step> {
        if input.is_empty() {
            self.decrypt(&self.pending, out);
            let padding = out.last().map(|byte| usize::from(*byte)).filter(|it| *it <= BLOCK);
            out.truncate(out.len().saturating_sub(padding.unwrap_or(0)));
            return Ok(Step::Done);
        }
        self.pending.extend_from_slice(input);
        // The last block waits, since it may be the one with the padding.
        let ready = (self.pending.len() / BLOCK).saturating_sub(2) * BLOCK;
        if ready > 0 {
            self.decrypt(&self.pending[..ready + BLOCK], out);
            self.pending.drain(..ready);
        }
        Ok(Step::Used(input.len()))
    }
}
