//! Generated from `wit/`. All worlds are one here, so that they share their types; each export
//! is looked up when it is called.

#![allow(missing_docs, reason = "generated code")]

pub use super::{
    control::HeldRun,
    preprocessors::Listed,
    stores::{BodyHandle, PartHandle},
    workspace::{FolderHandle, SinkHandle},
};

wasmtime::component::bindgen!({
    path: "wit",
    inline: "
        package satchel:host;

        world embedding {
            include satchel:files/files@0.1.0;
            include satchel:files/converter@0.1.0;
            include satchel:files/extras@0.1.0;
            include satchel:files/ocr@0.1.0;
            include satchel:files/renderer@0.1.0;
            include satchel:files/workbench@0.1.0;
        }
    ",
    world: "satchel:host/embedding",
    imports: { default: trappable },
    trappable_error_type: { "satchel:files/types.error" => crate::Error },
    with: {
        "satchel:files/blob-store.part": PartHandle,
        "satchel:files/body.reader": BodyHandle,
        "satchel:files/control.run": HeldRun,
        "satchel:files/preprocessor.preprocessor": Listed,
        "satchel:files/upload-source.source": crate::UploadSource,
        "satchel:files/workspace.folder": FolderHandle,
        "satchel:files/workspace.sink": SinkHandle,
    },
});
