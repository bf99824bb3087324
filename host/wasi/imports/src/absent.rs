//! What `files` imports and a conversion never calls.

use crate::Imports;
use crate::wit::exports::satchel::files::types::{Error, Owner, Properties};
use crate::wit::exports::satchel::files::upload_source::Source;
use crate::wit::exports::satchel::files::workspace::{FolderBorrow, Sink, SinkBorrow};
use crate::wit::exports::satchel::files::{author, blob_store, body, control, journal, sql};

/// A resource that is never made.
pub struct Never;

pub fn refuse<T>() -> Result<T, Error> {
    Err(satchel_io::Error::unsupported("This host only converts.").into())
}

macro_rules! refusing {
    ($(fn $name:ident($($parameter:ty),*) -> $answer:ty;)*) => {
        $(fn $name($(_: $parameter),*) -> Result<$answer, Error> {
            refuse()
        })*
    };
}

impl<D> journal::Guest for Imports<D> {
    refusing! {
        fn read(journal::LogId) -> journal::Log;
        fn append(journal::LogId, u64, journal::Change) -> bool;
        fn names(String, Option<String>, String, u32) -> Vec<String>;
        fn due(u32) -> Vec<journal::DueLog>;
    }
}

impl<D> blob_store::Guest for Imports<D> {
    type Part = Never;

    refusing! {
        fn new_ref(Owner) -> String;
        fn open(Owner, String) -> Source;
        fn create(Owner, String, Option<u64>) -> Sink;
        fn release(Owner, Vec<String>) -> ();
        fn begin_parts(Owner, String) -> String;
        fn create_part(Owner, String, String, u32, u64) -> blob_store::Part;
        fn complete_parts(Owner, String, String, Vec<String>) -> ();
        fn abort_parts(Owner, String, String) -> ();
    }
}

impl<D> sql::Guest for Imports<D> {
    refusing! {
        fn query(String, Vec<sql::Table>, Vec<Source>, Properties, FolderBorrow) -> sql::Answer;
    }
}

impl<D> author::Guest for Imports<D> {
    refusing! {
        fn write_document(String, String, Vec<Source>, Vec<Source>, Properties, SinkBorrow) -> String;
        fn write_result(
            String, String, Vec<sql::Table>, Vec<Source>, Properties, FolderBorrow, SinkBorrow
        ) -> sql::Answer;
        fn edit_pdf(
            Vec<author::Page>, String, Vec<Source>, Vec<Source>, Properties, Option<SinkBorrow>
        ) -> String;
    }
}

impl<D> body::Guest for Imports<D> {
    type Reader = Never;
}

impl body::GuestReader for Never {
    fn next(&self, _: u32) -> Result<Vec<u8>, Error> {
        refuse()
    }
}

impl blob_store::GuestPart for Never {
    fn write(&self, _: Vec<u8>) -> Result<(), Error> {
        refuse()
    }

    fn finish(&self) -> Result<String, Error> {
        refuse()
    }
}

impl control::GuestRun for Never {}
