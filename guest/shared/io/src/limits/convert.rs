use super::{GIB, MIB};

limits! {
    /// Limits on any conversion. Work, expansion, members and output are shared by an upload
    /// and all that is inside it.
    Convert {
        /// Units of about 10 ns. Stands in for a deadline where the clock does not move.
        max_work "maxWork" = 8_000_000_000,
        /// Bytes unpacked from archives and mail. Keeps a bomb from filling the store.
        max_expanded_bytes "maxExpandedBytes" = 2 * GIB,
        /// Members of archives and mail. Each costs a conversion and some host calls.
        max_members "maxMembers" = 5_000,
        /// Archives inside archives. Ends one that holds itself.
        max_nesting "maxNesting" = 5,
        /// Bytes of Markdown. A small file can repeat its text without end.
        max_output_bytes "maxOutputBytes" = 512 * MIB,
        /// Pages or slides converted from one file.
        max_pages "maxPages" = 50_000,
        /// Table cells in one file. Repeat counts make empty ones free to declare.
        max_cells "maxCells" = 50_000_000,
        /// Embedded images kept from one file. A host may pay a model for each.
        max_images "maxImages" = 200,
        /// Scans of one file that Satchel's own OCR reads. Each takes seconds, which count neither
        /// as work nor against an upload's timeout.
        max_ocr_pages "maxOcrPages" = 2_000,
        /// Pixels of one image, checked before it is decoded.
        max_pixels "maxPixels" = 120_000_000,
        /// Bytes that one decoded image may take. Unless set, five eighths of the host's memory
        /// cap: this much of 64 MiB.
        max_image_memory "maxImageMemory" = 40 * MIB,
    }
}
