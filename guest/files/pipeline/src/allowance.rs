//! The one budget that an upload shares with all that is inside it.

use satchel_io::{Error, Limits, Outcome, Result, Spent, role};
use serde::{Deserialize, Serialize};

/// A unit of work is about 10 ns.
pub const WORK_PER_MILLISECOND: u64 = 100_000;

/// How much of it is gone.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Used {
    members: u64,
    images: u64,
    output_bytes: u64,
    work: u64,
    expanded_bytes: u64,
}

impl Used {
    /// What is left of the limits.
    pub fn left_of(&self, limits: &Limits) -> Limits {
        let mut limits = limits.clone();
        let left = &mut limits.convert;
        left.max_members = left.max_members.saturating_sub(self.members);
        left.max_images = left.max_images.saturating_sub(self.images);
        left.max_output_bytes = left.max_output_bytes.saturating_sub(self.output_bytes);
        left.max_work = left.max_work.saturating_sub(self.work);
        left.max_expanded_bytes = left.max_expanded_bytes.saturating_sub(self.expanded_bytes);
        limits
    }

    pub fn spent(&self) -> Spent {
        Spent { work: self.work, expanded_bytes: self.expanded_bytes }
    }

    pub fn charge(&mut self, outcome: &Outcome) {
        let count = |role| outcome.with_role(role).count() as u64;
        add(&mut self.members, count(role::MEMBER));
        add(&mut self.images, count(role::IMAGE));
        add(&mut self.output_bytes, outcome.content().map_or(0, |content| content.size));
        add(&mut self.work, outcome.spent.work);
        add(&mut self.expanded_bytes, outcome.spent.expanded_bytes);
    }

    /// A conversion that fails does not say what it spent, so its time stands in.
    pub fn charge_failure(&mut self, milliseconds: u64) {
        add(&mut self.work, milliseconds.saturating_mul(WORK_PER_MILLISECOND));
    }

    /// Fails once no further file could be converted.
    pub fn check(&self, limits: &Limits) -> Result<()> {
        let limit = match &limits.convert {
            max if self.work >= max.max_work => "maxWork",
            max if self.output_bytes >= max.max_output_bytes => "maxOutputBytes",
            _ => return Ok(()),
        };
        Err(Error::limit_exceeded(format!("The upload has used up its budget ({limit}).")))
    }
}

fn add(sum: &mut u64, amount: u64) {
    *sum = sum.saturating_add(amount);
}
