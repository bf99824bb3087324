//! Tables, and what stands in their cells.

use satchel_io::Declared;

pub fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut lines = vec![format!("| {} |", header.join(" | ")), "|---".repeat(N) + "|"];
    for row in rows {
        let cells = row.map(|cell| cell.replace('|', "\\|"));
        lines.push(format!("| {} |", cells.join(" | ")));
    }
    lines.join("\n")
}

pub fn code(text: &str) -> String {
    format!("`{text}`")
}

/// Fails unless the text ends as a sentence does.
pub fn description(name: &str, text: &str) -> String {
    assert!(text.ends_with('.'), "{name} needs a description that ends with a full stop.");
    text.trim().to_owned()
}

pub fn name(item: &Declared) -> String {
    code(item.name.trim_end_matches('.'))
}

pub fn doc(item: &Declared) -> String {
    description(item.name, item.doc)
}

/// The item's type, or the words that it allows.
pub fn values(item: &Declared) -> String {
    if !item.values.contains('|') {
        return item.values.to_owned();
    }
    item.values.split_terminator('|').map(code).collect::<Vec<_>>().join(", ")
}

pub fn default(item: &Declared) -> String {
    item.default.as_deref().map(code).unwrap_or_default()
}

/// A limit's default as people write it: `16 MiB`, `50,000`.
pub fn amount(limit: &Declared) -> String {
    let digits = limit.default.as_deref().unwrap();
    let value: u64 = digits.parse().unwrap();
    let is_size = limit.name.ends_with("Bytes") || limit.name.ends_with("Memory");
    let units = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    match units.into_iter().find(|(bytes, _)| is_size && value.is_multiple_of(*bytes)) {
        Some((bytes, unit)) => format!("{} {unit}", value / bytes),
        None => with_commas(digits),
    }
}

fn with_commas(digits: &str) -> String {
    let groups = digits.as_bytes().rchunks(3).rev();
    groups.map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}
