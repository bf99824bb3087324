//! Encrypted OpenDocument (ODF 1.3, part 2, 3.4). Each part is deflated, and then encrypted with a
//! key of its own. Since version 24.8, LibreOffice has one such part, which is the whole package.

use super::agile::bytes;
use super::hash::{Hash, ROUND_WORK};
use super::{password_error, unsupported_encryption};
use crate::container::{Bytes, Xml};
use crate::meter::Meter;
use aes::cipher::{KeyIvInit, StreamCipher};
use argon2::{Algorithm, Argon2, Block, Params, Version};
use satchel_codecs::cipher::{AesCbc, InPlace};
use satchel_codecs::filter::{self, Filter};
use satchel_io::{Error, Options, Result};
use std::cell::OnceCell;
use std::io::{BufRead, Read};

/// So much of a part is inflated to check the password.
const CHECKED_BYTES: u64 = 1024;
const GCM_VECTOR_BYTES: usize = 12;
/// The work of filling a block of Argon2's memory once.
const ARGON_BLOCK_WORK: u64 = 500;
/// Four times what LibreOffice asks for.
const MAX_ARGON_KIB: u32 = 256 << 10;

/// How one part is encrypted.
#[derive(Default)]
pub struct PartEncryption {
    /// The size of the part as it was.
    pub size: u64,
    cipher: String,
    vector: Vec<u8>,
    first_hash: String,
    salt: Vec<u8>,
    key_bytes: usize,
    rounds: u32,
    /// The memory in KiB and the lanes of Argon2id; none for PBKDF2.
    argon: Option<(u32, u32)>,
    key: OnceCell<Vec<u8>>,
}

impl PartEncryption {
    /// The next encrypted part in a manifest, with its path.
    pub fn next(xml: &mut Xml) -> Result<Option<(String, Self)>> {
        while xml.find(1, "file-entry")? {
            let (path, entry) = (xml.string("full-path"), xml.depth());
            let mut lock = Self { size: xml.number("size").unwrap_or(0), ..Self::default() };
            while xml.descendant(entry)? {
                lock.read(xml)?;
            }
            if !lock.cipher.is_empty() {
                xml.meter.count_entry(
                    path.len() + lock.vector.len() + lock.salt.len() + size_of::<Self>(),
                )?;
                return Ok(Some((path, lock)));
            }
        }
        Ok(None)
    }

    fn read(&mut self, xml: &Xml) -> Result<()> {
        let last_word = |name| xml.string(name).rsplit('#').next().unwrap_or_default().to_owned();
        match xml.name() {
            "algorithm" => {
                (self.cipher, self.vector) =
                    (last_word("algorithm-name"), bytes(xml, "initialisation-vector")?);
            }
            "start-key-generation" => self.first_hash = last_word("start-key-generation-name"),
            "key-derivation" if xml.has("key-derivation-name", "PGP") => {
                return Err(unsupported_encryption("an OpenPGP key"));
            }
            "key-derivation" => {
                self.salt = bytes(xml, "salt")?;
                self.key_bytes = xml.number("key-size").unwrap_or(16).min(32);
                self.rounds =
                    xml.number("argon2-iterations").or(xml.number("iteration-count")).unwrap_or(0);
                self.argon = xml.number("argon2-memory").zip(xml.number("argon2-lanes"));
            }
            _ => {}
        }
        Ok(())
    }

    /// The part's bytes, still deflated. The password counts as right if their start inflates,
    /// which the noise from a wrong key does not.
    pub fn decrypt<'a>(
        &self,
        stored: impl BufRead + Clone + 'a,
        stored_size: u64,
        options: &Options,
        meter: &Meter<'a>,
    ) -> Result<Box<dyn BufRead + 'a>> {
        let open = |key: &[u8]| -> Result<Box<dyn BufRead + 'a>> {
            let mut bytes = stored.clone().take(stored_size);
            let cipher =
                self.cipher(key).ok_or_else(|| unsupported_encryption("an unknown cipher"))?;
            if self.cipher.ends_with("gcm") {
                bytes.read_exact(&mut [0; GCM_VECTOR_BYTES])?;
            }
            let vector =
                if self.cipher.ends_with("cbc") { self.vector.clone() } else { Vec::new() };
            let bytes = Box::new(std::io::Cursor::new(vector).chain(bytes));
            Ok(filter::apply(bytes, cipher, meter.budget))
        };
        if let Some(key) = self.key.get() {
            return open(key);
        }
        let password = options.password.as_deref().ok_or_else(|| password_error(options))?;
        let key = self.derive(password, meter)?;
        let wanted = self.size.min(CHECKED_BYTES);
        let mut start = flate2::bufread::DeflateDecoder::new(open(&key)?).take(wanted);
        match std::io::copy(&mut start, &mut std::io::sink()).map_err(Error::from) {
            Ok(count) if count == wanted => open(self.key.get_or_init(|| key)),
            Err(error) if !error.is_damage() => Err(error),
            _ => Err(password_error(options)),
        }
    }

    fn derive(&self, password: &str, meter: &Meter) -> Result<Vec<u8>> {
        let first = Hash::named(&self.first_hash).unwrap_or(Hash::Sha1).of(&[password.as_bytes()]);
        let mut key = vec![0; self.key_bytes];
        let Some((kib, lanes)) = self.argon else {
            meter.budget.spend(4 * ROUND_WORK * u64::from(self.rounds))?;
            pbkdf2::pbkdf2_hmac::<sha1::Sha1>(&first, &self.salt, self.rounds, &mut key);
            return Ok(key);
        };
        meter
            .budget
            .spend(ARGON_BLOCK_WORK.saturating_mul(u64::from(kib) * u64::from(self.rounds)))?;
        let mut memory = Vec::new();
        // The host's cap on memory is the limit, since nothing else is held yet.
        if kib > MAX_ARGON_KIB || memory.try_reserve_exact(kib as usize).is_err() {
            return Err(Error::limit_exceeded(format!(
                "Checking the file's password takes {} MiB of memory, which is more than allowed (maxMemoryBytes).",
                kib >> 10
            )));
        }
        memory.resize(kib as usize, Block::default());
        let derived =
            Params::new(kib, self.rounds, lanes, None).and_then(|params| {
                Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
                    .hash_password_into_with_memory(&first, &self.salt, &mut key, &mut memory)
            });
        derived.map(|()| key).map_err(|_| unsupported_encryption("an unknown cipher"))
    }

    fn cipher(&self, key: &[u8]) -> Option<Box<dyn Filter>> {
        Some(match &*self.cipher {
            "aes128-cbc" | "aes192-cbc" | "aes256-cbc" => Box::new(AesCbc::new(key)?),
            // The checksums of the package inside stand in for GCM's own.
            "aes256-gcm" => {
                // GCM encrypts as CTR mode does, with a counter that starts at 2.
                let counter =
                    [self.vector.slice(0, GCM_VECTOR_BYTES), &2u32.to_be_bytes()].concat();
                let mut cipher =
                    ctr::Ctr32BE::<aes::Aes256Enc>::new_from_slices(key, &counter).ok()?;
                Box::new(InPlace(move |bytes: &mut [u8]| cipher.apply_keystream(bytes)))
            }
            "Blowfish CFB" | "blowfish" => {
                let cipher = cfb_mode::BufDecryptor::<blowfish::Blowfish>::new_from_slices(
                    key,
                    &self.vector,
                );
                let mut cipher = cipher.ok()?;
                Box::new(InPlace(move |bytes: &mut [u8]| cipher.decrypt(bytes)))
            }
            _ => return None,
        })
    }
}
