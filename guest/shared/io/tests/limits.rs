//! The limits and their manual agree.

use satchel_io::Limits;

/// A default as the manual writes it: `16 MiB`, `50,000`.
fn number(text: &str) -> Option<u64> {
    let (digits, unit) = text.split_once(' ').unwrap_or((text, ""));
    let shift = ["", "KiB", "MiB", "GiB"].iter().position(|known| *known == unit)? * 10;
    Some(digits.replace(',', "").parse::<u64>().ok()? << shift)
}

#[test]
fn the_manual_lists_each_limit_once_with_its_default() {
    let rows = include_str!("../../../../docs/limits.md").lines().filter_map(|line| {
        let mut cells = line.strip_prefix("| `")?.split(" | ");
        Some((cells.next()?.strip_suffix('`')?, number(cells.next()?)?))
    });
    let rows: Vec<_> = rows.filter(|(name, _)| name.contains(char::is_uppercase)).collect();
    assert_eq!(rows, Limits::default().values());
}

#[test]
fn each_limit_can_be_set_alone() {
    for (name, default) in Limits::default().values() {
        let mut limits = Limits::default();
        limits.set(name, default + 1).unwrap();
        let named: Vec<_> =
            limits.values().into_iter().filter(|(known, _)| *known == name).collect();
        assert_eq!(named, [(name, default + 1)]);
    }
}
