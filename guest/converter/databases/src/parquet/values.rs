//! Parquet's types and values. Times are ISO text, and a list, a map or a struct is JSON.

use crate::table::Datum;
use chrono::{DateTime, NaiveTime};
use num_bigint::BigInt;
use parquet::basic::{ConvertedType, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::data_type::Decimal;
use parquet::record::Field;
use parquet::schema::types::Type;
use satchel_io::{Error, Result};
use serde_json::Value as Json;

/// The library recurses through the levels.
const MAX_DEPTH: usize = 40;
/// A decimal of more digits would change as a float, and so stays text.
const FLOAT_DIGITS: usize = 15;
/// The most that Arrow's widest decimal has.
const MAX_SCALE: i32 = 76;
const NANOS_PER_SECOND: i64 = 1_000_000_000;
const SECONDS_PER_DAY: i64 = 86_400;

/// Refuses what the library would panic at.
pub fn check(field: &Type, depth: usize) -> Result<()> {
    let info = field.get_basic_info();
    let is_repeated = |it: &Type| {
        it.get_basic_info().has_repetition()
            && it.get_basic_info().repetition() == Repetition::REPEATED
    };
    let inner = if field.is_group() { field.get_fields() } else { &[] };
    let is_supported = match (info.converted_type(), inner) {
        _ if depth > MAX_DEPTH || !info.has_repetition() => false,
        (ConvertedType::INTERVAL, _) => false,
        (ConvertedType::LIST, [element]) => is_repeated(element),
        (ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE, [entry]) if entry.is_group() => {
            is_repeated(entry)
                && matches!(entry.get_fields(), [key] | [key, _] if key.is_primitive())
        }
        (ConvertedType::LIST | ConvertedType::MAP, _) => false,
        _ => field.is_primitive() || !inner.is_empty(),
    };
    if !is_supported {
        let name = field.name();
        return Err(Error::unsupported(format!(
            "The Parquet column {name} is of a type that cannot be read."
        )));
    }
    inner.iter().try_for_each(|inner| check(inner, depth + 1))
}

pub fn type_name(field: &Type) -> String {
    let info = field.get_basic_info();
    let name = match (info.converted_type(), info.logical_type_ref()) {
        (ConvertedType::LIST, _) => "list",
        (ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE, _) => "map",
        _ if field.is_group() => "struct",
        (ConvertedType::UTF8 | ConvertedType::ENUM | ConvertedType::JSON, _) => "text",
        (ConvertedType::DECIMAL, _) => "decimal",
        (ConvertedType::DATE, _) => "date",
        (ConvertedType::TIME_MILLIS | ConvertedType::TIME_MICROS, _)
        | (_, Some(LogicalType::Time { .. })) => "time",
        (_, Some(LogicalType::Timestamp(it))) if it.is_adjusted_to_u_t_c => "timestamp in UTC",
        (ConvertedType::TIMESTAMP_MILLIS | ConvertedType::TIMESTAMP_MICROS, _)
        | (_, Some(LogicalType::Timestamp(_))) => "timestamp",
        (_, Some(LogicalType::Uuid)) => "UUID",
        (_, Some(LogicalType::Float16)) => "float",
        _ => match field.get_physical_type() {
            Physical::BOOLEAN => "boolean",
            Physical::INT32 | Physical::INT64 => "integer",
            Physical::INT96 => "timestamp",
            Physical::FLOAT | Physical::DOUBLE => "float",
            Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY => "bytes",
        },
    };
    name.into()
}

pub fn datum<'a>(value: &'a Field, field: &Type) -> Datum<'a> {
    let text = |text: Option<String>| text.map_or(Datum::Null, |text| Datum::Text(text.into()));
    let moment = |it: Option<DateTime<chrono::Utc>>| text(it.map(|it| it.naive_utc().to_string()));
    let time = |nanos: i64| {
        let (seconds, rest) = (nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND);
        text(
            NaiveTime::from_num_seconds_from_midnight_opt(seconds as u32, rest as u32)
                .map(|it| it.to_string()),
        )
    };
    let nanos_in = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => 1_000_000,
        TimeUnit::MICROS => 1_000,
        TimeUnit::NANOS => 1,
    };
    match (value, field.get_basic_info().logical_type_ref()) {
        (Field::Null, _) => Datum::Null,
        (Field::Bool(it), _) => Datum::Bool(*it),
        (Field::Long(it), Some(LogicalType::Timestamp(kind))) => {
            let per_second = NANOS_PER_SECOND / nanos_in(&kind.unit);
            let rest = it.rem_euclid(per_second) * nanos_in(&kind.unit);
            moment(DateTime::from_timestamp(it.div_euclid(per_second), rest as u32))
        }
        (Field::Long(it), Some(LogicalType::Time(kind))) => {
            time(it.saturating_mul(nanos_in(&kind.unit)))
        }
        (Field::Byte(it), _) => Datum::Whole((*it).into()),
        (Field::Short(it), _) => Datum::Whole((*it).into()),
        (Field::Int(it), _) => Datum::Whole((*it).into()),
        (Field::Long(it), _) => Datum::Whole((*it).into()),
        (Field::UByte(it), _) => Datum::Whole((*it).into()),
        (Field::UShort(it), _) => Datum::Whole((*it).into()),
        (Field::UInt(it), _) => Datum::Whole((*it).into()),
        (Field::ULong(it), _) => Datum::Whole((*it).into()),
        (Field::Float16(it), _) => widened(it.to_f32()),
        (Field::Float(it), _) => widened(*it),
        (Field::Double(it), _) => Datum::Real(*it),
        (Field::Decimal(it), _) => decimal(it),
        (Field::Str(it), _) => Datum::Text(it.into()),
        (Field::Bytes(it), Some(LogicalType::Uuid)) => text(Some(uuid(it.data()))),
        (Field::Bytes(it), _) => Datum::of_bytes(it.data()),
        (Field::Date(days), _) => text(
            DateTime::from_timestamp(i64::from(*days) * SECONDS_PER_DAY, 0)
                .map(|it| it.date_naive().to_string()),
        ),
        (Field::TimeMillis(it), _) => time(i64::from(*it) * nanos_in(&TimeUnit::MILLIS)),
        (Field::TimeMicros(it), _) => time(it.saturating_mul(nanos_in(&TimeUnit::MICROS))),
        (Field::TimestampMillis(it), _) => moment(DateTime::from_timestamp_millis(*it)),
        (Field::TimestampMicros(it), _) => moment(DateTime::from_timestamp_micros(*it)),
        (Field::Group(_) | Field::ListInternal(_) | Field::MapInternal(_), _) => {
            text(Some(json(value, field).to_string()))
        }
    }
}

