//! The upload form: one file, streamed, and small fields before or after it.

use crate::Request;
use crate::multipart::{Multipart, PartHead};
use satchel_host::Body;
use satchel_io::{Error, Properties, Result, TRANSFER_BYTES};
use satchel_uploads::{FileInfo, LEAST_SIZE, Session, Upload, check_file_size};
use std::cell::RefCell;

const FILE_FIELD: &str = "file";

/// Adds the form's file to the session. It is accepted only if the form turns out whole.
pub fn add(session: &Session, request: &Request, body: &dyn Body) -> Result<Upload> {
    let limits = &session.limits().uploads;
    let length = request.header("content-length").and_then(|text| text.parse::<u64>().ok());
    let least_size = length.unwrap_or_default().saturating_sub(limits.max_request_bytes);
    check_file_size(least_size, limits.max_file_bytes)?;
    let (form, file) = Form::open(request, body, limits.max_request_bytes)?;
    let mut options = request.options(&form.earlier);
    options.push((LEAST_SIZE.into(), least_size.to_string()));
    session.add_with_trailer(&file, &form, &options, || Ok(request.options(&form.finish()?)))
}

/// As a [`Body`], it gives its file.
pub struct Form<'a> {
    parser: RefCell<Multipart<'a>>,
    max_bytes: u64,
    /// The fields before the file.
    earlier: Properties,
}

impl<'a> Form<'a> {
    /// Reads up to the file. `max_bytes` bounds the fields.
    pub fn open(request: &Request, body: &'a dyn Body, max_bytes: u64) -> Result<(Self, FileInfo)> {
        let parser = Multipart::new(request.header("content-type").unwrap_or_default(), body)?;
        let form = Self { parser: RefCell::new(parser), max_bytes, earlier: Properties::new() };
        let (earlier, head) = form.fields()?;
        let Some(PartHead { filename: Some(filename), content_type: mime_type, .. }) = head else {
            return Err(Error::invalid_argument("The form has no file in a field called file."));
        };
        Ok((Self { earlier, ..form }, FileInfo { filename, mime_type, ..FileInfo::default() }))
    }

    /// Reads what follows the file, and returns all fields.
    pub fn finish(&self) -> Result<Properties> {
        match self.fields()? {
            (later, None) => Ok([self.earlier.clone(), later].concat()),
            (_, Some(_)) => Err(Error::invalid_argument("A request takes one file.")),
        }
    }

    /// Reads up to the next file, and returns its head; or to the end.
    fn fields(&self) -> Result<(Properties, Option<PartHead>)> {
        let mut parser = self.parser.borrow_mut();
        parser.allow(self.max_bytes);
        let mut fields = Properties::new();
        while let Some(head) = parser.next_part()? {
            // A file input that was left empty sends an empty name.
            if head.name == FILE_FIELD && head.filename.as_ref().is_some_and(|it| !it.is_empty()) {
                parser.allow(u64::MAX);
                return Ok((fields, Some(head)));
            }
            let mut value = Vec::new();
            while let chunk @ [_, ..] = parser.read(TRANSFER_BYTES)? {
                value.extend_from_slice(chunk);
            }
            fields.push((head.name, String::from_utf8_lossy(&value).into()));
        }
        Ok((fields, None))
    }
}

/// The bytes of the part that the form has come to.
impl Body for Form<'_> {
    fn next(&self, max: u32) -> Result<Vec<u8>> {
        Ok(self.parser.borrow_mut().read(max as usize)?.to_vec())
    }
}
