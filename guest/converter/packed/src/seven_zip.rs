//! 7z files.

use crate::{dictionary_error, limit_in_kib, password_error};
use satchel_archive::{add, link_refusal, note_if_empty};
use satchel_draft::Draft;
use satchel_io::{Error, Options, Result, Source};
use satchel_lent::{Reader, lend, noted};
use sevenz_rust2::{ArchiveEntry, ArchiveReader, Error as SevenZipError, Password};
use std::io::{self, Read};

/// Unix keeps a file's mode in the upper half of its attributes.
const KIND_BITS: u32 = 0o170000 << 16;
const LINK: u32 = 0o120000 << 16;

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let options = draft.options;
    lend(source, draft.budget, || unpack(draft).map_err(|cause| explain(cause, options)))?;
    note_if_empty(draft)
}

fn unpack(draft: &mut Draft) -> Result<(), SevenZipError> {
    let password = draft.options.password.as_deref().map_or_else(Password::empty, Password::new);
    let limit = limit_in_kib(&draft.options.limits) as usize;
    let open = |password| {
        ArchiveReader::new_with_memory_limit(io::BufReader::new(Reader(0)), password, limit)
    };
    // With a wrong password, an encrypted directory looks like a damaged one.
    let mut archive = open(password).map_err(|cause| match (cause, open(Password::empty())) {
        (cause @ SevenZipError::MaxMemLimited { .. }, _) | (cause, Ok(_)) | (_, Err(cause)) => {
            cause
        }
    })?;
    archive.set_thread_count(1);
    let is_locked =
        archive.archive().blocks.iter().flat_map(|block| &block.coders).any(|coder| {
            coder.encoder_method_id() == sevenz_rust2::EncoderMethod::ID_AES256_SHA256
        });
    let (total, mut done) = (archive.archive().files.len() as u64, 0);
    archive.for_each_entries(|entry, bytes| {
        done += 1;
        draft.budget.reach(done, total);
        let mut member = Member { bytes, is_locked: is_locked && !draft.has_text() };
        unpack_entry(entry, &mut member, draft).map_err(|error| io::Error::from(noted(error)))?;
        Ok(true)
    })
}

fn unpack_entry(entry: &ArchiveEntry, bytes: &mut dyn Read, draft: &mut Draft) -> Result<()> {
    let start = draft.budget.spent().expanded_bytes;
    if entry.windows_attributes & KIND_BITS == LINK {
        add(&entry.name, Err(link_refusal()), draft)?;
    } else if !entry.is_directory && !entry.is_anti_item {
        add(&entry.name, Ok(bytes), draft)?;
    }
    // What is skipped is unpacked all the same, on the way to the next member.
    draft.budget.expand(entry.size.saturating_sub(draft.budget.spent().expanded_bytes - start))
}

/// The format has no check for a password: a wrong one shows as damage in the first member.
struct Member<'a> {
    bytes: &'a mut dyn Read,
    is_locked: bool,
}

impl Read for Member<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.bytes.read(out).map_err(|error| match Error::from(error) {
            error if error.is_damage() && self.is_locked => password_error(true).into(),
            error => error.into(),
        })
    }
}

fn explain(cause: SevenZipError, options: &Options) -> Error {
    match cause {
        SevenZipError::PasswordRequired | SevenZipError::MaybeBadPassword(_) => {
            password_error(options.password.is_some())
        }
        SevenZipError::MaxMemLimited { actaul_kb, .. } => {
            dictionary_error(Some((actaul_kb as u64) << 10), &options.limits)
        }
        SevenZipError::UnsupportedCompressionMethod(method) => Error::unsupported(format!(
            "The archive is packed with a method that cannot be read ({method}). Pack it with LZMA2, or as a ZIP file."
        )),
        _ => Error::corrupt("The 7z file is cut off or damaged, or is one part of several."),
    }
}
