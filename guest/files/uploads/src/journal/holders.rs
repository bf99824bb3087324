//! Which uploads hold an idempotency key or a blob. Each key and each blob has a log of its
//! holders.

use super::TypedLog;
use crate::Session;
use satchel_host::digest;
use satchel_io::{Error, Result};
use serde::{Deserialize, Serialize};

const TAG: &str = "holders";

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Holder {
    upload_id: String,
    /// Whether it was the last to hold the blob, and is removing it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_releasing: bool,
    /// Whether another holder has left, and relies on this one to remove the blob. It must then do
    /// so even if its own upload is refused.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_heir: bool,
}

impl Holder {
    fn new(upload_id: &str) -> Self {
        Self { upload_id: upload_id.into(), ..Self::default() }
    }
}

pub struct Holders<'a>(TypedLog<'a, Holder>);

impl<'a> Holders<'a> {
    pub fn of_key(session: &Session<'a>, key_hash: &str) -> Self {
        Self(session.log(&format!(".key.{key_hash}")))
    }

    /// A client may register a blob twice, or one that is an artifact's. The last upload to go
    /// releases it.
    pub fn of_blob(session: &Session<'a>, blob_ref: &str) -> Self {
        Self(session.log(&format!(".blob.{}", digest::of_text(blob_ref))))
    }

    /// Earliest first.
    pub fn all(&self) -> Result<Vec<String>> {
        Ok(self.0.read()?.1.into_iter().map(|holder| holder.upload_id).collect())
    }

    /// Adds an upload, and returns the holders that came before it. A blob that another upload is
    /// releasing counts as gone.
    pub fn join(&self, upload_id: &str) -> Result<Vec<String>> {
        loop {
            let (version, holders) = self.0.read()?;
            let own = [Holder::new(upload_id)];
            let is_joined = match holders.iter().find(|holder| holder.is_releasing) {
                Some(last) if last.upload_id == upload_id => {
                    self.0.replace(version, &own, TAG, None)?
                }
                Some(_) => return Err(Error::not_found("The blob is being removed.")),
                None if holders.iter().any(|holder| holder.upload_id == upload_id) => true,
                None => self.0.append(version, &own, TAG, None)?,
            };
            if is_joined {
                let ids = holders.into_iter().map(|holder| holder.upload_id);
                return Ok(ids.take_while(|id| id != upload_id).collect());
            }
        }
    }

    pub fn leave(&self, upload_id: &str) -> Result<()> {
        self.leave_if(upload_id, |_| true).map(drop)
    }

    /// Answers false, and stays, if the blob has been left to this upload.
    pub fn leave_unless_heir(&self, upload_id: &str) -> Result<bool> {
        self.leave_if(upload_id, |holder| !holder.is_heir)
    }

    fn leave_if(&self, upload_id: &str, may_leave: impl Fn(&Holder) -> bool) -> Result<bool> {
        loop {
            let (version, mut holders) = self.0.read()?;
            let Some(place) = holders.iter().position(|it| it.upload_id == upload_id) else {
                return Ok(true);
            };
            if !may_leave(&holders.remove(place)) {
                return Ok(false);
            }
            if self.0.replace(version, &holders, TAG, None)? {
                return Ok(true);
            }
        }
    }

    /// Leaves, unless no other upload holds the blob. Then it answers true, and stays to keep all
    /// others out: the caller removes the blob, and leaves after that.
    pub fn leave_unless_last(&self, upload_id: &str) -> Result<bool> {
        loop {
            let (version, mut holders) = self.0.read()?;
            holders.retain(|holder| holder.upload_id != upload_id);
            let is_last = holders.is_empty();
            holders.iter_mut().for_each(|holder| holder.is_heir = true);
            if is_last {
                holders.push(Holder {
                    is_releasing: true,
                    is_heir: true,
                    ..Holder::new(upload_id)
                });
            }
            if self.0.replace(version, &holders, TAG, None)? {
                return Ok(is_last);
            }
        }
    }
}
