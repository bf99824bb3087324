//! Tells text from binary data, and one kind of text from another.

use crate::is_text;
use crate::types::*;
use crate::wide_text;

/// Text has one control in so many bytes at most. Random bytes have one in ten.
const BYTES_PER_CONTROL: usize = 200;
/// The same for a file whose name or declared type says that it is text.
const BYTES_PER_CONTROL_IF_CLAIMED: usize = 25;

/// The type of a file that starts with `head`, if it is text.
pub(crate) fn kind<'a>(head: &[u8], claim: &'a str) -> Option<&'a str> {
    let text = lowercase_ascii(head, is_text(claim))?;
    let text = text.trim_start();
    let found = markup(text).or_else(|| json(text)).or_else(|| mail(text));
    Some(match (claim, found) {
        _ if text.starts_with("{\\rtf") => RTF,
        _ if text.starts_with("begin:vcard") => VCARD,
        _ if text.starts_with("begin:vcalendar") => CALENDAR,
        (_, Some(XML_SPREADSHEET)) if claim != MARKDOWN => XML_SPREADSHEET,
        (JSON, Some(NOTEBOOK)) => NOTEBOOK,
        (XML, Some(found @ (SVG | XHTML))) => found,
        (MBOX | EML, Some(found @ (MBOX | EML))) => found,
        (CSV | TSV | JSON, Some(found @ (HTML | XHTML))) => found,
        // A note may start with a tag.
        (TEXT, Some(HTML)) if !text.contains("<html") && !text.contains("<!doctype") => TEXT,
        (TEXT, _) => found.or_else(|| separated(text, &['\t'])).unwrap_or(TEXT),
        _ if is_text(claim) => claim,
        (_, Some(found)) => found,
        (XLS | XLSX, None) if text.contains("<table") => HTML,
        (_, None) => separated(text, &['\t', ',', ';']).unwrap_or(TEXT),
    })
}

/// The head in lower case with `?` for all that is not ASCII, or `None` if it is not text.
fn lowercase_ascii(head: &[u8], claims_text: bool) -> Option<String> {
    let narrow = |unit: u32| u8::try_from(unit).unwrap_or(b'?');
    let bytes: Vec<u8> = match wide_text(head) {
        Some(form) => form.units(head).skip_while(|unit| *unit == 0xfeff).map(narrow).collect(),
        None => head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).into(),
    };
    // Some programs pad their text with zeros.
    let padding = bytes.iter().rev().take_while(|byte| claims_text && **byte == 0).count();
    let bytes = if padding < bytes.len() { &bytes[..bytes.len() - padding] } else { &bytes };
    let controls = bytes.iter().filter(|byte| is_control(**byte)).count();
    let bytes_per_control =
        if claims_text { BYTES_PER_CONTROL_IF_CLAIMED } else { BYTES_PER_CONTROL };
    let tolerated = bytes.len() / bytes_per_control;
    let letter = |byte: &u8| if byte.is_ascii() { byte.to_ascii_lowercase().into() } else { '?' };
    (controls <= tolerated).then(|| bytes.iter().map(letter).collect())
}

/// A byte that text does not hold. Logs have backspaces and escapes, and DOS files an end mark.
pub(super) fn is_control(byte: u8) -> bool {
    matches!(byte, 0..=7 | 0x0e..=0x19 | 0x1c..=0x1f)
}

fn markup(text: &str) -> Option<&'static str> {
    let is_xml = text.starts_with("<?xml");
    let mut rest = text;
    while let Some(end) = [("<?", "?>"), ("<!--", "-->")]
        .iter()
        .find_map(|(open, close)| rest.strip_prefix(open)?.split_once(close))
    {
        rest = end.1.trim_start();
    }
    let root = rest.strip_prefix("<!doctype").map(str::trim_start).or(rest.strip_prefix('<'));
    match root.and_then(|root| root.split([' ', '\t', '\r', '\n', '>']).next()) {
        Some("svg") => Some(SVG),
        Some("workbook" | "ss:workbook") if rest.contains("office:spreadsheet") => {
            Some(XML_SPREADSHEET)
        }
        Some("html") if is_xml => Some(XHTML),
        _ if is_xml => Some(XML),
        Some("html" | "head" | "body" | "meta" | "title" | "table" | "div" | "h1" | "p") => {
            Some(HTML)
        }
        _ => None,
    }
}

fn json(text: &str) -> Option<&'static str> {
    let start: String = text.split_whitespace().flat_map(str::chars).take(3).collect();
    if !start.starts_with("{\"") && start != "[{\"" {
        return None;
    }
    let mut lines = text.lines().map(str::trim_end);
    Some(if text.contains("\"cell_type\"") && text.contains("\"cells\"") && start != "[{\"" {
        NOTEBOOK
    } else if lines.next()?.ends_with('}') && lines.next().is_some_and(|it| it.starts_with('{')) {
        JSON_LINES
    } else {
        JSON
    })
}

/// A note may start with `From:` and `To:` too, so a header that only programs write must be there.
fn mail(text: &str) -> Option<&'static str> {
    let is_mailbox = text.starts_with("from ");
    let lines = text.lines().skip(is_mailbox.into()).take_while(|line| !line.is_empty());
    let names: Vec<&str> = lines
        .filter(|line| !line.starts_with([' ', '\t']))
        .map_while(|line| Some(line.split_once(':')?.0).filter(|name| !name.contains(' ')))
        .collect();
    let has = |wanted: &[&str]| names.iter().any(|name| wanted.contains(name));
    let is_mail = has(&["from", "return-path", "delivered-to"])
        && has(&["received", "message-id", "mime-version"]);
    // Word, Excel and wikis save such pages under the endings `.doc` and `.xls`.
    let is_saved_page = has(&["mime-version"]) && has(&["content-type"]);
    (is_mail || is_saved_page).then_some(if is_mailbox { MBOX } else { EML })
}

/// CSV or TSV, if every line has the same number of one of `separators`.
fn separated(text: &str, separators: &[char]) -> Option<&'static str> {
    let whole_lines = text.rsplit_once('\n')?.0;
    let is_regular = |separator: &char| {
        let count = |line: &str| {
            let unquoted = line.split('"').step_by(2);
            let is_indented = line.starts_with(*separator) && line.matches(*separator).count() == 1;
            if is_indented { 0 } else { unquoted.map(|it| it.matches(*separator).count()).sum() }
        };
        let counts: Vec<usize> = whole_lines.lines().map(count).collect();
        let is_prose = *separator == ',' && whole_lines.lines().all(|line| line.contains(", "));
        !is_prose && counts.len() >= 2 && counts.iter().all(|it| *it > 0 && *it == counts[0])
    };
    separators.iter().copied().find(is_regular).map(|it| if it == '\t' { TSV } else { CSV })
}
