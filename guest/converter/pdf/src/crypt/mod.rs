//! The standard security handler, revisions 2 to 6.

mod keys;

use crate::file::Document;
use crate::syntax::{Dict, Id, Stream};
use keys::Encryption;
use md5::{Digest, Md5};
use satchel_codecs::cipher::{AesCbc, Rc4};
use satchel_codecs::filter::Filter;
use satchel_io::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Plain,
    Rc4,
    Aes128,
    Aes256,
}

pub struct Crypt {
    key: Vec<u8>,
    strings: Method,
    streams: Method,
    encrypts_metadata: bool,
}

impl Crypt {
    /// Tries `password` and then the empty one, each as the user's and as the owner's.
    pub fn new(document: &Document, dict: &Dict, file_id: &[u8], password: &str) -> Result<Self> {
        let get = |key: &str| document.get(dict, key);
        let revision = get("R").int().filter(|revision| (2..=6).contains(revision));
        let Some(revision) = revision.filter(|_| get("Filter").is("Standard")) else {
            let message = "The PDF is encrypted for a certificate or a rights server.";
            return Err(Error::encrypted(message));
        };
        let version = get("V").int().unwrap_or(0u8);
        let method = |key: &str| {
            let filter = document.dict(&get("CF").dict(), get(key).bytes());
            match document.get(&filter, "CFM").bytes() {
                _ if version < 4 => Method::Rc4,
                b"V2" => Method::Rc4,
                b"AESV2" => Method::Aes128,
                b"AESV3" => Method::Aes256,
                _ => Method::Plain,
            }
        };
        // `Length` should be in bits, but some writers give bytes.
        let key_bytes = match (version, get("Length").int::<usize>()) {
            (4.., _) => 16,
            (2.., Some(bytes @ 5..=16)) => bytes,
            (2.., Some(bits @ 40..=128)) => bits / 8,
            _ => 5,
        };
        let (strings, streams) = (method("StrF"), method("StmF"));
        let encrypts_metadata = version < 4 || get("EncryptMetadata").bool() != Some(false);
        let [owner, user, owner_key, user_key] = ["O", "U", "OE", "UE"].map(get);
        let encryption = Encryption {
            revision,
            key_bytes,
            owner: owner.bytes(),
            user: user.bytes(),
            owner_key: owner_key.bytes(),
            user_key: user_key.bytes(),
            permissions: get("P").int::<i64>().unwrap_or(0) as u32,
            file_id,
            encrypts_metadata,
        };
        let key = encryption
            .open(password)
            .or_else(|| encryption.open("").filter(|_| !password.is_empty()));
        let key = key.ok_or_else(|| match password {
            "" => Error::encrypted("The PDF needs a password."),
            _ => Error::encrypted("The password does not open the PDF."),
        })?;
        Ok(Self { key, strings, streams, encrypts_metadata })
    }

    pub fn string(&self, id: Id, generation: u16, bytes: &[u8]) -> Vec<u8> {
        let Some(mut cipher) = self.cipher(self.strings, id, generation) else {
            return bytes.into();
        };
        let mut plain = Vec::new();
        // Ciphers take all of their input and never fail.
        _ = cipher.step(bytes, &mut plain);
        _ = cipher.step(&[], &mut plain);
        plain
    }

    /// The filter that decrypts a stream, unless it is stored in the clear.
    pub fn stream(&self, document: &Document, stream: &Stream) -> Option<Box<dyn Filter>> {
        let first = |key| document.items(&stream.dict, key).into_iter().next().unwrap_or_default();
        let names_identity = || {
            let name = document.get(&first("DecodeParms").dict(), "Name");
            name.is_null() || name.is("Identity")
        };
        let kind = stream.dict.raw("Type");
        let is_clear = kind.is("XRef")
            || (kind.is("Metadata") && !self.encrypts_metadata)
            || (first("Filter").is("Crypt") && names_identity());
        self.cipher(self.streams, stream.id, stream.generation).filter(|_| !is_clear)
    }

    /// Before AES-256 each object has a key of its own, made from its number (algorithm 1).
    fn cipher(&self, method: Method, id: Id, generation: u16) -> Option<Box<dyn Filter>> {
        let object_key = |salt: &[u8]| {
            let parts = [&self.key, &id.to_le_bytes()[..3], &generation.to_le_bytes(), salt];
            Md5::digest(parts.concat())
        };
        Some(match method {
            Method::Plain => return None,
            Method::Rc4 => Box::new(Rc4::new(&object_key(b"")[..(self.key.len() + 5).min(16)])),
            Method::Aes128 => Box::new(AesCbc::new(&object_key(b"sAlT"))?),
            Method::Aes256 => Box::new(AesCbc::new(&self.key)?),
        })
    }
}
