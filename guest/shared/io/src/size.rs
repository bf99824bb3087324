//! Sizes as a person reads them, and texts cut to size.

/// `512B`, `1.5KB` or `2.0MB`.
pub fn size_label(bytes: u64) -> String {
    let (unit, name) = match bytes {
        0..1024 => return format!("{bytes}B"),
        1024..0x10_0000 => (1 << 10, "KB"),
        _ => (1 << 20, "MB"),
    };
    let tenths = (u128::from(bytes) * 10 + unit / 2) / unit;
    format!("{}.{}{name}", tenths / 10, tenths % 10)
}

/// The text, or as much of it as fits and an ellipsis.
pub fn abridged(text: &str, max_bytes: usize) -> String {
    let end = text.floor_char_boundary(max_bytes);
    format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" })
}
