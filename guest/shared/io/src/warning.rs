//! The codes of warnings. Where an error cost a part of the file, the warning has that error's code.

use crate::role;

crate::declared::codes! {
    /// Some pages or pictures hold text that could not be read. The message names them.
    NEEDS_OCR "needs-ocr",
    /// A few symbols on a page of a PDF have no known text.
    GLYPHS_OMITTED "glyphs-omitted",
    /// The file is damaged, and was read by repairing it.
    REPAIRED "repaired",
    /// The file's bytes are not of the type that its name or its declared type says. It was read as
    /// what it is.
    MISLABELLED "mislabelled",
    /// The text names no encoding, so Satchel guessed one. If the guess is wrong, set the option
    /// `encoding`.
    ENCODING_GUESSED "encoding-guessed",
    /// Some bytes are not valid in the text's encoding, and show as replacement characters.
    BAD_ENCODING "bad-encoding",
    /// The file is sound, but holds no text.
    NO_TEXT "no-text",
    /// A sheet has formulas whose results are not stored in the file. Satchel does not calculate
    /// them.
    FORMULAS_NOT_CALCULATED "formulas-not-calculated",
    /// The file holds text that a reader cannot see. The option `hiddenText` says what becomes of
    /// it.
    HIDDEN_TEXT "hidden-text",
    /// The file holds tracked changes. The option `revisions` says what becomes of them.
    TRACKED_CHANGES "tracked-changes",
    /// The image is an animation, and its copy for a model shows only the first frame.
    FIRST_FRAME "first-frame",
    /// The [picture of a page](pictures.md#a-page-of-a-pdf) lacks something that could not be
    /// drawn.
    DRAWN_IN_PART "drawn-in-part",
    /// A picture could not be read, and is left out.
    IMAGE_SKIPPED "image-skipped",
    /// Pictures are left out because of a limit, such as `maxImages`.
    IMAGES_OMITTED "images-omitted",
    /// A member of an archive or a mail could not be unpacked.
    MEMBER_SKIPPED "member-skipped",
    /// The path of a member was not safe, so it got another.
    MEMBER_RENAMED "member-renamed",
    /// A member could not be converted. The others were still converted.
    MEMBER_FAILED "member-failed",
    /// A preprocessor failed on a picture. The rest of the file was still converted.
    IMAGE_FAILED "image-failed",
    /// A preprocessor, such as OCR, failed on a scan. The rest of the file was still converted.
    SCAN_FAILED "scan-failed",
}

/// The code for an artifact of this role that could not be converted.
pub fn for_failed(role: &str) -> &'static str {
    match role {
        role::MEMBER => MEMBER_FAILED,
        role::SCAN => SCAN_FAILED,
        _ => IMAGE_FAILED,
    }
}
