//! Which uploads hold an idempotency key or a blob.

use super::TypedLog;
use crate::{Session, digest};
use satchel_io::Result;
use serde::{Deserialize, Serialize};

const TAG: &str = "holders";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Holder {
    upload_id: String,
}

pub struct Holders<'a>(TypedLog<'a, Holder>);

impl<'a> Holders<'a> {
    pub fn of_key(session: &Session<'a>, key_hash: &str) -> Self {
        Self(session.log(&format!(".key.{key_hash}")))
    }

    /// A client may register one blob twice. The last upload to go releases it.
    pub fn of_blob(session: &Session<'a>, blob_ref: &str) -> Self {
        Self(session.log(&format!(".blob.{}", digest::of_text(blob_ref))))
    }

    /// Adds an upload, and returns all holders, earliest first.
    pub fn join(&self, upload_id: &str) -> Result<Vec<String>> {
        loop {
            let (version, mut holders) = self.0.read()?;
            if holders.iter().any(|holder| holder.upload_id == upload_id) {
                return Ok(ids(holders));
            }
            holders.push(Holder { upload_id: upload_id.into() });
            if self.0.append(version, &holders[holders.len() - 1..], TAG, None)? {
                return Ok(ids(holders));
            }
        }
    }

    /// Takes an upload out, and returns the holders that are left.
    pub fn leave(&self, upload_id: &str) -> Result<Vec<String>> {
        loop {
            let (version, mut holders) = self.0.read()?;
            let count = holders.len();
            holders.retain(|holder| holder.upload_id != upload_id);
            if holders.len() == count || self.0.replace(version, &holders, TAG, None)? {
                return Ok(ids(holders));
            }
        }
    }
}

fn ids(holders: Vec<Holder>) -> Vec<String> {
    holders.into_iter().map(|holder| holder.upload_id).collect()
}
