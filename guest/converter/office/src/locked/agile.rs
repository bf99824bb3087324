//! The encryption of Office since 2010 (MS-OFFCRYPTO 2.3.4.10).

use super::hash::Hash;
use super::{unlock, unsupported_encryption};
use crate::container::{Bytes, Part, Xml};
use crate::meter::Meter;
use base64::prelude::{BASE64_STANDARD, Engine};
use satchel_codecs::cipher::{AES_BLOCK, Aes};
use satchel_io::{Error, Options, Result};

/// Each encrypted value, and what is mixed into the password for it.
const VALUES: [(&str, u64); 3] = [
    ("encryptedVerifierHashInput", 0xfea7_d276_3b4b_9e79),
    ("encryptedVerifierHashValue", 0xd7aa_0f6d_3061_344e),
    ("encryptedKeyValue", 0x146e_0be7_abac_d0d6),
];

/// The parameters of one use of AES. One set is for the package, and another for the package's key.
pub struct CipherParameters {
    hash: Hash,
    salt: Vec<u8>,
    key_bytes: usize,
}

impl CipherParameters {
    fn read(xml: &Xml) -> Result<Self> {
        let is_known =
            xml.has("cipherAlgorithm", "AES") && xml.has("cipherChaining", "ChainingModeCBC");
        let key_bits = xml.number::<usize>("keyBits").filter(|bits| is_known && *bits <= 256);
        let known = Hash::named(&xml.string("hashAlgorithm")).zip(key_bits);
        let (hash, key_bits) = known.ok_or_else(|| unsupported_encryption("an unknown cipher"))?;
        Ok(Self { hash, salt: bytes(xml, "saltValue")?, key_bytes: key_bits / 8 })
    }

    /// The initial vector of a segment of the package.
    pub fn vector(&self, segment: u32) -> Vec<u8> {
        pad_or_cut(self.hash.of(&[&self.salt, &segment.to_le_bytes()]), AES_BLOCK)
    }

    fn key(&self, bytes: Vec<u8>) -> Result<Aes> {
        Aes::new(&pad_or_cut(bytes, self.key_bytes))
            .ok_or_else(|| unsupported_encryption("an unknown cipher"))
    }
}

/// Finds the package's key. The password is hashed `spinCount` times, and the result decrypts three
/// values: a random verifier, its hash, and the key. The password is right if the hash matches.
pub fn open(info: &[u8], options: &Options, meter: &Meter) -> Result<(Aes, CipherParameters)> {
    let part = Part::new(Box::new(info.tail(8)), info.len() as u64, None, meter.budget)?;
    let mut xml = Xml::new(part, meter)?;
    xml.find(1, "keyData")?;
    let package = CipherParameters::read(&xml)?;
    while xml.find(1, "encryptedKey")? {
        let Some(rounds) = xml.number("spinCount") else { continue };
        let password_cipher = CipherParameters::read(&xml)?;
        let key = unlock(options, |password| {
            let stretched = password_cipher.hash.stretch(
                password,
                &password_cipher.salt,
                rounds,
                meter.budget,
            )?;
            let [input, hash, key] = VALUES.map(|(name, label)| -> Result<_> {
                let key = password_cipher
                    .key(password_cipher.hash.of(&[&stretched, &label.to_be_bytes()]))?;
                let mut value = bytes(&xml, name)?;
                key.decrypt_chain(&pad_or_cut(password_cipher.salt.clone(), AES_BLOCK), &mut value);
                Ok(value)
            });
            let is_right = hash?.starts_with(
                &password_cipher.hash.of(&[input?.slice(0, password_cipher.salt.len())]),
            );
            is_right.then_some(key).transpose()
        })?;
        return Ok((package.key(key)?, package));
    }
    Err(unsupported_encryption("a certificate"))
}

/// The specification pads keys and vectors with this byte.
fn pad_or_cut(mut bytes: Vec<u8>, length: usize) -> Vec<u8> {
    bytes.resize(length, 0x36);
    bytes
}

pub(super) fn bytes(xml: &Xml, attribute: &str) -> Result<Vec<u8>> {
    let damage = |_| Error::corrupt("The file's description of its encryption is damaged.");
    BASE64_STANDARD.decode(xml.string(attribute)).map_err(damage)
}
