//! Functions that a spreadsheet has and SQLite lacks, or has only for ASCII.

use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Error, Result};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// SQLite's limit on memory does not see the values that are held here, for all groups at once.
const MAX_HELD_VALUES: usize = 1 << 20;

pub fn add(connection: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    for (name, change) in
        [("lower", str::to_lowercase as fn(&str) -> _), ("upper", str::to_uppercase)]
    {
        connection.create_scalar_function(name, 1, flags, move |context| {
            Ok(match context.get_raw(0) {
                ValueRef::Text(text) => Value::Text(change(&String::from_utf8_lossy(text))),
                other => other.into(),
            })
        })?;
    }
    connection.create_aggregate_function("median", 1, flags, Median::default())?;
    connection.create_aggregate_function("stdev", 1, flags, Deviation)?;
    connection.create_aggregate_function("stddev", 1, flags, Deviation)
}

fn number(context: &Context) -> Result<Option<f64>> {
    context.get(0)
}

#[derive(Default)]
struct Median {
    held: AtomicUsize,
}

impl Aggregate<Vec<f64>, Option<f64>> for Median {
    fn init(&self, _: &mut Context) -> Result<Vec<f64>> {
        Ok(Vec::new())
    }

    fn step(&self, context: &mut Context, values: &mut Vec<f64>) -> Result<()> {
        let Some(number) = number(context)? else { return Ok(()) };
        values.push(number);
        let too_many = || {
            Error::UserFunctionError("too many values for median(); use ORDER BY and OFFSET".into())
        };
        if self.held.fetch_add(1, Relaxed) + 1 < MAX_HELD_VALUES { Ok(()) } else { Err(too_many()) }
    }

    fn finalize(&self, _: &mut Context, values: Option<Vec<f64>>) -> Result<Option<f64>> {
        let Some(mut values) = values.filter(|values| !values.is_empty()) else { return Ok(None) };
        self.held.fetch_sub(values.len(), Relaxed);
        values.sort_unstable_by(f64::total_cmp);
        Ok(Some(values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])))
    }
}

/// Of a sample, by Welford's method.
struct Deviation;

#[derive(Default)]
struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Aggregate<Moments, Option<f64>> for Deviation {
    fn init(&self, _: &mut Context) -> Result<Moments> {
        Ok(Moments::default())
    }

    fn step(&self, context: &mut Context, moments: &mut Moments) -> Result<()> {
        let Some(number) = number(context)? else { return Ok(()) };
        let distance = number - moments.mean;
        moments.count += 1.0;
        moments.mean += distance / moments.count;
        moments.squares += distance * (number - moments.mean);
        Ok(())
    }

    fn finalize(&self, _: &mut Context, moments: Option<Moments>) -> Result<Option<f64>> {
        Ok(moments.filter(|it| it.count > 1.0).map(|it| (it.squares / (it.count - 1.0)).sqrt()))
    }
}
