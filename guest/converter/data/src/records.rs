//! JSON Lines, or a JSON array of objects, as one table. A nested key is a column such as `a.b`.

use satchel_draft::Draft;
use satchel_io::{Budget, Error, Result, Source, piece_too_long};
use satchel_tables::{Cell, Standing, Value};
use satchel_text::Decoded;
use serde_json::{Deserializer, value::RawValue};
use std::{borrow::Cow, collections::HashMap};

/// An object that lies deeper stays JSON, as an array does.
const MAX_DEPTH: usize = 3;
/// More columns than a table can have. A file with more keys uses them as data, so further ones are
/// not remembered.
const MAX_KEYS: usize = 1000;
const MAX_KEY_BYTES: usize = 200;
/// A longer whole number is an id, which a float would change.
const MAX_DIGITS: usize = 15;

/// An object's members in their order, with their values unparsed.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> serde::Deserialize<'de> for Members<'de> {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        from.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> serde::de::Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: serde::de::MapAccess<'de>>(
        mut self,
        mut map: A,
    ) -> std::result::Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.extend(Some(member).filter(|_| self.0.len() <= MAX_KEYS));
        }
        Ok(self)
    }
}

#[derive(Default)]
struct Table {
    columns: HashMap<String, u32>,
    rows: u32,
    unread_lines: u64,
}

pub fn store(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let mut text = Decoded::new(source, draft)?;
    let mut pending = text.next_piece()?.unwrap_or_default().trim_start().to_owned();
    let is_array = draft.mime_type != media::JSON_LINES;
    if is_array && !(pending.starts_with('[') && pending[1..].trim_start().starts_with('{')) {
        return Ok(());
    }
    pending.drain(..usize::from(is_array));
    draft.cells.iter_mut().try_for_each(|cells| cells.begin_table("records"))?;
    let mut table = Table::default();
    loop {
        let is_last = !text.append_piece(&mut pending)?;
        draft.budget.spend(pending.len() as u64)?;
        let mut rest = &pending[..];
        while let Some(record) = table.next_record(&mut rest, is_array, is_last, draft.budget)? {
            table.add(record, draft)?;
        }
        pending.drain(..pending.len() - rest.len());
        if is_last {
            break;
        }
        if pending.len() as u64 > draft.options.limits.formats.max_piece_bytes {
            return Err(piece_too_long("A record"));
        }
    }
    text.report(&mut draft.outcome);
    if table.unread_lines > 0 {
        let count = table.unread_lines;
        draft.outcome.warn("corrupt", format!("Lines that are no JSON are left out: {count}."));
    }
    Ok(())
}

impl Table {
    /// None at the end, or if more text is needed.
    fn next_record<'a>(
        &mut self,
        rest: &mut &'a str,
        is_array: bool,
        is_last: bool,
        budget: &Budget,
    ) -> Result<Option<&'a RawValue>> {
        loop {
            *rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
            if rest.is_empty() || (is_array && rest.starts_with(']')) {
                return Ok(None);
            }
            let mut values = Deserializer::from_str(rest).into_iter::<&RawValue>();
            match values.next() {
                Some(Ok(_)) if values.byte_offset() == rest.len() && !is_last => return Ok(None),
                Some(Ok(record)) => {
                    *rest = &rest[values.byte_offset()..];
                    return Ok(Some(record));
                }
                Some(Err(error)) if error.is_eof() && !is_last => return Ok(None),
                _ if is_array => return Err(Error::corrupt("The JSON is damaged or cut off.")),
                error => {
                    // The parser may have gone through many lines before it gave up.
                    let lines = error.and_then(|it| it.err()).map_or(1, |it| it.line() as u64);
                    budget.spend(if lines > 2 { rest.len() as u64 } else { 0 })?;
                    let Some(end) = rest.find('\n').or(is_last.then_some(rest.len())) else {
                        return Ok(None);
                    };
                    (*rest, self.unread_lines) = (&rest[end..], self.unread_lines + 1);
                }
            }
        }
    }

    fn add(&mut self, record: &RawValue, draft: &mut Draft) -> Result<()> {
        let mut fields = Vec::new();
        self.flatten(String::new(), record.get(), 0, &mut fields, draft);
        fields.sort_by_key(|(column, ..)| *column);
        fields.dedup_by_key(|(column, ..)| *column);
        let cells = fields.iter().map(|(column, json, text)| {
            let is_id = json.len() > MAX_DIGITS && json.bytes().all(|it| it.is_ascii_digit());
            let value = match (*json, json.parse()) {
                ("true" | "false", _) => Value::Bool(*json == "true"),
                (_, Ok(number)) if !is_id => Value::Number(number),
                _ => Value::Text(text),
            };
            Cell { column: *column, value, formula: "" }
        });
        self.rows = self.rows.saturating_add(1);
        draft.store_row(self.rows, Standing::default(), cells)
    }

    /// Adds each field's column, JSON and text.
    fn flatten<'a>(
        &mut self,
        key: String,
        json: &'a str,
        depth: usize,
        fields: &mut Vec<(u32, &'a str, Cow<'a, str>)>,
        draft: &mut Draft,
    ) {
        if depth < MAX_DEPTH
            && json.starts_with('{')
            && let Ok(Members(members)) = serde_json::from_str(json)
        {
            for (name, value) in members {
                let name = &name[..name.floor_char_boundary(MAX_KEY_BYTES)];
                let key = if depth == 0 { name.into() } else { format!("{key}.{name}") };
                self.flatten(key, value.get(), depth + 1, fields, draft);
            }
            return;
        }
        let next = self.columns.len() as u32;
        let column = self.columns.get(&key).copied().unwrap_or(next);
        if column == next && self.columns.len() < MAX_KEYS {
            draft
                .cells
                .iter_mut()
                .for_each(|it| it.add_column(if depth == 0 { "value" } else { &key }));
            self.columns.insert(key, next);
        }
        if json != "null" && fields.len() <= MAX_KEYS {
            let text = json.starts_with('"').then(|| serde_json::from_str::<String>(json).ok());
            fields.push((column, json, text.flatten().map_or(json.into(), Cow::Owned)));
        }
    }
}
