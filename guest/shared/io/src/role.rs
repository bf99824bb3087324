//! What a file is to the upload that it belongs to.

/// The uploaded file itself. No artifact has this role.
pub const UPLOAD: &str = "upload";

crate::declared::codes! {
    /// The Markdown of the converted file.
    CONTENT "content",
    /// A file that was unpacked from an archive, a mail or a PDF. It is converted in its turn.
    MEMBER "member",
    /// The Markdown of such a member.
    MEMBER_CONTENT "member-content",
    /// A picture that was found in a document.
    IMAGE "image",
    /// A picture that may hold text: a page without text of its own, a photo, or the pictures of a
    /// document that holds nothing else. It is what OCR reads.
    SCAN "scan",
    /// An upright copy of an image, or of one page or tile of it, in a size that models accept.
    MODEL_IMAGE "model-image",
    /// What the tools need from a file that came with a password, stored without that password: the
    /// converted pages of a PDF, or the values of a workbook.
    UNLOCKED "unlocked",
    /// A long sheet as a CSV file.
    DATA "data",
}
