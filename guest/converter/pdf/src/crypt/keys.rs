//! Checks a password and derives the file's key from it (ISO 32000-2, 7.6.4).

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use aes::{Aes128Enc, Block};
use md5::{Digest, Md5};
use satchel_codecs::cipher::{AesCbc, Rc4};
use sha2::{Sha256, Sha384, Sha512};

/// What the standard pads a password with, to 32 bytes.
const PADDING: [u8; 32] = [
    0x28, 0xbf, 0x4e, 0x5e, 0x4e, 0x75, 0x8a, 0x41, 0x64, 0x00, 0x4e, 0x56, 0xff, 0xfa, 0x01, 0x08,
    0x2e, 0x2e, 0x00, 0xb6, 0xd0, 0x68, 0x3e, 0x80, 0x2f, 0x0c, 0xa9, 0xfe, 0x64, 0x53, 0x69, 0x7a,
];

/// The entries of the encryption dictionary.
pub struct Encryption<'a> {
    pub revision: u8,
    pub key_bytes: usize,
    pub owner: &'a [u8],
    pub user: &'a [u8],
    pub owner_key: &'a [u8],
    pub user_key: &'a [u8],
    pub permissions: u32,
    pub file_id: &'a [u8],
    pub encrypts_metadata: bool,
}

impl Encryption<'_> {
    /// The file's key, if `password` is the user's or the owner's.
    pub fn open(&self, password: &str) -> Option<Vec<u8>> {
        if self.revision >= 5 {
            let password = &password.as_bytes()[..password.len().min(127)];
            let (user, owner) = (self.user.get(..48)?, self.owner.get(..48)?);
            let as_owner = || self.unwrap_key(password, owner, user, self.owner_key);
            return self.unwrap_key(password, user, &[], self.user_key).or_else(as_owner);
        }
        // Writers encode the password of these revisions in PDFDocEncoding or in UTF-8.
        let narrow = |c: char| if c == '€' { 0xa0 } else { c as u8 };
        let latin: Vec<u8> = password.chars().map(narrow).collect();
        [&latin, password.as_bytes()].into_iter().find_map(|password| {
            let padded: Vec<u8> = password.iter().chain(&PADDING).take(32).copied().collect();
            self.key_for_user(&padded).or_else(|| self.key_for_user(&self.user_password(&padded)?))
        })
    }

    /// Derives the key from a padded user password, and checks it against `U` (algorithms 2 and 4
    /// to 6).
    fn key_for_user(&self, padded: &[u8]) -> Option<Vec<u8>> {
        let marker: &[u8] = if self.encrypts_metadata { &[] } else { &[0xff; 4] };
        let permissions = self.permissions.to_le_bytes();
        let seed = [padded, self.owner.get(..32)?, &permissions, self.file_id, marker].concat();
        let key = self.stretch(&seed, self.key_bytes);
        let (mut proof, expected) = match self.revision {
            2 => (self.user.get(..32)?.to_vec(), PADDING.to_vec()),
            _ => {
                let expected = Md5::digest([&PADDING, self.file_id].concat());
                (self.user.get(..16)?.to_vec(), expected.to_vec())
            }
        };
        self.undo_rc4(&key, &mut proof);
        (proof == expected).then_some(key)
    }

    /// The user's password is stored encrypted with the owner's.
    fn user_password(&self, padded_owner: &[u8]) -> Option<Vec<u8>> {
        let mut password = self.owner.get(..32)?.to_vec();
        self.undo_rc4(&self.stretch(padded_owner, 16), &mut password);
        Some(password)
    }

    /// Makes a key by hashing `seed`, and then the first `kept` bytes of each hash.
    fn stretch(&self, seed: &[u8], kept: usize) -> Vec<u8> {
        let rounds = if self.revision >= 3 { 50 } else { 0 };
        let hash = (0..rounds).fold(Md5::digest(seed), |hash, _| Md5::digest(&hash[..kept]));
        hash[..self.key_bytes].to_vec()
    }

    fn undo_rc4(&self, key: &[u8], bytes: &mut [u8]) {
        for round in 0..if self.revision >= 3 { 20 } else { 1 } {
            Rc4::new(&key.iter().map(|byte| byte ^ round).collect::<Vec<_>>()).apply(bytes);
        }
    }

    /// `entry` is a hash of the password, the salt of that hash, and the salt of the key.
    fn unwrap_key(
        &self,
        password: &[u8],
        entry: &[u8],
        user: &[u8],
        key: &[u8],
    ) -> Option<Vec<u8>> {
        if self.hash(password, &entry[32..40], user) != entry[..32] {
            return None;
        }
        let mut plain = Vec::new();
        let cipher = AesCbc::new(&self.hash(password, &entry[40..48], user))?;
        cipher.decrypt(&[&[0; 16], key.get(..32)?].concat(), &mut plain);
        Some(plain)
    }

    /// The password hash of revisions 5 and 6. Revision 5 is one SHA-256. Revision 6 (algorithm
    /// 2.B) goes on for 64 rounds or more: each encrypts 64 copies of its input with AES-CBC, and
    /// the result chooses the round's hash function and whether another round follows.
    fn hash(&self, password: &[u8], salt: &[u8], user: &[u8]) -> Vec<u8> {
        let mut hash = Sha256::digest([password, salt, user].concat()).to_vec();
        let (mut round, mut last_byte) = (0, 0);
        while self.revision >= 6 && (round < 64 || last_byte > round - 32) {
            let mut data = [password, &hash, user].concat().repeat(64);
            let cipher = Aes128Enc::new(&Block::from_fn(|at| hash[at]));
            let mut chain = Block::from_fn(|at| hash[16 + at]);
            for block in data.chunks_exact_mut(16) {
                chain.iter_mut().zip(&*block).for_each(|(mask, byte)| *mask ^= byte);
                cipher.encrypt_block(&mut chain);
                block.copy_from_slice(&chain);
            }
            hash = match data[..16].iter().map(|byte| u32::from(*byte)).sum::<u32>() % 3 {
                0 => Sha256::digest(&data).to_vec(),
                1 => Sha384::digest(&data).to_vec(),
                _ => Sha512::digest(&data).to_vec(),
            };
            (round, last_byte) = (round + 1, u32::from(chain[15]));
        }
        hash.truncate(32);
        hash
    }
}
