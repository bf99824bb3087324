//! The decoders' errors as ours.

use image::ImageError;
use satchel_io::Error;
use std::fmt::Display;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZByteIoError;

pub(crate) fn explain(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) => error.into(),
        ImageError::Limits(_) => too_much_memory(),
        ImageError::Unsupported(reason) => Error::unsupported(format!("{reason}.")),
        other => damaged(other),
    }
}

pub(crate) fn explain_jpeg(error: DecodeErrors) -> Error {
    match error {
        DecodeErrors::IoErrors(ZByteIoError::StdIoError(error)) => error.into(),
        DecodeErrors::Unsupported(scheme) => Error::unsupported(format!("JPEG: {scheme:?}.")),
        other => damaged(other.to_string().trim()),
    }
}

pub(crate) fn explain_png(error: png::DecodingError) -> Error {
    match error {
        png::DecodingError::IoError(error) => error.into(),
        png::DecodingError::LimitsExceeded => too_much_memory(),
        other => damaged(other),
    }
}

pub(crate) fn damaged(reason: impl Display) -> Error {
    Error::corrupt(format!("The image is damaged: {reason}."))
}

pub(crate) fn too_much_memory() -> Error {
    Error::limit_exceeded("Decoding the image takes more memory than allowed (maxImageMemory).")
}