/// A 32-bit float by way of its shortest digits, so that 1.1 does not become 1.100000023841858.
fn widened(number: f32) -> Datum<'static> {
    Datum::Real(number.to_string().parse().unwrap_or(number.into()))
}

fn decimal(value: &Decimal) -> Datum<'static> {
    let whole = BigInt::from_signed_bytes_be(value.data()).to_string();
    let (sign, digits) = whole.split_at(whole.starts_with('-').into());
    let scale = value.scale().clamp(0, MAX_SCALE) as usize;
    let padded = format!("{digits:0>width$}", width = scale + 1);
    let (before, after) = padded.split_at(padded.len() - scale);
    let text = format!("{sign}{before}{}{after}", if scale > 0 { "." } else { "" });
    let is_short = before.len() + after.trim_end_matches('0').len() <= FLOAT_DIGITS;
    text.parse().ok().filter(|_| is_short).map_or(Datum::Text(text.into()), Datum::Real)
}

fn uuid(bytes: &[u8]) -> String {
    let pair = |(at, byte): (usize, &u8)| {
        format!("{}{byte:02x}", if matches!(at, 4 | 6 | 8 | 10) { "-" } else { "" })
    };
    bytes.iter().enumerate().map(pair).collect()
}

fn json(value: &Field, field: &Type) -> Json {
    // A list or a map wraps its elements in groups of one field.
    let mut inner = field;
    while let Some([only]) = inner.is_group().then(|| inner.get_fields()) {
        inner = only;
    }
    let child = |at: usize| {
        inner.is_group().then(|| inner.get_fields().get(at)).flatten().map_or(inner, |it| it)
    };
    match value {
        Field::Group(row) => {
            let members = row.get_column_iter().enumerate();
            members.map(|(at, (name, value))| (name.clone(), json(value, child(at)))).collect()
        }
        Field::ListInternal(list) => list.elements().iter().map(|it| json(it, inner)).collect(),
        Field::MapInternal(map) => {
            let key = |key: Json| key.as_str().map_or_else(|| key.to_string(), Into::into);
            map.entries()
                .iter()
                .map(|(name, value)| (key(json(name, child(0))), json(value, child(1))))
                .collect()
        }
        _ => match datum(value, inner) {
            Datum::Null => Json::Null,
            Datum::Bool(it) => it.into(),
            Datum::Whole(it) => {
                i64::try_from(it).map_or_else(|_| it.to_string().into(), Json::from)
            }
            Datum::Real(it) => it.into(),
            Datum::Text(it) => it.into(),
        },
    }
}
