//! How a line of a contact or an event is shown.

use super::line::Line;

const LABELS: [(&str, &str); 14] = [
    ("ADR", "Address"),
    ("BDAY", "Birthday"),
    ("DTEND", "End"),
    ("DTSTART", "Start"),
    ("EXDATE", "Except on"),
    ("GEO", "Position"),
    ("IMPP", "Chat"),
    ("N", "Name"),
    ("ORG", "Organization"),
    ("RDATE", "Also on"),
    ("RECURRENCE-ID", "In place of"),
    ("RRULE", "Repeats"),
    ("TEL", "Phone"),
    ("URL", "Web"),
];
/// What programs keep for themselves, by the start of its name.
const UNSHOWN: [&str; 17] = [
    "CALSCALE",
    "CLASS",
    "CREATED",
    "DTSTAMP",
    "LAST-MODIFIED",
    "PRODID",
    "REV",
    "SEQUENCE",
    "TRANSP",
    "UID",
    "VERSION",
    "X-ABUID",
    "X-ALT-DESC",
    "X-APPLE-",
    "X-MICROSOFT-",
    "X-MOZ-",
    "X-MS-",
];
const DATES: [&str; 9] = [
    "ANNIVERSARY",
    "BDAY",
    "COMPLETED",
    "DTEND",
    "DTSTART",
    "DUE",
    "EXDATE",
    "RDATE",
    "RECURRENCE-ID",
];

/// None for a line that a person is not shown.
pub(super) fn label(line: &Line) -> Option<String> {
    if line.name.is_empty() || UNSHOWN.iter().any(|start| line.name.starts_with(start)) {
        return None;
    }
    let name = line.name.trim_start_matches("X-AB").trim_start_matches("X-").replace('-', " ");
    let known =
        LABELS.iter().find(|(known, _)| *known == line.name).map(|(_, label)| (*label).into());
    let label = known.unwrap_or_else(|| {
        name.chars().take(1).chain(name.to_lowercase().chars().skip(1)).collect()
    });
    let kinds = line
        .all("TYPE")
        .chain(line.parameter("PARTSTAT"))
        .flat_map(|it| it.split(','))
        .map(str::to_lowercase);
    let mut kinds: Vec<_> = kinds
        .filter(|it| !matches!(&**it, "internet" | "voice" | "quoted-printable" | "base64" | ""))
        .collect();
    // An event of whole days ends as that day begins.
    kinds
        .extend((line.name == "DTEND" && !line.value.contains('T')).then(|| "not included".into()));
    Some(if kinds.is_empty() { label } else { format!("{label} ({})", kinds.join(", ")) })
}

pub(super) fn value(line: &Line) -> String {
    let join = |parts: Vec<String>, gap| {
        parts.iter().map(|it| it.trim()).filter(|it| !it.is_empty()).collect::<Vec<_>>().join(gap)
    };
    match &*line.name {
        // It is stored with the family name first, and the titles last.
        "N" => join(
            [3, 1, 2, 0, 4].map(|at| line.parts().get(at).cloned().unwrap_or_default()).into(),
            " ",
        ),
        "ADR" | "ORG" => join(line.parts(), ", "),
        "ORGANIZER" | "ATTENDEE" => {
            let is_address =
                line.value.get(..7).is_some_and(|it| it.eq_ignore_ascii_case("mailto:"));
            crate::mailbox(line.parameter("CN"), line.value.get(if is_address { 7 } else { 0 }..))
        }
        name if DATES.contains(&name) => {
            let dates =
                line.value.split(',').map(|it| date(it).unwrap_or_else(|| it.into())).collect();
            join(dates, ", ")
                + &line.parameter("TZID").map(|zone| format!(" ({zone})")).unwrap_or_default()
        }
        _ => line.text(),
    }
}

/// `20270105T093000Z` as `2027-01-05 09:30 UTC`.
fn date(stored: &str) -> Option<String> {
    let digits =
        |range| stored.get(range).filter(|it: &&str| it.bytes().all(|it| it.is_ascii_digit()));
    let day = format!("{}-{}-{}", digits(0..4)?, digits(4..6)?, digits(6..8)?);
    if stored.len() == 8 {
        return Some(day);
    }
    let seconds = Some(digits(13..15)?).filter(|it| *it != "00").map(|it| format!(":{it}"));
    let zone = stored.get(15..)?.replace('Z', " UTC");
    Some(format!(
        "{day} {}:{}{}{zone}",
        digits(9..11)?,
        digits(11..13)?,
        seconds.unwrap_or_default()
    ))
}
