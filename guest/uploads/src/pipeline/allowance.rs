//! The one budget that an upload shares with all that is inside it.

use satchel_io::{Error, Limits, Outcome, Result, Spent, role};

/// A unit of work is about 10 ns.
const WORK_PER_MILLISECOND: u64 = 100_000;

/// What is left of the limits.
pub struct Allowance {
    left: Limits,
    spent: Spent,
}

impl Allowance {
    pub fn new(limits: &Limits) -> Self {
        Self { left: limits.clone(), spent: Spent::default() }
    }

    pub fn left(&self) -> &Limits {
        &self.left
    }

    pub fn spent(&self) -> Spent {
        self.spent
    }

    pub fn charge(&mut self, outcome: &Outcome) {
        let count = |role| outcome.with_role(role).count() as u64;
        let left = &mut self.left.convert;
        take(&mut left.max_members, count(role::MEMBER));
        take(&mut left.max_images, count(role::IMAGE));
        take(&mut left.max_output_bytes, outcome.content().map_or(0, |content| content.size));
        self.spend(outcome.spent);
    }

    /// A conversion that fails does not say what it spent, so its time stands in.
    pub fn charge_failure(&mut self, milliseconds: u64) {
        let work = milliseconds.saturating_mul(WORK_PER_MILLISECOND);
        self.spend(Spent { work, expanded_bytes: 0 });
    }

    /// Fails once no further file could be converted.
    pub fn check(&self) -> Result<()> {
        let limit = match &self.left.convert {
            left if left.max_work == 0 => "maxWork",
            left if left.max_output_bytes == 0 => "maxOutputBytes",
            _ => return Ok(()),
        };
        Err(Error::limit_exceeded(format!("The upload has used up its budget ({limit}).")))
    }

    fn spend(&mut self, Spent { work, expanded_bytes }: Spent) {
        take(&mut self.left.convert.max_work, work);
        take(&mut self.left.convert.max_expanded_bytes, expanded_bytes);
        self.spent.work = self.spent.work.saturating_add(work);
        self.spent.expanded_bytes = self.spent.expanded_bytes.saturating_add(expanded_bytes);
    }
}

fn take(left: &mut u64, amount: u64) {
    *left = left.saturating_sub(amount);
}
