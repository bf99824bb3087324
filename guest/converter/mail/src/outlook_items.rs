//! The fields of Outlook's appointments, contacts and tasks (MS-OXPROPS).

use crate::properties::Store;
use mail_parser::DateTime;
use satchel_io::Result;

/// Outlook counts tenths of a microsecond from 1601.
const TICKS_PER_SECOND: u64 = 10_000_000;
const SECONDS_BEFORE_1970: i64 = 11_644_473_600;
const HALF_DAY_TICKS: u64 = 43_200 * TICKS_PER_SECOND;

/// The sets of named properties, by the start of their GUIDs. Those of no set have fixed ids.
const FIXED: u32 = 0;
const APPOINTMENT: u32 = 0x6_2002;
const TASK: u32 = 0x6_2003;
const ADDRESS: u32 = 0x6_2004;

#[derive(Clone, Copy)]
enum Kind {
    Text,
    Time,
    /// Midnight where it was entered, in UTC.
    Day,
}

/// A label, a set, a number in that, and a kind.
type Field = (&'static str, u32, u16, Kind);

const EVENT_FIELDS: &[Field] = &[
    ("Start", APPOINTMENT, 0x820d, Kind::Time),
    ("End", APPOINTMENT, 0x820e, Kind::Time),
    ("Organizer's time zone", APPOINTMENT, 0x8234, Kind::Text),
    ("Repeats", APPOINTMENT, 0x8232, Kind::Text),
    ("Location", APPOINTMENT, 0x8208, Kind::Text),
];
const TASK_FIELDS: &[Field] = &[
    ("Start", TASK, 0x8104, Kind::Day),
    ("Due", TASK, 0x8105, Kind::Day),
    ("Completed", TASK, 0x810f, Kind::Day),
    ("Owner", TASK, 0x811f, Kind::Text),
];
const CONTACT_FIELDS: &[Field] = &[
    ("Name", FIXED, 0x3001, Kind::Text),
    ("Organization", FIXED, 0x3a16, Kind::Text),
    ("Department", FIXED, 0x3a18, Kind::Text),
    ("Title", FIXED, 0x3a17, Kind::Text),
    ("Email", ADDRESS, 0x8083, Kind::Text),
    ("Email", ADDRESS, 0x8093, Kind::Text),
    ("Email", ADDRESS, 0x80a3, Kind::Text),
    ("Phone (work)", FIXED, 0x3a08, Kind::Text),
    ("Phone (home)", FIXED, 0x3a09, Kind::Text),
    ("Phone (cell)", FIXED, 0x3a1c, Kind::Text),
    ("Phone (other)", FIXED, 0x3a1f, Kind::Text),
    ("Fax", FIXED, 0x3a24, Kind::Text),
    ("Address (work)", ADDRESS, 0x801b, Kind::Text),
    ("Address (home)", ADDRESS, 0x801a, Kind::Text),
    ("Address (other)", ADDRESS, 0x801c, Kind::Text),
    ("Web", ADDRESS, 0x802b, Kind::Text),
    ("Birthday", FIXED, 0x3a42, Kind::Day),
];

pub(crate) fn time(ticks: u64) -> Option<DateTime> {
    let time = DateTime::from_timestamp((ticks / TICKS_PER_SECOND) as i64 - SECONDS_BEFORE_1970);
    Some(time).filter(DateTime::is_valid)
}

/// The fields that a message of this class shows beyond those of a mail.
pub(crate) fn fields(
    store: &mut Store,
    message: &str,
    class: &str,
) -> Result<Vec<(&'static str, String)>> {
    let class = class.to_lowercase();
    let wanted = match class.split('.').nth(1) {
        Some("appointment" | "schedule") => EVENT_FIELDS,
        Some("task") => TASK_FIELDS,
        Some("contact") => CONTACT_FIELDS,
        _ => return Ok(Vec::new()),
    };
    let [sets, names] = [2, 3].map(|id| store.bytes("/__nameid_version1.0", id));
    let (sets, names) = (sets?.unwrap_or_default(), names?.unwrap_or_default());
    let mut fields = Vec::new();
    for &(label, set, number, kind) in wanted {
        let id = if set == FIXED { Some(number) } else { named(&sets, &names, set, number) };
        let Some(id) = id else { continue };
        let value = match kind {
            Kind::Text => {
                store.string(message, &[id])?.map(|text| text.trim().replace("\r\n", ", "))
            }
            Kind::Time => store.number(message, id)?.and_then(time).map(|it| it.to_rfc822()),
            Kind::Day => {
                // Half a day later it is that date in UTC too, for time zones up to twelve hours
                // away.
                let noon = store
                    .number(message, id)?
                    .and_then(|it| time(it.saturating_add(HALF_DAY_TICKS)));
                noon.map(|it| format!("{}-{:02}-{:02}", it.year, it.month, it.day))
            }
        };
        fields.extend(value.map(|value| (label, value)));
    }
    Ok(fields)
}

/// The id that this file gives to a named property. `sets` lists GUIDs. Each entry of `names` has a
/// property's number, the position of its set shifted left by one, and its id less 0x8000.
fn named(sets: &[u8], names: &[u8], set: u32, number: u16) -> Option<u16> {
    /// The positions before this are those of standard sets, which the file does not list.
    const FIRST_SET: usize = 3;
    let place = sets.chunks_exact(16).position(|guid| guid[..4] == set.to_le_bytes())? + FIRST_SET;
    let start =
        [&u32::from(number).to_le_bytes()[..], &((place << 1) as u16).to_le_bytes()].concat();
    let entry = names.chunks_exact(8).find(|entry| entry.starts_with(&start))?;
    Some(0x8000 | u16::from_le_bytes([entry[6], entry[7]]))
}
