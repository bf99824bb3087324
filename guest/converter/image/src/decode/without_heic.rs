//! Stands in for the HEIC decoder in a build without it.

use super::{Job, Rows};
use crate::header::Header;
use satchel_io::{Error, Result, Source};

fn left_out() -> Error {
    Error::unsupported("This build of Satchel has no HEIC decoder.")
}

pub fn read_header(_: &dyn Source, _: &mut Header) -> Result<()> {
    Err(left_out())
}

impl<'a> Job<'a> {
    pub(super) fn heic(&self) -> Result<Rows<'a>> {
        Err(left_out())
    }
}
