use crate::wit::exports::satchel::files::pipeline::{Conversion, Guest};
use crate::{Files, imports::host};
use satchel_bindings::{types::Properties, upload_source::Source, workspace::Folder};

impl Guest for Files {
    fn convert(
        source: &Source,
        filename: String,
        options: Properties,
        folder: &Folder,
    ) -> Conversion {
        let conversion = satchel_pipeline::convert(host(), source, &filename, &options, folder);
        let outcome = conversion.outcome.map(Into::into).map_err(Into::into);
        Conversion { mime_type: conversion.mime_type, outcome }
    }
}
