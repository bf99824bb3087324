//! What the session's requests to a model held, as hashes. It outlasts a purge, since it tells a
//! later request that the purge has changed what the model saw.

use super::atomic::Written;
use crate::Session;
use satchel_io::Result;
use serde::{Deserialize, Serialize};

const SENT_LOG: &str = ".sent";
/// Far more requests than any context window holds the answers of. Past it, the older half goes.
const MAX_REQUESTS: usize = 8000;

/// A stored format: fields may only be added, as optional.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SentRequest {
    /// Stands for how far the conversation had come.
    pub turn: String,
    /// Stands for all that Satchel had put into it.
    pub content: String,
}

impl Session<'_> {
    /// Oldest first.
    pub fn sent_requests(&self) -> Result<Vec<SentRequest>> {
        Ok(self.log(SENT_LOG).read()?.1)
    }

    /// Adds those that are not there yet.
    pub fn note_sent(&self, requests: &[SentRequest]) -> Result<()> {
        let log = self.log(SENT_LOG);
        loop {
            let (version, mut all) = log.read()?;
            let new: Vec<_> = requests.iter().filter(|it| !all.contains(*it)).cloned().collect();
            if new.is_empty() {
                return Ok(());
            }
            if version == 0 {
                self.will_write(Written::Log(SENT_LOG.into()))?;
            }
            let is_stored = if all.len() < MAX_REQUESTS {
                log.append(version, &new, "sent", None)?
            } else {
                all.drain(..MAX_REQUESTS / 2);
                log.replace(version, &[all, new].concat(), "sent", None)?
            };
            if is_stored {
                return Ok(());
            }
        }
    }
}
