use super::MIB;

limits! {
    /// A page that passes one of these is cut short or left out, and the result is flagged
    /// `truncated`. If no page can be read, the conversion fails.
    Pdf "PDF" {
        /// The size of one stream or object that must be held in memory whole, such as a font. A
        /// page's content and most images are read piece by piece, so only `maxWork` bounds them.
        max_stream_bytes "maxStreamBytes" = 16 * MIB,
        /// The objects in one file. Each takes eight bytes of memory.
        max_objects "maxObjects" = 3_000_000,
        /// The values in one object. Once parsed, they take twelve times their size in the file.
        max_object_values "maxObjectValues" = 400_000,
        /// The glyphs on one page, which are all held while it is laid out. A dense page has
        /// 20,000.
        max_page_glyphs "maxPageGlyphs" = 200_000,
        /// The bytes of drawing instructions for one page, where a reused drawing counts each time
        /// that it is drawn. It stops a small page that unpacks or multiplies to a huge size.
        max_page_bytes "maxPageBytes" = 256 * MIB,
    }
}
