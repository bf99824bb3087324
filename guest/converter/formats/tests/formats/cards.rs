use crate::convert;
use satchel_io::{flag, role};

pub const CONTACTS: &str = "BEGIN:VCARD\r\nVERSION:2.1\r
N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:M=C3=BC=\r\nller;Zo=C3=AB\r\nTEL;CELL:+47 555\r
PHOTO;ENCODING=BASE64;PNG:iVBORw0KGgoAAAANSUhE\r\n UgAAAAEAAAABCAIAAAA=\r\n\r\nEND:VCARD\r
BEGIN:VCARD\r\nVERSION:4.0\r\nFN:Port *Office*\r\nitem1.ADR;TYPE=work:;;Quay 1\\, East;Oslo;;0150;\r
UID:1\r\nEND:VCARD\r\n";

pub const CALENDAR: &str = "BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VTIMEZONE\nTZID:Europe/Oslo
BEGIN:STANDARD\nDTSTART:19701025T030000\nEND:STANDARD\nEND:VTIMEZONE\nBEGIN:VEVENT\nSUMMARY:Rev\n iew
DTSTART;TZID=Europe/Oslo:20270105T093000\nDTEND:20270105T093000Z
ATTENDEE;CN=\"Port: Office\";PARTSTAT=DECLINED:mailto:port@example.com\nDESCRIPTION:Bring\\nthe plan
ATTACH;ENCODING=BASE64;X-FILENAME=plan.txt:aGVsbG8=\nBEGIN:VALARM\nDESCRIPTION:Ring\nEND:VALARM
END:VEVENT\nEND:VCALENDAR\n";

#[test]
fn contacts_are_decoded_and_show_their_photos() {
    let expected = "## Zoë Müller\n\n**Phone (cell):** +47 555\n\n![photo](images/image-1.png)\n\n\
        ## Port \\*Office\\*\n\n**Address (work):** Quay 1, East, Oslo, 0150\n";
    assert_eq!(convert("a.vcf", CONTACTS).markdown, expected);
    assert_eq!(convert("a", crate::utf16(&format!("\u{feff}{CONTACTS}"))).markdown, expected);
}

#[test]
fn an_event_has_its_times_people_and_files() {
    let converted = convert("a.ics", CALENDAR);
    let expected = "## Review\n\n**Start:** 2027-01-05 09:30 (Europe/Oslo)  \n\
        **End:** 2027-01-05 09:30 UTC  \n**Attendee (declined):** Port: Office (port@example.com)\n\n\
        Bring\nthe plan\n\n- plan.txt (5B)\n";
    assert_eq!(converted.markdown, expected);
    assert_eq!(converted.paths(role::MEMBER), ["members/plan.txt"]);
}

#[test]
fn a_cut_calendar_says_so() {
    let converted = convert("a.ics", &CALENDAR[..CALENDAR.find("DTEND").unwrap()]);
    assert!(converted.markdown.starts_with("## Review") && converted.outcome.has(flag::TRUNCATED));
}
