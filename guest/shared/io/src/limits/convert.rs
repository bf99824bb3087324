use super::{GIB, MIB};

limits! {
    /// A conversion that meets a limit after some text keeps that text. It is flagged `truncated`,
    /// and a notice in the Markdown says where it stopped. If there is no text yet, it fails with
    /// an error that names the limit. The limits on work, unpacked bytes, members and output are
    /// shared by an upload and all that is inside it.
    Convert "Any conversion" {
        /// The work of one conversion, in units of about 10 ns. It acts as a deadline on hosts
        /// whose clock stands still while code runs, as a Worker's does.
        max_work "maxWork" = 8_000_000_000,
        /// The bytes that are unpacked from archives and mail. It keeps a small archive that
        /// unpacks to a huge size from filling the store.
        max_expanded_bytes "maxExpandedBytes" = 2 * GIB,
        /// The members that are taken from archives and mail. Each costs a conversion and some
        /// calls to the stores.
        max_members "maxMembers" = 5_000,
        /// The depth of archives inside archives. A member that lies deeper is not converted, which
        /// stops an archive that holds itself.
        max_nesting "maxNesting" = 5,
        /// The bytes of Markdown that are written. A small file can repeat its text without end.
        max_output_bytes "maxOutputBytes" = 512 * MIB,
        /// The pages or slides that are converted from one file.
        max_pages "maxPages" = 50_000,
        /// The table cells in one file. A small file can declare any number of empty ones.
        max_cells "maxCells" = 50_000_000,
        /// The pictures that are kept from one file, since a host may pay a model to describe each.
        /// Further ones are left out, with a warning.
        max_images "maxImages" = 200,
        /// The scans of one file that Satchel's own OCR reads. Further ones stay unread. Each takes
        /// seconds, which count neither as work nor against an upload's timeout.
        max_ocr_pages "maxOcrPages" = 2_000,
        /// The pixels of one image. A larger image is not decoded.
        max_pixels "maxPixels" = 120_000_000,
        /// The memory that one decoded image may take. An image that needs more is not decoded.
        /// Unless set, it is five eighths of the host's memory cap; the default shown is for a cap
        /// of 64 MiB.
        max_image_memory "maxImageMemory" = 40 * MIB,
    }
}
