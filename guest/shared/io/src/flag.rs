//! What a reader of a file's Markdown should know about it.

crate::declared::codes! {
    /// The file holds pictures.
    EMBEDDED_IMAGES "embeddedImages",
    /// Some of the text was read by OCR, and may have its mistakes.
    OCR "ocr",
    /// Some pages hold text that could not be read. The Markdown has a notice at each of them.
    NEEDS_OCR "needsOcr",
    /// The Markdown holds only a part of the file. A warning says why.
    TRUNCATED "truncated",
    /// The file is kept, but no text was taken from it. A file of an unknown type gets this flag,
    /// and does not fail.
    ASSET_ONLY "assetOnly",
}

/// Only for the pipeline: a scan is read in part, and is to be offered again.
pub const UNFINISHED: &str = "unfinished";
/// Only for the pipeline: the `extras` component reads this type.
pub const FOR_EXTRAS: &str = "forExtras";
/// Only for the pipeline: some members are still in the [pack](crate::pack).
pub const PACKED: &str = "packed";
