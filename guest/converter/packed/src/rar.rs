//! RAR files. The library pushes each member's bytes into a writer that it owns.

use crate::{dictionary_error, password_error};
use rars::{Archive, ArchiveMember, ArchiveReadOptions, ArchiveReader, ErrorKind};
use rars::{ExtractionDecision, ExtractionErrorAction};
use satchel_archive::{add, is_wanted, link_refusal, note_if_empty};
use satchel_draft::{Draft, OpenMember};
use satchel_io::{Error, Options, Result, Source};
use satchel_lent::{Reader, lend, noted};
use satchel_text::charset;
use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

/// A member up to this size is unpacked in memory, which is faster.
const BUFFERED_BYTES: u64 = 4 << 20;

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let (options, limits) = (draft.options, &draft.options.limits.formats);
    let reading =
        ArchiveReadOptions::with_optional_password(options.password.as_deref().map(str::as_bytes))
            .with_max_header_bytes(limits.max_directory_bytes)
            .with_rar50_buffered_decode_limit(BUFFERED_BYTES)
            .with_rar50_dictionary_size_limit(limits.max_decoder_memory)
            .with_max_reader_workspace_bytes(limits.max_decoder_memory + BUFFERED_BYTES);
    lend(source, draft.budget, || {
        let archive = ArchiveReader::read_reader_with_options(Reader(0), reading);
        unpack(&archive.map_err(|failure| explain(&failure, options))?, reading, draft)
    })?;
    note_if_empty(draft)
}

fn unpack(archive: &Archive, reading: ArchiveReadOptions, draft: &mut Draft) -> Result<()> {
    let (options, output, draft) = (draft.options, Output::default(), RefCell::new(draft));
    let pass_on = |error| rars::Error::from(io::Error::from(noted(error)));
    let decide =
        |member: &ArchiveMember| output.begin(member, &mut draft.borrow_mut()).map_err(pass_on);
    let give_up = |_: &ArchiveMember, failure: &rars::Error| {
        let reason = explain(failure, options);
        let Some(member) =
            output.0.take().filter(|_| failure.kind() != ErrorKind::Io && reason.is_damage())
        else {
            return Ok(ExtractionErrorAction::Abort);
        };
        draft.borrow_mut().skip_member(&member.name, &reason).map_err(pass_on)?;
        Ok(ExtractionErrorAction::Continue)
    };
    archive
        .extract_with_control_and_errors(reading, decide, give_up)
        .map_err(|failure| explain(&failure, options))?;
    output.end(&mut draft.borrow_mut())
}

/// Writes to the member that is being unpacked, or nowhere.
#[derive(Clone, Default)]
struct Output(Rc<RefCell<Option<OpenMember>>>);

impl Output {
    fn begin(&self, member: &ArchiveMember, draft: &mut Draft) -> Result<ExtractionDecision> {
        self.end(draft)?;
        let (meta, name) =
            (&member.meta, charset::decode(&member.meta.name, charset::chosen(draft.options)?));
        let name = name.replace('\\', "/");
        if meta.is_directory {
            return Ok(ExtractionDecision::Skip);
        } else if meta.is_redirection {
            return add(&name, Err(link_refusal()), draft).map(|()| ExtractionDecision::Skip);
        } else if meta.is_split_before || meta.is_split_after {
            let reason = Error::unsupported("A part of it is in another volume of the archive.");
            let next = if meta.is_split_after {
                ExtractionDecision::Stop
            } else {
                ExtractionDecision::Skip
            };
            return add(&name, Err(reason), draft).map(|()| next);
        }
        // In a solid archive, what is not wanted is unpacked all the same.
        if is_wanted(&name, draft)? {
            self.0.replace(Some(draft.open_member(&name)?));
        }
        Ok(ExtractionDecision::Extract(Box::new(self.clone())))
    }

    fn end(&self, draft: &mut Draft) -> Result<()> {
        self.0.take().map_or(Ok(()), |member| draft.close_member(member))?;
        draft.list_members()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        satchel_lent::expand(bytes.len() as u64)?;
        if let Some(member) = &mut *self.0.borrow_mut() {
            member.file.put(bytes).map_err(noted)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn explain(failure: &rars::Error, options: &Options) -> Error {
    match (failure.root_cause(), failure.kind()) {
        (rars::Error::HeaderBytesLimitExceeded { .. }, _) => {
            Error::limit_exceeded("The directory is longer than allowed (maxDirectoryBytes).")
        }
        (_, ErrorKind::ResourceLimit) => dictionary_error(None, &options.limits),
        (_, ErrorKind::PasswordRequired | ErrorKind::BadPassword) => {
            password_error(options.password.is_some())
        }
        (cause, ErrorKind::UnsupportedFeature | ErrorKind::UnsupportedFormat) => {
            Error::unsupported(format!("The RAR file cannot be read: {cause}."))
        }
        _ => Error::corrupt("The RAR file is cut off or damaged."),
    }
}
