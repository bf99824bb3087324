//! The records of `wit/types.wit`, to and from those of `satchel-io`.

use crate::types as wit;
use satchel_io::{Artifact, Code, Error, Insertion, Outcome, Spent, Warning, property};

const WORK: &str = "work";
const EXPANDED_BYTES: &str = "expandedBytes";
const PLACE_PREFIX: &str = "place.";

/// Converts both ways between two records that have the same fields.
macro_rules! mirror {
    ($record:ident { $($field:ident),* }) => {
        impl From<wit::$record> for $record {
            fn from(wit::$record { $($field),* }: wit::$record) -> Self {
                Self { $($field),* }
            }
        }

        impl From<$record> for wit::$record {
            fn from($record { $($field),* }: $record) -> Self {
                Self { $($field),* }
            }
        }
    };
}

mirror!(Artifact { path, mime_type, role, size, page, blob_ref, description });
mirror!(Insertion { offset, placeholder, artifact });
mirror!(Warning { code, message });

impl From<wit::Error> for Error {
    fn from(wit::Error { code, message, status }: wit::Error) -> Self {
        let error = Self::new(Code::parse(&code), message);
        if (400..600).contains(&status) { Self { status, ..error } } else { error }
    }
}

impl From<Error> for wit::Error {
    fn from(Error { code, message, status }: Error) -> Self {
        Self { code: code.as_str().into(), message, status }
    }
}

fn each<T, U: From<T>>(items: Vec<T>) -> Vec<U> {
    items.into_iter().map(U::from).collect()
}

impl From<wit::Outcome> for Outcome {
    fn from(outcome: wit::Outcome) -> Self {
        let count = |name| property(&outcome.extra, name).ok().flatten().unwrap_or(0);
        let place = |(name, value): &(String, String)| {
            Some((name.strip_prefix(PLACE_PREFIX)?.into(), value.parse().ok()?))
        };
        Self {
            places: outcome.extra.iter().filter_map(place).collect(),
            spent: Spent { work: count(WORK), expanded_bytes: count(EXPANDED_BYTES) },
            artifacts: each(outcome.artifacts),
            insertions: each(outcome.insertions),
            flags: outcome.capabilities,
            warnings: each(outcome.warnings),
            pages: outcome.pages,
        }
    }
}

impl From<Outcome> for wit::Outcome {
    fn from(outcome: Outcome) -> Self {
        let spent = [(WORK, outcome.spent.work), (EXPANDED_BYTES, outcome.spent.expanded_bytes)];
        let spent = spent.map(|(name, count)| (name.into(), count.to_string()));
        let places = outcome.places.iter();
        let places =
            places.map(|(path, place)| (format!("{PLACE_PREFIX}{path}"), place.to_string()));
        Self {
            artifacts: each(outcome.artifacts),
            insertions: each(outcome.insertions),
            capabilities: outcome.flags,
            warnings: each(outcome.warnings),
            pages: outcome.pages,
            extra: spent.into_iter().chain(places).collect(),
        }
    }
}
