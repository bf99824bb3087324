use super::MIB;

limits! {
    /// Limits on PDF files.
    Pdf {
        /// Bytes of one stream or object that must be held whole, such as a font. A page's
        /// content and most images are streamed, so only work bounds them.
        max_stream_bytes "maxStreamBytes" = 16 * MIB,
        /// Objects in one file. Each takes eight bytes of the index.
        max_objects "maxObjects" = 3_000_000,
        /// Values in one object. Parsed, they take twelve times their size in the file.
        max_object_values "maxObjectValues" = 400_000,
        /// Glyphs on one page, which is laid out whole. A dense page has 20,000.
        max_page_glyphs "maxPageGlyphs" = 200_000,
        /// Bytes of drawing instructions for one page, with its forms each time that they are
        /// drawn. Ends a Flate bomb, and forms that multiply each other.
        max_page_bytes "maxPageBytes" = 256 * MIB,
    }
}
